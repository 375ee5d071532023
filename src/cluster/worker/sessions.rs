//! A worker's state for each coordinator whose heartbeats it receives. A session starts with a
//! coordinator's first heartbeat, and ends when the heartbeats stop.
//!
//! Every heartbeat gets a status in return, even a heartbeat of another protocol, so that the
//! coordinator can log why this worker takes none of its jobs.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::sync::Arc;
use std::time::Instant;

use tokio::task::{JoinHandle, spawn_blocking};

use super::languages::LanguageSet;
use super::lease::JobSource;
use super::puller::Puller;
use super::state::WorkerState;
use crate::cluster::protocol::{
    Greeting, Heartbeat, Inventory, PeerId, STATUS_TOPIC, WorkerStatus, coordinator_subject,
};
use crate::locking::lock;

pub struct Sessions {
    worker: Arc<WorkerState>,
    by_coordinator: HashMap<PeerId, Session>,
    /// The sets that are in use, by the text of their tables. The built-in set is always kept.
    language_sets: HashMap<String, Arc<LanguageSet>>,
    /// The latest thread that [`Self::clean_up`] has started.
    cleanup_thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Session {
    /// This is `None` if the coordinator's protocol or its languages cannot be used.
    languages: Option<Arc<LanguageSet>>,
    /// The pullers by the names of their queues.
    pullers: HashMap<String, Puller>,
    /// The paths that have been hidden at this coordinator's request.
    hidden_paths: BTreeSet<OsString>,
}

impl Sessions {
    pub fn new(worker: Arc<WorkerState>, built_in: Arc<LanguageSet>) -> Self {
        Self {
            worker,
            by_coordinator: HashMap::new(),
            language_sets: HashMap::from([(String::new(), built_in)]),
            cleanup_thread: None,
        }
    }

    /// Brings the sender's session in line with a heartbeat, and answers with this worker's status.
    pub async fn on_heartbeat(&mut self, message: &[u8]) {
        let Some((sender, heartbeat)) = Greeting::decode_with(message) else { return };
        lock(&self.worker.last_heartbeats).insert(sender.id, Instant::now());
        if !self.by_coordinator.contains_key(&sender.id) {
            let languages = self.languages_of(&sender, heartbeat.as_ref());
            self.by_coordinator.insert(sender.id, Session { languages, ..Session::default() });
        }

        let status = self.status_for(sender.id);
        if let Some(heartbeat) = heartbeat
            && let Some(session) = self.by_coordinator.get_mut(&sender.id)
        {
            session.update(&self.worker, sender.id, heartbeat, &status);
        }
        self.send_status(sender.id, status).await;
    }

    /// Stops all pullers, and tells every coordinator that the worker is stopping.
    pub async fn stop_pulling(&mut self) {
        for session in self.by_coordinator.values_mut() {
            session.pullers.clear();
        }
        for &coordinator in self.by_coordinator.keys() {
            self.send_status(coordinator, self.status_for(coordinator)).await;
        }
    }

    /// Ends the sessions of coordinators that have fallen silent. It also has a thread release the
    /// cache and repeat failed self-tests, unless the last such thread is still at work.
    pub fn clean_up(&mut self) {
        self.by_coordinator.retain(|&id, _| self.worker.is_alive(id));
        lock(&self.worker.last_heartbeats).retain(|id, _| self.by_coordinator.contains_key(id));
        self.language_sets.retain(|table, set| table.is_empty() || Arc::strong_count(set) > 1);

        if self.cleanup_thread.as_ref().is_none_or(JoinHandle::is_finished) {
            let worker = self.worker.clone();
            let language_sets = self.language_sets.clone();
            self.cleanup_thread = Some(spawn_blocking(move || {
                worker.release_cache();
                for set in language_sets.values() {
                    set.retest_failed();
                }
            }));
        }
    }

    /// Returns the languages for a new session, or logs why the coordinator cannot be served.
    fn languages_of(
        &mut self,
        sender: &Greeting,
        heartbeat: Option<&Heartbeat>,
    ) -> Option<Arc<LanguageSet>> {
        let Some(Heartbeat { languages: table, .. }) = heartbeat else {
            sender.log_refusal("coordinator");
            return None;
        };
        if !self.language_sets.contains_key(table) {
            match LanguageSet::new(&self.worker.engine, table) {
                Ok(set) => {
                    set.clone().detect_toolchains(self.worker.allowed_languages.clone());
                    self.language_sets.insert(table.clone(), set);
                }
                Err(error) => {
                    tracing::warn!("cannot use the languages of {}: {error}", sender.name)
                }
            }
        }
        self.language_sets.get(table).cloned()
    }

    fn status_for(&self, coordinator: PeerId) -> WorkerStatus {
        let worker = &self.worker;
        let slots = worker.engine.width();
        WorkerStatus {
            slots,
            is_idle: worker.slots.available_permits() == slots,
            is_stopping: worker.is_stopping(),
            isolation: worker.engine.builder.sandbox.isolation(),
            inventory: match &self.by_coordinator[&coordinator].languages {
                Some(languages) => languages.inventory(),
                None => Some(Inventory::new()),
            },
            lease_serials: worker.lease_serials(coordinator),
        }
    }

    async fn send_status(&self, coordinator: PeerId, status: WorkerStatus) {
        let subject = coordinator_subject(coordinator, STATUS_TOPIC);
        self.worker
            .connection
            .try_publish(subject, self.worker.greeting.encode_with(&status))
            .await;
    }
}

impl Session {
    /// Hides the heartbeat's paths, and keeps one puller for each of the heartbeat's queues that
    /// the worker can serve in this `status`.
    fn update(
        &mut self,
        worker: &Arc<WorkerState>,
        coordinator: PeerId,
        heartbeat: Heartbeat,
        status: &WorkerStatus,
    ) {
        worker.engine.builder.sandbox.hide(heartbeat.hidden_paths.difference(&self.hidden_paths));
        self.hidden_paths = heartbeat.hidden_paths;

        self.pullers
            .retain(|name, puller| heartbeat.queues.contains_key(name) && puller.is_running());
        let Some(languages) = &self.languages else { return };
        for (name, required) in heartbeat.queues {
            if status.can_take(&required) && !self.pullers.contains_key(&name) {
                let source =
                    JobSource { worker: worker.clone(), coordinator, languages: languages.clone() };
                self.pullers.insert(name.clone(), Puller::start(source, name, required));
            }
        }
    }
}
