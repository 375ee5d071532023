//! Grades a class, from the download (all that the class handed in, as a course system exports it)
//! to every student's total.
//!
//! `intake` reads the download and `sheets` the roster and the gradebook, both with the help of the
//! course `systems`. `enrolment` gives each hand-in to its students. [`grade`] then judges the work,
//! applies the assignment's `policy` and the teacher's `marking`, and looks for `similarity`. What is in doubt at any step becomes
//! one of the `questions`, which the teacher settles in `review`.toml.
//! Afterwards `moves` compares the grades with those of the last run, and `out_folder` saves the
//! reports.

mod advice;
mod best_attempt;
pub mod enrolment;
mod file_names;
mod grading;
mod inferred_limits;
pub mod intake;
pub mod marking;
pub mod moves;
pub mod out_folder;
pub mod policy;
pub mod problem_names;
pub mod questions;
mod reference_check;
pub mod review;
pub mod served;
pub mod sheets;
pub mod similarity;
pub mod stored;
mod stressing;
pub mod systems;

pub use grading::{Extras, grade, job_for, program_sources, starter_code};
pub use reference_check::keep_sound_problems;
