//! A worker's *lease* on one job, which is its right to judge that job. Through the lease it talks
//! to the job's coordinator.
//!
//! The worker's status lists a lease for exactly as long as its [`HeldJob`] exists. If a `HeldJob`
//! is dropped before its result is delivered, the coordinator misses the lease and sends the job
//! again.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use tokio::time::{sleep, timeout};

use super::languages::LanguageSet;
use super::state::{LeaseInfo, WorkerState};
use crate::cluster::protocol::{
    HEARTBEAT, JOB_TOPIC, JobId, JobLease, PeerId, Reply, WorkerMessage, coordinator_subject,
    decode, encode,
};
use crate::locking::lock;

const REPLY_TIMEOUT: Duration = Duration::from_secs(3);

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

/// The coordinator that a job comes from, with what this worker needs to serve it.
#[derive(Clone)]
pub struct JobSource {
    pub worker: Arc<WorkerState>,
    pub coordinator: PeerId,
    pub languages: Arc<LanguageSet>,
}

/// A job that this worker holds, or is about to claim.
pub struct HeldJob {
    pub source: JobSource,
    lease: JobLease,
}

impl HeldJob {
    pub fn new(source: JobSource, job: JobId) -> Self {
        let serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed);
        let info = LeaseInfo { coordinator: source.coordinator, started: Instant::now() };
        lock(&source.worker.leases).insert(serial, info);
        let lease = JobLease { job, worker: source.worker.greeting.id, serial };
        Self { source, lease }
    }

    pub fn worker(&self) -> &WorkerState {
        &self.source.worker
    }

    /// Sends a message that gets no reply, and may be lost.
    pub async fn send(&self, message: &WorkerMessage) {
        self.worker().connection.try_publish(self.subject(), encode(&(self.lease, message))).await;
    }

    /// Sends a message once, and returns the reply if one comes in time.
    pub async fn request(&self, message: &WorkerMessage) -> Option<Reply> {
        let connection = &self.worker().connection;
        if !connection.is_up() {
            return None;
        }
        let payload = encode(&(self.lease, message)).into();
        let reply =
            timeout(REPLY_TIMEOUT, connection.client.request(self.subject(), payload)).await;
        decode(&reply.ok()?.ok()?.payload)
    }

    /// Repeats a message until it gets a reply. If the coordinator falls silent, the job is abandoned.
    pub async fn request_until_answered(&self, message: &WorkerMessage) -> Reply {
        loop {
            if let Some(reply) = self.request(message).await {
                return reply;
            }
            sleep(*HEARTBEAT / 4).await;
            if !self.worker().is_alive(self.source.coordinator) {
                return Reply::Abandon;
            }
        }
    }

    fn subject(&self) -> String {
        coordinator_subject(self.source.coordinator, JOB_TOPIC)
    }
}

impl Drop for HeldJob {
    fn drop(&mut self) {
        lock(&self.worker().leases).remove(&self.lease.serial);
    }
}
