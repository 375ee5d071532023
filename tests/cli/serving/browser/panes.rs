//! A verdict, a run and a search side by side on a small laptop, and standings that stay live.

use super::*;

const HEADINGS: &str = ".pane:not(.recent) > summary";

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn each_result_keeps_its_place_and_the_editor_its_room() {
    let workspace = course();
    workspace
        .write("problems/sum/problem.toml", "reference = 'reference.c'\nshape = 'a, b: 1..99'");
    let server = Server::start(&workspace, &[]);
    let mut browser = Browser::new(DESKTOP);
    let laptop = json!({ "width": 1280, "height": 600, "deviceScaleFactor": 1, "mobile": false });
    browser.call("Emulation.setDeviceMetricsOverride", laptop);
    browser.go(&server, "/problems/sum");
    let height = "document.querySelector('#source').clientHeight";
    let shown_lines = |browser: &mut Browser| browser.eval(height).as_u64().unwrap() / 21;

    browser.submit(&product());
    assert!(
        browser.judge_after(|browser| browser.activate("#search")).starts_with("Search: wrong")
    );
    assert!(shown_lines(&mut browser) >= 16);
    let run = browser.judge_after(|browser| browser.activate("#search-pane .run-input"));
    assert!(run.contains("expected 2, got 1"), "{run}");
    assert_eq!(browser.value_of("#input"), "1 1\n");

    browser.paste("");
    browser.press(&[CONTROL, '\'']);
    browser.wait_until("document.querySelector('#run-pane .alert') != null");
    let headings = browser.texts(HEADINGS);
    assert_eq!(headings[..2], ["Submission #1 wrong answer, 0/100", "Run not started"]);
    assert!(headings[2].starts_with("Search wrong answer"), "{headings:?}");
    assert!(browser.errors().iter().all(|error| error.contains("400")));

    // The own input outlasts a reload, and is not used while its box is closed.
    browser.command("/refresh", json!({}));
    assert_eq!(browser.value_of("#own[open] #input"), "1 1\n");
    browser.activate("#own summary");
    browser.paste(&product());
    assert!(browser.judge_by(&[CONTROL, '\'']).contains("expected 5, got 6"));
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn large_inputs_take_none_of_the_storage_that_code_needs() {
    let workspace = course();
    let server = Server::start(&workspace, &[]);
    let mut browser = Browser::new(DESKTOP);
    browser.go(&server, "/problems/sum");
    browser.eval(
        "['1', '2'].forEach((digit) => document.querySelector('#input')
            .dispatchEvent(new CustomEvent('replace', { detail: digit.repeat(500000) })))",
    );
    assert_eq!(browser.value_of("#input").len(), 500_000);
    let stored = browser.eval("JSON.stringify(localStorage).length");
    assert!(stored.as_u64().unwrap() < 1000, "{stored}");
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn a_double_click_submits_once_and_standings_refresh_by_themselves() {
    let workspace = course();
    let server = Server::start(&workspace, &["--accounts"]);
    let mut browser = Browser::new(DESKTOP);
    browser.join(&server, "Students", "student-a");
    browser.go(&server, "/problems/sum");
    browser.paste(SUM_C);
    browser.judge_after(|browser| {
        _ = browser.eval("[1, 2].map(() => document.querySelector('#submit').click())")
    });
    browser.go(&server, "/scoreboard");
    let rival = server.student("student-b");
    assert_eq!(rival.submit("sum", SUM_C), 2);
    browser.wait_until("document.querySelector('#standings').innerText.includes('student-b')");
}
