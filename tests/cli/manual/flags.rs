//! Checks that the manual and `--help` name the same commands and flags.
//!
//! A *call* is the text after the word `tribunal`, such as `verify sum --strict`. Calls are found
//! in every block of code and in inline code, so synopses and prose are checked too.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::page::{PAGES, Page};
use crate::workspace::Workspace;

/// The flags that the manual names without a command, and that are not Tribunal's.
const FLAGS_OF_OTHER_PROGRAMS: &[&str] = &[
    "--edition",
    "--features",
    "--group",
    "--locked",
    "--testset",
    "--no-default-features",
    "--security-opt",
    "--tls",
    "--tlscert",
    "--tlskey",
];

/// The flags that `--help` lists for each command. The keys are like `""`, `"cache"` and
/// `"cache clear"`.
static FLAGS_BY_COMMAND: LazyLock<BTreeMap<String, BTreeSet<String>>> = LazyLock::new(|| {
    let workspace = Workspace::new();
    let mut flags_by_command = BTreeMap::new();
    let mut pending = vec![String::new()];
    while let Some(command) = pending.pop() {
        let arguments: Vec<_> = command.split_whitespace().chain(["--help"]).collect();
        let help = workspace.run(&arguments).stdout;
        for subcommand in subcommands_in_help(&help) {
            pending.push(join_words(&command, subcommand));
        }
        flags_by_command.insert(command, flags_in_help(&help));
    }
    flags_by_command
});

fn subcommands_in_help(help: &str) -> Vec<&str> {
    static SUBCOMMAND: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^  ([a-z][a-z-]*)  ").unwrap());

    let list = help.split("\n\n").find(|part| part.starts_with("Commands:")).unwrap_or("");
    let names = SUBCOMMAND.captures_iter(list).map(|captures| captures.get(1).unwrap().as_str());
    names.filter(|name| *name != "help").collect()
}

fn flags_in_help(help: &str) -> BTreeSet<String> {
    static FLAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^ {2,6}(?:(?<short>-\w), )?(?<long>--[a-z-]+)").unwrap());

    let mut flags = BTreeSet::new();
    for captures in FLAG.captures_iter(help) {
        flags.insert(captures["long"].to_owned());
        if let Some(short) = captures.name("short") {
            flags.insert(short.as_str().to_owned());
        }
    }
    flags
}

fn join_words(command: &str, word: &str) -> String {
    format!("{command} {word}").trim().to_owned()
}

fn has_subcommands(command: &str) -> bool {
    let prefix = format!("{command} ");
    command.is_empty() || FLAGS_BY_COMMAND.keys().any(|other| other.starts_with(&prefix))
}

fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    static FLAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?:^|[ \[])(--[a-z][a-z-]*|-[a-zA-Z]\b)").unwrap());
    FLAG.captures_iter(text).map(|captures| captures.get(1).unwrap().as_str())
}

/// Returns every call on a page.
fn calls(page: &Page) -> Vec<&str> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^\s*|/|[:|-] )tribunal ([a-z].*)|^cargo run .*-- (.*)").unwrap()
    });

    let block_lines = page.blocks.iter().flat_map(|block| block.text.lines());
    let inline_code = page.inline_code.iter().map(String::as_str);
    let mut calls = Vec::new();
    for line in block_lines.chain(inline_code) {
        let without_comment = line.split(" #").next().unwrap();
        if let Some(captures) = CALL.captures(without_comment) {
            let (_, [call]) = captures.extract();
            calls.push(call);
        }
    }

    // Prose may leave out the word `tribunal`.
    for code in &page.inline_code {
        let first_word = code.split(' ').next().unwrap();
        if FLAGS_BY_COMMAND.contains_key(first_word) {
            calls.push(code);
        }
    }
    calls
}

/// Returns the command that a call names, or `None` if Tribunal has no such command.
fn command_of(call: &str) -> Option<String> {
    let mut command = String::new();
    for word in call.split(' ') {
        if !word.starts_with(char::is_lowercase) || !has_subcommands(&command) {
            break;
        }
        command = join_words(&command, word);
    }
    FLAGS_BY_COMMAND.contains_key(&command).then_some(command)
}

/// Tells whether a call names a command that exists, and only flags that the command takes.
fn is_valid(call: &str) -> bool {
    // What follows `--` belongs to another program.
    let own_part = call.split(" -- ").next().unwrap();
    let Some(command) = command_of(own_part) else {
        return false;
    };
    flags_in(own_part).all(|flag| FLAGS_BY_COMMAND[&command].contains(flag))
}

/// Returns the long flags that a page names without a command, as in "add `--strict`".
fn lone_flags(page: &Page) -> impl Iterator<Item = &str> {
    let inline_code = page.inline_code.iter().filter(|code| code.starts_with('-'));
    inline_code.flat_map(|code| flags_in(code)).filter(|flag| flag.starts_with("--"))
}

#[test]
fn every_call_names_a_command_and_flags_that_exist() {
    let mut invalid = Vec::new();
    for page in PAGES.iter() {
        for call in calls(page) {
            if !is_valid(call) {
                invalid.push(format!("{}: {call}", page.name));
            }
        }
    }
    assert!(invalid.is_empty(), "--help does not know these: {invalid:#?}");
}

#[test]
fn an_unknown_command_or_flag_is_noticed() {
    for call in ["judge sum -v -- cc --std", "cache clear", "verify [PATH...] [--stress[=TIME]]"] {
        assert!(is_valid(call), "{call}");
    }
    for call in ["jugde", "cache empty", "generate sum [--write]", "verify --watch", "list -x"] {
        assert!(!is_valid(call), "{call}");
    }
}

#[test]
fn every_flag_that_is_named_alone_exists() {
    let mut unknown: BTreeSet<_> = PAGES.iter().flat_map(lone_flags).collect();
    unknown.retain(|flag| !FLAGS_BY_COMMAND.values().any(|flags| flags.contains(*flag)));
    assert_eq!(unknown, FLAGS_OF_OTHER_PROGRAMS.iter().copied().collect());
}

#[test]
fn every_command_and_long_flag_is_in_the_manual() {
    let mut documented = BTreeSet::new();
    for page in PAGES.iter().filter(|page| page.is_in_docs()) {
        documented.extend(lone_flags(page).map(str::to_owned));
        for call in calls(page) {
            if let Some(command) = command_of(call) {
                documented.insert(command);
            }
            documented.extend(flags_in(call).map(str::to_owned));
        }
    }

    let commands = FLAGS_BY_COMMAND.keys().filter(|command| !has_subcommands(command));
    let long_flags = FLAGS_BY_COMMAND.values().flatten().filter(|flag| flag.starts_with("--"));
    let missing: BTreeSet<_> =
        commands.chain(long_flags).filter(|name| !documented.contains(*name)).collect();
    assert!(missing.is_empty(), "docs/ says nothing of {missing:?}");
}
