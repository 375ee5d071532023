//! Input shapes: a few lines that describe a problem's input, and the validator, generator and
//! shrinker that follow from them. docs/shapes.md teaches the notation.
//!
//! Start with `model`, which defines a parsed [`Shape`]. Each of these modules then adds its public
//! methods to that type:
//!
//! | Module | Methods |
//! | --- | --- |
//! | `parse` | [`Shape::parse`], [`Shape::for_function`], [`Shape::with_bounds`] |
//! | `validate` | [`Shape::validate`] |
//! | `generate` | [`Shape::generate`], [`Shape::generate_varied`], [`Shape::worst_forms`] |
//! | `shrink` | [`Shape::shrink_candidates`] |
//! | `coverage` | [`Shape::unreached_bounds`], [`Shape::reached_bounds`] |
//! | `features` | [`Shape::features`] |
//!
//! The validator alone decides what is valid: every generated or shrunk input passes through it
//! before it is returned. No floating point is used, so a seed gives the same bytes on every
//! machine.

mod coverage;
mod features;
mod generate;
mod model;
mod parse;
mod shrink;
#[cfg(test)]
mod tests;
mod validate;

pub use features::Feature;
pub use model::Shape;
pub use parse::{Parameter, ScalarType, ShapeError};
pub use validate::InputMismatch;
