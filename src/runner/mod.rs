//! Runs one program on one case and checks what it did, for every kind of problem.
//!
//! Read it in this order:
//!
//! 1. [`PreparedProblem`] is a problem that programs may be run on.
//! 2. [`ProblemTools`] holds that problem's checker and grader, built on this machine.
//! 3. [`CaseRunner`] runs one program under the problem's limits. `checking` has its output
//!    checked, and `case_result` turns the checked run into a verdict with evidence.
//!
//! Unit tests are run in `suite`, and `screening` imitates many runs in one. The problem's other
//! programs, its validators and generators, are run through [`tool`].

mod case_files;
mod case_result;
mod case_runner;
mod checker;
mod checking;
mod error;
mod explanation;
mod grader;
mod interaction;
mod prepared;
mod problem_tools;
mod screening;
mod small_case;
mod suite;
pub mod tool;
mod total_output;
mod transcript;
mod transcript_answer;
pub mod validation;
mod working_folder;

pub use case_files::{CaseInput, open_case_file, start_of_answer};
pub use case_result::EvidenceMode;
pub use case_runner::{CaseRunner, RunOutput};
pub use checker::CheckResult;
pub use checking::CheckedRun;
pub use error::{RunError, file_error};
pub use prepared::{PreparedProblem, hide_files};
pub use problem_tools::ProblemTools;
pub use screening::{Batch, Screen, ScreenRequest};
pub use small_case::SmallCase;
pub use suite::{Details, ReportedTest, Status, TestOutcome};
