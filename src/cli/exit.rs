//! The exit codes, which mean the same for every command.

use crate::model::{Report, Verdict};

/// How a command ended, numbered by its exit code. Of two outcomes, the worse is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// A program was not accepted, a result was not as expected, or a student has no total.
    Rejected = 1,
    /// The command was used wrongly, a problem is broken, or there was a judge error.
    Error = 2,
}

impl Exit {
    pub fn success_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Rejected }
    }

    /// Returns `Error` if the report holds a broken problem or a judge error, and otherwise `self`.
    pub fn unless_errors_in(self, report: &Report) -> Self {
        let has_judge_error =
            report.rows.iter().any(|row| row.verdict() == Some(Verdict::JudgeError));
        if has_judge_error || !report.errors.is_empty() { Self::Error } else { self }
    }
}
