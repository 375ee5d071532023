//! `new`, `list` and `completions` get a problem setter started.

use super::expect::Expect;
use super::fixtures::{ECHO_C, FAILING_C};
use crate::workspace::Workspace;

#[test]
fn a_new_problem_verifies_and_is_never_overwritten() {
    let workspace = Workspace::new();
    workspace.run(&["new", "lab1"]).exits(0).prints("tribunal verify problems/lab1");
    workspace.run(&["verify", "--strict"]).exits(0).prints("2 of 2");
    workspace.write("problems/lab1/statement.md", "mine");
    workspace.run(&["new", "lab1"]).exits(2).prints_stderr("already exists");
    assert_eq!(workspace.read("problems/lab1/statement.md"), "mine");
}

#[test]
fn the_next_command_can_be_pasted_into_a_shell() {
    let ran = Workspace::new().run(&["new", "it's lab 2"]);
    ran.exits(0).prints(r"tribunal verify 'problems/it'\''s lab 2'");
}

#[test]
fn new_from_makes_a_file_the_reference_and_its_output_the_answer() {
    let workspace = Workspace::new();
    workspace.write("my echo.c", ECHO_C);
    workspace.run(&["new", "echo", "--from", "my echo.c"]).exits(0);
    assert_eq!(workspace.read("problems/echo/cases/sample/1.out"), "2 3\n");
    workspace.run(&["verify"]).exits(0).prints("reference my echo.c");
}

#[test]
fn new_from_says_what_to_do_when_the_file_is_absent_or_fails() {
    let workspace = Workspace::new();
    workspace.run(&["new", "lab", "--from", "mine.c"]).exits(2).prints_stderr("mine.c");
    assert!(!workspace.path("problems").exists());
    workspace.write("mine.c", FAILING_C);
    workspace
        .run(&["new", "lab", "--from", "mine.c"])
        .exits(0)
        .prints_stderr("put a real input there");
}

#[test]
fn list_shows_the_sound_problems_and_names_the_broken_ones() {
    let workspace = Workspace::with_sum("title = 'Two Numbers'\ntime_limit = '500ms'");
    workspace.run(&["list"]).exits(0).prints("Two Numbers").prints("500 ms");
    workspace.write("problems/broken/problem.toml", "title = ");
    workspace
        .run(&["list"])
        .exits(2)
        .prints("Two Numbers")
        .prints_stderr("problems/broken/problem.toml:1");
    let listing = workspace.run(&["list", "--format", "json"]).exits(2).json();
    assert_eq!(listing["problems"][0]["title"], "Two Numbers");
    assert_eq!(listing["errors"][0]["problem"], "broken");
}

#[test]
fn completions_cover_commands_and_flags() {
    for shell in ["bash", "zsh", "fish"] {
        Workspace::new().run(&["completions", shell]).exits(0).prints("verify").prints("fail-fast");
    }
}

#[test]
fn new_from_fails_when_the_file_does_not_build() {
    let workspace = Workspace::new();
    workspace.write("mine.c", "not C");
    let ran = workspace.run(&["new", "lab", "--from", "mine.c"]);
    ran.exits(2).prints_stderr("mine.c:1").prints_stderr("tribunal generate problems/lab");
}

#[test]
fn limits_given_to_new_become_the_problems_own() {
    let workspace = Workspace::new();
    workspace.run(&["new", "lab", "--time-limit", "1250ms", "--memory-limit", "1536KiB"]).exits(0);
    let listed = &workspace.run(&["list", "--format", "json"]).json()["problems"][0];
    assert_eq!([&listed["time_limit_ms"], &listed["memory_limit_kib"]], [1250, 1536]);
}
