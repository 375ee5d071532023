//! Decides whether an output is right, and says why not.
//!
//! Each way of checking has a folder of its own, and describes a wrong output as a [`Difference`].

mod compare;
mod icpc;
pub mod protocol;
pub mod values;

pub use compare::{Comparer, InvalidComparison};
pub use icpc::icpc_comparison;

/// Why an output is wrong. Every field is visible text, and together they take under 2 KiB.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    /// One line, such as `line 1: expected 5, got 7`.
    pub message: String,
    /// The answer at the first difference.
    pub answer: String,
    /// The output at the first difference.
    pub output: String,
    /// Rows around the first difference, each starting with ` `, `-` (answer) or `+` (output).
    /// Empty where `answer` and `output` already show everything.
    pub diff: String,
}
