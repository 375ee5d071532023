//! The validator, which reads an input along its shape and stops at the first mismatch. On request
//! it also records a trace of what it read, for the shrinker and the coverage check.
//!
//! `reader` defines the one `Reader` type and moves it through the text. `statement` and `value`
//! add its walk over the shape, and `bounds`, `order` and `graph` check what it finds.
//!
//! The work is bounded by the length of the input, whatever counts the input claims.

mod bounds;
mod error;
mod graph;
mod order;
mod reader;
mod statement;
mod trace;
mod value;

pub use error::InputMismatch;
pub use trace::{Mode, Occurrence, Sequence, Trace};
