//! The generator, which makes a valid input for a seed.
//!
//! `search` writes drafts until the validator accepts one. A `draft` is one pass over the shape, to
//! which `statement` and `value` add the writing of each part. `sample`, `style` and `edges` choose
//! the values, and all of them draw from the one generator in `random`.
//!
//! Problems pin their generated cases by hash, so the bytes for a seed must never change. That
//! fixes every constant in these files, and the number and order of all random draws, including
//! the draws whose results go unused.

mod draft;
mod edges;
mod forms;
pub mod random;
mod sample;
mod search;
mod statement;
mod style;
mod value;
