//! `new --kind` makes a working example of each kind of problem.

use super::expect::Expect;
use crate::workspace::Workspace;

fn example(kind: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.run(&["new", "lab", "--kind", kind]).exits(0);
    workspace
}

#[test]
fn the_checker_example_verifies_and_takes_any_right_output() {
    let workspace = example("checker");
    workspace.run(&["verify", "--strict"]).exits(0).prints("2 of 2");
    let other = r#"read n; echo 1 $((n - 1))"#;
    workspace.run(&["judge", "lab", "--", "sh", "-c", other]).exits(0);
    let wrong = "problems/lab/solutions/wrong_answer/rounding.c";
    workspace.run(&["judge", "lab", wrong]).exits(1).prints("3 + 3 is not 7");
}

#[test]
fn the_interactive_example_verifies_and_shows_a_failed_talk() {
    let workspace = example("interactive");
    workspace.run(&["verify", "--strict"]).exits(0).prints("2 of 2");
    let wrong = "problems/lab/solutions/wrong_answer/counting.c";
    workspace.run(&["judge", "lab", wrong]).exits(1).prints("did not find 618").prints("< higher");
}

#[test]
fn the_function_examples_reference_needs_only_c() {
    example("function").run(&["judge", "lab", "problems/lab/solutions/accepted/json.c"]).exits(0);
}

#[test]
#[ignore = "needs g++ and python3"]
fn the_function_example_verifies_in_every_language() {
    example("function").run(&["verify", "--strict"]).exits(0).prints("4 of 4");
}

#[test]
fn a_kind_and_a_reference_of_ones_own_exclude_each_other() {
    let workspace = Workspace::new();
    workspace
        .run(&["new", "lab", "--kind", "checker", "--from", "a.c"])
        .exits(2)
        .prints_stderr("--kind");
    assert!(!workspace.path("problems").exists());
}
