//! Reads `problem.toml`, the settings of a problem in Tribunal's own format.
//!
//! `keys.rs` lists every key, and `file.rs` parses them into a [`Manifest`]. `problem.rs` turns the
//! manifest into a problem, helped by one file for each table or group of keys. Two rules hold
//! throughout: an error quotes the line at fault, and a setting that would have no effect is an
//! error.

mod build;
mod cases;
mod checker;
mod checks;
mod file;
mod function;
mod keys;
mod misplaced;
mod paths;
mod problem;
mod shape;
mod tests_table;
mod validator;
mod value;

pub use cases::NO_PIN;
pub use file::Manifest;
pub use function::is_usable_name;
pub use keys::GroupKeys;

// The files of this module share these names.
use keys::{Setting, span_if_on, span_of, value_of};
use value::Value;
