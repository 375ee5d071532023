//! The side of a cluster that has jobs. It sends them out, and records what becomes of them.
//!
//! Callers' threads enter through `executor`, which packs their jobs (`packed_problem`,
//! `packed_job`), adds them to the `job_table` and waits for updates. One more thread runs these
//! tasks:
//!
//! - `event_loop` sends heartbeats, keeps the `registry` of workers, and answers their messages.
//! - A `publisher` for each queue copies the table's waiting jobs to the server.
//! - An `upload` puts a blob (an archive of a job's files) into the object store when a worker
//!   lacks it.
//!
//! All of them share one `state`, under one lock that is never held across an `await`.

mod event_loop;
mod executor;
mod job_table;
mod packed_job;
mod packed_problem;
mod publisher;
mod registry;
mod state;
mod upload;

pub use executor::Coordinator;
