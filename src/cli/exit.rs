//! Exit codes.

use std::process::ExitCode;

use crate::model::{Report, Verdict};

/// How a command ended. A later variant outranks an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    /// Not accepted, or not as expected.
    Rejected = 1,
    /// Wrong usage, a broken problem or a judge error.
    Trouble = 2,
}

impl Exit {
    pub fn success_if(passed: bool) -> Self {
        if passed { Self::Success } else { Self::Rejected }
    }

    /// This, unless the report holds a broken problem or a judge error.
    pub fn unless_troubled(self, report: &Report) -> Self {
        let has_judge_error =
            report.results.iter().any(|row| row.verdict() == Some(Verdict::JudgeError));
        if has_judge_error || !report.errors.is_empty() { Self::Trouble } else { self }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
