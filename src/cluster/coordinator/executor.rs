//! The [`Coordinator`], which is the executor that has a cluster's workers run the engine's jobs.
//!
//! It keeps no results. The engine's result cache supplies a job's earlier results, and the
//! coordinator reuses them only if some worker still has the toolchains that produced them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, Mutex, Once, mpsc};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use futures_util::future::join_all;
use tokio::runtime::{self, Runtime};
use tokio::time::timeout;

use super::event_loop::EventLoop;
use super::job_table::{Caller, JobUpdate};
use super::packed_job::PackedJob;
use super::packed_problem::{BlobIdCache, PackedProblem};
use super::publisher::{Publisher, delete_queue};
use super::state::{Queue, Shared};
use crate::cluster::connection::Connection;
use crate::cluster::error::ClusterError;
use crate::cluster::protocol::{
    CapabilitySet, Greeting, MAX_KNOWN_CASES, coordinator_subject, default_name,
};
use crate::cluster::settings::ConnectionSettings;
use crate::config::Config;
use crate::judge::{Batch, Executed, Executor, KnownResults, Workers};
use crate::language::Language;
use crate::locking::lock;
use crate::model::{CaseResult, Event};

/// How long workers get to answer the first heartbeat, before any job is sent.
const FIRST_STATUS_WAIT: Duration = Duration::from_millis(100);
/// How long a worker with a problem's preferred language gets to appear.
const PREFERRED_LANGUAGE_WAIT: Duration = Duration::from_secs(3);
/// How long a coordinator that is dropped tries to delete its queues.
const CLEANUP_TIMEOUT: Duration = Duration::from_secs(2);

/// The executor that sends jobs to workers, and waits for their results.
pub struct Coordinator {
    shared: Arc<Shared>,
    blob_ids: BlobIdCache,
    started: Instant,
    first_wait: Once,
    /// The answers that [`Self::uses_preferred`] has given.
    preferences: Mutex<BTreeMap<CapabilitySet, bool>>,
    runtime: Runtime,
}

impl Coordinator {
    /// Connects to the server. Workers will use the languages of `config`. A job that no worker can
    /// take is given up after `max_wait`.
    pub fn connect(
        settings: &ConnectionSettings,
        config: &Config,
        max_wait: Duration,
    ) -> Result<Self, ClusterError> {
        let runtime = runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("coordinator")
            .enable_all()
            .build()?;
        let greeting = Greeting::new(default_name())?;
        let connection = runtime.block_on(Connection::open(settings, &greeting.name))?;
        let subscribe = async {
            connection.create_storage().await?;
            Ok(connection.client.subscribe(coordinator_subject(greeting.id, "*")).await?)
        };
        let inbox = runtime
            .block_on(subscribe)
            .map_err(|cause| ClusterError::JetStream { url: connection.url.clone(), cause })?;

        let shared = Arc::new(Shared::new(connection, greeting, max_wait));
        let languages = config.languages_document().to_string();
        runtime.spawn(EventLoop { shared: shared.clone(), languages, last_echo: None }.run(inbox));
        let coordinator = Self {
            shared,
            blob_ids: BlobIdCache::default(),
            started: Instant::now(),
            first_wait: Once::new(),
            preferences: Mutex::default(),
            runtime,
        };
        coordinator.hide(&settings.secret_files());
        Ok(coordinator)
    }

    /// Waits until there are workers and their toolchains are known, since those decide which
    /// earlier results still hold. It gives up after `max_wait`.
    fn wait_for_workers(&self) {
        thread::sleep(FIRST_STATUS_WAIT.saturating_sub(self.started.elapsed()));
        let max_wait = self.shared.max_wait;
        self.shared.wait_until(max_wait, |state| {
            let are_known =
                !state.workers.has_no_active_worker() && !state.workers.has_pending_inventory();
            are_known || state.outage.overdue_cause(max_wait).is_some()
        });
    }

    /// Decides whether to use a language that a problem prefers, such as PyPy. `required` is what a
    /// job would need with that language. The first answer stands, so a class is never split
    /// between two interpreters.
    fn uses_preferred(&self, language: &Language, required: CapabilitySet) -> bool {
        *lock(&self.preferences).entry(required).or_insert_with_key(|required| {
            let has_worker = self
                .shared
                .wait_until(PREFERRED_LANGUAGE_WAIT, |state| state.workers.has_able(required, &[]));
            if !has_worker {
                tracing::warn!(
                    "no worker has {}, so problems that prefer it get the usual, perhaps slower, toolchain",
                    language.name
                );
            }
            has_worker
        })
    }

    /// Packs and submits a batch's jobs in order. Their updates go to `sender`.
    fn submit_all(&self, batch: &Batch, sender: mpsc::Sender<(usize, JobUpdate)>) {
        let mut problems = HashMap::new();
        for (index, job) in batch.jobs.iter().enumerate() {
            self.first_wait.call_once(|| self.wait_for_workers());
            // The cache digests the files before they are packed. Otherwise an edit in between
            // would give the old files' result to the new files.
            let known = (batch.look_up)(index);
            let problem = problems
                .entry(job.problem_address())
                .or_insert_with(|| PackedProblem::new(batch.builder, job.problem, &self.blob_ids));
            let packed = problem.clone().and_then(|problem| {
                PackedJob::new(batch.builder, job, problem, |language, required| {
                    self.uses_preferred(language, required)
                })
            });
            let caller = Caller { sender: sender.clone(), index };
            match packed {
                Ok(packed) => self.submit(packed, known, caller),
                Err(error) => caller.send(JobUpdate::Failed(error)),
            }
        }
    }

    /// Queues a job, unless its result is known or it would wait in vain. Either way, `caller`
    /// gets an update that ends the job.
    fn submit(&self, mut job: PackedJob, known: KnownResults, caller: Caller) {
        let mut state = self.shared.state();
        if !known.fingerprints.is_empty()
            && known.fingerprints.is_subset(&state.workers.fingerprints(&job.required))
        {
            if let Some(result) = known.job_result {
                let executed = Executed { result, fingerprint: None };
                return caller.send(JobUpdate::Judged(Box::new(executed)));
            }
            job.request.known_cases = known.cases.into_iter().take(MAX_KNOWN_CASES).collect();
        }

        let queue = state.queues.entry(job.required.clone()).or_insert_with(|| {
            let publisher =
                Publisher { shared: self.shared.clone(), required: job.required.clone() };
            self.runtime.spawn(publisher.run());
            Queue::default()
        });
        // The publisher needs the state's lock, so the job is in the table by the time it looks.
        queue.wake_publisher.notify_one();
        match self.shared.reason_to_refuse(&mut state, &job.required) {
            Some(cause) => caller.send(JobUpdate::Unserved(cause)),
            None => state.jobs.add(Arc::new(job), caller),
        }
    }
}

impl Executor for Coordinator {
    fn run(&self, batch: &Batch) {
        let (sender, updates) = mpsc::channel();
        thread::scope(|scope| {
            // Results are stored as they come, while a large batch is still being sent.
            scope.spawn(|| self.submit_all(batch, sender));
            // Each job's sender is dropped when the job ends, so the channel closes after the last one.
            report_updates(batch, updates);
        });
    }

    fn workers(&self) -> Option<Workers> {
        let state = self.shared.state();
        let mut workers = state.workers.summary(self.shared.is_cut_off(&state));
        workers.is_cut_off |= state.queues.values().any(|queue| queue.error.is_some());
        Some(workers)
    }

    fn hide(&self, paths: &[&Path]) {
        let absolute: Vec<_> = paths.iter().flat_map(|path| path.canonicalize()).collect();
        self.shared.state().hidden_paths.extend(absolute.into_iter().map(Into::into));
    }
}

/// Passes the updates of a batch's jobs on to the engine, until all jobs have ended.
fn report_updates(batch: &Batch, updates: mpsc::Receiver<(usize, JobUpdate)>) {
    // A job that is sent again reports its start and its cases again, but observers get each event
    // once.
    let mut started_jobs = HashSet::new();
    let mut ended_cases = HashSet::new();
    for (index, update) in updates {
        let job = &batch.jobs[index];
        if !matches!(update, JobUpdate::Unserved(_)) && started_jobs.insert(index) {
            batch.announce_start(index);
        }
        let ending = match update {
            JobUpdate::Started => continue,
            JobUpdate::Progress(verdicts) => {
                for (case_index, verdict) in verdicts {
                    if let Some(case) = job.problem.spec.cases.get(case_index)
                        && ended_cases.insert((index, case_index))
                    {
                        let case = CaseResult { verdict, ..CaseResult::skipped(case) };
                        (batch.observer)(Event::CaseJudged { job: index, case: &case });
                    }
                }
                continue;
            }
            JobUpdate::Judged(executed) => Ok(*executed),
            JobUpdate::Failed(error) => {
                let result = job.unbuilt(&error, batch.builder.sandbox.isolation());
                Ok(Executed { result, fingerprint: None })
            }
            JobUpdate::Unserved(cause) => Err(cause),
        };
        (batch.finish)(index, ending);
    }
}

impl fmt::Debug for Coordinator {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Coordinator")
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        let connection = &self.shared.connection;
        if connection.is_up() {
            let names = self.shared.state().open_queues().into_keys();
            let deletions = join_all(names.map(|name| delete_queue(connection.clone(), name)));
            // A timer can be made only inside the runtime.
            let _ = self.runtime.block_on(async { timeout(CLEANUP_TIMEOUT, deletions).await });
        }
    }
}
