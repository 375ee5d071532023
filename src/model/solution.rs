//! The solutions that come with a problem.

use super::{Label, Submission, Verdict};

/// A program that is shipped with a problem, with the result that it should get.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    pub submission: Submission,
    pub label: Label,
    /// What reports call the solution, if `submission` is a copy or lies in a zip.
    pub name: Option<String>,
    /// A language's id, if the extension does not tell the language.
    pub language: Option<String>,
    /// The id of a language that the solution may be meant for instead, and is tried in if it fails.
    pub other_language: Option<String>,
    /// The file or class where the program starts.
    pub entry: Option<String>,
    /// The reason why the solution cannot be run, if there is one.
    pub skip: Option<String>,
    /// Whether the solution may be in a language that Tribunal lacks, as a package's solutions may.
    /// It is then skipped, instead of failed, if it is in an unknown language or in Python 2.
    pub may_be_unsupported: bool,
    /// The indices of the cases on which the solution must stay under the time limit by
    /// [`TimeLimitRules::factor`](super::TimeLimitRules::factor).
    pub timed_cases: Vec<usize>,
    /// Whether the solution must exceed the time limit by the problem's `time_margin`.
    pub must_exceed_time: bool,
}

impl Solution {
    pub fn new(submission: Submission, label: Label) -> Self {
        Self {
            submission,
            label,
            name: None,
            language: None,
            other_language: None,
            entry: None,
            skip: None,
            may_be_unsupported: false,
            timed_cases: Vec::new(),
            must_exceed_time: false,
        }
    }

    /// Returns what reports call the solution.
    pub fn display_name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.submission.to_string())
    }

    /// Whether a language that Tribunal lacks gets this solution skipped. A solution that is meant
    /// not to compile keeps its compile error.
    pub fn is_skipped_if_unsupported(&self) -> bool {
        let mut expected = self.label.required.iter().chain(&self.label.overall);
        self.may_be_unsupported && !expected.any(|&verdict| verdict == Verdict::CompileError)
    }
}
