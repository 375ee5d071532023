//! The state that a coordinator's threads and tasks share, and its rules for giving up on jobs.
//! A *blockage* is a reason why no worker can take some jobs. Jobs are given up once it has lasted
//! for `max_wait`.
//!
//! Waiting time is counted in heartbeats and not by the clock. So a coordinator that is itself
//! suspended for a while does not blame the server or the workers for that time.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;

use tokio::sync::Notify;

use super::job_table::JobTable;
use super::registry::WorkerRegistry;
use crate::cluster::connection::Connection;
use crate::cluster::protocol::{Capability, CapabilitySet, Greeting, HEARTBEAT};
use crate::judge::Unserved;
use crate::locking::lock;

/// After more heartbeats than this without an echo (see `event_loop.rs`), the NATS server counts as
/// unreachable.
const MAX_MISSED_ECHOES: u32 = 3;
/// A queue that idle workers ignore for more heartbeats than this is blocked. Its publisher has
/// tried a new consumer by then.
const MAX_IGNORED_HEARTBEATS: u32 = 15;

/// What all parts of one coordinator have access to.
pub struct Shared {
    pub connection: Connection,
    pub greeting: Greeting,
    /// How long jobs wait while no worker can take them.
    pub max_wait: Duration,
    state: Mutex<State>,
    /// Wakes [`Self::wait_until`] when a worker's status or a blockage may have changed.
    pub state_changed: Condvar,
    /// Asks the event loop for an extra heartbeat, which tells workers of a new queue.
    pub heartbeat_wanted: Notify,
    /// An upload holds the lock that its blob's id selects. So a blob that many workers ask for is
    /// sent once, and only this many blobs are on their way at a time.
    pub upload_locks: [tokio::sync::Mutex<()>; 16],
}

/// The part of [`Shared`] that changes.
#[derive(Default)]
pub struct State {
    pub jobs: JobTable,
    pub workers: WorkerRegistry,
    /// The queues, by what their jobs require. None is ever removed.
    pub queues: BTreeMap<CapabilitySet, Queue>,
    /// The number of heartbeats since an echo last came back from the server.
    pub missed_echoes: u32,
    /// What blocks all queues at once: an unreachable server, or the lack of any worker.
    pub outage: Blockage,
    /// The paths that each heartbeat tells workers to hide.
    pub hidden_paths: BTreeSet<OsString>,
}

/// The condition of the queue for the jobs that require one set of capabilities.
#[derive(Default)]
pub struct Queue {
    /// The name of the queue's JetStream consumer, while the server has one.
    pub name: Option<String>,
    pub wake_publisher: Arc<Notify>,
    /// The reason why the server does not take the queue's jobs.
    pub error: Option<String>,
    /// The number of heartbeats for which jobs have waited, unclaimed, beside an idle worker.
    pub ignored_heartbeats: u32,
    blockage: Blockage,
}

/// The reason why jobs cannot be taken, if there is one, and for how long they could not.
#[derive(Default)]
pub struct Blockage {
    cause: Option<Unserved>,
    age: Duration,
    is_logged: bool,
}

impl Blockage {
    /// Returns the cause if the blockage has lasted for `max_wait`.
    pub fn overdue_cause(&self, max_wait: Duration) -> Option<Unserved> {
        if self.age >= max_wait { self.cause.clone() } else { None }
    }

    /// Records the cause that a heartbeat has found, or that there is none. With `should_log`, a
    /// new cause is logged.
    fn update(&mut self, cause: Option<Unserved>, should_log: bool) {
        if cause.is_none() {
            if self.is_logged {
                tracing::info!("judging goes on");
            }
            *self = Self::default();
            return;
        }
        let has_changed = self.cause != cause;
        self.cause = cause;
        self.age += *HEARTBEAT;
        if should_log {
            self.is_logged &= !has_changed;
            self.log_once();
        }
    }

    fn log_once(&mut self) {
        if !self.is_logged
            && let Some(cause) = &self.cause
        {
            tracing::warn!("jobs are waiting, because {cause}");
            self.is_logged = true;
        }
    }
}

impl State {
    /// Returns the queue that was made when the first job with these requirements was submitted.
    pub fn queue(&mut self, required: &CapabilitySet) -> &mut Queue {
        self.queues.get_mut(required).expect("no queue is ever removed")
    }

    /// Returns the name and the requirements of each queue that the server has a consumer for.
    pub fn open_queues(&self) -> BTreeMap<String, CapabilitySet> {
        let queues = self.queues.iter();
        queues
            .filter_map(|(required, queue)| Some((queue.name.clone()?, required.clone())))
            .collect()
    }
}

impl Shared {
    pub fn new(connection: Connection, greeting: Greeting, max_wait: Duration) -> Self {
        Self {
            connection,
            greeting,
            max_wait,
            state: Mutex::default(),
            state_changed: Condvar::new(),
            heartbeat_wanted: Notify::new(),
            upload_locks: Default::default(),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Blocks until `condition` holds or `timeout` has passed, and returns whether it holds.
    pub fn wait_until(&self, timeout: Duration, condition: impl Fn(&State) -> bool) -> bool {
        self.state_changed
            .wait_timeout_while(self.state(), timeout, |state| !condition(state))
            .is_ok_and(|(_, wait)| !wait.timed_out())
    }

    /// Whether the server is unreachable.
    pub fn is_cut_off(&self, state: &State) -> bool {
        !self.connection.is_up() || state.missed_echoes > MAX_MISSED_ECHOES
    }

    /// Returns the reason to give up on a new job at once, which is a blockage that is overdue.
    /// Blockages date from the last heartbeat, so a blockage counts only if its cause is still
    /// there.
    pub fn reason_to_refuse(
        &self,
        state: &mut State,
        required: &CapabilitySet,
    ) -> Option<Unserved> {
        let refuse = |blockage: &mut Blockage| {
            let cause = blockage.overdue_cause(self.max_wait)?;
            blockage.log_once();
            Some(cause)
        };
        if (self.is_cut_off(state) || state.workers.has_no_active_worker())
            && let Some(cause) = refuse(&mut state.outage)
        {
            return Some(cause);
        }
        let has_worker = state.workers.has_able(required, &[]);
        let queue = state.queue(required);
        if queue.error.is_some() || !has_worker { refuse(&mut queue.blockage) } else { None }
    }

    /// Logs what keeps jobs from being taken, and gives up on those that have waited long enough.
    /// The event loop calls this once for each regular heartbeat.
    pub fn check_blockages(&self) {
        let mut state = self.state();
        state.missed_echoes += 1;
        self.check_outage(&mut state);
        if state.outage.cause.is_none() {
            self.check_queues(&mut state);
        }
        self.state_changed.notify_all();
    }

    fn check_outage(&self, state: &mut State) {
        let url = &self.connection.url;
        let is_cut_off = self.is_cut_off(state);
        let cause = if is_cut_off {
            Some(format!("the NATS server at {url} does not answer; check that it runs"))
        } else if state.workers.has_no_active_worker() {
            let which = if state.workers.has_other_protocol() { " of this version" } else { "" };
            Some(format!(
                "no worker{which} is there; start one with `tribunal worker --nats {url}`"
            ))
        } else {
            None
        };
        let should_log = true;
        state.outage.update(cause.map(Unserved::NoWorker), should_log);

        if let Some(cause) = state.outage.overdue_cause(self.max_wait) {
            for required in state.queues.keys() {
                state.jobs.give_up_waiting(required, &cause);
            }
            // Otherwise leased jobs go on, since a worker that is stopping still finishes them.
            if is_cut_off {
                state.jobs.give_up_leased(&cause);
            }
        }
    }

    fn check_queues(&self, State { jobs, workers, queues, .. }: &mut State) {
        for (required, queue) in queues {
            let cause = if let Some(error) = &queue.error {
                Some(Unserved::NoWorker(format!("{} takes no jobs: {error}", self.connection.url)))
            } else if queue.ignored_heartbeats > MAX_IGNORED_HEARTBEATS {
                Some(Unserved::NoWorker(
                    "idle workers do not take them; see their logs, and their NATS permissions"
                        .into(),
                ))
            } else if workers.has_able(required, &[]) || workers.has_pending_inventory() {
                None
            } else {
                Some(no_toolchain(required))
            };
            let has_jobs = jobs.waiting_count(required) > 0;
            queue.blockage.update(cause, has_jobs);
            if let Some(cause) = queue.blockage.overdue_cause(self.max_wait) {
                jobs.give_up_waiting(required, &cause);
            }

            let is_ignored = has_jobs && workers.has_idle(required, &[]);
            queue.ignored_heartbeats = if is_ignored { queue.ignored_heartbeats + 1 } else { 0 };
            for capability in required {
                workers.warn_if_versions_differ(capability);
            }
        }
    }
}

fn no_toolchain(required: &CapabilitySet) -> Unserved {
    let names: Vec<_> = required.iter().map(Capability::to_string).collect();
    let names = names.join(" and ");
    Unserved::NoToolchain(if required.len() > 1 {
        format!("no one worker has {names}; start a worker that has them")
    } else {
        format!("no worker has {names}; start a worker that has it")
    })
}
