//! The parts of problem packages, such as those of the ICPC and Polygon, beyond cases and
//! solutions: rules for the time limit, tests of the package's own programs, and examples for
//! statements.

use std::path::PathBuf;
use std::time::Duration;

use super::Case;

/// The format that a problem was loaded from. It is shown to users and picks the wording of some
/// advice, but no verdict depends on it: what differs between formats is data in the problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ProblemFormat {
    /// Tribunal's own format, with a problem.toml.
    #[default]
    Native,
    IcpcLegacy,
    Icpc2025,
    Polygon,
    /// A problem of the bank testcase-ac.
    Bank,
    /// A folder of a learner's repository of solved problems.
    Solved,
}

impl ProblemFormat {
    /// Returns the name that reports use.
    pub fn id(self) -> &'static str {
        match self {
            Self::Native => "tribunal",
            Self::IcpcLegacy => "icpc-legacy",
            Self::Icpc2025 => "icpc-2025-09",
            Self::Polygon => "polygon",
            Self::Bank => "testcase-ac",
            Self::Solved => "solved",
        }
    }
}

/// A format's rules for how far from the time limit, on either side, the solutions must stay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimeLimitRules {
    /// The limit must be at least this many times the slowest run that has to fit in it.
    pub factor: f64,
    /// A solution that must be too slow must still be so with this many times the limit.
    pub margin: f64,
    /// The step that the inferred limit will be a multiple of. It is `None` once the limit is
    /// known.
    pub step: Option<Duration>,
    /// An inferred limit is multiplied by this, which comes from `--time-scale`.
    pub scale: f64,
}

/// A test of the problem's own validators or checker. No submission is ever run on it.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolTest {
    pub case: Case,
    pub expectation: ToolExpectation,
    /// Whether the validators are run on the input. A test of the checker alone may have any input.
    pub tests_input: bool,
}

/// The decision that the validators or the checker must reach in a [`ToolTest`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ToolExpectation {
    ValidInput,
    InvalidInput,
    /// The checker must accept the output in this file.
    AcceptedOutput(PathBuf),
    /// The checker must reject the output in this file.
    RejectedOutput(PathBuf),
}

/// What a statement shows in place of a sample case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Example {
    Files {
        input: PathBuf,
        answer: Option<PathBuf>,
    },
    /// A file whose lines start with `<` where the judge writes, and with `>` where the program
    /// does. A line `---` separates passes.
    Interaction(PathBuf),
}
