//! What an ICPC package's output validator sees, and what `verify` asks of its validators.

use serde_json::Value;

use super::icpc::{assert_verifies, double, printing};
use crate::workspace::{Workspace, assert_verdict};

const CURRENT: &str = "problem_format_version: 2025-09\n";
/// Accepts if the submission's source, its executable and an included file are all there.
const WANTS_FILES: &str = r#"#include <unistd.h>
int main(void) {
    return access("right.c", R_OK) || access("a.out", R_OK) || access("lib.h", R_OK) ? 43 : 42;
}"#;

fn package_that_wants_files(yaml: &str) -> Workspace {
    let workspace = double(yaml);
    workspace.write("double/output_validator/validate.c", WANTS_FILES);
    workspace.write("double/include/c/lib.h", "");
    workspace.write("double/submissions/accepted/right.c", printing("2 * n"));
    workspace
}

fn judge(workspace: &Workspace, submission: &str) -> Value {
    workspace.run(&["judge", "--format", "json", "./double", submission]).row()
}

#[test]
fn a_current_validator_sees_the_submission_also_when_it_checks_a_samples_answer() {
    assert_verifies(&package_that_wants_files(CURRENT), 0, "right.c");
}

#[test]
fn an_interactor_sees_the_submission() {
    let workspace = package_that_wants_files(&format!("{CURRENT}type: interactive"));
    assert_verdict(&judge(&workspace, "double/submissions/accepted/right.c"), "AC");
}

#[test]
fn a_legacy_validator_does_not_see_the_submission() {
    let workspace = package_that_wants_files("validation: custom");
    assert_verdict(&judge(&workspace, "double/submissions/accepted/right.c"), "WA");
}

#[test]
fn a_submissions_files_replace_none_of_the_validators() {
    let workspace = double(CURRENT);
    let validator = r#"#include <stdio.h>
int first(const char *name) { FILE *file = fopen(name, "r"); return file ? getc(file) : EOF; }
int main(int count, char **words) {
    int is_own = first(words[2]) != '!' && first("own.txt") != '!';
    return is_own && first("feedback/note.txt") == EOF && first("other.txt") == '!' ? 42 : 43;
}"#;
    workspace.write("double/output_validator/validate.c", validator);
    workspace.write("double/output_validator/own.txt", "own");
    workspace.write("work/main.c", printing("2 * n"));
    for name in ["answer", "own.txt", "feedback/note.txt", "other.txt"] {
        workspace.write(format!("work/{name}"), "!");
    }
    assert_verdict(&judge(&workspace, "./work"), "AC");
}

#[test]
fn verify_fails_if_a_samples_shown_output_is_wrong() {
    let workspace = double(CURRENT);
    workspace.write("double/submissions/accepted/right.c", printing("2 * n"));
    workspace.write("double/data/sample/1.out", "2\n");
    assert_verifies(&workspace, 0, "right.c");
    workspace.write("double/data/sample/1.out", "3\n");
    let ran = workspace.run(&["verify", "double"]);
    assert!(ran.code != Some(0) && ran.stderr.contains("1.out must be accepted"), "{ran:?}");
}

fn package_with_an_invalid_input() -> Workspace {
    let workspace = double(CURRENT);
    workspace.write("double/submissions/accepted/right.c", printing("2 * n"));
    workspace.write("double/data/invalid_input/1.in", "x\n");
    workspace
}

#[test]
fn an_invalid_input_without_a_validator_verifies_with_a_warning() {
    let ran = package_with_an_invalid_input().run(&["verify", "double"]);
    assert!(ran.code == Some(0) && ran.stderr.contains("has no input validator"), "{ran:?}");
}

#[test]
fn an_invalid_input_that_the_validator_accepts_fails_verify() {
    let workspace = package_with_an_invalid_input();
    workspace.write("double/input_validators/any.c", "int main(void) { return 42; }");
    let ran = workspace.run(&["verify", "double"]);
    assert!(ran.code != Some(0) && ran.stderr.contains("1.in must be invalid"), "{ran:?}");
}
