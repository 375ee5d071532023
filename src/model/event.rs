//! The events that the engine announces while it judges. They drive progress bars and live pages,
//! and no result is made from them.

use super::CaseResult;

/// A step of a batch of jobs, each one submission on one problem. Events come from any thread
/// and jobs interleave. `job` is the job's index in the batch.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A problem's cases are being made, before any batch. `step` is words such as "making small cases".
    Preparing { problem: &'a str, step: &'static str },
    /// This comes first, with the number of cases in the whole batch.
    Planned { cases: usize },
    /// A job begins, with its build.
    Started { job: usize, problem: &'a str, submission: &'a str, cases: usize },
    /// A case has run. Its score is not yet known.
    CaseJudged { job: usize, case: &'a CaseResult },
    /// A job is over, whether or not all its cases ran.
    Finished { job: usize },
}
