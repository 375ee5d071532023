//! A [`Label`] is the result that a solution's author expects it to get. `verify` checks it.
//!
//! The folder that a solution lies in usually gives its label. A package can add expectations about
//! scores and single cases.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::Verdict;

/// What is expected of one solution.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: String,
    /// Every case that runs must get one of these.
    pub permitted: Vec<Verdict>,
    /// At least one case must get one of these, unless the list is empty.
    pub required: Vec<Verdict>,
    /// The verdict of the whole solution must be one of these, unless the list is empty.
    pub overall: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
    /// Whether the solution must fall short of full marks.
    pub is_partial: bool,
    pub case_expectations: Vec<CaseExpectation>,
}

/// What a label expects of some of the cases.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseExpectation {
    /// How the author named these cases, such as `secret/group2`. It is empty for all cases.
    pub scope: String,
    /// The names of the cases.
    pub cases: BTreeSet<String>,
    /// Each of these cases that runs must get one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// At least one of these cases must get one of these verdicts, unless the list is empty.
    pub required: Vec<Verdict>,
    /// The names of groups, each with the range that its score must be in.
    pub scores: Vec<(String, RangeInclusive<f64>)>,
    /// Text that the checker's message must contain on at least one of these cases.
    pub message: Option<String>,
}

impl Label {
    /// The folders under `solutions/`, with the verdict that each stands for.
    pub const FOLDERS: [(&str, Verdict); 7] = [
        ("accepted", Verdict::Accepted),
        ("wrong_answer", Verdict::WrongAnswer),
        ("time_limit_exceeded", Verdict::TimeLimit),
        ("memory_limit_exceeded", Verdict::MemoryLimit),
        ("output_limit_exceeded", Verdict::OutputLimit),
        ("run_time_error", Verdict::RuntimeError),
        ("compile_error", Verdict::CompileError),
    ];

    /// Makes a label that expects only that the solution compiles and can be judged.
    pub fn anything(name: &str) -> Self {
        let mut permitted = Verdict::FINAL.to_vec();
        permitted.retain(|verdict| !matches!(verdict, Verdict::CompileError | Verdict::JudgeError));
        Self {
            name: name.to_owned(),
            permitted,
            required: Vec::new(),
            overall: Vec::new(),
            score: None,
            is_partial: false,
            case_expectations: Vec::new(),
        }
    }

    /// Makes a label that expects `verdict` on some case, and no other kind of failure on any.
    pub fn expecting(name: &str, verdict: Verdict) -> Self {
        let mut permitted = vec![Verdict::Accepted, verdict];
        permitted.dedup();
        Self { permitted, required: vec![verdict], ..Self::anything(name) }
    }

    /// Whether this is the label of a right solution.
    pub fn is_accepted(&self) -> bool {
        let only_accepted = [Verdict::Accepted];
        !self.is_partial && (self.permitted == only_accepted || self.overall == only_accepted)
    }
}
