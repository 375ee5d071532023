//! Grades a class, from the download (all that the class handed in, as a course system exports it)
//! to every student's total.
//!
//! `intake` reads the download, and `sheets` matches its students to a roster or a gradebook.
//! [`grade`] then judges the work, applies the assignment's `policy` and looks for `similarity`.
//! Afterwards `moves` compares the grades with those of the last run, and `out_folder` saves the
//! reports.

mod advice;
mod grading;
pub mod intake;
pub mod moves;
pub mod out_folder;
pub mod policy;
mod reference_check;
pub mod sheets;
pub mod similarity;
pub mod stored;
mod stressing;

pub use grading::{Extras, grade};
pub use reference_check::keep_sound_problems;
