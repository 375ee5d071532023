//! A regrade into the out folder that 0.1.0 filled knows its files and the earlier grades.

use std::fs;

use serde_json::json;

use super::{copy_of_course, fixture_path};
use crate::workspace::{Ran, Workspace};

/// The command that filled the folder.
const GRADE: &str = "grade submissions --problems problems/sum --problems problems/factor \
    --assignment hw --gradebook export.csv --out graded";

/// Release 0.1.0 took the work that Canvas marks late to be one day late.
const DECISIONS: &str = "[[decision]]\nabout = 'bstudent_102'\nlate = '1 day'\n";

fn regrade(workspace: &Workspace) -> Ran {
    workspace.write("graded/review.toml", DECISIONS);
    let arguments: Vec<_> = GRADE.split_whitespace().chain(["--format", "json"]).collect();
    workspace.run(&arguments)
}

#[test]
fn a_regrade_gives_the_same_grades_and_reports_no_move() {
    let workspace = copy_of_course();
    let ran = regrade(&workspace);
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    assert_eq!(ran.json()["moves"], json!([]));

    for sheet in ["graded/grades.csv", "graded/gradebook.csv"] {
        let original = fs::read_to_string(fixture_path("course").join(sheet)).unwrap();
        assert_eq!(workspace.read(sheet), original.replace("marked late", "1 day late"));
    }
}

#[test]
fn a_move_is_explained_from_the_earlier_grades() {
    let workspace = copy_of_course();
    workspace.write("problems/sum/cases/large/2.in", "900 2\n");
    workspace.write("problems/sum/cases/large/2.out", "902\n");

    let report = regrade(&workspace).json();
    let [moved] = &report["moves"].as_array().unwrap()[..] else { panic!("{report:#}") };
    assert_eq!(moved["student"], "bstudent_102");
    assert_eq!(moved["before"], 38.15);
    assert_eq!(moved["after"], 56.0);
    // The compiler here need not be the one that the record names.
    let reason = moved["reasons"][0].as_str().unwrap().replace("the toolchain changed, ", "");
    assert_eq!(reason, "sum went from 65 to 100: large/2 is AC instead of WA");
}

#[test]
fn the_page_of_a_student_who_has_left_is_removed() {
    let workspace = copy_of_course();
    let page = workspace.path("graded/feedback/C-Student.html");
    assert!(page.exists());
    let sheet = workspace.read("export.csv").replace("\"C, Student\",103,,sc,One,\n", "");
    workspace.write("export.csv", sheet);
    let settings = workspace.read("tribunal.toml").replace(", \"103\" = 2026-03-13", "");
    workspace.write("tribunal.toml", settings);

    let ran = regrade(&workspace);
    assert_eq!(ran.code, Some(0), "{ran:#?}");
    assert!(!page.exists());
}

#[test]
fn a_file_that_was_edited_since_is_not_replaced() {
    let workspace = copy_of_course();
    let edited = workspace.read("graded/grades.csv").replace("38.15", "40");
    workspace.write("graded/grades.csv", &edited);

    let ran = regrade(&workspace);
    assert_eq!(ran.code, Some(2), "{ran:#?}");
    assert!(ran.stderr.contains("grades.csv"), "{ran:#?}");
    assert_eq!(workspace.read("graded/grades.csv"), edited);
}
