//! [`Service`] is the state that all requests and judging threads share.
//!
//! Its methods answer small questions about that state. The work itself is done by the other
//! modules of `service`, whose functions take a `&Service`.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI64};
use std::thread::ThreadId;
use std::time::Instant;

use super::health::HealthFault;
use super::metrics::JudgingMetrics;
use super::preparer::Preparer;
use super::problems::Library;
use super::progress::ProgressTracker;
use super::queue::{LaneId, Queue};
use super::rate_limiter::RateLimiter;
use super::{Account, Stage, Store, SubmissionRecord, Task};
use crate::judge::{Engine, Workers};
use crate::language::Language;
use crate::locking::lock;
use crate::model::Problem;

/// A judge with its problems, its database and its queue. `open_service` makes one.
pub struct Service {
    pub engine: Engine,
    pub store: Store,
    pub library: Library,
    pub preparer: Preparer,
    /// On a server without accounts, every request is made as this account.
    pub local_account: Option<Account>,
    pub parked: Mutex<Vec<ParkedSubmission>>,
    /// This is set once the server is told to stop. The same signal may have reached the programs
    /// that were running, so their results are discarded.
    pub is_stopping: AtomicBool,
    pub(super) queue: Queue,
    pub(super) progress: ProgressTracker,
    /// The judging threads that cannot go on until a fault is mended, each with its fault.
    pub(super) stalled_threads: Mutex<HashMap<ThreadId, HealthFault>>,
    pub(super) metrics: JudgingMetrics,
    pub(super) next_run_id: AtomicI64,
    /// Limits submissions and runs, by account.
    pub(super) program_rate: RateLimiter<i64>,
    /// Limits logins and joins, by address.
    pub(super) login_rate: RateLimiter<IpAddr>,
    /// Limits wrong passwords, by name and address. Browsers that have logged in under the name
    /// before are counted together, without an address.
    pub(super) guess_rate: RateLimiter<(String, Option<IpAddr>)>,
}

/// A pending submission that has been taken out of the queue, because its problem is broken, gone,
/// changing or not prepared yet, or because no worker can take it.
pub struct ParkedSubmission {
    pub id: i64,
    pub problem: String,
    /// The lane that it goes back to.
    pub lane: LaneId,
    /// It is not tried again before this moment.
    pub until: Instant,
}

impl Service {
    pub fn has_accounts(&self) -> bool {
        self.local_account.is_none()
    }

    /// Describes the cluster's workers, or else this machine as if it were the one worker.
    pub fn workers(&self) -> Workers {
        if let Some(workers) = self.engine.workers() {
            return workers;
        }
        let builder = &self.engine.builder;
        let mut local = Workers { count: 1, slots: self.engine.width(), ..Workers::default() };
        for language in builder.catalog.all() {
            if let Ok(toolchain) = builder.toolchain(language) {
                local.toolchains.insert(language.id.clone(), toolchain.description.clone());
            }
        }
        local
    }

    /// Returns the languages that can be judged. Until a cluster's first worker has come, those
    /// languages are unknown, so submissions in any language are taken and wait.
    pub fn languages(&self) -> impl Iterator<Item = &Language> {
        let toolchains = self.workers().toolchains;
        let is_unknown = self.engine.workers().is_some() && toolchains.is_empty();
        let all = self.engine.builder.catalog.all().iter();
        all.filter(move |language| is_unknown || toolchains.contains_key(&language.id))
    }

    pub fn languages_for(&self, problem: &Problem) -> Vec<&Language> {
        self.languages().filter(|language| language.is_allowed_by(&problem.spec.build)).collect()
    }

    pub fn language_ids_for(&self, problem: &Problem) -> Vec<String> {
        self.languages_for(problem).iter().map(|language| language.id.clone()).collect()
    }

    /// Finds a language by its id, its name or an extension, whether or not it is installed.
    pub fn language(&self, name: &str) -> Option<&Language> {
        self.engine.builder.catalog.named(name).ok()
    }

    pub fn stage_of(&self, submission: &SubmissionRecord) -> Stage {
        if submission.is_pending {
            self.progress.read(submission.id, |progress| progress.stage)
        } else {
            Stage::Done
        }
    }

    /// Queues the parked submissions that can now be judged.
    pub(super) fn queue_parked(&self) {
        if self.workers().count == 0 {
            return;
        }
        let set = self.library.current();
        let is_due = |parked: &mut ParkedSubmission| {
            let is_ready = set.find(&parked.problem).is_some_and(|it| !it.awaits_preparation());
            is_ready && parked.until <= Instant::now()
        };
        for parked in lock(&self.parked).extract_if(.., is_due) {
            self.enqueue(parked.lane, Task::Submission(parked.id));
        }
    }

    /// Queues a task. In a class, an account's lane (see `queue.rs`) runs one task at a time, so
    /// that it keeps no classmate waiting. Rejudges, and the one user of a server without accounts,
    /// may use all slots.
    pub(super) fn enqueue(&self, lane: LaneId, task: Task) {
        let max_running = if self.has_accounts() && lane != LaneId::Rejudging {
            1
        } else {
            self.engine.workers().unwrap_or_default().slots.max(self.engine.width())
        };
        self.queue.push(lane, max_running, task);
    }
}
