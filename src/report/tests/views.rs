//! What the terminal views show, without their colours.

use anstream::adapter::strip_str;
use insta::assert_snapshot;
use unicode_width::UnicodeWidthStr;

use super::fixture::{self, AWKWARD};
use crate::model::Evidence;
use crate::report::terminal;

fn plain(view: String) -> String {
    strip_str(&view).to_string()
}

fn fits_80_columns(view: &str) -> bool {
    view.lines().all(|line| line.width() <= 80)
}

#[test]
fn judge_shows_each_kind_of_result() {
    let rows = fixture::class().rows;
    let views: Vec<_> = rows.iter().map(|row| plain(terminal::judgement(row, false))).collect();
    assert_snapshot!("judge", views.join("========\n"));
    assert_snapshot!("judge_all", plain(terminal::judgement(&rows[4], true)));
}

#[test]
fn judge_shows_partial_credit_and_what_a_checker_said() {
    assert_snapshot!("judge_checked", plain(terminal::judgement(&fixture::checked(), true)));
}

#[test]
fn thousands_of_cases_fit_one_screen() {
    let mut row = fixture::wrong_answer();
    let copies = |(case, count): (&_, usize)| vec![Clone::clone(case); count];
    let cases = row.cases().iter().zip([70, 1000, 900, 30]).flat_map(copies).collect();
    fixture::judgement_of(&mut row).cases = cases;
    assert_snapshot!("judge_large", plain(terminal::judgement(&row, false)));
}

#[test]
fn verify_explains_only_what_was_not_expected() {
    assert_snapshot!("verify", plain(terminal::verification(&fixture::verification())));
}

#[test]
fn grade_marks_a_total_that_lacks_a_score() {
    let view = plain(terminal::class(&fixture::graded(fixture::class().rows)));
    let (above, below) = view.split_once("11 cases run, 0 reused\n\n").expect(&view);
    assert_snapshot!("grade", format!("{above}{below}"));
}

#[test]
fn a_wide_class_continues_in_another_table() {
    let first = fixture::class().rows.remove(0);
    let row = |number| {
        let mut row = first.clone();
        row.result.problem = format!("문제-{number:02}");
        row
    };
    let view = plain(terminal::class(&fixture::graded((0..20).map(row).collect())));
    assert!(fits_80_columns(&view), "{view}");
    assert_eq!(view.matches("WA ").count(), 20);
}

#[test]
fn list_lines_up_hangul() {
    let problems = [fixture::problem("robot", "로봇 청소기"), fixture::problem("snail", "Snail")];
    assert_snapshot!("list", plain(terminal::problems(&problems)));
}

#[test]
fn compare_says_when_there_is_no_output() {
    let evidence = Evidence { answer: "5".to_owned(), ..Evidence::default() };
    assert_snapshot!("compare", plain(terminal::difference("the output is empty", &evidence)));
}

#[test]
fn a_diagnostic_keeps_its_layout() {
    assert_eq!(plain(terminal::error("bad\n --> a:1\n")), "error: bad\n --> a:1\n");
    assert_eq!(plain(terminal::warning("odd")), "warning: odd\n");
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let report = fixture::awkward();
    for view in [
        terminal::judgement(&report.rows[0], false),
        terminal::judgement(&report.rows[0], true),
        terminal::verification(&report),
        terminal::class(&fixture::graded(report.rows[..1].to_vec())),
        terminal::problems(&[fixture::problem(AWKWARD, AWKWARD)]),
        terminal::difference(AWKWARD, &fixture::evidence()),
        terminal::error(AWKWARD),
    ] {
        assert!(!view.contains(['\0', '\u{9B}']) && view.contains("\\x1B[31m"), "{view:?}");
    }
}
