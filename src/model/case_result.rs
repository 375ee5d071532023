//! The result of one case.
//!
//! Excerpts of what a program read or wrote are bounded in size, and their unprintable characters
//! are already escaped (see `text::visible`). Names are raw, so each report makes them safe for its
//! own medium.

use std::time::Duration;

use super::{CHECK_PREFIX, Case, CaseOutcome, Explanation, Rerun, Verdict};
use crate::units::ByteSize;

/// What one program got on one case.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseResult {
    pub name: String,
    pub group: String,
    pub sample: bool,
    pub verdict: Verdict,
    /// The case's part of its group's score. It is set when the whole job is scored.
    pub score: f64,
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: ByteSize,
    /// One line that completes the verdict, such as `line 1: expected 5, got 7`.
    pub message: String,
    /// What a checker program wrote for the student, or what may be said of a hidden test's error. If
    /// this is set, `message` is for staff only.
    pub student_message: Option<String>,
    /// The part of the case's worth that the output earned, from 0 to 1.
    pub fraction: f64,
    /// The checker's score, in a group whose scores have no bound.
    pub points: Option<f64>,
    /// The reason why the case was run twice, if it was.
    pub rerun: Option<Rerun>,
    /// Whether this result comes from the result cache.
    pub reused: bool,
    /// Excerpts that explain a failure. A case that passed has them only if its job asked for them.
    pub evidence: Option<Box<Evidence>>,
    /// It is empty unless the case failed and its job gives advice.
    pub explanation: Explanation,
}

/// Excerpts that show why a case failed. Those that do not apply are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    pub input: String,
    /// The answer at the first difference.
    pub answer: String,
    /// The output at the first difference.
    pub output: String,
    /// Lines around the first difference, each starting with ` `, `-` (answer) or `+` (output).
    /// It is empty if `answer` and `output` already show everything.
    pub diff: String,
    pub stderr: String,
    /// The exchange with an interactor. `>` marks what the program wrote, and `<` what it read.
    pub transcript: String,
    /// What a unit test or a check has to say beyond its message, such as a traceback.
    pub details: String,
}

impl CaseResult {
    /// Makes the result of a case that has not been run.
    pub fn skipped(case: &Case) -> Self {
        Self {
            name: case.name.clone(),
            group: case.group.clone(),
            sample: case.sample,
            verdict: Verdict::Skipped,
            score: 0.0,
            cpu: Duration::ZERO,
            wall: Duration::ZERO,
            memory: ByteSize(0),
            message: String::new(),
            student_message: None,
            fraction: 0.0,
            points: None,
            rerun: None,
            reused: false,
            evidence: None,
            explanation: Explanation::default(),
        }
    }

    /// Returns a copy of this result that stands for another case with the same files.
    pub fn copied_to(&self, case: &Case) -> Self {
        let name = case.name.clone();
        Self { name, group: case.group.clone(), sample: case.sample, ..self.clone() }
    }

    /// Returns the fields that scoring reads.
    pub fn outcome(&self) -> CaseOutcome {
        CaseOutcome { verdict: self.verdict, fraction: self.fraction, points: self.points }
    }
}

/// Returns the index of the failed case that a job's advice comes from. A sample is preferred, since
/// students may see all of it. Then comes a crash, which has a line, and then a wrong answer, which is
/// quick to run again.
pub fn case_to_explain(cases: &[CaseResult]) -> Option<usize> {
    let failed = (0..cases.len()).filter(|&index| {
        let CaseResult { verdict, group, .. } = &cases[index];
        verdict.is_failure() && *verdict != Verdict::JudgeError && !group.starts_with(CHECK_PREFIX)
    });
    failed.min_by_key(|&index| {
        let CaseResult { sample, verdict, .. } = cases[index];
        (!sample, verdict != Verdict::RuntimeError, verdict != Verdict::WrongAnswer)
    })
}
