//! A problem's own program that decides whether an output is right.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Limits;
use super::spec_files::{program_file, program_files};

/// A checker, or an interactor, and how to talk to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Checker {
    pub program: Tool,
    pub protocol: CheckerProtocol,
    /// Whether it talks with the submission while that runs.
    pub interactive: bool,
    /// The most times that it may have the submission run on one case.
    pub passes: u32,
    /// Follow the arguments of the protocol.
    pub args: Vec<String>,
    /// What its scores count, where that is not the protocol's own unit.
    pub score_unit: Option<ScoreUnit>,
    /// Judges the result file of a testlib interactor, in place of the built-in comparison.
    pub result_checker: Option<Tool>,
    pub limits: Limits,
}

impl Checker {
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        std::iter::once(&self.program).chain(&self.result_checker)
    }
}

/// A program that belongs to a problem.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tool {
    /// A source file, a folder of sources or an executable.
    #[serde(with = "program_file")]
    pub path: PathBuf,
    /// Files that are built beside it, such as `testlib.h`.
    #[serde(with = "program_files")]
    pub headers: Vec<PathBuf>,
    /// A language's id, where the extension does not tell.
    pub language: Option<String>,
}

impl Tool {
    pub fn at(path: PathBuf) -> Self {
        Self { path, headers: Vec::new(), language: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckerProtocol {
    Testlib,
    Icpc,
}

/// The score that a checker gives for a perfect output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreUnit {
    /// 1.
    Fraction,
    /// 100.
    Percent,
    /// What the case is worth.
    Points,
}
