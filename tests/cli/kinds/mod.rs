//! The kinds of problem: checkers, interaction, passes, files, build settings, rules and validators.
//!
//! Most tests use one C program, `puppet.c`, as both submission and checker, so that nothing new
//! has to be compiled for them. Each case's input holds a *script* for either side, such as
//! `say 5; abort`. `puppet.c` lists the commands.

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

/// Returns a workspace with the submission `puppet.c`, and a problem `sum` that has no cases yet.
/// If the manifest names `check.c`, that is the puppet too.
fn puppet_problem(manifest: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", manifest);
    workspace.write("puppet.c", PUPPET_C);
    if manifest.contains("check.c") {
        workspace.write("problems/sum/check.c", PUPPET_C);
    }
    workspace
}

/// Returns the table that makes the puppet the checker. More keys may follow it.
fn checker_table(protocol: &str) -> String {
    format!("[checker]\nprogram = 'check.c'\nprotocol = '{protocol}'\n")
}

/// Returns a problem with a case for each pair of scripts: the submission's, then the checker's.
fn scripted_problem(manifest: &str, scripts: &[(&str, &str)]) -> Workspace {
    let workspace = puppet_problem(manifest);
    for (number, (submission, checker)) in scripts.iter().enumerate() {
        let input = format!("{submission}\n{checker}\n");
        workspace.write(format!("problems/sum/cases/{number}.in"), input);
    }
    workspace
}

/// Adds a case. The first line of `scripts` is the submission's, and a second is the checker's.
fn add_case(workspace: &Workspace, name: &str, scripts: &str, answer: &str) {
    workspace.write(format!("problems/sum/cases/{name}.in"), format!("{scripts}\n"));
    workspace.write(format!("problems/sum/cases/{name}.out"), format!("{answer}\n"));
}

/// Judges the puppet, and returns its row of the JSON report.
fn judge(workspace: &Workspace) -> Value {
    workspace.run(&JUDGE).row()
}

fn judge_with(workspace: &Workspace, flags: &[&str]) -> Value {
    workspace.run(&[&JUDGE, flags].concat()).row()
}

/// Judges as on a host without user namespaces, where the sandbox falls back to Landlock.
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
fn assert_contains(field: &Value, text: &str) {
    assert!(field.as_str().is_some_and(|found| found.contains(text)), "no {text:?} in {field}");
}
