//! Programs as beginners really write them and hand them in: each gets its true verdict, and is told
//! the reason.

mod advice;
mod class_advice;
mod hints;
mod projects;
mod right_programs;
mod typed_input;

use serde_json::Value;

use crate::workspace::Workspace;

/// Returns a workspace whose problem `sum` has this `problem.toml` and one hidden case.
fn with_case(manifest: &str, input: impl AsRef<[u8]>, answer: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::with_sum(manifest);
    workspace.write("problems/sum/cases/1.in", input);
    workspace.write("problems/sum/cases/1.out", answer);
    workspace
}

/// Returns a C program that reads `a` and `b`, and then runs `rest`, which is on line 4.
fn c_reading_two(rest: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{\nint a, b; scanf(\"%d %d\", &a, &b);\n{rest}\n}}\n"
    )
}

/// Asserts that a row has advice of this kind that holds `text`.
#[track_caller]
fn assert_advice(row: &Value, kind: &str, text: &str) {
    let is_wanted =
        |advice: &Value| advice["kind"] == kind && advice["text"].as_str().unwrap().contains(text);
    assert!(
        row["advice"].as_array().unwrap().iter().any(is_wanted),
        "no {kind} with {text:?}: {row:#}"
    );
}

#[track_caller]
fn assert_accepted_without_advice(row: &Value) {
    assert!(row["verdict"] == "AC" && row["advice"] == serde_json::json!([]), "{row:#}");
}
