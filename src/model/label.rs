//! What a solution is expected to get, and whether it did.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Judgement, Verdict};
use crate::units::show_score;

/// The result that a solution's author expects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// Every case that runs gets one of these.
    pub permitted: Vec<Verdict>,
    /// At least one case gets one of these.
    pub required: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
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

    /// Expects `verdict` on some case, and no other kind of failure on any.
    pub fn expecting(name: &str, verdict: Verdict) -> Self {
        let mut permitted = vec![Verdict::Accepted, verdict];
        permitted.dedup();
        Self { name: name.to_owned(), permitted, required: vec![verdict], score: None }
    }

    /// Whether every case must be accepted.
    pub fn is_accepted(&self) -> bool {
        self.permitted == [Verdict::Accepted]
    }

    /// Says how a judgement departs from this label, if it does.
    pub fn mismatch(&self, judgement: &Judgement) -> Option<String> {
        let codes: Vec<_> = self.required.iter().map(|verdict| verdict.code()).collect();
        let wanted = codes.join(" or ");
        let ran = || judgement.cases.iter().filter(|case| case.verdict != Verdict::Skipped);
        if let Some(case) = ran().find(|case| !self.permitted.contains(&case.verdict)) {
            return Some(format!("expected {wanted}, but {} got {}", case.name, case.verdict));
        }
        let overall = judgement.verdict.unwrap_or(Verdict::Skipped);
        if !ran().map(|case| case.verdict).chain([overall]).any(|v| self.required.contains(&v)) {
            return Some(format!("expected {wanted}, but got {overall}"));
        }
        match (&self.score, judgement.score) {
            (Some(range), Some(score)) if !range.contains(&score) => Some(format!(
                "expected a score from {} to {}, but got {}",
                show_score(*range.start()),
                show_score(*range.end()),
                show_score(score)
            )),
            _ => None,
        }
    }
}
