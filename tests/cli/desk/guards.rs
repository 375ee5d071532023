//! Who may reach the desk, and which folders it opens.

use super::*;
use crate::commands::expect::Expect;

#[test]
fn only_its_own_pages_with_the_secret_are_answered() {
    let workspace = graded_class();
    let mut desk = Desk::open(&workspace, "graded");
    let with = |name, value| desk.client.clone().with(name, value);
    assert_eq!(desk.client.get("").status, 200);
    assert_eq!(with("host", "desk.example.edu").get("").status, 403);
    assert_eq!(with("origin", "http://example.edu").form("act", &[]).status, 403);
    assert_eq!(with("sec-fetch-site", "same-site").form("act", &[]).status, 403);

    desk.server.url = capture("(http://[^/]+)", &desk.server.url);
    for path in ["/", "/guess/", "//", "/guess/status"] {
        assert_eq!(desk.server.client().get(path).status, 403, "{path}");
    }
}

#[test]
fn it_listens_only_on_this_machine() {
    Workspace::new()
        .run(&["review", "graded", "--listen", "0.0.0.0:0"])
        .exits(2)
        .prints_stderr("ssh -L");
}

#[test]
fn a_folder_that_cannot_be_graded_again_says_why() {
    let workspace = graded_class();
    let review = |out| workspace.run(&["review", out, "--listen", "0"]);
    review("problems").exits(2).prints_stderr("run `tribunal grade`");
    std::fs::remove_file(workspace.path("sheet.csv")).unwrap();
    review("graded").exits(2).prints_stderr("sheet.csv, which is gone");
}

#[test]
fn a_course_may_be_moved_as_a_whole() {
    let workspace = graded_class();
    let moved = Workspace::new();
    for name in ["graded", "problems", "sheet.csv", "submissions", "tribunal.toml"] {
        std::fs::rename(workspace.path(name), moved.path(name)).unwrap();
    }
    let desk = Desk::open(&moved, "graded");
    desk.give(0, &["style", "proof"]);
    desk.expect_cells(&moved, "95,,,,0");
}
