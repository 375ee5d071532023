//! A problem, whatever format it was loaded from.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Comparison, Group, Label, Submission};
use crate::units::ByteSize;

/// A problem that is ready to be judged.
#[derive(Clone, Debug)]
pub struct Problem {
    pub id: String,
    /// The folder or archive, as the user named it.
    pub path: PathBuf,
    pub title: String,
    /// Where the problem comes from.
    pub source: Option<String>,
    pub tags: Vec<String>,
    pub statements: Vec<Statement>,
    pub limits: Limits,
    /// Whether an exit code other than zero is tolerated. A signal never is.
    pub any_exit_code: bool,
    pub comparison: Comparison,
    /// In case order, which decides the first failure.
    pub cases: Vec<Case>,
    /// The unnamed group that holds all others.
    pub root: Group,
    pub reference: Option<Submission>,
    pub solutions: Vec<Solution>,
    /// Oddities that do not stop judging, each a sentence naming its file.
    pub warnings: Vec<String>,
}

/// One input and its answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    /// Unique within the problem, such as `small/5`.
    pub name: String,
    pub group: String,
    /// Samples are public; all other cases are hidden from students.
    pub sample: bool,
    pub input: PathBuf,
    pub answer: PathBuf,
}

/// What one run may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, summed over threads and processes.
    pub time: Duration,
    pub memory: ByteSize,
    pub output: ByteSize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: ByteSize::mib(256), output: ByteSize::mib(64) }
    }
}

/// A program shipped with a problem, with the result it should get.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub submission: Submission,
    pub label: Label,
}

/// A statement file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Statement {
    /// The tag in the file's name, such as `ko`. The default statement has none.
    pub language: Option<String>,
    pub path: PathBuf,
}
