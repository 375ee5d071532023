//! Work that is in doubt has no score, and the lines that come with the question settle it.

use super::course::Course;
use super::{HALF, RIGHT, column};

/// Returns a course of two problems, whose one student has a right `add` and these other files.
fn with_files(files: &[(&str, &str)]) -> Course {
    let course = Course::plain(&[""]).with_problem("add", "").with_right(&["s1/add.c"]);
    files.iter().fold(course, |course, (name, text)| course.hand_in(&format!("s1/{name}"), text))
}

#[test]
fn one_of_two_versions_can_be_chosen() {
    let course = with_files(&[("sum.c", HALF), ("sum \"2\".c", RIGHT)]);
    course.answer(&course.expect(&[""], &["program"]), "sum \"2\".c");
    course.expect(&["200"], &[]);
    assert!(!course.path("out/questions.txt").exists());
}

#[test]
fn a_missing_problem_beside_a_file_that_may_be_it_has_no_score() {
    for name in ["test.c", "q1.txt", "q1.pdf", "target/sum.c"] {
        let course = with_files(&[(name, RIGHT)]);
        course.answer(&course.expect(&[""], &["program"]), "There is none");
        course.expect(&["100"], &[]);
    }
    with_files(&[("report.pdf", ""), ("target/classes/Sum.java", "")]).expect(&["100"], &[]);
}

#[test]
fn such_a_file_can_be_named_as_the_program() {
    for name in ["test.c", "target/sum.c", "q1.txt"] {
        let course = with_files(&[(name, RIGHT)]);
        course.answer(&course.expect(&[""], &["program"]), name);
        course.expect(&["200"], &[]);
    }
}

#[test]
fn a_document_under_a_sources_name_has_no_score() {
    for (text, kind) in
        [("{\\rtf1 x}", "RTF"), ("PK\x03\x04", "Word"), ("{\"cells\": []}", "notebook")]
    {
        let report = with_files(&[("sum.c", text)]).expect(&[""], &["program"]);
        assert!(report["questions"][0]["text"].as_str().unwrap().contains(kind), "{report:#}");
    }
}

#[test]
fn one_file_is_judged_for_every_problem_that_has_its_name() {
    let both = |course: Course| course.with_file("problems/sum/problem.toml", "aliases = ['hw1']");
    both(Course::plain(&[""]).with_problem("add", "aliases = ['hw1']"))
        .with_right(&["s1/hw1.c"])
        .expect(&["200"], &[]);
    Course::plain(&[""])
        .with_problem("add", "aliases = ['sum']")
        .with_right(&["s1/sum.c"])
        .expect(&["200"], &[]);
}

#[test]
fn an_attempt_with_only_the_mended_file_waits_for_the_teachers_choice() {
    for (meaning, grade) in [("together", "10"), ("number 1", "7.5"), ("number 2", "5")] {
        let course = Course::blackboard(&["Needs Grading"])
            .with_problem("add", "")
            .hand_in("hw_s1_attempt_2026-03-05-10-00-00_sum.c", HALF)
            .with_right(&[
                "hw_s1_attempt_2026-03-05-10-00-00_add.c",
                "hw_s1_attempt_2026-03-06-10-00-00_sum.c",
            ]);
        course.answer(&course.expect(&["Needs Grading"], &["attempts"]), meaning);
        course.expect(&[grade], &[]);
    }
}

#[test]
fn two_hand_ins_of_one_student_can_be_joined_or_chosen_between() {
    for (meaning, grade) in [("is more work of", "200"), ("Only s1", "100")] {
        let course = with_files(&[]).with_right(&["Student Alpha/sum.c"]);
        course.answer(&course.expect(&[""], &["owner"]), meaning);
        course.expect(&[grade], &[]);
    }
}

#[test]
fn a_decision_survives_regrades_and_is_flagged_when_the_work_changes() {
    let course = with_files(&[("sum.c", HALF), ("sum_v2.c", RIGHT)]);
    let text =
        "# Mine\r\n[[decision]]\r\n  about='s1'   # as agreed\r\n  program.sum='sum_v2.c'\r\n";
    course.write("out/review.toml", text);
    for _ in 0..2 {
        course.expect(&["200"], &[]);
    }
    course.write("submissions/s1/sum.c", format!("{RIGHT}\n"));
    course.expect(&[""], &["changed-work"]);
    let report = course.expect(&[""], &["changed-work"]);
    assert_eq!(course.read("out/review.toml"), text);
    course.answer(&report, "still holds");
    course.expect(&["200"], &[]);
}

#[test]
fn a_wrong_decision_is_an_error_at_its_line() {
    for (lines, message) in [
        ("about = 's2'\nlate = false", "nobody is called `s2`"),
        ("about = 's1'\nprogram.sun = 'a.c'", "unknown problem `sun`"),
        ("about = 's1'\nattempts = [2]", "no attempt after number 1"),
        ("about = 's1'\npart_of = 's9'", "no other hand-in is called `s9`"),
        ("about = 'Student Alpha'\nprogram.sum = false", "write `s1`"),
        ("about = 's1'\nlat = false", "`late`"),
    ] {
        let course = with_files(&[]);
        course.write("out/review.toml", format!("[[decision]]\n{lines}"));
        course.expect_error(message);
        course.expect_error("review.toml:");
    }
}

#[test]
fn questions_reach_the_terminal_the_preview_and_the_page_but_no_student() {
    let course = with_files(&[("sum.c", HALF), ("sum_v2.c", RIGHT)]);
    let line = "program.\"sum\" = \"s1/sum_v2.c\"";
    assert!(course.run(&["grade", "--dry-run"]).stdout.contains(line));
    let ran = course.run(&["grade", "--out", "out"]);
    assert!(ran.code == Some(1) && ran.stdout.contains(line), "{ran:?}");
    assert!(
        course.read("out/questions.txt").contains(line)
            && course.read("out/index.html").contains("[[decision]]")
    );
    assert!(!course.read("out/feedback/s1.html").contains("[[decision]]"));
    assert_eq!(column(&course, "out/grades.csv", "total"), [""]);
}

#[test]
fn work_near_an_inferred_time_limit_has_no_score_until_one_is_stated() {
    let course = Course::plain(&["", "", ""]);
    std::fs::remove_dir_all(course.path("problems")).unwrap();
    let manifest = "problem_format_version: 2025-09\nlimits: {time_resolution: 0.4}\n";
    for (name, text) in [
        ("problem.yaml", manifest),
        ("data/secret/1.in", "2 3\n"),
        ("data/secret/1.ans", "5\n"),
        ("submissions/accepted/a.c", RIGHT),
    ] {
        course.write(format!("problems/sum/{name}"), text);
    }
    let spinning = |ticks: &str| {
        format!(
            "#include <time.h>\n{}",
            RIGHT.replace("printf", &format!("while (clock() < {ticks}); printf"))
        )
    };
    let course = course
        .with_right(&["s1/sum.c"])
        .hand_in("s2/sum.c", spinning("400000"))
        .hand_in("s3/sum.c", spinning("9000000"));
    assert_eq!(course.grade_with(&[]).code, Some(1));
    assert_eq!(column(&course, "out/gradebook.csv", "Points"), ["100", "", "0"]);
    assert_eq!(course.grade_with(&["--time-limit", "800ms"]).code, Some(0));
    assert_eq!(column(&course, "out/gradebook.csv", "Points"), ["100", "100", "0"]);
}

#[test]
fn an_absence_is_asked_about_again_once_the_sheet_shows_a_submission() {
    let course =
        Course::blackboard(&["", ""]).with_right(&["hw_s1_attempt_2026-03-05-10-00-00_sum.c"]);
    course.decide("[[decision]]\nabout = 's2'\nabsent = true");
    course.expect(&["10", "0"], &[]);
    course.write("book.csv", course.read("book.csv").replace("s2,", "s2,Needs Grading"));
    course.answer(&course.expect(&["10", "Needs Grading"], &["changed-work"]), "still holds");
    course.expect(&["10", "0"], &[]);
}

#[test]
fn a_cell_that_was_kept_for_lack_of_work_is_asked_about_when_the_work_arrives() {
    let course = Course::blackboard(&["", "Needs Grading"])
        .with_right(&["hw_s1_attempt_2026-03-05-10-00-00_sum.c"]);
    course.answer(&course.expect(&["10", "Needs Grading"], &["absence"]), "Leave their cells");
    course.expect(&["10", "Needs Grading"], &[]);
    let course = course.with_right(&["hw_s2_attempt_2026-03-05-10-00-00_sum.c"]);
    course.expect(&["10", "Needs Grading"], &["changed-work"]);
}

#[test]
fn joined_attempts_keep_files_of_one_name_in_different_folders() {
    let attempt = |day| format!("hw_s1_attempt_2026-03-0{day}-10-00-00_work.zip");
    let course = Course::blackboard(&[""])
        .with_problem("add", "")
        .hand_in(&attempt(4), super::zip_of(&[("sum/main.c", super::RIGHT)]))
        .hand_in(&attempt(5), super::zip_of(&[("add/main.c", super::RIGHT)]));
    course.answer(&course.expect(&[""], &["attempts"]), "together");
    course.expect(&["10"], &[]);
}

#[test]
fn stated_lateness_reaches_the_attempt_that_counts() {
    let names = [7, 8].map(|day| format!("hw_s1_attempt_2026-03-0{day}-10-00-00_sum.c"));
    let course = Course::blackboard(&[""]).with_right(&[&names[0], &names[1]]);
    course.write("tribunal.toml", format!("{}attempt = 'first'", super::course::LATE_RULES));
    course.decide("[[decision]]\nabout = 's1'\nlate = '2 days'");
    course.expect(&["5"], &[]);
}

#[test]
fn another_version_is_asked_about_only_if_the_judged_one_loses_points() {
    with_files(&[("sum.c", RIGHT), ("fixed/sum.c", HALF)]).expect(&["200"], &[]);
    let course = with_files(&[("sum.c", HALF), ("fixed/sum.c", RIGHT)]);
    course.answer(&course.expect(&[""], &["program"]), "s1/fixed/sum.c");
    course.expect(&["200"], &[]);
}

#[test]
fn a_last_attempt_with_only_a_report_does_not_hide_the_program() {
    let course = Course::blackboard(&[""])
        .with_right(&["hw_s1_attempt_2026-03-04-10-00-00_sum.c"])
        .hand_in("hw_s1_attempt_2026-03-05-10-00-00_report.pdf", "%PDF");
    course.answer(&course.expect(&[""], &["attempts"]), "together");
    course.expect(&["10"], &[]);
}

#[test]
fn work_that_the_teacher_grades_by_hand_is_not_asked_about_again() {
    let course = with_files(&[("sum.pdf", "%PDF")]);
    course.answer(&course.expect(&[""], &["program"]), "by hand");
    assert_eq!(course.grade_with(&[]).json()["questions"], serde_json::json!([]));
    assert_eq!(column(&course, "out/gradebook.csv", "Points"), [""]);
}

#[test]
fn copying_every_answer_is_an_error() {
    let course = with_files(&[("sum.c", RIGHT), ("sum.py", "print(5)")]);
    course.expect(&[""], &["program"]);
    course.decide(&course.read("out/questions.txt"));
    course.expect_error("another answer to this question");
}
