//! Writes results for people and for programs, with one file for each format.
//!
//! Every report is a function of the results; only [`Progress`] follows events. Each format makes
//! users' text safe for its own medium, none shows an unknown score as a zero, and none conveys
//! anything by colour alone. Whatever is written to a student starts from `student_result`.
//!
//! A row (`model::Row`) is the result of one submission on one problem.

mod advice;
mod assessment;
pub mod class_files;
mod class_json;
pub mod csv;
mod doctor;
mod feedback;
mod file;
mod gradescope;
mod grouping;
pub mod html;
mod json;
mod json_text;
mod junit;
mod markdown;
mod progress;
mod questions;
mod search;
mod similarity;
mod strengthening;
mod student_result;
pub mod terminal;
#[cfg(test)]
mod tests;
mod verification;
pub mod wording;

pub use class_json::download_json;
pub use doctor::{CacheState, Diagnosis, FrameworkState, Health, LanguageState};
pub use file::{ReportError, ReportFile, ReportFormat};
pub use json::{problems_json, row_json};
pub use json_text::{json_document, json_number};
pub use progress::Progress;
pub use questions::questions_text;
pub use search::{search_json, search_summary};
pub use similarity::{similarity_csv, similarity_json};
pub use strengthening::strengthening_json;
