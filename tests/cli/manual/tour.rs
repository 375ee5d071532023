//! A tour runs a page's commands in order, and checks their exit codes, their output and the files
//! that they leave. `tours.rs` lists the tours.

use std::fs;

use regex::Regex;

use super::exemptions::commands_to_run;
use super::page::{Block, Page};
use super::shell::Shell;
use crate::workspace::Workspace;

pub struct Tour {
    pub page: &'static str,
    /// The headings whose commands are run. With none, the whole page is.
    pub sections: &'static [&'static str],
    /// Functions that write the files which the page assumes.
    pub fixtures: &'static [fn(&Workspace)],
    /// A command that the page does not show, but assumes to have been run.
    pub setup: Option<&'static str>,
    /// A part of each command that rightly exits with 1. All others must exit with 0.
    pub failing: &'static [&'static str],
    /// Pairs of a part of a command, and text that the command must print.
    pub prints: &'static [(&'static str, &'static str)],
    /// Pairs of a file that must exist at the end, and text that it must hold.
    pub files: &'static [(&'static str, &'static str)],
}

impl Tour {
    /// Returns a tour of the whole page, which starts in an empty folder.
    pub const fn of(page: &'static str) -> Self {
        Self {
            page,
            sections: &[],
            fixtures: &[],
            setup: None,
            failing: &[],
            prints: &[],
            files: &[],
        }
    }

    pub fn covers(&self, block: &Block) -> bool {
        self.sections.is_empty() || self.sections.contains(&block.section.as_str())
    }

    /// Returns the blocks of the page that this tour covers.
    pub fn blocks(&self) -> Vec<Block> {
        Page::read(self.page).blocks.into_iter().filter(|block| self.covers(block)).collect()
    }

    pub fn run(&self) {
        let mut shell = Shell::new();
        for write_fixture in self.fixtures {
            write_fixture(&shell.folder);
        }
        if let Some(command) = self.setup {
            shell.run(command);
        }

        for block in self.blocks() {
            self.run_block(&mut shell, &block);
        }
        shell.stop_services();

        for (name, text) in self.files {
            assert_file_holds(&shell, name, text);
        }
    }

    fn run_block(&self, shell: &mut Shell, block: &Block) {
        // A reader would save a block that opens with the name of the settings file.
        if block.text.starts_with("# tribunal.toml\n") {
            shell.folder.write("tribunal.toml", &block.text);
        }

        let mut last_output = String::new();
        for command in commands_to_run(self.page, block) {
            last_output = self.run_command(shell, &command);
        }

        if let Some(shown) = &block.output {
            let shown = mask_measurements(shown);
            let printed = mask_measurements(&last_output);
            // A line with only an ellipsis stands for any lines.
            let pattern = regex::escape(&shown).replace("\n…\n", "\n(?s:.*)");
            let is_alike = regex::Regex::new(&format!("^{pattern}$")).unwrap().is_match(&printed);
            assert!(is_alike, "{} shows\n{shown}\nin place of\n{printed}", self.page);
        }
    }

    /// Runs and checks one command, and returns its standard output.
    fn run_command(&self, shell: &mut Shell, command: &str) -> String {
        let ran = shell.run(command);
        let context = format!("{}: {command}\n{}\n{}", self.page, ran.stdout, ran.stderr);

        if let Some(code) = ran.code {
            let should_fail = self.failing.iter().any(|part| command.contains(part));
            assert_eq!(code, i32::from(should_fail), "{context}");
        }
        for (part, text) in self.prints {
            if command.contains(part) {
                assert!(ran.stdout.contains(text), "no {text:?} from {context}");
            }
        }
        ran.stdout
    }
}

/// Asserts that a file, which may be binary, holds `text`. Its name may start with `~/`.
fn assert_file_holds(shell: &Shell, name: &str, text: &str) {
    let path = match name.strip_prefix("~/") {
        Some(name) => shell.home.path(name),
        None => shell.folder.path(name),
    };
    let bytes = fs::read(path).unwrap_or_else(|error| panic!("{name}: {error}"));
    let is_found = memchr::memmem::find(&bytes, text.as_bytes()).is_some();
    assert!(is_found, "no {text:?} in {name}:\n{:.2000}", String::from_utf8_lossy(&bytes));
}

/// Replaces what differs between runs and machines with fixed words. Limits stay as they are.
fn mask_measurements(output: &str) -> String {
    let masks = [
        (r"(slowest|inputs and) [\d.]+ m?s", "$1 TIME"),
        // The count includes what other threads were trying when the failure was found.
        (r"(found in|from) \d+ inputs", "$1 COUNT inputs"),
        (r"[\d.]+ [KMG]iB of", "MEMORY of"),
        (r"(slowest accepted:) [\d.]+ m?s( of .* · case) \S+", "$1 TIME$2 NAME"),
        (r"\b(C|Python) \d+(\.\d+)+", "$1 VERSION"),
        // The heading of `verify`'s table is indented by the width of the toolchains' versions.
        (r"(?m)^ {10,}sample", "INDENT sample"),
        (r"http://[\w.-]+:\d+", "http://ADDRESS"),
        (r"code=[\w-]+", "code=CODE"),
    ];
    let mut masked = output.to_owned();
    for (pattern, replacement) in masks {
        masked = Regex::new(pattern).unwrap().replace_all(&masked, replacement).into_owned();
    }
    masked
}

#[test]
fn masks_hide_measurements_and_nothing_else() {
    let output =
        "a · a.c · C 12.2.0\nWA  5/9 · slowest 1.4 ms of 2 s · 8.4 MiB of 256 MiB · seed 1";
    assert_eq!(
        mask_measurements(output),
        "a · a.c · C VERSION\nWA  5/9 · slowest TIME of 2 s · MEMORY of 256 MiB · seed 1"
    );
}
