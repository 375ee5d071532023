//! A checker is a problem's own program that decides whether an output is right. An interactor is a
//! checker that talks with the running submission.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Limits;
use super::spec_files::{program_file, program_files};

/// A problem's checker or interactor, and how it is run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checker {
    pub program: Tool,
    pub protocol: CheckerProtocol,
    /// Whether the program is an interactor.
    pub interactive: bool,
    /// The most times that the checker may have the submission run on one case.
    pub passes: u32,
    /// Arguments that follow those of the protocol.
    pub args: Vec<String>,
    /// The unit of the checker's scores, if it is not the protocol's own.
    pub score_unit: Option<ScoreUnit>,
    /// A program that checks the result file of a testlib interactor, in place of the built-in
    /// comparison.
    pub result_checker: Option<Tool>,
    /// The limits of the checker itself.
    pub limits: Limits,
    /// What a package's format adds to the protocol. Tribunal's own format has no such rules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub package_rules: Option<PackageCheckerRules>,
}

/// The rules of a package format for its checker, which problem.toml has no keys for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackageCheckerRules {
    /// Whether testlib's `_pc(n)` is a percentage, whatever the unit of the checker's other scores.
    pub partial_is_percent: bool,
    /// Whether the checker's working folder also holds the submission's sources and what was built
    /// from them.
    pub sees_submission: bool,
    /// Whether it gets the output and the answer without white space at the end of any line, and without
    /// a final newline.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub trims_outputs: bool,
}

impl Checker {
    /// Yields the checker's program, and the result checker if there is one.
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        std::iter::once(&self.program).chain(&self.result_checker)
    }

    pub fn trims_outputs(&self) -> bool {
        self.package_rules.is_some_and(|rules| rules.trims_outputs)
    }

    pub fn sees_submission(&self) -> bool {
        self.package_rules.is_some_and(|rules| rules.sees_submission)
    }
}

/// A program that belongs to a problem: a checker, a validator, a generator or a grader.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tool {
    /// A source file, a folder of sources or an executable.
    #[serde(with = "program_file")]
    pub path: PathBuf,
    /// Files that are built with the program, such as `testlib.h`.
    #[serde(with = "program_files")]
    pub headers: Vec<PathBuf>,
    /// A language's id, if the extension does not tell the language.
    pub language: Option<String>,
}

impl Tool {
    pub const TESTLIB: &str = "testlib.h";

    /// Returns the path of `testlib.h`, if the tool is built with it.
    pub fn testlib(&self) -> Option<&PathBuf> {
        self.headers.iter().find(|path| path.ends_with(Self::TESTLIB))
    }

    /// Makes a tool that has no headers, and whose extension gives its language.
    pub fn at(path: PathBuf) -> Self {
        Self { path, headers: Vec::new(), language: None }
    }
}

/// The convention for a checker's arguments, exit codes and files (see `check::protocol`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerProtocol {
    Testlib,
    Icpc,
}

/// The scale of a checker's scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreUnit {
    /// A perfect output scores 1.
    Fraction,
    /// A perfect output scores 100.
    Percent,
    /// A perfect output scores what the case is worth.
    Points,
}
