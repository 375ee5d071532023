//! An evening's work on the desk, in a real browser.

use serde_json::json;

use super::*;
use crate::pages::browser::{Browser, ESCAPE};

fn wait_for_student(browser: &mut Browser, name: &str) {
    let heading = "document.querySelector('#marking h1').textContent";
    browser.wait_until(&format!("document.readyState == 'complete' && {heading} == '{name}'"));
}

fn wait_for_total(browser: &mut Browser, total: &str) {
    browser.wait_until(&format!("document.getElementById('total').textContent == '{total}'"));
}

fn open_first_student(desk: &Desk) -> Browser {
    let mut browser = Browser::new(1200);
    browser.visit(&format!("{}{}", desk.server.url, desk.page(0).address));
    browser
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn a_class_is_settled_marked_by_keyboard_and_regraded() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    let mut browser = Browser::new(1200);
    browser.visit(&desk.server.url);
    let candidates = browser.texts(".question .candidate:has(.code)");
    assert!(candidates.len() == 2 && candidates[0].contains("// second"), "{candidates:?}");
    browser.activate(".question .candidate button");
    browser.wait_until("!document.querySelector('.question') && document.readyState == 'complete'");

    // The keys are 1 to 3 for the style, and 4 and 5 for the proof.
    browser.activate("#start");
    for (name, keys, total) in
        [("A", "25", "98"), ("B", "14", "13.5"), ("C", "234", "9"), ("D", "15", "100")]
    {
        wait_for_student(&mut browser, &format!("Student {name}"));
        if name == "C" {
            browser.type_text("c3\nRead the input\n");
            browser.wait_until("document.querySelector('.code li:nth-child(3) .comment') != null");
        }
        browser.type_text(keys);
        wait_for_total(&mut browser, total);
        browser.type_text("j");
    }
    wait_for_student(&mut browser, "Student E");
    assert!(browser.texts("#progress")[0].contains("4 of 4 marked"));
    desk.expect_cells(&workspace, "98,13.5,9,100,0");

    // With this case, the students who subtract pass one of two.
    workspace.write("problems/sum/cases/2.in", "-1 0\n");
    workspace.write("problems/sum/cases/2.out", "-1\n");
    browser.visit(&desk.server.url);
    browser.activate("button[value=regrade]");
    browser.wait_until("document.querySelectorAll('#moves tbody tr').length == 2");
    let totals = ["98", "49.5", "49", "100", "0"];
    assert_eq!(browser.texts("#grid td:last-child b"), totals);
    desk.expect_cells(&workspace, &totals.join(","));
    for (name, total) in ["a", "b", "c", "d", "Student-E"].into_iter().zip(totals) {
        browser.open(&workspace.path(format!("graded/feedback/{name}.html")));
        assert_eq!(browser.texts(".total b"), [total]);
        assert_eq!(browser.texts(".code li .comment").len(), usize::from(name == "c"));
    }
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn an_unsent_comment_outlasts_a_reload_back_and_a_mark() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    let mut browser = open_first_student(&desk);
    browser.type_text("c2\nHalf a thought");
    browser.press(&[ESCAPE]);
    browser.type_text("14");
    wait_for_total(&mut browser, "95");
    browser.command("/refresh", json!({}));
    browser.type_text("j");
    wait_for_student(&mut browser, "Student B");
    browser.command("/back", json!({}));
    wait_for_student(&mut browser, "Student A");
    browser
        .wait_until("document.querySelector('li:nth-child(2) textarea').value == 'Half a thought'");
    wait_for_total(&mut browser, "95");
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn a_double_click_gives_a_mark_once_and_another_tabs_marks_appear() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    let mut browser = open_first_student(&desk);
    let place = browser.eval("document.querySelector('[data-key=\"2\"]').getBoundingClientRect()");
    for count in [1, 2] {
        for kind in ["mousePressed", "mouseReleased"] {
            let x = place["x"].as_f64().unwrap() + 9.0;
            let y = place["y"].as_f64().unwrap() + 9.0;
            let event =
                json!({ "type": kind, "x": x, "y": y, "button": "left", "clickCount": count });
            browser.call("Input.dispatchMouseEvent", event);
        }
        browser.wait_until("document.querySelector('[aria-pressed=true]') != null");
    }
    desk.give(0, &["proof sound"]);
    wait_for_total(&mut browser, "98");
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn names_stay_hidden_from_student_to_student() {
    let workspace = graded_class();
    let desk = Desk::open(&workspace, "graded");
    let mut browser = open_first_student(&desk);
    browser.type_text("h");
    wait_for_student(&mut browser, "Student 1");
    browser.type_text("n");
    wait_for_student(&mut browser, "Student 2");
    browser.type_text("14");
    wait_for_total(&mut browser, "13.5");
    assert_eq!(browser.eval("document.documentElement.outerHTML.includes('Student B')"), false);
}
