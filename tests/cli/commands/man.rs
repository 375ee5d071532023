//! `man` makes a page for every command, which says all that `--help` does.

use std::fs;
use std::process::Command;

use super::expect::Expect;
use crate::workspace::{Ran, Workspace};

/// The first word of each line under a heading of `--help`.
fn listed_under(heading: &str, help: &str) -> Vec<String> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    let entries = lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    entries.filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect()
}

#[test]
fn every_command_has_a_page_with_every_flag() {
    let workspace = Workspace::new();
    workspace.run(&["man", "--out", "share/man1"]).exits(0).prints_stderr("pages to share/man1");
    let mut commands = listed_under("Commands:", &workspace.run(&["--help"]).stdout);
    commands.retain(|command| command != "help");
    assert!(commands.len() > 10, "{commands:?}");
    let flags = regex::Regex::new("--[a-z-]+").unwrap();
    for command in commands {
        let page = workspace.read(format!("share/man1/tribunal-{command}.1"));
        assert_eq!(page, workspace.run(&["man", &command]).stdout);
        let page = page.replace(r"\-", "-");
        let help = workspace.run(&[&command, "--help"]).stdout;
        for flag in flags.find_iter(&help) {
            assert!(page.contains(flag.as_str()), "no {} in\n{page}", flag.as_str());
        }
    }
}

#[test]
fn the_main_page_has_the_usual_sections_in_order() {
    let page = Workspace::new().run(&["man"]).stdout;
    let sections: Vec<_> = page.lines().filter_map(|line| line.strip_prefix(".SH ")).collect();
    assert_eq!(
        sections.join(", ").replace('"', ""),
        "NAME, SYNOPSIS, DESCRIPTION, SUBCOMMANDS, OPTIONS, EXIT STATUS, ENVIRONMENT, FILES, \
         EXAMPLES, SEE ALSO"
    );
}

#[test]
fn a_nested_command_has_a_page_and_an_unknown_one_lists_the_choices() {
    let workspace = Workspace::new();
    workspace.run(&["man", "export", "gradescope"]).exits(0).prints("TRIBUNAL-EXPORT-GRADESCOPE");
    workspace
        .run(&["man", "jugde"])
        .exits(2)
        .prints_stderr("no command `jugde`")
        .prints_stderr("verify, judge");
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let workspace = Workspace::new();
    workspace.write("taken", "mine");
    workspace
        .run(&["man", "--out", "taken"])
        .exits(2)
        .prints_stderr("cannot make the folder taken");
    assert_eq!(workspace.read("taken"), "mine");
}

#[test]
#[ignore = "needs groff"]
fn every_page_is_typeset_without_a_warning() {
    let workspace = Workspace::new();
    workspace.run(&["man", "--out", "man1"]).exits(0);
    for page in fs::read_dir(workspace.path("man1")).unwrap() {
        let path = page.unwrap().path();
        let flags = ["-man", "-ww", "-Tutf8", "-P-cbou"];
        let typeset = Ran::of(Command::new("groff").args(flags).arg(&path));
        assert_eq!(typeset.exits(0).prints("SYNOPSIS").stderr, "", "{}", path.display());
    }
}
