//! The built-in checker, which compares an output with an answer as two streams of bytes.
//!
//! A comparison has three stages, and [`Comparer`] runs them:
//!
//! 1. `ignore` removes the text that the problem's patterns match.
//! 2. `modes` moves a `Pair` of sliding `Window`s to the first `Mismatch`. It uses `tokens`,
//!    `numbers` and `contains` to move, and `rules` to decide whether two items are equal.
//! 3. `describe` and `diff` turn that mismatch into text for people.
//!
//! Outputs can take hundreds of megabytes, so the second stage alternates between two kinds of
//! step. A fast step (`scan`, `batch`, `fixed_point`) skips text that is certainly equal, and never
//! rejects anything. A careful step then handles the one item at which the fast step stopped.
//!
//! Memory use is bounded whatever the size of the streams. A result depends on the bytes alone,
//! never on the sizes of the reads that delivered them.

mod batch;
mod comparer;
mod contains;
mod describe;
mod diff;
mod fixed_point;
mod ignore;
mod mismatch;
mod modes;
mod numbers;
mod pair;
mod rules;
mod scan;
mod snippet;
#[cfg(test)]
mod tests;
mod tokens;
mod window;

pub use comparer::{Comparer, InvalidComparison};
