//! What reaches a student, and what may be written where.

use std::io::Read;

use super::{RIGHT, assignment};
use crate::workspace::Workspace;

/// This text is planted in a hidden case.
const MARKER: &str = "zebra7marker";
const ECHO: &str = "#include <stdio.h>\nint main(void) { char s[99] = {0}; fread(s, 1, 98, stdin); puts(s); fputs(s, stderr); return EXIT; }";

/// Returns the text of every page and of every file in the zip.
fn all_feedback(workspace: &Workspace) -> String {
    let mut text = String::new();
    for page in std::fs::read_dir(workspace.path("out/feedback")).unwrap() {
        text += &std::fs::read_to_string(page.unwrap().path()).unwrap();
    }
    let mut zip =
        zip::ZipArchive::new(std::fs::File::open(workspace.path("out/feedback.zip")).unwrap())
            .unwrap();
    for index in 0..zip.len() {
        zip.by_index(index).unwrap().read_to_string(&mut text).unwrap();
    }
    text
}

#[test]
fn hidden_data_reaches_no_student_even_when_echoed() {
    let workspace = assignment();
    workspace.write("problems/sum/cases/3.in", format!("{MARKER} in"));
    workspace.write("problems/sum/cases/3.out", format!("{MARKER} out"));
    workspace.write("problems/sum/cases/sample/1.in", "public7sample");
    workspace.write("submissions/student-a/sum.c", ECHO.replace("EXIT", "0"));
    workspace.write("submissions/student-b/sum.c", ECHO.replace("EXIT", "3"));
    for (setting, is_shown) in
        [("", false), ("feedback = 'message'", false), ("feedback = 'input'", true)]
    {
        workspace.write("tribunal.toml", format!("[assignments.problems]\n{setting}"));
        assert_eq!(workspace.run(&["grade", "--out", "out"]).code, Some(0));
        let feedback = all_feedback(&workspace);
        assert_eq!(feedback.contains(MARKER), is_shown, "{setting}");
        assert!(
            feedback.contains("public7sample") && workspace.read("out/index.html").contains(MARKER)
        );
    }
}

#[test]
fn a_problem_that_opens_its_hidden_cases_is_warned_of_until_the_assignment_confirms_it() {
    let workspace = assignment();
    workspace.write("problems/sum/problem.toml", "feedback = 'full'");
    workspace.write("submissions/student-a/sum.c", RIGHT);
    let warns = || workspace.run(&["grade"]).stderr.contains("will see the hidden cases of sum");
    assert!(warns());
    workspace.write("tribunal.toml", "[assignments.problems]\nfeedback = 'full'");
    assert!(!warns());
}

#[test]
fn a_file_that_tribunal_did_not_write_is_never_replaced() {
    let workspace = assignment();
    workspace.write("submissions/student-a/sum.c", RIGHT);
    let refused = |name: &str| {
        workspace.write(name, "mine");
        let ran = workspace.run(&["grade", "--out", "out"]);
        assert!(ran.code == Some(2) && ran.stderr.contains(name), "{ran:?}");
        assert_eq!(workspace.read(name), "mine");
        std::fs::remove_file(workspace.path(name)).unwrap();
    };
    refused("out/grades.csv");
    workspace.write("out/notes.txt", "mine");
    assert_eq!(workspace.run(&["grade", "--out", "out"]).code, Some(0));
    refused("out/feedback/student-a.html");

    std::fs::remove_dir(workspace.path("out/feedback")).unwrap();
    std::os::unix::fs::symlink(workspace.path("problems"), workspace.path("out/feedback")).unwrap();
    assert_eq!(workspace.run(&["grade", "--out", "out"]).code, Some(2));
    assert!(!workspace.path("problems/student-a.html").exists());
    assert_eq!(workspace.read("out/notes.txt"), "mine");
}

#[test]
fn a_report_replaces_only_a_report() {
    let workspace = assignment();
    workspace.write("submissions/student-a/sum.c", RIGHT);
    for name in ["r.json", "r.xml", "r.csv", "r.md", "r.html"] {
        let grade = || workspace.run(&["grade", "--report", name]).code;
        assert_eq!([grade(), grade()], [Some(0); 2], "{name}");
        workspace.write(name, "mine");
        assert_eq!((grade(), workspace.read(name)), (Some(2), "mine".to_owned()));
    }
}

#[test]
fn a_broken_or_absent_problem_replaces_no_grades() {
    let workspace = assignment();
    workspace.write("submissions/student-a/sum.c", RIGHT);
    assert_eq!(workspace.run(&["grade", "--out", "out"]).code, Some(0));
    let grades = workspace.read("out/grades.csv");
    workspace.write("problems/other/problem.toml", "");
    assert_eq!(workspace.run(&["grade", "--out", "out"]).code, Some(2));
    assert_eq!(workspace.run(&["grade", "--out", "out", "--problems", "absent"]).code, Some(2));
    assert_eq!(workspace.read("out/grades.csv"), grades);
}
