//! The built-in checker, which compares an output with an answer as two streams of bytes.
//!
//! A comparison has three stages, and [`Comparer`] runs them:
//!
//! 1. `normalize` gives equal texts the same bytes, `ignore` removes the text that the problem's
//!    patterns match, and `extract` keeps only what its pattern picks out.
//! 2. `modes` moves a `Pair` of sliding `Window`s to the first `Mismatch`. It uses `tokens`,
//!    `numbers` and `contains` to move, and `rules` to decide whether two items are equal.
//! 3. `describe` and `diff` turn that mismatch into text for people.
//!
//! If the lines may come in any order, `unordered` takes the place of the last two stages.
//!
//! Outputs can take hundreds of megabytes, so the second stage alternates between a fast step and a
//! careful step. The files of this folder share these terms:
//!
//! | Term | Meaning |
//! | --- | --- |
//! | side | The answer or the output. |
//! | token | A run of bytes other than whitespace. |
//! | gap | All the whitespace before a token. |
//! | item | The unit that is compared: a number in mode `numbers`, and otherwise a token. |
//! | run | A longest stretch of bytes of one class, such as digits. It is no run of a program. |
//! | batch | The next 4 KiB of one side, which are split into runs in one go. |
//! | fast step | A skip over text that is certainly equal. It never rejects anything. |
//! | careful step | The decision on the one item at which the fast step stopped. |
//!
//! Except in `extract` and `unordered`, memory use is bounded whatever the size of the streams. A
//! result depends on the bytes alone, never on the sizes of the reads that delivered them.

mod batch;
mod comparer;
mod contains;
mod describe;
mod diff;
mod extract;
mod fixed_point;
mod ignore;
mod mismatch;
mod modes;
mod normalize;
mod numbers;
mod pair;
mod rules;
mod scan;
mod snippet;
#[cfg(test)]
mod tests;
mod tokens;
mod unordered;
mod window;

pub use comparer::{Comparer, InvalidComparison};
