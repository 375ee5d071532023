//! Loads the problems of the bank testcase-ac, whose `testcase/FORMAT.en.md` describes the format.
//!
//! A problem is a flat folder such as `testcase/boj/1726`. It has right solutions, generators and a
//! validator, and few cases. So it loads with a recipe, from which `prepare::recipe` makes them.

mod files;
mod load;
mod metadata;
mod recognition;

pub use load::load;
pub use recognition::{ROOT, id_of, is_collection, is_problem};
