//! A problem, whatever format it was loaded from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Allowance, Checker, Comparison, Disclosure, Group, Label, Recipe, Staging, Submission, Supplied,
};
use crate::units::ByteSize;

/// A problem that is ready to be judged.
#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub id: String,
    /// The folder or archive, as the user named it.
    pub path: PathBuf,
    pub title: String,
    /// Where the problem comes from.
    pub source: Option<String>,
    pub tags: Vec<String>,
    /// Other names, or patterns with `*`, by which students' files are matched to it.
    pub aliases: Vec<String>,
    pub statements: Vec<Statement>,
    /// The most that students see of hidden cases, where the problem has a say.
    pub feedback: Option<Disclosure>,
    pub limits: Limits,
    /// Whether an exit code other than zero is tolerated. A signal never is.
    pub any_exit_code: bool,
    /// How much more than `limits` some languages get, by their ids.
    pub allowances: BTreeMap<String, Allowance>,
    pub comparison: Comparison,
    /// Takes the place of `comparison`.
    pub checker: Option<Checker>,
    /// Whether a case may lack its answer file, which is then taken as empty.
    pub answers_optional: bool,
    pub recipe: Recipe,
    pub staging: Staging,
    /// In case order, which decides the first failure.
    pub cases: Vec<Case>,
    /// The unnamed group that holds all others.
    pub root: Group,
    pub reference: Option<Submission>,
    pub solutions: Vec<Solution>,
    /// Oddities that do not stop judging, each a sentence naming its file.
    pub warnings: Vec<String>,
}

impl Problem {
    pub fn is_interactive(&self) -> bool {
        self.checker.as_ref().is_some_and(|checker| checker.interactive)
    }

    pub fn limits_for(&self, language: Option<&str>) -> Limits {
        let allowance = language.and_then(|id| self.allowances.get(id));
        allowance.map_or(self.limits, |allowance| allowance.apply(self.limits))
    }

    /// The score that a checker gives a perfect output when it counts in points.
    pub fn worth(&self, case: &Case) -> f64 {
        self.root.find(&case.group).map_or(0.0, Group::case_worth)
    }
}

/// One input and its answer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Case {
    /// Unique within the problem, such as `small/5`.
    pub name: String,
    pub group: String,
    /// Samples are public; all other cases are hidden from students.
    pub sample: bool,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// Follow those that every case gets.
    pub args: Vec<String>,
    /// Lie in the working folder, beside those that every case gets.
    pub files: Vec<Supplied>,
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
