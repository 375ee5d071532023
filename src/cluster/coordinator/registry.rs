//! The workers that answer a coordinator's heartbeats, and what each can do.
//!
//! A worker is *active* if it speaks this protocol and is not stopping. It is *able* to take a job
//! if it is active and has every capability that the job requires.

use std::collections::{BTreeMap, BTreeSet};

use tracing::warn;

use crate::cache::Key;
use crate::cluster::protocol::{
    Capability, CapabilitySet, Greeting, MAX_MISSED_HEARTBEATS, PeerId, WorkerStatus,
};
use crate::cluster::warnings::warn_once;
use crate::judge::Workers;
use crate::sandbox::Isolation;

/// A worker counts as idle only if it reported that within this many heartbeats.
const MAX_IDLE_STATUS_AGE: u32 = 2;

#[derive(Default)]
pub struct WorkerRegistry {
    workers: BTreeMap<PeerId, Worker>,
    /// The description of a toolchain, by language id. It includes workers that have gone, so that
    /// restarting one does not change the languages that students are offered.
    toolchains: BTreeMap<String, String>,
}

struct Worker {
    greeting: Greeting,
    /// The worker's latest status, or `None` if it speaks another protocol.
    status: Option<WorkerStatus>,
    missed_heartbeats: u32,
}

impl Worker {
    /// Returns the status if the worker is active.
    fn active_status(&self) -> Option<&WorkerStatus> {
        self.status.as_ref().filter(|status| !status.is_stopping)
    }
}

impl WorkerRegistry {
    /// Records a worker's answer to a heartbeat, and warns if a new worker has no sandbox or speaks
    /// another protocol.
    pub fn update(&mut self, greeting: Greeting, status: Option<WorkerStatus>) {
        let is_new = !self.workers.contains_key(&greeting.id);
        if let Some(status) = &status {
            if is_new && status.isolation == Isolation::None {
                warn!(
                    "the worker {} runs programs without a sandbox, so they can read the answers",
                    greeting.name
                );
            }
            for (capability, details) in status.inventory.iter().flatten() {
                if let Capability::Language(id) = capability {
                    self.toolchains.insert(id.clone(), details.description.clone());
                }
            }
        } else if is_new {
            greeting.log_refusal("worker");
        }
        self.workers.insert(greeting.id, Worker { greeting, status, missed_heartbeats: 0 });
    }

    /// Counts a heartbeat that has gone out, and forgets the workers that have missed too many.
    pub fn count_heartbeat(&mut self) {
        self.workers.retain(|_, worker| {
            worker.missed_heartbeats += 1;
            let is_gone = worker.missed_heartbeats > MAX_MISSED_HEARTBEATS;
            if is_gone && worker.active_status().is_some() {
                warn!(
                    "the worker {} stopped answering; its jobs go to others",
                    worker.greeting.name
                );
            }
            !is_gone
        });
    }

    pub fn has_no_active_worker(&self) -> bool {
        self.active_statuses().next().is_none()
    }

    /// Whether an active worker is still looking for its toolchains.
    pub fn has_pending_inventory(&self) -> bool {
        self.active_statuses().any(|status| status.inventory.is_none())
    }

    /// Whether some worker speaks another protocol.
    pub fn has_other_protocol(&self) -> bool {
        self.workers.values().any(|worker| worker.status.is_none())
    }

    /// Whether a worker other than the `excluded` ones is able to take a job that needs `required`.
    pub fn has_able(&self, required: &CapabilitySet, excluded: &[PeerId]) -> bool {
        self.able(required, excluded).next().is_some()
    }

    /// Like [`Self::has_able`], but the worker must also be idle.
    pub fn has_idle(&self, required: &CapabilitySet, excluded: &[PeerId]) -> bool {
        self.able(required, excluded).any(|worker| {
            worker.missed_heartbeats <= MAX_IDLE_STATUS_AGE
                && worker.active_status().is_some_and(|status| status.is_idle)
        })
    }

    /// Returns a hash of what a result from this worker depends on besides the job: Tribunal's
    /// version, the sandbox and the required toolchains. Workers with equal fingerprints give equal
    /// results.
    pub fn fingerprint(&self, worker: PeerId, required: &CapabilitySet) -> Option<String> {
        let worker = self.workers.get(&worker)?;
        let status = worker.status.as_ref()?;
        let mut key = Key::of("worker");
        key.part(&worker.greeting.version).part([status.isolation as u8]);
        for capability in required {
            key.part(&status.inventory.as_ref()?.get(capability)?.fingerprint);
        }
        Some(key.finish().to_string())
    }

    /// Returns the fingerprints of all workers that are able to take a job that needs `required`.
    pub fn fingerprints(&self, required: &CapabilitySet) -> BTreeSet<String> {
        let able = self.able(required, &[]);
        able.filter_map(|worker| self.fingerprint(worker.greeting.id, required)).collect()
    }

    /// Warns if the active workers have different versions of a toolchain.
    pub fn warn_if_versions_differ(&self, capability: &Capability) {
        // Each version is shown with the first of its workers by name, so the warning stays the same.
        let mut first_names = BTreeMap::new();
        for worker in self.workers.values() {
            if let Some(status) = worker.active_status()
                && let Some(inventory) = &status.inventory
                && let Some(details) = inventory.get(capability)
            {
                let name = &worker.greeting.name;
                let first_name = first_names.entry(&details.description).or_insert(name);
                *first_name = name.min(first_name);
            }
        }
        if first_names.len() > 1 {
            let versions: Vec<_> =
                first_names.iter().map(|(version, name)| format!("{name} has {version}")).collect();
            warn_once(&format!(
                "workers differ in {capability}, so a verdict may depend on which judges: {}",
                versions.join(", ")
            ));
        }
    }

    /// Describes the active workers. While the NATS server is unreachable, none of them counts.
    pub fn summary(&self, is_cut_off: bool) -> Workers {
        let toolchains = self.toolchains.clone();
        let mut summary = Workers { count: 0, slots: 0, toolchains, is_cut_off };
        if !is_cut_off {
            for status in self.active_statuses() {
                summary.count += 1;
                summary.slots += status.slots;
            }
        }
        summary
    }

    fn active_statuses(&self) -> impl Iterator<Item = &WorkerStatus> {
        self.workers.values().filter_map(Worker::active_status)
    }

    fn able(&self, required: &CapabilitySet, excluded: &[PeerId]) -> impl Iterator<Item = &Worker> {
        self.workers.values().filter(|worker| {
            !excluded.contains(&worker.greeting.id)
                && worker.status.as_ref().is_some_and(|status| status.can_take(required))
        })
    }
}
