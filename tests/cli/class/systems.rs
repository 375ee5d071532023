//! Each course system's download is recognised, and its feedback goes where it should.

use std::io::Cursor;

use super::course::{Course, LATE_RULES};
use super::{HALF, RIGHT, zip_of};

#[test]
fn brightspace_is_read_flat_or_in_folders() {
    for separator in [" - ", "/"] {
        let name = |owner: &str, time: &str| format!("{owner} - Mar {time}{separator}sum.c");
        let course = Course::brightspace(&[""; 3])
            .hand_in(&name("40101-7700 - Student Alpha", "5, 2026 926 PM"), HALF)
            .hand_in(&name("40101-7700 - Student Alpha", "6, 2026 1015 AM"), RIGHT)
            .hand_in(&name("40102-7700 - Student Beta", "7, 2026 1201 AM"), RIGHT)
            .hand_in("index.html", "")
            .with_file("tribunal.toml", LATE_RULES);
        course.expect(&["10", "7.5", "0"], &[]);
        assert!(
            course.feedback()[1].0.starts_with("40102-7700 - Student Beta - Mar 7, 2026 1201 AM")
        );
    }
}

#[test]
fn no_number_in_a_brightspace_name_is_taken_for_a_students_id() {
    let course = Course::new("hw", "Student ID,Name,hw\n1001,Student Alpha,\n1002,Student Beta,\n");
    course
        .with_right(&["1002-7700 - Student Alpha - Mar 5, 2026 1002 PM/sum.c"])
        .expect(&["100", "0"], &[]);
}

#[test]
fn blackboard_is_read_in_another_language() {
    let course = Course::blackboard(&["Needs Grading"; 2])
        .hand_in("hw_3_s1_poging_2026-03-05-10-00-00_sum.c", HALF)
        .with_right(&[
            "hw_3_s1_poging_2026-03-06-10-00-00_sum.c",
            "hw_3_s2_poging_2026-03-08-10-00-00_sum.c",
        ]);
    course.with_file("tribunal.toml", LATE_RULES).expect(&["10", "5"], &[]);
}

#[test]
fn a_canvas_quiz_is_read() {
    let course = Course::canvas(&[""; 3]).hand_in("beta_student102_question_77_9002_sum.c", HALF);
    course.with_right(&["alpha_student101_question_77_9001_sum.c"]).expect(&["10", "5", "0"], &[]);
}

#[test]
fn canvas_feedback_suits_the_name_that_it_is_shown_under() {
    let course = Course::canvas(&[""; 3])
        .hand_in("alphastudent_101_9001_sum.zip", zip_of(&[("sum.c", RIGHT)]))
        .hand_in("betastudent_102_9002_report.pdf", "%PDF")
        .hand_in("betastudent_102_9003_sum.c", RIGHT)
        .hand_in("gammastudent_103_9004_report.pdf", "%PDF");
    course.expect(&["10", "10", ""], &["program"]);
    let [(zip_name, zip), (text_name, _)] = &course.feedback()[..] else { panic!("not two files") };
    assert_eq!(
        [zip_name, text_name],
        ["alphastudent_101_9001_feedback.zip", "betastudent_102_9003_feedback.txt"]
    );
    assert!(zip::ZipArchive::new(Cursor::new(zip)).unwrap().by_name("feedback.txt").is_ok());
}

#[test]
fn ids_in_the_sheet_tell_plain_files_from_canvas() {
    let course = Course::new("hw", "ID,hw\n7001,\n7002,\n")
        .with_problem("add", "")
        .with_right(&["cs_101_7001_sum.c", "cs_101_7002_add.c"]);
    course.expect(&["100", "100"], &[]);
}

#[test]
fn a_layout_that_is_not_plain_must_be_stated() {
    let course = Course::plain(&[])
        .with_problem("add", "")
        .with_right(&["cs_101_7001_sum.c", "cs_101_7002_add.c"]);
    let ran = course.run(&["grade"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("--layout canvas"), "{ran:?}");
    for (layout, count) in [("canvas", 1), ("files", 2)] {
        let report = course.run(&["grade", "--layout", layout, "--format", "json"]).json();
        assert_eq!(report["students"].as_array().unwrap().len(), count);
    }
    assert!(course.run(&["grade", "--layout", "moodle"]).stderr.contains("check --layout"));
}

#[test]
fn a_file_that_the_teacher_added_to_a_download_is_matched_or_asked_about() {
    let course = Course::canvas(&[""; 3]).with_right(&[
        "alphastudent_101_9001_sum.c",
        "Student Beta.c",
        "emailed.c",
    ]);
    course.answer(&course.expect(&["10", "10", ""], &["owner"]), "Gamma");
    course.expect(&["10"; 3], &[]);
}
