//! One learner, with no accounts and no mouse.

use super::*;

const SIDES: &str = ".pane[open] [open] :is(.expected, .got) pre";

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn the_keyboard_alone_leads_from_the_list_to_a_wrong_answer_its_diff_a_fix_and_the_solved_mark() {
    let workspace = course();
    let server = Server::start(&workspace, &[]);
    let mut browser = Browser::new(DESKTOP);
    browser.go(&server, "/");
    assert_eq!(browser.texts("#problems tbody th"), ["Echo", "Sum"]);
    browser.tab_to("[type=search]");
    browser.leave_by(|browser| browser.type_text("SU\n"));
    assert_eq!(browser.texts("#problems tbody th"), ["Sum"]);
    assert!(browser.texts("#problems .pill").is_empty());
    browser.follow("#problems tbody a");
    assert_eq!(browser.texts(".sample pre code").concat().replace('\n', ""), "2 35");

    browser.tab_to("#source");
    let chatty = SUM_C.replace("%d\\n", "The sum is\\n%d\\n");
    assert_eq!(browser.submit(&chatty), "Submission #1: wrong answer, 0/100");
    assert_eq!(browser.texts("#verdict-pane > summary"), ["Submission #1 wrong answer, 0/100"]);
    assert_eq!(browser.texts(SIDES), ["5", "The sum is"]);
    let diff = browser.texts("#outcome [open] .diff pre").concat();
    assert!(diff.lines().any(|line| line.starts_with('+') && line.contains("The sum")), "{diff}");
    let editor = "document.querySelector('.editor').getBoundingClientRect()";
    let cover = format!("document.elementFromPoint({editor}.right - 50, {editor}.top + 15).id");
    assert_eq!(browser.eval(&cover), "source", "the first line should stay in sight");
    assert_eq!(browser.submit(SUM_C), "Submission #2: accepted, 100/100");
    browser.wait_until("document.querySelectorAll('.recent tbody tr').length == 2");
    browser.activate(".recent > summary");
    assert_eq!(browser.texts(".recent abbr"), ["AC", "WA"]);

    browser.follow(".top nav a[href='/']");
    assert_eq!(browser.texts("#problems .pill"), ["✓ solved"]);
    assert_eq!(browser.texts("main header p"), ["1 of 2 solved"]);
}

#[test]
#[ignore = "needs chromium and chromium-driver"]
fn run_takes_the_samples_or_ones_own_input_beside_the_references_answer_and_submits_nothing() {
    let workspace = course();
    let server = Server::start(&workspace, &[]);
    let mut browser = Browser::new(DESKTOP);
    browser.go(&server, "/problems/sum");
    browser.paste(&product());
    assert!(browser.judge_by(&[CONTROL, '\'']).starts_with("Run: wrong answer"));
    assert_eq!(browser.texts(SIDES), ["5", "6"]);

    browser.tab_to("#own summary");
    browser.press(&[ENTER]);
    browser.tab_to("#input");
    browser.type_text("7 8");
    browser.tab_to("#run");
    browser.judge_by(&[ENTER]);
    assert_eq!(browser.texts(SIDES), ["15", "56"]);
    browser.open_link(".top nav a[href='/submissions']");
    assert_eq!(browser.texts("main .card"), ["No submissions."]);
}
