//! Whether a row is good news. Every format asks here, so that they all agree.

use crate::model::{CaseResult, Row, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outcome {
    /// Accepted or, where there is a label, as the label expects.
    Passed,
    Failed,
    /// No true result is known, and a person has to look.
    Error,
    Skipped,
}

impl Outcome {
    pub(super) fn of(row: &Row) -> Self {
        match (row.verdict(), &row.label()) {
            (None, _) if matches!(row.outcome, crate::model::Outcome::Missing(_)) => Self::Failed,
            (None | Some(Verdict::JudgeError), _) => Self::Error,
            (Some(Verdict::Skipped), _) => Self::Skipped,
            (_, Some(_)) if row.as_expected() == Some(true) => Self::Passed,
            (Some(Verdict::Accepted), None) => Self::Passed,
            _ => Self::Failed,
        }
    }

    pub(super) fn count(self, rows: &[Row]) -> usize {
        rows.iter().filter(|row| Self::of(row) == self).count()
    }
}

/// Whether a case ran and got a verdict that its row should not have.
pub(super) fn offends(row: &Row, case: &CaseResult) -> bool {
    match &row.label() {
        Some(label) => case.verdict != Verdict::Skipped && !label.permitted.contains(&case.verdict),
        None => case.verdict.is_failure(),
    }
}

/// The case that best explains why a row did not pass.
pub(super) fn offending_case(row: &Row) -> Option<&CaseResult> {
    if row.label().is_none() || row.verdict() == Some(Verdict::JudgeError) {
        row.deciding_case()
    } else {
        row.cases().iter().find(|case| offends(row, case)).or(row.counterexample.as_deref())
    }
}

/// How a row missed its label. A judge error says nothing about the solution, so it misses none.
pub(super) fn missed_label(row: &Row) -> Option<String> {
    if Outcome::of(row) == Outcome::Failed { row.label_mismatch() } else { None }
}
