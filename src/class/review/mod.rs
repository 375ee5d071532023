//! `review.toml`, in which the teacher states what Tribunal would otherwise have to guess.
//!
//! The file is the teacher's. Tribunal only reads it, and prints the lines that would settle each open
//! question. `fact` has what can be stated, `file` reads it, and `decisions` applies it to a download.

mod decisions;
mod fact;
mod file;

pub use decisions::Review;
pub use fact::{Fact, answer, work_hash};

pub const FILE_NAME: &str = "review.toml";
/// What a new file holds.
pub const INTRODUCTION: &str = "\
# Your decisions about this class. Tribunal reads this file at every regrade, and never changes it.
# questions.txt has what is open, with the lines to add below.
";
