//! Decides whether a row passed, and which case is to blame if it did not. Every report format uses
//! these functions, so that they all agree.
//!
//! A row (`model::Row`) is the result of one submission on one problem. Under `verify` a row has a
//! label, such as `wrong_answer`, and passes by getting what the label expects. Any other row
//! passes by being accepted.

use crate::model::{CaseResult, Outcome, Row, Verdict};

/// How a row counts in a summary, in the terms of a test runner.
#[derive(Clone, Copy, PartialEq)]
pub enum Assessment {
    Passed,
    Failed,
    /// No true result is known, and a person has to look.
    Error,
    Skipped,
}

impl Assessment {
    pub fn of(row: &Row) -> Self {
        match row.verdict() {
            None if matches!(row.outcome, Outcome::Missing(_)) => Self::Failed,
            None | Some(Verdict::JudgeError) => Self::Error,
            Some(Verdict::Skipped) => Self::Skipped,
            Some(verdict) => {
                let has_passed = row.as_expected().unwrap_or(verdict == Verdict::Accepted);
                if has_passed { Self::Passed } else { Self::Failed }
            }
        }
    }

    /// Counts the rows that get this assessment.
    pub fn count(self, rows: &[Row]) -> usize {
        rows.iter().filter(|row| Self::of(row) == self).count()
    }
}

pub fn has_passed(row: &Row) -> bool {
    Assessment::of(row) == Assessment::Passed
}

/// Returns whether a case ran and got a verdict that its row should not have.
pub fn is_unexpected(row: &Row, case: &CaseResult) -> bool {
    match row.label() {
        Some(label) => case.verdict != Verdict::Skipped && !label.permitted.contains(&case.verdict),
        None => case.verdict.is_failure(),
    }
}

/// Returns the case that best explains why a row did not pass.
pub fn case_to_blame(row: &Row) -> Option<&CaseResult> {
    if row.label().is_none() || row.verdict() == Some(Verdict::JudgeError) {
        return row.deciding_case();
    }
    row.cases().iter().find(|case| is_unexpected(row, case)).or(row.counterexample.as_deref())
}

/// Describes how a row missed its label, if it did. A judge error says nothing about the solution,
/// so it misses no label.
pub fn missed_label(row: &Row) -> Option<String> {
    if Assessment::of(row) == Assessment::Failed { row.label_mismatch() } else { None }
}
