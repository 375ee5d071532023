//! Reads `validator` of `problem.toml`: the program that checks whether an input is valid.
//!
//! The key is the program's path, or a table that also has its protocol and its arguments.

use std::fs;
use std::path::Path;

use regex::bytes::Regex;
use toml::Spanned;

use super::Manifest;
use crate::model::{Problem, Validator, ValidatorKind};
use crate::problem::{Folder, Result, extension};

/// Matches 42 as an exit code, a function's result or a constant, but not as a bound.
const EXITS_42: &str = r"(?i)(exit\s*\(|exit\s|return\s*\(?|[^<>=!]=|#define\s+\w+\s)\s*42\b";

impl Manifest<'_> {
    /// Gives `problem` its validator, if it has one, and each case the validator's arguments.
    pub fn add_validator(&self, problem: &mut Problem) -> Result<()> {
        let Some(value) = &self.keys.validator else { return Ok(()) };
        let tool = self.tool_of_table(value, "validator", &["program", "protocol", "args"])?;
        let protocol = value.get_ref().get("protocol");
        let args = value.get_ref().get("args");

        let kind = if extension(&tool.path).eq_ignore_ascii_case("ctd") {
            let title = "a Checktestdata script has no protocol and takes no arguments";
            self.forbid(protocol.or(args).map(Spanned::span), title, "remove this")?;
            ValidatorKind::Checktestdata
        } else if let Some(protocol) = protocol {
            match self.string(protocol)?.get_ref().as_str() {
                "testlib" => ValidatorKind::Testlib,
                "icpc" => ValidatorKind::Icpc,
                _ => {
                    return self.refuse(
                        protocol,
                        "unknown protocol",
                        "expected \"testlib\" or \"icpc\"",
                    );
                }
            }
        } else {
            guess_protocol(&tool.path)
        };

        let name = tool.path.file_name().unwrap_or_default().display().to_string();
        problem.authoring.validators.push(Validator { name, tool, kind });
        problem.authoring.validator_args = self.arguments(args)?;
        for case in &mut problem.spec.cases {
            case.validator_args = problem.authoring.validator_case(&case.group).validator_args;
        }
        Ok(())
    }
}

/// Guesses the protocol from the validator's source file, or its folder of sources. An ICPC
/// validator exits with 42 for a valid input. A wrong guess is noticed, as it fails every input.
fn guess_protocol(program: &Path) -> ValidatorKind {
    let paths = match Folder::read(program) {
        Ok(folder) => folder.entries.into_iter().map(|entry| entry.path).collect(),
        Err(_) => vec![program.to_owned()],
    };
    let sources: Vec<_> = paths.iter().filter(|path| path.is_file()).flat_map(fs::read).collect();
    let mentions = |pattern| {
        Regex::new(pattern).is_ok_and(|regex| sources.iter().any(|source| regex.is_match(source)))
    };
    if !mentions(r"testlib\.h") && mentions(EXITS_42) {
        ValidatorKind::Icpc
    } else {
        ValidatorKind::Testlib
    }
}
