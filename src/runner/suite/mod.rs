//! Runs a submission's unit tests.
//!
//! `protocol` is how Tribunal talks with a framework's adapter, and `run` is one run of that adapter.
//! `batch` makes as many runs as it takes to decide each test, and `test_result` makes a case's result
//! of one. Tests that are shell commands need none of that, and are in `command`.

mod batch;
mod command;
mod protocol;
mod run;
mod test_result;

pub use protocol::{Details, ReportedTest, Status};
pub use test_result::TestOutcome;
