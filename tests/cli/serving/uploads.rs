//! Submissions of several files.

use super::scene::*;
use super::server::Server;
use crate::workspace::{SUM_C, assert_verdict};

const UPLOAD: &str = "/problems/sum/upload";
pub const PROJECT: [(&str, &str); 3] = [
    (
        "main.c",
        "#include <stdio.h>\n#include \"add.h\"\nint main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", add(a, b)); }",
    ),
    ("add.h", "int add(int a, int b);"),
    ("add.c", "int add(int a, int b) { return a + b; }"),
];

#[test]
fn several_files_are_judged_shown_and_kept_over_a_restart() {
    let workspace = sampled("");
    let server = Server::start(&workspace, &[]);
    server.client().upload(UPLOAD, &PROJECT).assert(303, "");
    assert_verdict(&server.client().result(1), "AC");
    drop(server);

    let server = Server::start(&workspace, &[]);
    let client = server.client();
    let page = client.page_after("/submissions/1/rejudge", &[]);
    assert!(PROJECT.iter().all(|(name, _)| page.text.contains(name)), "{page:?}");
    assert!(!page.text.contains("?edit="));
    assert_verdict(&client.result(1), "AC");
    assert_eq!(client.get("/submissions/1/source").header("content-type"), "application/zip");
}

#[test]
fn files_with_two_programs_get_the_reason_and_leave_nothing_pending() {
    let workspace = sampled("");
    let server = Server::start(&workspace, CLASS);
    let student = server.student("student-a");
    student.upload(UPLOAD, &[("one.c", SUM_C), ("two.c", &product())]).assert(303, "");
    let row = student.result(1);
    assert_verdict(&row, "CE");
    let message = row["message"].as_str().unwrap();
    assert!(message.contains("one.c") && !message.contains("tribunal-source"), "{message}");
    server.teacher().get("/teacher/gradebook.csv").assert(200, "student-a,,0,0,");
}

#[test]
fn what_cannot_be_a_program_is_refused_with_its_cause() {
    let workspace = sampled("");
    let server = Server::start(&workspace, &[]);
    let client = server.client().with("accept", "application/json");
    let large = "/".repeat(600 << 10);
    let names = Vec::from_iter((0..201).map(|number| format!("{number}.c")));
    for (files, status, cause) in [
        (vec![], 400, "Choose your files"),
        (vec![("../sum.c", SUM_C)], 400, "cannot be a file's name"),
        (vec![("sum.c", SUM_C), ("sum.c", "")], 400, "Two files are named sum.c"),
        (vec![("sum.c", SUM_C), ("old.zip", "")], 400, "old.zip is an archive"),
        (vec![("work.zip", "not a zip")], 400, "work.zip"),
        (vec![("report.pdf", "%PDF")], 400, "None of these files is a source"),
        (vec![("a.c", &*large), ("b.c", &*large)], 413, "1 MiB"),
        (names.iter().map(|name| (name.as_str(), "")).collect(), 400, "200 files"),
    ] {
        let refused = client.upload(UPLOAD, &files);
        refused.assert(status, cause);
        assert!(!refused.text.contains("tribunal-upload"), "{refused:?}");
    }
    assert_eq!(number(&workspace, "SELECT count(*) FROM submissions"), 0);
}
