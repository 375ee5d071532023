//! Decides whether an output is right, and explains why a wrong one is wrong.
//!
//! An output can be checked in three ways:
//!
//! - [`Comparer`] is the built-in checker, which compares the output with the answer as text.
//! - [`values`] compares the JSON value that a function returned with the answer.
//! - [`protocol`] interprets the exit code and the messages of a problem's own checker program.
//!
//! The first two describe a wrong output as a [`Difference`]. Nothing in this module opens a file
//! or runs a program: the callers do both, and pass in the bytes.

mod compare;
mod decimal;
mod difference;
mod icpc_flags;
mod letter_case;
mod matching;
mod minus;
pub mod protocol;
mod tolerance;
pub mod values;

pub use compare::{Comparer, InvalidComparison};
pub use difference::Difference;
pub use icpc_flags::icpc_comparison;
