//! Judges submissions on problems, many at a time, and announces each step as an event.
//!
//! ```text
//! Problem ─► prepare_problems ─► PreparedProblem ─┐
//!                                                 ├─► Job ─► Engine ─► result cache ─► Executor
//!                                     Submission ─┘
//! ```
//!
//! The [`Engine`] is the only way in. Its executor is this machine (`local`, which takes each job
//! through `job_run`) or a cluster. Nothing here prints, and no result depends on the number of
//! threads or on the order of runs.

mod advice;
mod checks;
mod engine;
mod executor;
mod inference;
mod job;
mod job_run;
mod local;
mod plan;
mod preparation;
mod result_cache;
mod scheduler;
mod scoring;
mod suite;

pub use engine::{Engine, wait_for_possible_stop_signal};
pub use executor::{Batch, Executed, Executor, KnownResults, Observer, Unserved, Workers};
pub use job::{Author, Job, JobOptions};
pub use preparation::{Preparation, prepare_problems};
pub use suite::test_ids;
