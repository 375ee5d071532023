//! Builds a submission together with a problem's unit tests.
//!
//! `framework` finds the framework and prepares its adapter. `placement` puts the submission's files
//! where the tests expect them, `test_files` reads the suite's own, and `build` compiles the two. The
//! result is a [`Program`](super::Program) whose runs start the adapter.
//!
//! A submission's code can read whatever it is built or run with. So no text reaches a student from a
//! build that had a hidden test in it. Such text comes from a second build, with the `public_files` alone.

mod build;
mod framework;
mod placement;
mod public_files;
mod test_files;

pub use framework::Framework;
pub use public_files::public_files_of_commands;
pub use test_files::TestFiles;
