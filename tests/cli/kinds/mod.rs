//! Checkers, interaction, passes, files, build settings and the rules of a problem.
//!
//! One C program, the puppet, plays submission and checker, so that a row of a test costs no
//! compile. Each case's input holds the orders for both.

mod builds;
mod checkers;
mod files;
mod interaction;
mod passes;
mod rules;
mod validators;

use std::process::Stdio;

use serde_json::Value;

use crate::isolation::host::Host;
use crate::workspace::{Ran, Workspace};

const PUPPET_C: &str = include_str!("puppet.c");
const PROTOCOLS: [&str; 2] = ["testlib", "icpc"];
const JUDGE: [&str; 5] = ["judge", "--format", "json", "sum", "./puppet.c"];

/// The problem `sum` without cases, and the puppet as `puppet.c` and as its `check.c`.
fn problem(manifest: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", manifest);
    workspace.write("puppet.c", PUPPET_C);
    workspace.write("problems/sum/check.c", PUPPET_C);
    workspace
}

/// The table that makes the puppet the checker. More keys may follow it.
fn checker(protocol: &str) -> String {
    format!("[checker]\nprogram = 'check.c'\nprotocol = '{protocol}'\n")
}

/// A problem with a case for each pair of orders, to the submission and to the checker.
fn refereed(manifest: &str, orders: &[(&str, &str)]) -> Workspace {
    let workspace = problem(manifest);
    for (number, (submission, checker)) in orders.iter().enumerate() {
        let input = format!("{submission}\n{checker}\n");
        workspace.write(format!("problems/sum/cases/{number}.in"), input);
    }
    workspace
}

/// Adds a case with orders for the submission.
fn add_case(workspace: &Workspace, name: &str, orders: &str, answer: &str) {
    workspace.write(format!("problems/sum/cases/{name}.in"), format!("{orders}\n"));
    workspace.write(format!("problems/sum/cases/{name}.out"), format!("{answer}\n"));
}

fn judge(workspace: &Workspace) -> Value {
    workspace.run(&JUDGE).row()
}

fn judge_with(workspace: &Workspace, flags: &[&str]) -> Value {
    workspace.run(&[&JUDGE, flags].concat()).row()
}

fn judge_under_the_fallback(workspace: &Workspace) -> Value {
    let mut command = workspace.command(&JUDGE);
    let child =
        Host::WithoutUserNamespaces.spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()));
    let row = Ran::from_output(child.wait_with_output().unwrap()).row();
    assert_eq!(row["sandbox"], "landlock");
    row
}

fn cases(row: &Value) -> &[Value] {
    row["cases"].as_array().unwrap()
}

/// Asserts the verdicts of the cases, which are given with spaces between them.
#[track_caller]
fn assert_cases(row: &Value, verdicts: &str) {
    let found: Vec<_> = cases(row).iter().map(|case| case["verdict"].as_str().unwrap()).collect();
    assert_eq!(found.join(" "), verdicts, "{row:#}");
}

#[track_caller]
fn assert_scores(row: &Value, scores: &[f64]) {
    let found: Vec<_> = cases(row).iter().map(|case| case["score"].as_f64().unwrap()).collect();
    assert_eq!(found, scores, "{row:#}");
}

#[track_caller]
fn assert_holds(text: &Value, words: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(words)), "no {words:?} in {text}");
}
