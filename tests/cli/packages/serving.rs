//! A package in the practice judge.

use super::icpc::{double, printing};
use crate::serving::scene::until;
use crate::serving::server::Server;
use crate::workspace::assert_verdict;

#[test]
fn a_package_is_timed_shown_and_judged() {
    let workspace = double("");
    std::fs::remove_file(workspace.path("double/.timelimit")).unwrap();
    workspace.write("double/submissions/accepted/right.c", printing("n + n"));
    workspace.write(
        "double/problem_statement/problem.en.tex",
        "\\problemname{Twice}\nPrint \\emph{twice} $n$.",
    );
    workspace.write("double/attachments/tool.py", "print(1)");
    let server = Server::start(&workspace, &["--accounts", "double"]);
    let student = server.student("student-a");
    until("it is timed", || student.get("/problems/double").status == 200);
    student.get("/problems/double").assert(200, "<em>twice</em>");
    let handout = student.get("/api/v1/problems/double").json()["handouts"][0]["url"].take();
    student.get(handout.as_str().unwrap()).assert(200, "print(1)");
    assert_verdict(&student.judged("double", &printing("n * n")), "WA");
    let (_, panel) = student.run("double", &printing("2 * n"), "321");
    assert!(panel.contains("accepted") && panel.contains("642"), "{panel}");
}
