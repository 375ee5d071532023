//! The side of a cluster that has toolchains. A worker takes jobs from any number of coordinators,
//! judges them with its own engine, and keeps nothing but its cache.
//!
//! `event_loop` hands each heartbeat to `sessions`, which starts a `puller` for every queue that
//! the worker's `languages` can serve. A puller starts a `job` task for each job that it gets. That
//! task takes a `lease`, has `download` fetch the files, judges, and delivers the result.
//!
//! One thread runs all tasks, so anything that may block for long runs on another. Otherwise the
//! worker would miss heartbeats and lose its jobs. When a coordinator is killed, the worker finishes
//! the jobs that it holds, and starts no others because no claim is answered.

mod download;
mod event_loop;
mod job;
mod languages;
mod lease;
mod puller;
mod sessions;
mod source_folders;
mod state;

pub use event_loop::run;
