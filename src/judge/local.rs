//! The executor that runs jobs on this machine's threads.
//!
//! Each thread takes whole jobs in order, which keeps one submission in one cell (an isolated
//! process of the sandbox). When no job is left to start, a thread helps with the cases of the jobs
//! that are still running, so that a single submission uses every core too. All of this happens in
//! the [`FairScheduler`]'s slots, which lets the batches of several callers share the machine.

use std::collections::{HashMap, HashSet};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::{Scope, ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use super::job_run::{JobRun, SharedSetup};
use super::scheduler::FairScheduler;
use super::{Batch, Executor, Job};
use crate::model::Submission;

#[derive(Debug)]
pub struct LocalExecutor {
    pub threads: ThreadPool,
    pub scheduler: FairScheduler,
}

/// The state of one batch, which all its threads share.
struct BatchRun<'a> {
    batch: &'a Batch<'a>,
    scheduler: &'a FairScheduler,
    /// What the jobs of each problem share, by [`Job::problem_address`].
    setups: &'a HashMap<usize, SharedSetup<'a>>,
    /// The indices of the jobs, in the order in which they start.
    order: Vec<usize>,
    /// The position in `order` of the next job to start.
    next: AtomicUsize,
    /// The state of each job, by its index. It is set once the job's program has been built.
    job_runs: Vec<OnceLock<JobRun<'a>>>,
}

impl LocalExecutor {
    pub fn new(width: usize) -> Result<Self, ThreadPoolBuildError> {
        let threads = ThreadPoolBuilder::new().num_threads(width).build()?;
        Ok(Self { scheduler: FairScheduler::new(threads.current_num_threads()), threads })
    }
}

impl Executor for LocalExecutor {
    fn run(&self, batch: &Batch<'_>) {
        let jobs = batch.jobs;
        let setups =
            jobs.iter().map(|job| (job.problem_address(), SharedSetup::default())).collect();
        let batch_run = BatchRun {
            batch,
            scheduler: &self.scheduler,
            setups: &setups,
            order: starting_order(jobs),
            next: AtomicUsize::new(0),
            job_runs: jobs.iter().map(|_| OnceLock::new()).collect(),
        };
        // The calling thread works too, so a lone job never waits for a thread of the pool.
        self.threads.in_place_scope(|scope| {
            for _ in 1..self.scheduler.slots().min(jobs.len()) {
                scope.spawn(|scope| batch_run.work(scope));
            }
            batch_run.work(scope);
        });
    }
}

impl BatchRun<'_> {
    /// Takes jobs until none is left to start, and then helps with the jobs that are still running.
    fn work<'s>(&'s self, scope: &Scope<'s>) {
        let mut slot = self.scheduler.wait_for_slot();
        while let Some(&index) = self.order.get(self.next.fetch_add(1, Ordering::Relaxed)) {
            let setup = &self.setups[&self.batch.jobs[index].problem_address()];
            let job_run =
                self.job_runs[index].get_or_init(|| JobRun::start(self.batch, index, setup));
            // Other threads may have run out of work while this job was being built.
            if self.next.load(Ordering::Relaxed) >= self.order.len() {
                for _ in 1..self.scheduler.slots().min(job_run.planned_runs()) {
                    scope.spawn(|_| self.help());
                }
            }
            while job_run.step() {
                slot = slot.pass_on_if_due();
            }
        }
        drop(slot);
        self.help();
    }

    /// Runs cases of other threads' jobs for as long as a slot is spare.
    fn help(&self) {
        for job_run in self.job_runs.iter().filter_map(OnceLock::get) {
            while let Some(_slot) = self.scheduler.spare_slot()
                && job_run.step()
            {}
        }
    }
}

/// Puts the first job of each language first. That job may have to prepare its toolchain, and a
/// second job in the same language would only wait for it.
fn starting_order(jobs: &[Job<'_>]) -> Vec<usize> {
    let mut extensions = HashSet::new();
    let mut firsts = Vec::new();
    let mut others = Vec::new();
    for (index, job) in jobs.iter().enumerate() {
        let is_first = match &job.submission {
            Submission::Path(path) => extensions.insert(path.extension()),
            _ => false,
        };
        if is_first { firsts.push(index) } else { others.push(index) }
    }
    [firsts, others].concat()
}
