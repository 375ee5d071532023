//! `generate` makes answers, and never replaces one unasked.

use std::time::Duration;

use super::expect::Expect;
use super::fixtures::five_sums;
use crate::workspace::{SUM_C, Workspace};

const MISSING: &str = "problems/sum/cases/new.out";
const STALE: &str = "problems/sum/cases/t2.out";

fn with_a_missing_and_a_stale_answer() -> Workspace {
    let workspace = five_sums();
    workspace.write("problems/sum/cases/new.in", "20 22\n");
    workspace.write(STALE, "77\n");
    workspace
}

#[test]
fn only_missing_answers_are_written() {
    let workspace = with_a_missing_and_a_stale_answer();
    workspace.run(&["generate", "sum", "--from", "sum.c"]).exits(0).prints(MISSING);
    assert_eq!([workspace.read(MISSING), workspace.read(STALE)], ["42\n", "77\n"]);
    workspace.run(&["generate", "sum", "--from", "sum.c"]).exits(0).prints("--update");
}

#[test]
fn update_shows_a_change_and_makes_it_only_with_yes() {
    let workspace = with_a_missing_and_a_stale_answer();
    let ran = workspace.run(&["generate", "sum", "--from", "sum.c", "--update"]);
    ran.exits(1).prints(STALE).prints("77").prints("--yes");
    assert!(!ran.stdout.contains("wrong answer"), "{ran:?}");
    assert_eq!(workspace.read(STALE), "77\n");
    let ran = workspace.run(&["generate", "sum", "--from", "sum.c", "--update", "--yes"]);
    ran.exits(0).prints("1 replaced");
    assert_eq!(workspace.read(STALE), "5\n");
    workspace.run(&["judge", "sum", "sum.c"]).exits(0);
}

#[test]
fn a_failing_solution_changes_no_answer() {
    let workspace = with_a_missing_and_a_stale_answer();
    let ran = workspace.run(&["generate", "sum", "--from", "failing.c", "--update", "--yes"]);
    ran.exits(1).prints_stderr("exit code 3").prints_stderr("gave up");
    assert!(!workspace.path(MISSING).exists());
    assert_eq!(workspace.read(STALE), "77\n");
}

#[test]
fn answers_that_could_not_be_checked_are_not_called_unchanged() {
    let ran = five_sums().run(&["generate", "sum", "--from", "failing.c", "--update"]);
    assert_eq!(ran.exits(1).stdout, "answers: 0 written, 5 failed\n");
}

#[test]
fn the_reference_is_the_default_solution() {
    let workspace = with_a_missing_and_a_stale_answer();
    workspace.run(&["generate", "sum"]).exits(2).prints_stderr("--from");
    workspace.write("problems/sum/model.c", workspace.read("sum.c"));
    workspace.write("problems/sum/problem.toml", "reference = 'model.c'");
    workspace.run(&["generate", "sum"]).exits(0);
    assert_eq!(workspace.read(MISSING), "42\n");
}

#[test]
fn an_answer_is_never_replaced_by_nothing() {
    let workspace = five_sums();
    workspace.write("silent.c", "int main(void) { return 0; }");
    workspace.run(&["generate", "sum", "--from", "silent.c", "--update", "--yes"]).exits(1);
    assert_eq!(workspace.read(STALE), "5\n");
}

#[test]
fn without_a_reference_the_first_accepted_solution_answers_and_is_named() {
    let workspace = with_a_missing_and_a_stale_answer();
    workspace.write("problems/sum/solutions/accepted/model.c", workspace.read("sum.c"));
    workspace.run(&["generate", "sum"]).exits(2).prints_stderr("no answers can come from");
    workspace
        .run(&["generate", "sum", "--update", "--yes"])
        .exits(0)
        .prints_stderr("accepted/model.c");
    assert_eq!(workspace.read(MISSING), "42\n");
}

#[test]
fn a_missing_answer_is_reported_with_a_command_that_works_as_it_stands() {
    let workspace = Workspace::new();
    workspace.run(&["new", "sum"]).exits(0);
    workspace.write("problems/sum/cases/new.in", "20 22\n");
    workspace.run(&["verify"]).exits(2).prints_stderr("run: tribunal generate problems/sum\n");
}

#[test]
fn with_every_answer_there_no_solution_is_needed_and_misnamed_cases_are_reported() {
    let workspace = five_sums();
    workspace.write("problems/sum/cases/new.inn", "20 22\n");
    workspace.run(&["generate", "sum"]).exits(0).prints("every case has").prints_stderr("new.inn");
}

/// The checker accepts any number above the input's first. If `reads` is `1`, it fails on an answer
/// that is not such a number. The case `name` has an answer like that.
fn with_a_lenient_checker(reads: &str, name: &str) -> Workspace {
    let workspace = Workspace::with_sum("[checker]\nprogram = 'check.c'\nprotocol = 'testlib'");
    let checker = r#"#include <stdio.h>
        int first(char *path) { int n = 0; fscanf(fopen(path, "r"), "%d", &n); return n; }
        int main(int argc, char **argv) {
            int least = first(argv[1]);
            return READS && first(argv[3]) <= least ? 3 : first(argv[2]) <= least;
        }"#;
    workspace.write("problems/sum/check.c", checker.replace("READS", reads));
    workspace.write("problems/sum/cases/1.out", "9\n");
    workspace.write(format!("problems/sum/cases/{name}.in"), "20 22\n");
    workspace.write(format!("problems/sum/cases/{name}.out"), "5\n");
    workspace.write("sum.c", crate::workspace::SUM_C);
    workspace
}

#[test]
fn update_replaces_an_answer_that_the_checker_fails_on_or_that_is_a_wrong_sample() {
    for (reads, name) in [("1", "2"), ("0", "sample/1")] {
        let workspace = with_a_lenient_checker(reads, name);
        let ran = workspace.run(&["generate", "sum", "--from", "sum.c", "--update", "--yes"]);
        ran.exits(0).prints("1 replaced");
        let answer = |name| workspace.read(format!("problems/sum/cases/{name}.out"));
        assert_eq!([answer("1"), answer(name)], ["9\n", "42\n"]);
    }
}

#[test]
fn update_blames_no_answer_for_a_checker_that_always_fails() {
    let workspace = with_a_lenient_checker("0", "2");
    workspace.write("problems/sum/check.c", "int main(void) { return 3; }");
    let ran = workspace.run(&["generate", "sum", "--from", "sum.c", "--update", "--yes"]);
    ran.exits(2).prints_stderr("its own failure");
    assert_eq!(workspace.read("problems/sum/cases/2.out"), "5\n");
}

#[test]
fn a_killed_run_keeps_the_answers_that_it_has_made() {
    let workspace = Workspace::with_sum("time_limit = '20s'");
    workspace.write("problems/sum/cases/2.in", "20 22\n");
    workspace.write("problems/sum/cases/3.in", "0 0\n");
    workspace.write("slow.c", SUM_C.replace("printf", "while (a == 0) {} printf"));
    let mut command = workspace.command(&["generate", "sum", "--from", "slow.c", "-j", "1"]);
    let mut child = command.spawn().unwrap();
    while !workspace.path("problems/sum/cases/2.out").exists() {
        assert!(child.try_wait().unwrap().is_none(), "no answer was written before the end");
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    assert_eq!(child.wait().unwrap().code(), None);
    assert_eq!(workspace.read("problems/sum/cases/2.out"), "42\n");
    assert!(!workspace.path("problems/sum/cases/3.out").exists());
}
