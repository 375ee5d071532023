//! The description of a wrong output, which both the text comparer and the value comparer produce.

/// Why an output is wrong.
///
/// Every field is safe to print, because control characters and invalid bytes have been escaped.
/// The fields are excerpts, so together they take under 2 KiB however large the output is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    /// A summary in one line, such as `line 1: expected 5, got 7`.
    pub message: String,
    /// An excerpt of the answer at the first difference.
    pub answer: String,
    /// An excerpt of the output at the first difference.
    pub output: String,
    /// The rows around the first difference, each starting with ` `, `-` (answer) or `+` (output).
    /// It is empty for function values, in mode `contains`, and where the excerpts show everything.
    pub diff: String,
}
