//! The facts about the first difference between an answer and an output.
//!
//! The comparison modes produce a [`Mismatch`], and `describe.rs` turns it into text for people.
//! An "item" is a number in mode `numbers`, and a token in the other modes (see `compare/mod.rs`).

use super::snippet::Snippet;
use crate::model::ComparisonMode;

/// Where and how an output first differs from the answer.
pub struct Mismatch {
    pub cause: Cause,
    /// The mode that found the difference.
    pub mode: ComparisonMode,
    pub answer: Snippet,
    pub output: Snippet,
    /// Whether the output is known to have all the right tokens, so that only whitespace differs.
    pub whitespace_only: bool,
}

/// The kind of a difference.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// Two tokens or two numbers differ.
    UnequalItems,
    /// At least one side has whitespace that the other lacks.
    Whitespace,
    /// The output has ended, but the answer has more.
    OutputTooShort,
    /// The answer has ended, but the output has more.
    OutputTooLong,
    /// In mode `contains`, the output does not have the answer's line.
    MissingLine,
}

impl Cause {
    /// Classifies the point at which a comparison stopped. Each argument is `Some` if that side
    /// has another item, and `None` if it has ended. If both have ended, there is no difference.
    pub fn from_next_items<T>(answer: Option<T>, output: Option<T>) -> Option<Self> {
        match (answer, output) {
            (None, None) => None,
            (Some(_), Some(_)) => Some(Self::UnequalItems),
            (Some(_), None) => Some(Self::OutputTooShort),
            (None, Some(_)) => Some(Self::OutputTooLong),
        }
    }
}
