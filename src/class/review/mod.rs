//! `review.toml`, in which the teacher states what Tribunal would otherwise have to guess.
//!
//! The file is the teacher's. `grade` only reads it, and prints the lines that would settle each open
//! question. `fact` has what can be stated, `file` reads it, and `decisions` applies it to a download.
//! `answers` adds the lines that the teacher chooses on the desk. The file's `[marks]` are `marking`'s.

mod answers;
mod decisions;
mod fact;
mod file;

pub use answers::{given_answers, with_answer, without_answer};
pub use decisions::Review;
pub use fact::{Fact, answer, quote, work_hash};
pub use file::{FILE_NAME, MARKS_TABLE, MAX_BYTES, new_file_text, read_file};
