//! The interface between the engine and whatever runs its jobs: this machine, or a cluster's
//! workers.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::path::Path;

use super::Job;
use crate::language::{BuildError, Builder};
use crate::model::{CaseOutcome, Event, JobResult};

/// A function that receives the events of judging, from any thread.
pub type Observer<'a> = &'a (dyn Fn(Event<'_>) + Sync);

/// Builds, runs and scores jobs. It keeps no results, since the engine's result cache does that.
pub trait Executor: Debug + Send + Sync {
    /// Runs all jobs of the batch, and returns once it has called `finish` for each. Any number of
    /// threads may call this at once.
    fn run(&self, batch: &Batch<'_>);

    /// Describes the workers, if jobs run on other machines.
    fn workers(&self) -> Option<Workers> {
        None
    }

    /// Makes workers that share this machine's file system hide the paths from the programs of
    /// later jobs.
    fn hide(&self, _paths: &[&Path]) {}
}

/// Jobs for an executor, and where to report on them. A job is known by its index in `jobs`.
pub struct Batch<'a> {
    pub builder: &'a Builder,
    pub jobs: &'a [Job<'a>],
    /// Receives the start of each job and the end of each case.
    pub observer: Observer<'a>,
    /// Returns a job's results from the result cache. Call this once, just before the job would
    /// run, so that it finds the results of an equal job earlier in the batch.
    pub look_up: &'a (dyn Fn(usize) -> KnownResults + Sync),
    /// Takes a job's result as soon as the job is over.
    pub finish: &'a (dyn Fn(usize, Result<Executed, Unserved>) + Sync),
}

/// Results of an earlier run of the same job, which an executor may use instead of running cases.
#[derive(Debug, Default)]
pub struct KnownResults {
    /// The [`Executed::fingerprint`] of each run that gave these results. They may be used only if
    /// the executor still has the builds or toolchains behind every fingerprint.
    pub fingerprints: BTreeSet<String>,
    /// The outcome of each case, in case order. A case that is `None`, or past the end, must be run.
    pub cases: Vec<Option<CaseOutcome>>,
    /// The result of the whole job, if nothing at all has changed in the problem.
    pub job_result: Option<JobResult>,
}

/// An executor's result for one job.
#[derive(Debug)]
pub struct Executed {
    /// A case that was taken from the job's known results is marked as `reused`, and need not have
    /// more than its outcome and its score.
    pub result: JobResult,
    /// Names what the result depends on besides the job itself, such as the toolchain. The result
    /// is not cached without a fingerprint.
    pub fingerprint: Option<String>,
}

/// The workers of a cluster at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Workers {
    pub count: usize,
    /// How many jobs all the workers together run at once.
    pub slots: usize,
    /// The description of a toolchain, for the id of each language that a worker has or had.
    pub toolchains: BTreeMap<String, String>,
    /// Whether the connection to the workers is broken, or takes no jobs.
    pub is_cut_off: bool,
}

/// The reason why no worker took a job. The job may well be taken if it is sent again later.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unserved {
    /// There are workers, but none has the toolchains.
    #[error("{0}")]
    NoToolchain(String),
    /// There are no workers, or they cannot be reached.
    #[error("{0}")]
    NoWorker(String),
}

impl Batch<'_> {
    /// Tells the observer that a job has begun.
    pub fn announce_start(&self, index: usize) {
        let job = &self.jobs[index];
        (self.observer)(Event::Started {
            job: index,
            problem: &job.problem.info.id,
            submission: &job.name,
            cases: job.problem.spec.cases.len(),
        });
    }
}

impl From<Unserved> for BuildError {
    fn from(unserved: Unserved) -> Self {
        match unserved {
            Unserved::NoToolchain(cause) => Self::NoToolchain(cause),
            Unserved::NoWorker(cause) => Self::Internal(cause),
        }
    }
}
