//! A late penalty is the right one, or there is no total.

use super::course::{Course, LATE_RULES};

const ALPHA: &str = "Student Alpha_11_assignsubmission_file/sum.c";
const BETA: &str = "Student Beta_12_assignsubmission_file/sum.c";
const TWO_DAYS_LATE: &str = "Sunday, 8 March 2026, 10:00 AM";

fn moodle(headings: &str, cells: &[&str], time: &str) -> Course {
    Course::moodle(headings, cells, time)
        .with_right(&[ALPHA, BETA][..cells.len()])
        .with_file("tribunal.toml", LATE_RULES)
}

#[test]
fn current_moodles_extension_is_applied() {
    let status = "\"Submitted - Extension granted until: Tuesday, 10 March 2026, 11:59 PM -  - \"";
    moodle("Status", &[status, "Submitted -  - "], TWO_DAYS_LATE).expect(&["10", "5"], &[]);
}

#[test]
fn moodles_override_is_applied_in_any_language() {
    let cells = ["10", "6"].map(|day| format!("Submitted -  - ,,{day} March 2026 23:59,"));
    for headings in
        ["Status,Allow submissions from,Due date,Cut-off date", "Tila,Alkaen,Määräaika,Viimeinen"]
    {
        moodle(headings, &[&cells[0], &cells[1]], TWO_DAYS_LATE).expect(&["10", "5"], &[]);
    }
}

#[test]
fn moodles_dates_are_read_in_other_forms_and_languages() {
    for time in [
        "08.03.2026 10:00",
        "2026/03/08 10:00",
        "8 Mar 2026, 10:00",
        "zondag, 8 maart 2026, 10:00",
        "2026년 3월 8일 오전 10:00",
    ] {
        moodle("Status", &["Submitted"], time).expect(&["5"], &[]);
    }
}

#[test]
fn a_date_that_can_be_read_two_ways_leaves_no_total() {
    let course = moodle("Status", &["Submitted"], "03/08/2026 10:00");
    course.expect(&[""], &["lateness"]);
    course.decide("[[decision]]\nabout = 'Student Alpha'\nhanded_in = 2026-03-08T10:00:00");
    course.expect(&["5"], &[]);
}

#[test]
fn canvas_late_mark_leaves_no_total_until_the_teacher_says_how_late() {
    let course = Course::canvas(&["", ""])
        .with_right(&["alphastudent_LATE_101_9001_sum.c", "betastudent_LATE_102_9002_sum.c"])
        .with_file("tribunal.toml", format!("{LATE_RULES}extensions.102 = '1 hour'"));
    let report = course.expect(&["", ""], &["lateness", "lateness"]);
    course.answer(&report, "By 1 day");
    course.decide("[[decision]]\nabout = 102\nlate = '2d 2h'");
    course.expect(&["7.5", "2.5"], &[]);
}

#[test]
fn folders_have_no_times_and_get_one_question() {
    let course = Course::plain(&["", ""])
        .with_right(&["s1/sum.c", "s2/sum.c"])
        .with_file("tribunal.toml", LATE_RULES);
    course.answer(&course.expect(&["", ""], &["lateness"]), "on time");
    course.decide("[[decision]]\nabout = 's2'\nlate = '1 day'");
    course.expect(&["100", "75"], &[]);
}

#[test]
fn an_assignments_rules_are_never_dropped_for_a_folders_name() {
    let course = Course::plain(&[""])
        .with_right(&["s1/sum.c"])
        .with_file("tribunal.toml", LATE_RULES.replace("hw", "hw3"));
    std::fs::rename(course.path("problems"), course.path("homework3")).unwrap();
    let ran = course.grade_with(&["--problems", "homework3"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("--assignment"), "{ran:?}");
}

#[test]
fn an_extension_shortens_a_delay_that_was_stated_earlier() {
    let course = Course::canvas(&[""])
        .with_right(&["alphastudent_LATE_101_9001_sum.c"])
        .with_file("tribunal.toml", LATE_RULES);
    course.answer(&course.expect(&[""], &["lateness"]), "By 1 day");
    course.expect(&["7.5"], &[]);
    course
        .with_file("tribunal.toml", format!("{LATE_RULES}extensions.101 = '3 days'"))
        .expect(&["10"], &[]);
}
