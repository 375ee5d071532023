//! The pages that the real binary writes, in a real browser.

pub mod browser;

use serde_json::json;

use crate::workspace::{SUM_C, Workspace};
use browser::{Browser, ESCAPE};

const DESKTOP: u32 = 1200;
const PHONE: u32 = 360;
const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--";
const AWKWARD_NAME: &str = "student-d <img src=x> #1 & 50%";
/// This number is planted in a hidden input and its answer.
const MARKER: &str = "7654321";
const ECHO_C: &str = r#"#include <stdio.h>
int main(void) { int c; while ((c = getchar()) != EOF) { putchar(c); fputc(c, stderr); } }
"#;

/// Grades a class into `graded`. The totals of students a to e are 100, 0, 50, 0 and unknown.
fn graded_class() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", "");
    let secret = format!("{MARKER} 0");
    for (name, input, answer) in
        [("sample/1", "1 1", "2"), ("main/1", "2 3", "5"), ("main/2", &*secret, MARKER)]
    {
        workspace.write(format!("problems/sum/cases/{name}.in"), format!("{input}\n"));
        workspace.write(format!("problems/sum/cases/{name}.out"), format!("{answer}\n"));
    }
    let printing =
        |text: &str| format!("#include <stdio.h>\nint main(void) {{ puts(\"{text}\"); }}\n");
    workspace.write("submissions/student-a/sum.c", SUM_C);
    workspace.write("submissions/student-b/sum.c", ECHO_C);
    workspace.write("submissions/student-c/sum.c", printing("5"));
    let wide = format!("{MARKUP}\\n{}", "w".repeat(300));
    workspace.write(format!("submissions/{AWKWARD_NAME}/sum.c"), printing(&wide));
    workspace.write("submissions/student-e/sum.zip", b"PK\x03\x04 cut short");
    let ran = workspace.run(&["grade", "--out", "graded"]);
    assert!(workspace.path("graded/index.html").is_file(), "{ran:?}");
    workspace
}

fn overview(width: u32) -> (Workspace, Browser) {
    let workspace = graded_class();
    let mut browser = Browser::new(width);
    browser.open(&workspace.path("graded/index.html"));
    (workspace, browser)
}

/// Opens the details in a row of the grid, counted from 1.
fn open_student(browser: &mut Browser, row: usize) {
    browser.activate(&format!("#grid tbody tr:nth-child({row}) button"));
}

/// Follows the link from the details that are open to that student's feedback.
fn open_feedback(browser: &mut Browser) {
    let path = browser.eval("decodeURIComponent(document.querySelector('dialog a').pathname)");
    browser.open(path.as_str().unwrap().as_ref());
}

#[track_caller]
fn assert_fits(browser: &mut Browser, selector: &str) {
    let element = format!("document.querySelector('{selector}')");
    assert_eq!(browser.eval(&format!("{element}.scrollWidth - {element}.clientWidth")), 0);
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn the_grid_sorts_by_number_with_unknown_totals_last_and_filters() {
    let (_workspace, mut browser) = overview(DESKTOP);
    for expected in [["0", "0", "50", "100", "?"], ["100", "50", "0", "0", "?"]] {
        browser.activate("#grid thead th:last-child button");
        assert_eq!(browser.texts("#grid td:last-child b"), expected);
    }
    browser.focus("#filter");
    browser.call("Input.insertText", json!({ "text": "wa" }));
    assert_eq!(browser.texts("#grid tbody button"), ["student-c", "student-b", AWKWARD_NAME]);
    browser.call("Input.insertText", json!({ "text": " Student-B" }));
    assert_eq!(browser.texts("#grid tbody button"), ["student-b"]);

    // `re` is a verdict, though the page has names that hold those letters.
    browser.eval("document.querySelector('#grid tbody button').textContent = 'Moreno Slater'");
    for (query, count) in [("re", 0), ("late", 0), ("name:re", 1), ("sum:wa", 3), ("no total", 1)] {
        browser.eval("document.getElementById('filter').select()");
        browser.call("Input.insertText", json!({ "text": query }));
        assert_eq!(browser.texts("#grid tbody button").len(), count, "{query}");
    }
    browser.visit("about:blank");
    browser.command("/back", json!({}));
    let is_filtered = "document.querySelectorAll('#grid tr[hidden]').length > 0";
    browser
        .wait_until(&format!("{is_filtered} == (document.getElementById('filter').value != '')"));
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn a_students_details_open_on_demand_print_alone_and_close_by_keyboard() {
    let (_workspace, mut browser) = overview(DESKTOP);
    assert_eq!(browser.eval("document.querySelectorAll('.code').length"), 0);
    open_student(&mut browser, 3);
    assert_eq!(browser.texts("dialog h2"), ["student-c"]);
    assert_eq!(browser.texts("dialog .code li")[1], "int main(void) { puts(\"5\"); }");
    assert!(browser.texts("dialog .code b").contains(&"void".to_owned()));
    assert_eq!(browser.texts("dialog [open] .expected pre, dialog [open] .got pre"), ["2", "5"]);
    browser.call("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    assert_eq!(browser.texts("h1, h2"), ["student-c"]);
    browser.call("Emulation.setEmulatedMedia", json!({ "media": "screen" }));
    browser.press(&[ESCAPE]);
    assert!(browser.texts("dialog").is_empty());
    assert_eq!(browser.eval("document.activeElement.innerText"), "student-c");
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn markup_in_names_sources_and_output_stays_text_and_fits_a_phone() {
    let (_workspace, mut browser) = overview(PHONE);
    let check = |browser: &mut Browser| {
        assert_eq!(browser.texts(".masthead h2"), [AWKWARD_NAME]);
        assert!(browser.texts(".got pre")[0].contains(MARKUP));
        assert!(browser.texts(".code")[0].contains(MARKUP));
        assert_eq!(browser.eval("document.images.length"), 0);
        assert_fits(browser, "html");
    };
    open_student(&mut browser, 4);
    check(&mut browser);
    assert_fits(&mut browser, "dialog");
    open_feedback(&mut browser);
    check(&mut browser);
}

#[test]
fn a_hidden_case_that_a_program_echoes_reaches_the_teacher_and_no_student() {
    let workspace = graded_class();
    let overview = workspace.read("graded/index.html");
    // Each student's details lie in a script element of their own, until the browser opens them.
    let details: Vec<_> = overview.split(r#"<script type="text/plain" id="student-"#).collect();
    let details = &details[1..];
    assert_eq!(details.len(), 5);
    assert!(details[1].contains(MARKER));

    let folder = workspace.path("").display().to_string();
    for (owner, markup) in ('a'..='e').zip(details) {
        let link = markup.split(r#"href=""#).nth(1).unwrap().split('"').next().unwrap();
        let page = workspace.read(format!("graded/{link}"));
        assert!(!page.contains(MARKER) && !page.contains(&folder), "{page}");
        for letter in 'a'..='e' {
            assert_eq!(page.contains(&format!("student-{letter}")), letter == owner, "{page}");
        }
    }
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn the_page_of_judge_shows_the_failure_in_light_and_dark() {
    let workspace = Workspace::with_sum("");
    workspace.write("echo.c", ECHO_C);
    workspace.run(&["judge", "sum", "echo.c", "--report", "report.html"]);
    let mut browser = Browser::new(PHONE);
    browser.open(&workspace.path("report.html"));
    assert_eq!(browser.texts(".result .pill"), ["wrong answer"]);
    assert_eq!(browser.texts(".expected pre, .got pre"), ["5", "2 3"]);
    assert_fits(&mut browser, "html");
    let mut background = |scheme: &str| {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        browser.eval("getComputedStyle(document.body).backgroundColor")
    };
    assert_ne!(background("light"), background("dark"));
}
