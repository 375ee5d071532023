//! Reads a learner's repository of solved problems, as the browser extension BaekjoonHub saves it.
//!
//! Each problem is a folder with a `README.md` and the sources that the original judge accepted. The
//! folders' names can be configured, so all facts come from the README.
//!
//! - A README from Baekjoon has no samples or limits. It is joined with a bank's problem of the same id.
//! - A README from Programmers has examples, and is a problem by itself.

mod examples;
mod function;
mod joining;
mod load;
mod readme;

pub use joining::SolvedFolders;
pub use load::load;
pub use readme::Readme;
