//! When a cell gets a 0, when it is replaced, and how high it may be.

use super::course::Course;
use super::{HALF, RIGHT, column};

const ALPHA: &str = "alphastudent_101_9001_sum.c";
const TIME: &str = "Thursday, 5 March 2026, 10:00 AM";

#[test]
fn an_absent_student_gets_zero_only_in_an_empty_cell() {
    let course = Course::canvas(&["", "", "7.00", "EX"]).with_right(&[ALPHA]);
    course.write("tribunal.toml", "[assignments.hw]");
    let report = course.expect(&["10", "0", "7.00", "EX"], &["absence"]);
    assert_eq!(column(&course, "out/grades.csv", "total"), ["100", "0", "", ""]);
    course.answer(&report, "Leave their cells");
    course.expect(&["10", "0", "7.00", "EX"], &[]);
}

#[test]
fn work_that_blackboard_shows_and_the_download_lacks_is_no_zero() {
    let course = Course::blackboard(&["Needs Grading", "Needs Grading", ""]);
    course
        .with_right(&["hw_s1_attempt_2026-03-05-10-00-00_sum.c"])
        .expect(&["10", "Needs Grading", "0"], &["absence"]);
}

#[test]
fn a_section_that_the_download_lacks_gets_no_zeros() {
    let course = Course::canvas(&[""; 3]).with_right(&[ALPHA]);
    course.write("book.csv", course.read("book.csv").replace("103,S1", "103,S2"));
    course.answer(&course.expect(&["10", "0", ""], &["absence"]), "handed in nothing");
    course.expect(&["10", "0", "0"], &[]);
}

#[test]
fn a_student_whose_extension_still_runs_gets_no_zero() {
    let rules = "[assignments.hw]\ndeadline = 2026-03-06T23:59:00Z\nextensions = { 102 = 2999-01-01, 103 = '1 day' }";
    Course::canvas(&[""; 3])
        .with_right(&[ALPHA])
        .with_file("tribunal.toml", rules)
        .expect(&["10", "", "0"], &["absence"]);
}

#[test]
fn a_locked_grade_is_left_alone() {
    let course = Course::moodle("Status", &["Submitted"; 2], TIME)
        .with_right(&["Student Alpha_11_assignsubmission_file/sum.c"]);
    course.write("book.csv", course.read("book.csv").replace("Yes", "No"));
    course.expect(&["", ""], &[]);
}

#[test]
fn a_grade_that_tribunal_did_not_write_is_replaced_only_on_the_teachers_word() {
    let course = Course::canvas(&["7.00"])
        .with_right(&[ALPHA])
        .with_file("tribunal.toml", "[assignments.hw]");
    course.answer(&course.expect(&["7.00"], &["cell"]), "Replace");
    course.expect(&["10"], &[]);
    course.write("book.csv", course.read("book.csv").replace("7.00", "8.00"));
    course.answer(&course.expect(&["8.00"], &["cell"]), "Keep");
    course.expect(&["8.00"], &[]);
}

#[test]
fn tribunals_own_grades_and_comments_are_replaced_at_a_regrade() {
    let file = "submissions/Student Alpha_11_assignsubmission_file/sum.c";
    let course = Course::moodle("Status", &["Submitted"], TIME).with_file(file, HALF);
    course.expect(&["5"], &[]);
    course.upload();
    course.write(file, RIGHT);
    course.expect(&["10"], &[]);
    assert!(course.read("out/gradebook.csv").contains("Total: 100/100"));

    course.upload();
    course.write("book.csv", course.read("book.csv").replace("</pre>", "</pre>Well done"));
    course.answer(&course.expect(&["10"], &["cell"]), "Keep");
    course.expect(&["10"], &[]);
    assert!(course.read("out/gradebook.csv").contains("Well done"));
}

#[test]
fn a_moodle_worksheet_that_may_have_been_uploaded_is_warned_of() {
    let file = "submissions/Student Alpha_11_assignsubmission_file/sum.c";
    let course = Course::moodle("Status", &["Submitted"], TIME).with_file(file, HALF);
    assert_eq!(course.expect(&["5"], &[])["warnings"], serde_json::json!([]));
    course.write(file, RIGHT);
    assert!(course.expect(&["10"], &[])["warnings"].to_string().contains("download it again"));
}

#[test]
fn a_lone_column_with_grades_must_be_named() {
    let course = Course::canvas(&["7.00"]).with_right(&[ALPHA]);
    course.write("book.csv", course.read("book.csv").replace("hw (55)", "Midterm (55)"));
    course.expect_error("name one of these with --column: `Midterm (55)`");
}

#[test]
fn a_grade_exceeds_the_maximum_only_if_the_assignment_allows_it() {
    let rules =
        "[assignments.hw]\nadjustments = [{ student = '101', points = 20, reason = 'A bonus' }]\n";
    let course = Course::canvas(&[""]).with_right(&[ALPHA]).with_file("tribunal.toml", rules);
    course.expect(&["10"], &[]);
    course.with_file("tribunal.toml", format!("{rules}above_maximum = true")).expect(&["12"], &[]);
}

#[test]
fn a_column_without_points_needs_them_stated() {
    let course = Course::canvas(&[""]).with_right(&[ALPHA]);
    course.write("book.csv", course.read("book.csv").replace("10.00", "0.00"));
    course.expect_error("`out_of`");
    course.with_file("tribunal.toml", "[assignments.hw]\nout_of = 4").expect(&["4"], &[]);
}

#[test]
fn a_worksheet_in_another_language_is_scaled_whatever_its_decimals() {
    for maximum in ["10", "\"10,0\"", "\"10,00\""] {
        let sheet = format!(
            "Tunniste,Koko nimi,Tila,Arvosana,Enintään,Voi muuttaa,Aika (a),Aika (b),Palaute\n\
             Osallistuja11,Student Alpha,Palautettu -  - ,,{maximum},Kyllä,5.3.2026 10.00,-,\n"
        );
        Course::new("Arvosana", sheet)
            .with_right(&["Student Alpha_11_assignsubmission_file/sum.c"])
            .expect(&["10"], &[]);
    }
}

#[test]
fn one_problem_does_not_fill_the_whole_assignments_column() {
    let course = Course::canvas(&[""]).with_right(&[ALPHA]).with_problem("add", "");
    let ran = course
        .with_file("tribunal.toml", "[assignments.hw]")
        .grade_with(&["--problems", "problems/sum"]);
    assert!(ran.code == Some(2) && ran.stderr.contains("a part of the grade"), "{ran:?}");
}

#[test]
fn one_answer_replaces_all_the_grades_that_were_asked_about() {
    let course = Course::canvas(&["1", "2"]).with_right(&[ALPHA, "betastudent_102_9002_sum.c"]);
    course.write("tribunal.toml", "[assignments.hw]");
    course.answer(&course.expect(&["1", "2"], &["cell", "cell"]), "Replace all 2");
    course.expect(&["10", "10"], &[]);
}

#[test]
fn a_grade_that_the_teacher_sets_back_to_an_older_one_of_tribunals_is_the_teachers() {
    let course = Course::canvas(&["", ""]).with_right(&[ALPHA]);
    course.write("tribunal.toml", "[assignments.hw]");
    course.expect(&["10", "0"], &[]);
    let course = course.with_right(&["betastudent_102_9002_sum.c"]);
    for _ in 0..2 {
        course.upload();
        course.expect(&["10", "10"], &[]);
    }
    course.write("book.csv", course.read("book.csv").replace("102,S1,10", "102,S1,0"));
    course.expect(&["10", "0"], &["cell"]);
}

#[test]
fn every_row_of_a_student_is_protected() {
    let sheet = "Name,Login,Points\nStudent Alpha,s1,100\nStudent Alpha,s1,0\n";
    let course = Course::new("Points", sheet).with_right(&["s1/sum.c"]);
    course.write("tribunal.toml", "[assignments.hw]\ncolumn = 'Points'");
    course.answer(&course.expect(&["100", "0"], &["cell"]), "Replace it");
    course.expect(&["100", "100"], &[]);
}

#[test]
fn nobody_is_absent_before_the_deadline() {
    let course = Course::canvas(&["", ""]).with_right(&[ALPHA]);
    course.write("tribunal.toml", "[assignments.hw]\ndeadline = 2999-01-01T00:00:00Z");
    course.expect(&["10", ""], &["absence"]);
}

#[test]
fn a_loose_file_that_may_be_an_absent_students_keeps_their_zero_back() {
    let course = Course::plain(&["", ""]).with_right(&["s1/sum.c", "sum.c"]);
    course.answer(&course.expect(&["100", ""], &["owner"]), "Student Beta");
    course.expect(&["100", "100"], &[]);
    Course::plain(&["", ""]).with_right(&["s1/sum.c", "s2.pyw"]).expect(&["100", ""], &["program"]);
}

#[test]
fn a_teachers_own_sheet_is_not_taken_for_moodles() {
    let sheet = "Login,Name,HW1,HW2,Maximum grade\nstudent01,Student Alpha,,,10\n";
    let course = Course::new("HW1", sheet).with_right(&["student01/sum.c"]);
    course.write("tribunal.toml", "[assignments.hw]\ncolumn = 'HW1'");
    course.expect(&["10"], &[]);
    course.write("book.csv", sheet.replace(",10", ",\"1,000\""));
    course.expect_error("not one clear number");
    course.write("book.csv", "ID,Name,Quiz (1),Quiz (2)\n2.02E+09,Student Alpha,,\n");
    course.expect_error("no column for grades is called");
}

#[test]
fn a_comment_that_the_teacher_has_added_to_in_any_script_is_kept() {
    let course = Course::moodle("Status", &["Submitted"], "1 March 2026, 10:00")
        .with_right(&["Student Alpha_11_assignsubmission_file/sum.c"]);
    course.expect(&["10"], &[]);
    course.write("book.csv", course.read("out/gradebook.csv").replace("</pre>", "</pre><p>Да</p>"));
    course.expect(&["10"], &["cell"]);
}

#[test]
fn the_column_of_another_numbered_assignment_is_not_taken() {
    let course = Course::new("", "Login,Homework 4\ns1,\n").with_right(&["s1/sum.c"]);
    course.write("tribunal.toml", "[assignments.hw]\ntitle = 'Homework 3'");
    course.expect_error("--column");
}

#[test]
fn a_row_of_averages_gets_no_zero() {
    let course = Course::new("Points", "Name,Login,Points\nStudent Alpha,s1,\nAverage,,\n");
    course.with_right(&["s1/sum.c"]).expect(&["100", ""], &["absence"]);
}
