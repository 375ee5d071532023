//! The state that all tasks and threads of one worker share.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use super::source_folders::SourceFolders;
use crate::cluster::blob::BlobId;
use crate::cluster::connection::Connection;
use crate::cluster::manifest::ProblemCopy;
use crate::cluster::protocol::{Greeting, HEARTBEAT, MAX_MISSED_HEARTBEATS, PeerId};
use crate::judge::Engine;
use crate::locking::lock;

/// For this long after a problem was fetched, jobs use it without checking its blobs again.
pub const PROBLEM_REUSE_TIME: Duration = Duration::from_secs(5);

pub struct WorkerState {
    pub connection: Connection,
    pub greeting: Greeting,
    /// The engine whose threads, sandbox and cache serve every coordinator's languages.
    pub engine: Engine,
    /// The only languages to take. If it is empty, all that are installed are taken.
    pub allowed_languages: Vec<String>,
    /// One permit for each job that the worker may take at once. A puller needs a permit to take a
    /// job.
    pub slots: Arc<Semaphore>,
    /// As many permits as there are slots. A running job holds one, or all if it must run alone.
    pub run_permits: Semaphore,
    pub stop_requested: AtomicBool,
    /// The jobs that the worker holds or is claiming, by the serials of their leases.
    pub leases: Mutex<HashMap<u64, LeaseInfo>>,
    /// The time of each coordinator's last heartbeat.
    pub last_heartbeats: Mutex<HashMap<PeerId, Instant>>,
    /// The problems that were fetched lately, by the ids of their manifests.
    pub recent_problems: Mutex<HashMap<BlobId, RecentProblem>>,
    pub source_folders: SourceFolders,
}

/// A problem that jobs may reuse for [`PROBLEM_REUSE_TIME`].
pub struct RecentProblem {
    pub copy: Arc<ProblemCopy>,
    pub fetched_at: Instant,
}

/// Whose job a lease is for, and since when the worker has had it.
pub struct LeaseInfo {
    pub coordinator: PeerId,
    pub started: Instant,
}

impl WorkerState {
    pub fn new(
        connection: Connection,
        greeting: Greeting,
        engine: Engine,
        allowed_languages: Vec<String>,
    ) -> Self {
        Self {
            connection,
            greeting,
            slots: Arc::new(Semaphore::new(engine.width())),
            run_permits: Semaphore::new(engine.width()),
            engine,
            allowed_languages,
            stop_requested: AtomicBool::new(false),
            leases: Mutex::default(),
            last_heartbeats: Mutex::default(),
            recent_problems: Mutex::default(),
            source_folders: SourceFolders::default(),
        }
    }

    /// Whether the worker has been told to finish its jobs and exit.
    pub fn is_stopping(&self) -> bool {
        self.stop_requested.load(Ordering::Relaxed)
    }

    /// Whether a coordinator still sends heartbeats.
    pub fn is_alive(&self, coordinator: PeerId) -> bool {
        let max_silence = *HEARTBEAT * MAX_MISSED_HEARTBEATS;
        lock(&self.last_heartbeats)
            .get(&coordinator)
            .is_some_and(|last| last.elapsed() < max_silence)
    }

    /// Returns the serials of the leases on one coordinator's jobs.
    pub fn lease_serials(&self, coordinator: PeerId) -> Vec<u64> {
        let leases = lock(&self.leases);
        let own = leases.iter().filter(|(_, lease)| lease.coordinator == coordinator);
        own.map(|(serial, _)| *serial).collect()
    }

    /// Lets the cache evict the entries that only finished jobs have used.
    pub fn release_cache(&self) {
        let now = Instant::now();
        let oldest_start = lock(&self.leases).values().map(|lease| lease.started).min();
        lock(&self.recent_problems)
            .retain(|_, recent| recent.fetched_at.elapsed() < PROBLEM_REUSE_TIME);
        // A job may use a problem that was fetched shortly before the job started.
        if let Some(cutoff) = oldest_start.unwrap_or(now).checked_sub(PROBLEM_REUSE_TIME) {
            self.engine.builder.cache.release(cutoff);
        }
    }
}
