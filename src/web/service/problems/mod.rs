//! The problems and contests that the server offers. They are read again when their files change.
//!
//! The `Library` polls the files, and holds the current `ProblemSet`. A set never changes, except
//! that a bank's problems gain their cases. So a request sees one state of all problems throughout.

mod file_stamp;
mod library;
mod problem_set;
mod samples;
mod served;
mod spec_digests;

pub use library::{Library, ProblemSources, RefreshMode};
pub use problem_set::ProblemSet;
pub use samples::{Speaker, starter_code};
pub use served::ServedProblem;
