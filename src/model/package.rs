//! What problem packages have beyond cases and solutions.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::{Case, Tool};

/// Where a problem was loaded from. It is for display: no rule depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProblemFormat {
    #[default]
    Native,
    IcpcLegacy,
    Icpc2025,
    Polygon,
}

impl ProblemFormat {
    pub fn id(self) -> &'static str {
        match self {
            Self::Native => "tribunal",
            Self::IcpcLegacy => "icpc-legacy",
            Self::Icpc2025 => "icpc-2025-09",
            Self::Polygon => "polygon",
        }
    }
}

/// A format's rule for the room that solutions must leave around the time limit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeLimitRules {
    /// The limit is at least this many times the slowest run that must fit in it.
    pub factor: f64,
    /// A solution that must be too slow is still so with this many times the limit.
    pub margin: f64,
    /// Set while the limit has yet to be inferred, as a multiple of this.
    pub resolution: Option<Duration>,
    /// Multiplies an inferred limit.
    pub scale: f64,
}

/// A program that says whether an input is valid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Validator {
    /// By which a case gives it arguments of its own.
    pub name: String,
    pub tool: Tool,
    pub kind: ValidatorKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidatorKind {
    /// Exits with 42 for a valid input.
    Icpc,
    /// Exits with 0.
    Testlib,
    /// A script for the program `checktestdata`.
    Checktestdata,
    /// A script that Tribunal cannot run.
    Viva,
}

/// What a case tells the validators.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValidatorArgs {
    /// For those that are not named.
    pub all: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
}

/// A test of the problem's own validators or checker, which no submission meets.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolTest {
    pub case: Case,
    pub expectation: ToolExpectation,
    /// Whether validators meet its input. A test of the checker alone may have any input.
    pub tests_input: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToolExpectation {
    ValidInput,
    InvalidInput,
    AcceptedOutput(PathBuf),
    RejectedOutput(PathBuf),
}

/// What a statement shows as a sample.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Example {
    Files {
        input: PathBuf,
        answer: Option<PathBuf>,
    },
    /// Lines that start with `<` for the judge and `>` for the program; `---` parts passes.
    Interaction(PathBuf),
}
