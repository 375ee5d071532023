//! `run` and `solve` turn an input into an output.

use std::fs::File;
use std::io::Write;

use super::expect::Expect;
use super::fixtures::{BUNDLED, five_sums, utf16};
use crate::workspace::{Ran, Workspace};

#[test]
fn run_takes_its_input_from_a_file_a_redirect_or_a_pipe() {
    let workspace = five_sums();
    let input = workspace.write("input.txt", utf16("20 22\n"));
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(b"20 22\n").unwrap();
    drop(writer);
    for ran in [
        workspace.run(&["run", "sum.c", "--input", "input.txt"]),
        Ran::of(workspace.command(&["run", "sum.c"]).stdin(File::open(input).unwrap())),
        Ran::of(workspace.command(&["run", "sum.c"]).stdin(reader)),
    ] {
        assert_eq!(ran.exits(0).prints_stderr("exit code 0").prints_stderr("iB").stdout, "42\n");
    }
}

#[test]
fn run_says_why_a_program_failed() {
    let workspace = five_sums();
    workspace.write("broken.c", "not C");
    workspace
        .run(&["run", "failing.c"])
        .exits(1)
        .prints_stderr("gave up")
        .prints_stderr("RE  exit code 3");
    workspace.run(&["run", "broken.c"]).exits(1).prints_stderr("broken.c:1").prints_stderr("CE");
    workspace.run(&["run", "sum.c", "--input", "gone.txt"]).exits(2).prints_stderr("gone.txt");
}

#[test]
fn solve_answers_a_sample_however_it_was_saved() {
    let workspace = Workspace::new();
    let [input, answer] =
        ["in", "out"].map(|end| workspace.read(format!("{BUNDLED}/robot/cases/sample/1.{end}")));
    for bytes in [utf16(&input), input.into_bytes()] {
        let file = File::open(workspace.write("input", bytes)).unwrap();
        assert_eq!(
            Ran::of(workspace.command(&["solve", "robot"]).stdin(file)).exits(0).stdout,
            answer
        );
    }
}

#[test]
fn solve_rejects_invalid_input_and_unknown_names() {
    let workspace = Workspace::new();
    assert_eq!(workspace.run(&["solve", "robot"]).exits(1).prints_stderr("line 1").stdout, "");
    workspace.run(&["solve", "robbot"]).exits(2).prints_stderr("robot");
}

#[test]
fn the_flag_for_jobs_is_accepted_but_not_offered() {
    let workspace = Workspace::new();
    workspace.write("quiet.c", "int main(void) { return 0; }");
    workspace.run(&["run", "-j", "2", "quiet.c"]).exits(0);
    let help = workspace.run(&["run", "--help"]).stdout;
    assert!(help.contains("--time-limit") && !help.contains("--jobs"), "{help}");
}
