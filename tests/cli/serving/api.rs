//! The results that the JSON API gives.

use super::server::Server;
use crate::workspace::{SUM_C, Workspace, assert_verdict};

#[test]
fn a_submission_gets_the_row_that_judge_gives() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &[]);
    let wrong = SUM_C.replace("a + b", "a * b");
    let row = server.client().result(server.client().submit("sum", &wrong));
    let judged = workspace.judge("solution.c", wrong);
    assert_verdict(&row, "WA");
    assert!(row.as_object().unwrap().keys().eq(judged.as_object().unwrap().keys()));
    assert_eq!(row["cases"][0]["evidence"], judged["cases"][0]["evidence"]);
}

#[test]
fn a_teacher_sees_the_hidden_case_that_a_student_does_not() {
    let workspace = Workspace::with_sum("");
    let server = Server::start(&workspace, &["--accounts"]);
    let teacher = server.teacher();
    let student = server.student("student-a");
    let id = student.submit("sum", &SUM_C.replace("a + b", "a * b"));
    assert!(student.result(id)["cases"][0]["evidence"].is_null());
    assert_eq!(teacher.result(id)["cases"][0]["evidence"]["input"], "2 3");
}
