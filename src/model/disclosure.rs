//! The levels of the `feedback` setting. [`StudentView`](super::StudentView) applies them.

use serde::{Deserialize, Serialize};

/// How much of a hidden case a student sees. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Disclosure {
    /// The student sees only the verdicts and scores of the groups.
    None,
    /// The student also sees each case's verdict.
    #[default]
    Verdict,
    /// The student also sees time and memory, the limit or signal that ended the run, what a
    /// checker wrote for students, and the kind and the line of advice.
    Message,
    /// The student also sees the input and the exit code.
    Input,
    /// The student also sees the answer and the program's output, as for a sample.
    Full,
}

impl Disclosure {
    /// Returns the stricter of two settings, such as a problem's and an assignment's. A setting
    /// that is `None` does not count.
    pub fn stricter(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        first.into_iter().chain(second).min()
    }
}
