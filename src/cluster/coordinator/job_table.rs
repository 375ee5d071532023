//! The coordinator's record of every job that has not ended. It is the authority on where a job
//! is, whatever the NATS server holds.
//!
//! - An open job is either waiting in its queue, or leased to exactly one worker.
//! - Every job ends exactly once, with one final [`JobUpdate`] to the thread that submitted it.
//! - This module uses no clock and no network. Time passes through [`JobTable::count_heartbeat`].

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::Sender;

use super::packed_job::PackedJob;
use super::registry::WorkerRegistry;
use crate::cluster::protocol::{
    CapabilitySet, JobId, JobLease, MAX_MISSED_HEARTBEATS, PeerId, QueuedJob, Reply, ResultChunk,
    WorkerResult, decode,
};
use crate::cluster::warnings::warn_once;
use crate::judge::{Executed, Unserved};
use crate::language::BuildError;
use crate::model::{JobResult, Verdict};

/// A job is given up once this many workers have died with it, or this many have failed at it, or
/// this many of its uploads have failed in a row.
const MAX_ATTEMPTS: usize = 3;
/// A job is given up once living workers have dropped it this often, as when messages are lost.
const MAX_DROPS: usize = 20;

/// A message to the thread that submitted a job. The last three variants end the job.
pub enum JobUpdate {
    /// A worker has claimed the job. This comes again each time the job is retried.
    Started,
    /// These cases have ended. Each is given by its index.
    Progress(Vec<(usize, Verdict)>),
    Judged(Box<Executed>),
    /// The job cannot be judged, and sending it again would not help.
    Failed(BuildError),
    /// The cluster could not judge the job, but may be able to later.
    Unserved(Unserved),
}

/// Where the updates of a job go.
pub struct Caller {
    pub sender: Sender<(usize, JobUpdate)>,
    /// The job's index in the caller's batch, which is sent with each update.
    pub index: usize,
}

#[derive(Default)]
pub struct JobTable {
    last_id: JobId,
    open: HashMap<JobId, OpenJob>,
    /// The open jobs that workers hold.
    attempts: HashMap<JobId, JobAttempt>,
    /// All other open jobs, by what they require.
    waiting: BTreeMap<CapabilitySet, WaitingJobs>,
}

/// A job that has not ended, with what has gone wrong for it so far.
pub struct OpenJob {
    pub packed: Arc<PackedJob>,
    pub caller: Caller,
    /// The workers that gave a judge error, or could not judge the job.
    pub failed_workers: Vec<PeerId>,
    /// The names of the workers that fell silent while they held the job.
    dead_workers: Vec<String>,
    /// How often a living worker has stopped listing the job's lease.
    drops: usize,
    /// How many uploads of the job's blobs have failed in a row.
    failed_uploads: usize,
}

/// The waiting jobs of one queue.
#[derive(Default)]
struct WaitingJobs {
    unpublished: BTreeSet<JobId>,
    published: BTreeSet<JobId>,
}

/// A worker's attempt at a job, from its claim to its result.
struct JobAttempt {
    lease: JobLease,
    worker_name: String,
    missed_heartbeats: u32,
    /// Whether the worker's last status did not list the lease.
    was_unlisted: bool,
    /// The chunks of the encoded result that have arrived.
    result_bytes: Vec<u8>,
}

impl Caller {
    pub fn send(&self, update: JobUpdate) {
        // This fails only if the caller has gone, and then nobody needs the update.
        let _ = self.sender.send((self.index, update));
    }
}

impl JobTable {
    pub fn add(&mut self, packed: Arc<PackedJob>, caller: Caller) {
        let job = OpenJob {
            packed,
            caller,
            failed_workers: Vec::new(),
            dead_workers: Vec::new(),
            drops: 0,
            failed_uploads: 0,
        };
        self.last_id += 1;
        self.open.insert(self.last_id, job);
        self.enqueue(self.last_id);
    }

    pub fn get(&self, id: JobId) -> Option<&OpenJob> {
        self.open.get(&id)
    }

    /// Returns the job of `lease`, unless the lease has ended or been replaced.
    pub fn leased(&self, lease: JobLease) -> Option<&OpenJob> {
        if self.attempts.get(&lease.job)?.lease == lease { self.get(lease.job) } else { None }
    }

    /// Marks up to `max` of a queue's oldest unpublished jobs as published, and returns them.
    pub fn take_unpublished(&mut self, required: &CapabilitySet, max: usize) -> Vec<QueuedJob> {
        let mut taken = Vec::new();
        while taken.len() < max
            && let Some(waiting) = self.waiting.get_mut(required)
            && let Some(id) = waiting.unpublished.pop_first()
        {
            waiting.published.insert(id);
            let job = &self.open[&id];
            let must_run_alone = !job.dead_workers.is_empty();
            taken.push(QueuedJob { id, must_run_alone, request: job.packed.request.clone() });
        }
        taken
    }

    /// Treats the jobs that were published to a queue as lost, so that they are published again.
    pub fn mark_unpublished(&mut self, required: &CapabilitySet) {
        if let Some(waiting) = self.waiting.get_mut(required) {
            waiting.unpublished.append(&mut waiting.published);
        }
    }

    /// Returns how many jobs the server should have in a queue.
    pub fn published_count(&self, required: &CapabilitySet) -> usize {
        self.waiting.get(required).map_or(0, |jobs| jobs.published.len())
    }

    pub fn waiting_count(&self, required: &CapabilitySet) -> usize {
        self.waiting.get(required).map_or(0, |jobs| jobs.published.len() + jobs.unpublished.len())
    }

    /// Grants a lease on a waiting job. A worker that has failed at the job gets it again only if
    /// no other worker is left to try.
    pub fn claim(
        &mut self,
        lease: JobLease,
        worker_name: String,
        workers: &WorkerRegistry,
    ) -> Reply {
        let Some(job) = self.get(lease.job) else { return Reply::Abandon };
        if self.attempts.contains_key(&lease.job) {
            return Reply::Abandon;
        }
        if job.failed_workers.contains(&lease.worker)
            && workers.has_able(&job.packed.required, &job.failed_workers)
        {
            return Reply::NotNow;
        }

        job.caller.send(JobUpdate::Started);
        self.dequeue(lease.job);
        let attempt = JobAttempt {
            lease,
            worker_name,
            missed_heartbeats: 0,
            was_unlisted: false,
            result_bytes: Vec::new(),
        };
        self.attempts.insert(lease.job, attempt);
        Reply::Proceed
    }

    /// Takes the next chunk of a result. A chunk that arrives a second time changes nothing.
    pub fn receive_chunk(
        &mut self,
        lease: JobLease,
        chunk: ResultChunk,
        workers: &WorkerRegistry,
    ) -> Reply {
        let attempt = self.attempts.get_mut(&lease.job).filter(|attempt| attempt.lease == lease);
        let Some(attempt) = attempt else { return Reply::Abandon };
        if chunk.offset == attempt.result_bytes.len() {
            attempt.result_bytes.extend(chunk.bytes);
            if chunk.is_last {
                self.finish_attempt(lease.job, workers);
            }
        }
        Reply::Proceed
    }

    /// Ends a job whose whole result has arrived, or has it retried. A judge error may be the fault
    /// of one machine, so other workers get to try.
    fn finish_attempt(&mut self, id: JobId, workers: &WorkerRegistry) {
        let JobAttempt { lease, worker_name, result_bytes, .. } =
            self.attempts.remove(&id).expect("the job is leased");
        let unreadable: WorkerResult = Err("its result cannot be read".to_owned());
        let result = decode(&result_bytes).unwrap_or(unreadable).map(JobResult::from);

        let job = self.open_job(id);
        let required = &job.packed.required;
        let has_failed = match &result {
            Ok(result) => result.verdict() == Some(Verdict::JudgeError),
            Err(_) => true,
        };
        if has_failed {
            job.failed_workers.push(lease.worker);
            if job.failed_workers.len() < MAX_ATTEMPTS
                && workers.has_able(required, &job.failed_workers)
            {
                return self.enqueue(id);
            }
        }

        match result {
            Ok(mut result) => {
                result.worker = Some(worker_name);
                let fingerprint = workers.fingerprint(lease.worker, required);
                self.end(id, JobUpdate::Judged(Box::new(Executed { result, fingerprint })));
            }
            Err(cause) => {
                self.end_unserved(id, format!("the worker {worker_name} failed: {cause}"))
            }
        }
    }

    /// Resets the count of failed uploads. A problem that is larger than the whole store passes
    /// through it in parts, with a failure each time that the store is full.
    pub fn upload_succeeded(&mut self, id: JobId) {
        if let Some(job) = self.open.get_mut(&id) {
            job.failed_uploads = 0;
        }
    }

    pub fn upload_failed(&mut self, id: JobId, cause: String) {
        if let Some(job) = self.open.get_mut(&id) {
            job.failed_uploads += 1;
            if job.failed_uploads >= MAX_ATTEMPTS {
                self.end_unserved(id, cause);
            }
        }
    }

    /// Renews the leases that a worker's status lists, and takes back the jobs that the worker has
    /// dropped. A status can be older than the claim that arrived before it, so a lease counts as
    /// dropped only when it is missing from two statuses in a row.
    pub fn renew_leases(&mut self, worker: PeerId, serials: &[u64]) {
        let mut dropped = Vec::new();
        for attempt in self.attempts.values_mut().filter(|attempt| attempt.lease.worker == worker) {
            let is_unlisted = !serials.contains(&attempt.lease.serial);
            if is_unlisted && attempt.was_unlisted {
                dropped.push(attempt.lease.job);
            }
            attempt.was_unlisted = is_unlisted;
            attempt.missed_heartbeats = 0;
        }

        for id in dropped {
            let job = self.open_job(id);
            job.drops += 1;
            if job.drops < MAX_DROPS {
                self.enqueue(id);
            } else {
                let cause = format!(
                    "workers lost it {MAX_DROPS} times; check their way to the NATS server"
                );
                self.end(id, JobUpdate::Failed(BuildError::Internal(cause)));
            }
        }
    }

    /// Counts a heartbeat that has gone out, and takes back the jobs of workers that have missed
    /// too many.
    pub fn count_heartbeat(&mut self) {
        let mut expired = Vec::new();
        for (&id, attempt) in &mut self.attempts {
            attempt.missed_heartbeats += 1;
            if attempt.missed_heartbeats > MAX_MISSED_HEARTBEATS {
                expired.push((id, attempt.worker_name.clone()));
            }
        }

        for (id, worker_name) in expired {
            let dead_workers = &mut self.open_job(id).dead_workers;
            dead_workers.push(worker_name);
            if dead_workers.len() < MAX_ATTEMPTS {
                self.enqueue(id);
            } else {
                let cause = format!(
                    "{MAX_ATTEMPTS} workers stopped answering while they judged it ({}), so it was \
                     not sent again; see their logs, and whether they have the memory that the \
                     limits allow",
                    dead_workers.join(", ")
                );
                self.end(id, JobUpdate::Failed(BuildError::Internal(cause)));
            }
        }
    }

    /// Ends the jobs that wait in one queue.
    pub fn give_up_waiting(&mut self, required: &CapabilitySet, cause: &Unserved) {
        let waiting = self.waiting.remove(required).unwrap_or_default();
        for &id in waiting.unpublished.union(&waiting.published) {
            self.end(id, JobUpdate::Unserved(cause.clone()));
        }
    }

    /// Ends all jobs that workers hold.
    pub fn give_up_leased(&mut self, cause: &Unserved) {
        for id in mem::take(&mut self.attempts).into_keys() {
            self.end(id, JobUpdate::Unserved(cause.clone()));
        }
    }

    fn open_job(&mut self, id: JobId) -> &mut OpenJob {
        self.open.get_mut(&id).expect("a waiting or leased job is open")
    }

    /// Returns the waiting jobs of the queue to which an open job belongs.
    fn queue_of(&mut self, id: JobId) -> &mut WaitingJobs {
        self.waiting.entry(self.open[&id].packed.required.clone()).or_default()
    }

    /// Makes an open job wait for a worker, and ends any lease on it.
    fn enqueue(&mut self, id: JobId) {
        self.attempts.remove(&id);
        self.queue_of(id).unpublished.insert(id);
    }

    fn dequeue(&mut self, id: JobId) {
        let waiting = self.queue_of(id);
        waiting.unpublished.remove(&id);
        waiting.published.remove(&id);
    }

    /// Ends a job for a fault of the cluster, and logs the fault.
    fn end_unserved(&mut self, id: JobId, cause: String) {
        warn_once(&cause);
        self.end(id, JobUpdate::Unserved(Unserved::NoWorker(cause)));
    }

    fn end(&mut self, id: JobId, update: JobUpdate) {
        self.dequeue(id);
        self.attempts.remove(&id);
        self.open[&id].caller.send(update);
        self.open.remove(&id);
    }
}

#[cfg(test)]
mod tests;
