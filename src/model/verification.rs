//! What `verify` learns about a problem beyond the results of its solutions.

use std::path::PathBuf;
use std::time::Duration;

/// Something for which `verify` fails, although every solution may have met its label.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The problem's id.
    pub problem: String,
    pub kind: FaultKind,
    /// A sentence that names the program or the case.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FaultKind {
    Sanitizer,
    /// Two runs of one program differ.
    Varies,
    /// The rest are differences from a baseline.
    Verdict,
    Score,
    Answer,
    LostCase,
    Slower,
}

/// One verified problem. A later `verify --baseline` compares itself with this.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VerifiedProblem {
    pub id: String,
    pub path: PathBuf,
    pub cases: Vec<CaseHashes>,
    /// The name of each solution that was built, with a hash of its sources and of how it was built.
    pub solution_hashes: Vec<(String, String)>,
    pub time_gap: Option<TimeGap>,
}

/// Short hashes of a case's files. A case that lacks a file has an empty text for it.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseHashes {
    pub name: String,
    pub input: String,
    pub answer: String,
}

/// How far apart the right solutions and the too slow ones are. The times are those that a solution
/// would take without its language's allowance.
#[derive(Clone, Debug, PartialEq)]
pub struct TimeGap {
    pub limit: Duration,
    pub slowest_right: Duration,
    pub fastest_slow: Option<SlowSolution>,
    /// There is none if no limit leaves a margin on both sides.
    pub suggested_limit: Option<Duration>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SlowSolution {
    pub name: String,
    pub time: Duration,
    /// Whether it was stopped, so that it would take longer still.
    pub was_stopped: bool,
}

impl FaultKind {
    /// Returns the name that reports use.
    pub fn id(self) -> &'static str {
        match self {
            Self::Sanitizer => "sanitizer",
            Self::Varies => "varies",
            Self::Verdict => "verdict",
            Self::Score => "score",
            Self::Answer => "answer",
            Self::LostCase => "lost-case",
            Self::Slower => "slower",
        }
    }
}
