//! The [`Engine`], through which every command, the server and the workers have jobs judged. It
//! looks each job up in the result cache, hands it to the [`Executor`], and stores the new result.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rayon::ThreadPoolBuildError;

use super::local::LocalExecutor;
use super::result_cache::ResultCache;
use super::{Batch, Executed, Executor, Job, KnownResults, Observer, Unserved, Workers};
use crate::language::{Builder, Catalog};
use crate::model::{Event, JobResult, Submission, Verdict};

/// A signal that is sent to a whole service, as by systemd, reaches all its processes within this
/// time.
const SIGNAL_DELAY: Duration = Duration::from_millis(20);

/// Judges jobs with one executor, and reuses the results that the result cache has.
#[derive(Debug)]
pub struct Engine {
    pub builder: Builder,
    /// This machine's threads. They also do the work that is not a job, such as making cases.
    local: Arc<LocalExecutor>,
    /// This is `local`, unless the engine has been given a cluster.
    executor: Arc<dyn Executor>,
}

impl Engine {
    /// Makes an engine that runs up to `width` programs at once on this machine.
    pub fn new(builder: Builder, width: usize) -> Result<Self, ThreadPoolBuildError> {
        let local = Arc::new(LocalExecutor::new(width)?);
        Ok(Self { builder, executor: local.clone(), local })
    }

    /// Has all later jobs run by `executor`.
    pub fn set_executor(&mut self, executor: impl Executor + 'static) {
        self.executor = Arc::new(executor);
    }

    /// Makes an engine for other languages, which shares this one's threads and executor.
    pub fn with_catalog(&self, catalog: Catalog) -> Self {
        Self {
            builder: self.builder.with_catalog(catalog),
            local: self.local.clone(),
            executor: self.executor.clone(),
        }
    }

    /// Makes an engine that judges on this machine, even if this one has a cluster.
    pub fn on_this_machine(&self) -> Self {
        Self { executor: self.local.clone(), ..self.with_catalog(self.builder.catalog.clone()) }
    }

    /// Judges every job, and returns the results in the same order. A job that no worker takes is
    /// a judge error, or is skipped if it is a problem's own solution and lacks a toolchain.
    pub fn judge(&self, jobs: &[Job<'_>], observer: Observer<'_>) -> Vec<JobResult> {
        let results = jobs.iter().zip(self.try_judge(jobs, observer));
        results.map(|(job, result)| result.unwrap_or_else(|why| self.give_up(job, why))).collect()
    }

    /// Works like [`Self::judge`], for a caller that would rather send an unserved job again later.
    /// Any number of threads may call this at once, and their jobs then take turns.
    pub fn try_judge(
        &self,
        jobs: &[Job<'_>],
        observer: Observer<'_>,
    ) -> Vec<Result<JobResult, Unserved>> {
        // Submissions must not read each other's files. A lone submission needs no hiding, and it
        // may be a system program, which has to stay visible.
        if jobs.len() > 1 {
            self.builder.sandbox.hide(jobs.iter().filter_map(|job| match &job.submission {
                Submission::Path(path) => Some(path),
                _ => None,
            }));
        }
        let cases = jobs.iter().map(|job| job.problem.spec.cases.len()).sum();
        observer(Event::Planned { cases });

        let cache = ResultCache::new(&self.builder.cache, jobs, self.is_remote());
        let cached_jobs: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        let look_up = |index: usize| match cache.look_up(&jobs[index]) {
            Some((cached, known)) => {
                cached_jobs[index].get_or_init(|| cached);
                known
            }
            None => KnownResults { cases: jobs[index].known_cases.clone(), ..Default::default() },
        };
        let results: Vec<_> = jobs.iter().map(|_| OnceLock::new()).collect();
        let finish = |index: usize, executed: Result<Executed, Unserved>| {
            let result = executed.map(|executed| match cached_jobs[index].get() {
                Some(cached) => cached.complete(executed),
                None => executed.result,
            });
            if result.is_ok() {
                observer(Event::Finished { job: index });
            }
            results[index].get_or_init(|| result);
        };
        self.executor.run(&Batch {
            builder: &self.builder,
            jobs,
            observer,
            look_up: &look_up,
            finish: &finish,
        });
        results.into_iter().map(|slot| slot.into_inner().expect("every job finishes")).collect()
    }

    /// Makes the final result of a job that no worker took.
    pub fn give_up(&self, job: &Job<'_>, why: Unserved) -> JobResult {
        job.unbuilt(&why.into(), self.builder.sandbox.isolation())
    }

    /// Whether jobs run on other machines.
    pub fn is_remote(&self) -> bool {
        !std::ptr::addr_eq(Arc::as_ptr(&self.executor), Arc::as_ptr(&self.local))
    }

    /// Describes the cluster's workers, if jobs run on other machines.
    pub fn workers(&self) -> Option<Workers> {
        self.executor.workers()
    }

    /// Hides files and folders from all programs, on whichever machine they run.
    pub fn hide<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        let paths: Vec<_> = paths.into_iter().map(PathBuf::as_path).collect();
        self.builder.sandbox.hide(&paths);
        self.executor.hide(&paths);
    }

    /// Waits for a slot of this machine's scheduler, as a job does, and then calls `work`. `work`
    /// must run only one program at a time.
    pub fn in_turn<T>(&self, work: impl FnOnce() -> T) -> T {
        let _slot = self.local.scheduler.wait_for_slot();
        work()
    }

    /// Calls `work` so that its parallel iterators use this engine's threads.
    pub fn in_parallel<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.local.threads.install(work)
    }

    /// Returns how many programs run at once on this machine.
    pub fn width(&self) -> usize {
        self.local.threads.current_num_threads()
    }
}

/// Waits briefly if `result` could be due to a signal that was sent to the whole service. Such a
/// signal also ends the judged programs, which then seem to have failed. After the wait the signal
/// has reached this process too, so the caller can see that it is being stopped, and discard the
/// result.
pub fn wait_for_possible_stop_signal(result: &JobResult) {
    if result.verdict() == Some(Verdict::JudgeError) || result.count(Verdict::RuntimeError) > 0 {
        std::thread::sleep(SIGNAL_DELAY);
    }
}
