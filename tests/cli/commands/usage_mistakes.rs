//! A beginner's mistake on the command line gets the command or the flag that was meant.

use super::expect::Expect;
use crate::workspace::{SUM_C, Workspace};

fn with_source(name: &str) -> Workspace {
    let workspace = Workspace::with_sum("shape = 'a, b: 1..3'\nreference = 'right.c'");
    workspace.write("problems/sum/right.c", SUM_C);
    workspace.write(name, SUM_C);
    workspace
}

#[test]
fn swapped_operands_are_shown_the_right_way_round() {
    let workspace = with_source("my sum.c");
    for command in ["judge", "stress"] {
        let meant = format!("`tribunal {command} sum 'my sum.c'`");
        workspace.run(&[command, "my sum.c", "sum"]).exits(2).prints_stderr(&meant);
    }
}

#[test]
fn a_mistyped_or_unfinished_file_name_gets_its_neighbour() {
    let workspace = with_source("lab/mine.c");
    workspace
        .run(&["judge", "sum", "lab/mien.c"])
        .exits(2)
        .prints_stderr("did you mean `lab/mine.c`?");
    workspace.run(&["run", "lab/mine"]).exits(2).prints_stderr("did you mean `lab/mine.c`?");
    workspace.run(&["run", "lab/other.py"]).exits(2).prints_stderr("name a source file");
    workspace.run(&["run", "builtin:robo"]).exits(2).prints_stderr("no built-in solver");
}

#[test]
fn a_source_alone_is_pointed_to_the_problem_of_its_name() {
    let workspace = with_source("sum.c");
    workspace.run(&["judge", "sum.c"]).exits(2).prints_stderr("`tribunal judge sum sum.c`");
}

#[test]
fn a_source_saved_as_text_is_pointed_to_the_language_flag() {
    let workspace = with_source("sum.c.txt");
    for command in [&["judge", "sum"][..], &["stress", "sum"], &["run"]] {
        workspace.run(&[command, &["sum.c.txt"]].concat()).exits(2).prints_stderr("--language ID");
    }
    workspace.run(&["judge", "sum", "sum.c.txt", "--language", "c"]).exits(0);
}

#[test]
fn a_command_in_quotes_or_an_input_without_its_flag_is_explained() {
    let workspace = with_source("sum.c");
    workspace.run(&["judge", "sum", "--", "cat -"]).exits(2).prints_stderr("without quotes");
    workspace.run(&["run", "sum.c", "1.in"]).exits(2).prints_stderr("--input <FILE>");
}

#[test]
fn an_empty_case_name_does_not_select_every_case() {
    let workspace = with_source("sum.c");
    workspace.run(&["judge", "sum", "sum.c", "--case", "1,"]).exits(2).prints_stderr("empty name");
}

#[test]
fn a_folder_of_sources_does_not_hide_the_problem_of_its_name_but_one_with_cases_does() {
    let workspace = with_source("sum/main.c");
    workspace.run(&["judge", "sum", "sum"]).exits(0);
    workspace.run(&["judge", "sum/", "sum/main.c"]).exits(0);
    workspace.write("sum/1.in", "1 1\n");
    workspace.write("sum/1.out", "3\n");
    workspace.run(&["judge", "sum", "sum/main.c"]).exits(1);
}

#[test]
fn a_value_apart_from_its_flag_is_shown_attached_unless_it_names_a_problem() {
    let workspace = with_source("submissions/student-a/sum.c");
    for command in [&["verify"][..], &["grade"], &["grade", "submissions"]] {
        workspace
            .run(&[command, &["--stress", "5s"]].concat())
            .exits(2)
            .prints_stderr("--stress=5s");
    }
    workspace.run(&["serve", "--companion", "1234"]).exits(2).prints_stderr("--companion=1234");
    assert!(!workspace.path("1234").exists());
    std::fs::rename(workspace.path("problems/sum"), workspace.path("problems/1000")).unwrap();
    workspace
        .run(&["verify", "--stress", "1000"])
        .exits(0)
        .prints_stderr("right.c: no failure in ");
}
