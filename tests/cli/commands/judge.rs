//! `judge` gives one submission its verdict.

use std::fs::{self, File};
use std::process::Child;
use std::time::{Duration, Instant};

use super::expect::{Expect, column};
use super::fixtures::{ABSENT_LANGUAGE, BUNDLED, SUBTRACT_C, five_sums};
use crate::workspace::{BINARY, SUM_C, Workspace, assert_verdict};

fn case_verdicts(workspace: &Workspace, flags: &[&str]) -> String {
    let ran = workspace.run(&[&["judge", "sum", "subtract.c", "--format", "json"], flags].concat());
    column(&ran.row()["cases"], "verdict")
}

#[test]
fn the_exit_code_tells_accepted_from_rejected_from_an_error() {
    let workspace = five_sums();
    workspace.write("broken.c", "not C");
    workspace.write("tribunal.toml", ABSENT_LANGUAGE);
    workspace.write("sum.absent", "sum");
    workspace.write("sum.pdf", "%PDF");
    workspace.run(&["judge", "sum", "sum.c"]).exits(0).prints("AC  100/100");
    workspace.run(&["judge", "sum", "subtract.c"]).exits(1).prints("WA  50/100");
    workspace.run(&["judge", "sum", "failing.c"]).exits(1).prints("exit code 3").prints("gave up");
    workspace.run(&["judge", "sum", "broken.c"]).exits(1).prints("CE  0/100");
    workspace.run(&["judge", "sum", "sum.absent"]).exits(2).prints("install the Absent compiler");
    workspace.run(&["judge", "sum", "sum.pdf"]).exits(2).prints("no source found");
    workspace.run(&["judge", "sum", "gone.c"]).exits(2).prints_stderr("gone.c does not exist");
    workspace.run(&["judge", "summ", "sum.c"]).exits(2).prints_stderr("did you mean `sum`");
    workspace.run(&["judge", "sum"]).exits(2).prints_stderr("name a submission");
}

#[test]
fn case_selects_by_name_group_or_pattern() {
    let workspace = five_sums();
    assert_eq!(case_verdicts(&workspace, &["--case", "t1"]), "SKIP AC SKIP SKIP SKIP");
    assert_eq!(case_verdicts(&workspace, &["--case", "sample,t2"]), "AC SKIP WA SKIP SKIP");
    assert_eq!(case_verdicts(&workspace, &["--case", "t1*"]), "SKIP AC SKIP WA AC");
    workspace.run(&["judge", "sum", "sum.c", "--case", "sampel"]).exits(2).prints_stderr("`sample");
}

#[test]
fn fail_fast_skips_what_follows_the_first_failure() {
    let workspace = five_sums();
    assert_eq!(case_verdicts(&workspace, &[]), "AC AC WA WA AC");
    for jobs in ["1", "16"] {
        assert_eq!(case_verdicts(&workspace, &["--fail-fast", "-j", jobs]), "AC AC WA SKIP SKIP");
    }
}

#[test]
fn a_file_alone_is_judged_on_the_cases_beside_it() {
    let workspace = Workspace::new();
    workspace.write("lab/sum.c", SUM_C);
    workspace.run(&["judge", "lab/sum.c"]).exits(2).prints_stderr("1.in and 1.out");
    workspace.write("lab/1.in", "2 3\n");
    workspace.write("lab/1.out", "5\n");
    workspace.run(&["judge", "lab/sum.c"]).exits(0);
    workspace.write("lab/1.out", "6\n");
    workspace.run(&["judge", "lab/sum.c"]).exits(1).prints("expected 6, got 5");
}

#[test]
fn any_command_can_be_judged() {
    let workspace = Workspace::new();
    let robot = format!("{BUNDLED}/robot");
    let judge = |solver| {
        workspace.run(&["judge", &robot, "--case", "sample", "--", BINARY, "solve", solver])
    };
    judge("robot").exits(0);
    judge("square-snail").exits(1).prints("runtime error");
}

#[test]
#[ignore = "needs python3"]
fn the_about_turn_passes_the_sample_and_fails_a_hidden_case() {
    let robot = format!("{BUNDLED}/robot");
    let solution = format!("{robot}/solutions/wrong_answer/about_turn.py");
    let arguments = ["judge", &robot, &solution, "--fail-fast", "--format", "json"];
    let row = Workspace::new().run(&arguments).exits(1).row();
    assert_verdict(&row, "WA");
    let cases = row["cases"].as_array().unwrap();
    assert_eq!(cases[0]["group"], "sample");
    for case in cases.iter().filter(|case| case["group"] == "sample") {
        assert_verdict(case, "AC");
    }
}

/// Ends the watch even when the test fails.
struct Watch(Child);

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Watch {
    /// Starts `judge --watch`. All that it prints goes to the workspace's `log`.
    fn start(workspace: &Workspace, operands: &[&str]) -> Self {
        let log = File::create(workspace.path("log")).unwrap();
        let mut command = workspace.command(&["judge", "--watch"]);
        Self(command.args(operands).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }
}

fn wait_for(workspace: &Workspace, text: &str) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !workspace.read("log").contains(text) {
        assert!(Instant::now() < deadline, "no {text:?} in\n{}", workspace.read("log"));
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn watch_judges_again_when_the_source_or_an_answer_is_saved() {
    let workspace = Workspace::with_sum("");
    workspace.write("mine.c", SUBTRACT_C);
    let _watch = Watch::start(&workspace, &["sum", "mine.c"]);
    wait_for(&workspace, "expected 5, got -1");
    // Many editors save by renaming a new file over the old one.
    fs::rename(workspace.write(".mine.c.new", SUM_C), workspace.path("mine.c")).unwrap();
    wait_for(&workspace, "AC  100/100");
    workspace.write("problems/sum/cases/1.out", "6\n");
    wait_for(&workspace, "expected 6, got 5");
}

#[test]
fn watch_takes_up_cases_that_are_written_after_it_starts() {
    for folder in [".", "tests"] {
        let workspace = Workspace::new();
        workspace.write("mine.c", SUM_C);
        let _watch = Watch::start(&workspace, &["mine.c"]);
        wait_for(&workspace, "no cases");
        workspace.write(format!("{folder}/1.in"), "2 3\n");
        wait_for(&workspace, "has no answer");
        workspace.write(format!("{folder}/1.out"), "5\n");
        wait_for(&workspace, "AC  100/100");
        workspace.write(format!("{folder}/1.out"), "6\n");
        wait_for(&workspace, "expected 6, got 5");
    }
}

#[test]
fn a_run_of_some_cases_has_no_score() {
    let workspace = five_sums();
    for source in ["sum.c", "failing.c"] {
        let row =
            workspace.run(&["judge", "sum", source, "--case", "t2", "--format", "json"]).row();
        assert!(row["score"].is_null(), "{row:#}");
    }
}
