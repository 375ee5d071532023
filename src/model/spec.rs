//! [`JudgeSpec`] holds everything about a problem that a result depends on.
//!
//! Nothing lists its fields by hand. The result cache, the cluster's messages and the server's
//! check for outdated results all work from its serialized form, so a new field reaches them with
//! no other edit. Two rules hold for every type that is part of the spec:
//!
//! - A field that names a file is serialized through [`super::spec_files`], so that the file
//!   counts by its contents and travels to workers.
//! - The server stores a digest of the serialized form with each result. To keep stored results
//!   current across an upgrade, a renamed field keeps its serialized name, and a new field has
//!   `#[serde(default, skip_serializing_if = ...)]`. A test in `digest` fails if a change breaks
//!   this rule.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::spec_files::data_file;
use super::{
    BuildSpec, CaseWorth, Check, Checker, CommandTest, Comparison, Group, Limits, PendingFiles,
    SuppliedFile, Tool, ValidatorArgs,
};
use crate::units::{ByteSize, MAX_DURATION, MAX_SIZE};

/// How submissions to a problem are built, run, checked and scored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct JudgeSpec {
    pub build: BuildSpec,
    pub run: RunSpec,
    pub check: CheckSpec,
    pub scoring: ScoringSpec,
    /// The cases in the order that decides which failure is the first.
    pub cases: Vec<Case>,
}

/// How a built program is run on each case.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunSpec {
    pub limits: Limits,
    /// How much more than `limits` some languages get, by language id.
    pub allowances: BTreeMap<String, Allowance>,
    /// Whether an exit code other than zero is tolerated. A signal never is.
    pub any_exit_code: bool,
    /// Whether the input's lines arrive one at a time, as if they were typed at a terminal.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub typed: bool,
    pub staging: Staging,
    #[serde(default, skip_serializing_if = "CountedOutput::is_stdout")]
    pub counted_output: CountedOutput,
}

/// What counts against the output limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CountedOutput {
    #[default]
    Stdout,
    /// The sum of standard output and standard error.
    Streams,
    /// The sum of both streams and of the files that the program made or changed.
    StreamsAndFiles,
}

impl CountedOutput {
    pub fn is_stdout(&self) -> bool {
        *self == Self::Stdout
    }
}

/// How a program's output is checked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckSpec {
    pub comparison: Comparison,
    /// A program that checks the output in place of `comparison`.
    pub checker: Option<Checker>,
    /// Whether a case may lack its answer file, which is then read as empty.
    pub answers_optional: bool,
}

/// How the results of the cases become one verdict and one score.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ScoringSpec {
    /// The unnamed group that holds all the others.
    pub root: Group,
    /// The program that combines the results of the groups that ask for one.
    pub grader: Option<Tool>,
}

/// One thing that is scored. Most often it is an input with its answer.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// A name that is unique within the problem, such as `small/5`.
    pub name: String,
    pub group: String,
    /// Samples are public, and all other cases are hidden from students.
    pub sample: bool,
    #[serde(with = "data_file")]
    pub input: PathBuf,
    #[serde(with = "data_file")]
    pub answer: PathBuf,
    /// Arguments for the program, which follow those that every case gets.
    pub args: Vec<String>,
    /// Files for the working folder, in addition to those that every case gets.
    pub files: Vec<SuppliedFile>,
    /// A comparison that replaces the problem's for this case.
    pub comparison: Option<Comparison>,
    /// Arguments for the checker, which follow those that it gets for every case.
    pub checker_args: Vec<String>,
    #[serde(default, skip_serializing_if = "CaseKind::is_input")]
    pub kind: CaseKind,
    /// Arguments for the input validators. No result depends on them.
    #[serde(skip)]
    pub validator_args: ValidatorArgs,
    /// How to make the files that the case still lacks. This is empty once the case is prepared.
    #[serde(skip)]
    pub pending: PendingFiles,
}

/// How a case is decided. Only [`Self::Input`] uses the case's files, arguments and comparison.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum CaseKind {
    #[default]
    Input,
    /// A unit test, by its id.
    Test(String),
    Command(CommandTest),
    Check(Check),
}

impl CaseKind {
    pub fn is_input(&self) -> bool {
        *self == Self::Input
    }
}

impl Case {
    pub fn is_check(&self) -> bool {
        matches!(self.kind, CaseKind::Check(_))
    }
}

/// The files and arguments that a run gets besides its standard input, and where its output is
/// found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staging {
    /// Names under which the input is also put in the working folder.
    pub input_names: Vec<PathBuf>,
    /// The file that is checked in place of standard output.
    pub output_name: Option<PathBuf>,
    /// Files that are put in the working folder for every case.
    pub files: Vec<SuppliedFile>,
    /// Arguments that the program gets for every case.
    pub args: Vec<String>,
}

/// How much more time and memory the programs of a slow language may use.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Allowance {
    pub time_factor: f64,
    pub extra_time: Duration,
    pub memory_factor: f64,
    pub extra_memory: ByteSize,
}

impl JudgeSpec {
    pub fn is_interactive(&self) -> bool {
        self.check.checker.as_ref().is_some_and(|checker| checker.interactive)
    }

    /// Yields the cases that have an input file.
    pub fn input_cases(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.kind.is_input())
    }

    /// Yields the public cases that a program is run on.
    pub fn samples(&self) -> impl Iterator<Item = &Case> {
        self.cases.iter().filter(|case| case.sample && !case.is_check())
    }

    pub fn max_score(&self) -> f64 {
        self.scoring.root.max_score()
    }

    /// Returns how a checker's score is counted on `case`.
    pub fn worth(&self, case: &Case) -> CaseWorth {
        self.scoring.root.find(&case.group).map_or(CaseWorth::Points(0.0), Group::case_worth)
    }

    /// Returns the part of the spec that every run depends on, which is everything except the cases
    /// and the scoring.
    pub fn without_cases(&self) -> Self {
        Self { cases: Vec::new(), scoring: ScoringSpec::default(), ..self.clone() }
    }

    /// Returns the settings and files that a run on `case` depends on, beyond
    /// [`Self::without_cases`]. It leaves out the case's name, its group and whether it is a
    /// sample, so that two cases which differ only in those share their result.
    pub fn case_inputs(&self, case: &Case) -> impl Serialize {
        let unnamed =
            Case { name: String::new(), group: String::new(), sample: false, ..case.clone() };
        // A checker that scores in points is measured against what the case is worth.
        let worth = self.check.checker.is_some().then(|| self.worth(case));
        // The check of memory runs the program on all other cases.
        let others = (case.kind == CaseKind::Check(Check::Memory)).then(|| self.cases.clone());
        (unnamed, worth, others)
    }

    /// Whether the checker does without answers, so that a new case needs none either.
    pub fn has_no_answers(&self) -> bool {
        self.check.answers_optional && !self.cases.iter().any(|case| case.answer.exists())
    }

    /// Makes a sample that is checked like the first case. It gets that case's arguments and files
    /// only if they are public.
    pub fn new_sample(&self, name: &str, input: PathBuf, answer: PathBuf) -> Case {
        let first = self.cases.first().cloned().unwrap_or_default();
        let mut case = Case {
            name: name.to_owned(),
            sample: true,
            input,
            answer,
            comparison: first.comparison,
            checker_args: first.checker_args,
            ..Case::default()
        };
        if first.sample {
            case.args = first.args;
            case.files = first.files;
        }
        case
    }
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            time_factor: 1.0,
            extra_time: Duration::ZERO,
            memory_factor: 1.0,
            extra_memory: ByteSize(0),
        }
    }
}

impl Allowance {
    /// Returns `limits` raised by this allowance.
    pub fn apply(&self, limits: Limits) -> Limits {
        let time = limits.time.mul_f64(self.time_factor) + self.extra_time;
        let memory = (limits.memory.0 as f64 * self.memory_factor) as u64 + self.extra_memory.0;
        Limits { time: time.min(MAX_DURATION), memory: ByteSize(memory).min(MAX_SIZE), ..limits }
    }
}
