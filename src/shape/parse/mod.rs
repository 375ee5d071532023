//! Turns the text of a shape into a `Shape`, or into an error that points into that text.
//!
//! `lex` makes the tokens. `parser` defines the one `Parser` type, to which `scope`, `arithmetic`
//! and `value` add the grammar of what stands within a line. Three kinds of text are built on them:
//!
//! - `statement` parses a whole shape;
//! - `function` parses the bounds of a function's parameters;
//! - `tighten` parses the extra bounds of a group or a case.
//!
//! All three end in `finish`, which runs `infer` and refuses a shape that no input fits.

mod arithmetic;
mod error;
mod finish;
mod function;
mod infer;
mod lex;
mod parser;
mod scope;
mod statement;
mod tighten;
mod value;

pub use error::ShapeError;
pub use function::{Parameter, ScalarType};
