//! What `verify --baseline` takes for a regression.

use serde_json::Value;

use super::*;
use crate::commands::expect::{Expect, column};

/// Returns a problem with two cases and a wrong solution, whose report is `old.json`.
fn recorded() -> Workspace {
    let workspace = sum_with("");
    add_case(&workspace, "2", "7 0", "7");
    workspace.write("problems/sum/solutions/wrong_answer/minus.c", printing("a - b"));
    workspace.run(&["verify", "--report", "old.json"]).exits(0);
    workspace
}

/// Returns the kinds of fault that the comparison finds.
fn faults(workspace: &Workspace) -> String {
    let ran = workspace.run(&["verify", "--baseline", "old.json", "--format", "json"]);
    let kinds = column(&ran.json()["faults"], "kind");
    ran.exits(i32::from(!kinds.is_empty()));
    kinds
}

#[test]
fn other_line_ends_a_renamed_case_and_a_comment_change_nothing() {
    let workspace = recorded();
    remove_case(&workspace, "2");
    add_case(&workspace, "seven", "7 0\r", "7\r");
    workspace.write("problems/sum/ref.c", format!("// Adds.\n{SUM_C}"));
    assert_eq!(faults(&workspace), "");
}

#[test]
fn a_lost_case_and_the_score_that_it_moves_are_found() {
    let workspace = recorded();
    remove_case(&workspace, "2");
    assert_eq!(faults(&workspace), "lost-case score");
}

#[test]
fn a_lost_problem_is_found_only_where_it_was_looked_for() {
    let workspace = recorded();
    std::fs::rename(workspace.path("problems/sum"), workspace.path("problems/other")).unwrap();
    assert_eq!(faults(&workspace), "lost-case");
    workspace.run(&["verify", "./problems", "--baseline", "old.json"]).exits(1).prints("is gone");
    workspace
        .run(&["verify", "other", "--baseline", "old.json"])
        .exits(0)
        .prints_stderr("was not compared");
}

#[test]
fn a_changed_answer_is_found_although_every_label_is_met() {
    let workspace = recorded();
    workspace.write("problems/sum/ref.c", printing("a + 2 * b"));
    add_case(&workspace, "1", "2 3", "8");
    assert_eq!(faults(&workspace), "answer");
}

#[test]
fn a_changed_verdict_on_one_case_is_found() {
    let workspace = recorded();
    workspace.write("problems/sum/solutions/wrong_answer/minus.c", printing("5"));
    assert_eq!(faults(&workspace), "verdict");
}

#[test]
fn a_slower_reference_is_found_and_shown_first_in_markdown() {
    let workspace = recorded();
    workspace.write(
        "problems/sum/ref.c",
        printing("({ long clock(void); while (clock() < 150000); a + b; })"),
    );
    assert_eq!(faults(&workspace), "slower");
    workspace.run(&["verify", "--baseline", "old.json", "--report", "pr.md"]).exits(1);
    let text = workspace.read("pr.md");
    assert!(text.find("has become slower").unwrap() < text.find("<details>").unwrap(), "{text}");
}

#[test]
fn a_report_without_hashes_still_shows_a_lost_case() {
    let workspace = recorded();
    let mut report: Value = serde_json::from_str(&workspace.read("old.json")).unwrap();
    report.as_object_mut().unwrap().remove("problems").unwrap();
    workspace.write("old.json", report.to_string());
    assert_eq!(faults(&workspace), "");
    remove_case(&workspace, "2");
    assert_eq!(faults(&workspace), "lost-case score");
}

#[test]
fn a_file_that_is_no_report_of_verify_is_refused() {
    let workspace = sum_with("");
    for text in ["{", "{\"results\": []}"] {
        workspace.write("old.json", text);
        workspace
            .run(&["verify", "--baseline", "old.json"])
            .exits(2)
            .prints_stderr("cannot compare with old.json");
    }
}
