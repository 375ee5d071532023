//! A problem with unit tests is judged on the server, and its hidden tests stay hidden.

use serde_json::json;

use super::scene::*;
use super::server::Server;
use crate::suites::python_problem;

#[test]
#[ignore = "needs python3"]
fn a_student_runs_the_public_tests_and_sees_nothing_of_the_hidden_ones() {
    let workspace = python_problem("public = ['*example']");
    workspace.write("problems/sum/statement.md", "Double it. ![](tests/test_lab.py)");
    let server = Server::start(&workspace, &["--accounts"]);
    let student = server.student("student-a");
    let source = "def twice(n): raise ValueError(open('tests/test_lab.py').read())";

    let submitted = student
        .post(SUBMISSIONS, &json!({"problem": "sum", "language": "python", "source": source}));
    let row = student.result(submitted.json()["id"].as_i64().unwrap());
    assert_eq!((&row["verdict"], row["cases"].as_array().unwrap().len()), (&json!("RE"), 4));

    let started = student
        .form("/problems/sum/run", &[("language", "python"), ("source", source), ("input", "")]);
    let panel = || student.get(&format!("{}/panel", started.header("location"))).text;
    until("the run ends", || panel().contains(" data-done"));
    assert!(panel().contains("test_a_example") && !panel().contains("MARKER"), "{}", panel());
    for (path, answer) in student.crawl(&["sum", "1"], &["tests/test_lab.py"], "") {
        assert!(!answer.text.contains("MARKER"), "{path}");
    }
}
