//! Checks function-style problems, whose arguments and results are JSON values.
//!
//! [`ValueComparer`] compares a returned value with the answer, and [`validate_input`] and
//! [`validate_answer`] check a problem's case files. All three read JSON by the type in the
//! function's signature, as a flat sequence of tokens. They build no tree and do not recurse, so a
//! deeply nested output cannot overflow the stack. They do hold each text in memory.

mod comparer;
mod describe;
mod literal;
mod matching;
mod reader;
#[cfg(test)]
mod tests;
mod token;
mod unordered;

pub use comparer::{ValueComparer, validate_answer, validate_input};
pub use describe::format_call;
