//! The types that describe a parsed shape, which the parser builds and everything else reads.
//!
//! Start with `statement`, for the layout of an input, and `variable`, for the bounds of its
//! values.

mod expr;
mod graph;
mod interval;
mod number;
mod statement;
mod variable;

pub use expr::*;
pub use graph::*;
pub use interval::*;
pub use number::*;
pub use statement::*;
pub use variable::*;
