//! The coordinator's main task, which sends heartbeats and handles every message from a worker.
//!
//! A heartbeat counts against a silent worker only once its echo, an empty message that the
//! coordinator sends itself, has come back. So a NATS server that is down or stalled never makes
//! workers look dead.

use std::sync::Arc;
use std::time::Instant;

use async_nats::{Message, Subject, Subscriber};
use futures_util::StreamExt;
use tokio::time::{MissedTickBehavior, interval_at};

use super::job_table::JobUpdate;
use super::state::{Shared, State};
use super::upload::Upload;
use crate::cluster::protocol::{
    ECHO_TOPIC, Greeting, HEARTBEAT, HEARTBEAT_SUBJECT, Heartbeat, JOB_TOPIC, JobLease, Reply,
    STATUS_TOPIC, WorkerMessage, WorkerStatus, coordinator_subject, decode, encode,
};

pub struct EventLoop {
    pub shared: Arc<Shared>,
    /// The `[languages]` that each heartbeat carries, as TOML.
    pub languages: String,
    pub last_echo: Option<Instant>,
}

impl EventLoop {
    /// Runs until the coordinator is dropped. `inbox` receives the messages of all its topics.
    pub async fn run(mut self, mut inbox: Subscriber) {
        let mut ticks = interval_at((Instant::now() + *HEARTBEAT).into(), *HEARTBEAT);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        self.send_heartbeat().await;
        loop {
            tokio::select! {
                Some(message) = inbox.next() => self.on_message(message).await,
                () = self.shared.heartbeat_wanted.notified() => self.send_heartbeat().await,
                _ = ticks.tick() => {
                    self.shared.check_blockages();
                    self.send_heartbeat().await;
                    let echo = coordinator_subject(self.shared.greeting.id, ECHO_TOPIC);
                    self.shared.connection.try_publish(echo, Vec::new()).await;
                }
            }
        }
    }

    async fn send_heartbeat(&self) {
        let queues = self.shared.state().open_queues();
        let hidden_paths = self.shared.state().hidden_paths.clone();
        let heartbeat = Heartbeat { languages: self.languages.clone(), queues, hidden_paths };
        let message = self.shared.greeting.encode_with(&heartbeat);
        self.shared.connection.try_publish(HEARTBEAT_SUBJECT, message).await;
    }

    /// Handles a message by its topic, and ignores one that cannot be decoded.
    async fn on_message(&mut self, Message { subject, payload, reply: reply_to, .. }: Message) {
        if subject.ends_with(ECHO_TOPIC) {
            self.on_echo();
        } else if subject.ends_with(STATUS_TOPIC)
            && let Some((greeting, status)) = Greeting::decode_with(&payload)
        {
            self.on_status(greeting, status);
        } else if subject.ends_with(JOB_TOPIC)
            && let Some((lease, message)) = decode(&payload)
        {
            let reply = self.on_job_message(lease, message, reply_to.clone());
            if let (Some(reply), Some(reply_to)) = (reply, reply_to) {
                self.shared.connection.try_publish(reply_to, encode(&reply)).await;
            }
        }
    }

    fn on_echo(&mut self) {
        let mut state = self.shared.state();
        state.missed_echoes = 0;
        // A server that was stalled passes on many heartbeats at once, and those count as one.
        let previous_echo = self.last_echo.replace(Instant::now());
        if previous_echo.is_some_and(|echo| echo.elapsed() < *HEARTBEAT / 2) {
            return;
        }
        state.workers.count_heartbeat();
        state.jobs.count_heartbeat();
        // This publishes the jobs that have been put back, and has each queue checked for losses.
        for queue in state.queues.values() {
            queue.wake_publisher.notify_one();
        }
    }

    fn on_status(&self, greeting: Greeting, status: Option<WorkerStatus>) {
        let mut state = self.shared.state();
        if let Some(status) = &status {
            state.jobs.renew_leases(greeting.id, &status.lease_serials);
        }
        state.workers.update(greeting, status);
        self.shared.state_changed.notify_all();
    }

    /// Returns the reply to send now. `Progress` gets no reply, and an upload replies by itself
    /// later.
    fn on_job_message(
        &self,
        lease: JobLease,
        message: WorkerMessage,
        reply_to: Option<Subject>,
    ) -> Option<Reply> {
        let State { jobs, workers, queues, .. } = &mut *self.shared.state();
        match message {
            WorkerMessage::Claim { worker_name } => {
                let reply = jobs.claim(lease, worker_name, workers);
                // A claim shows that workers pull from the queue. But if the job is left for an
                // idle worker, then that worker is still ignoring the queue.
                if let Some(job) = jobs.get(lease.job) {
                    let required = &job.packed.required;
                    if reply != Reply::NotNow || !workers.has_idle(required, &job.failed_workers) {
                        queues.get_mut(required)?.ignored_heartbeats = 0;
                    }
                }
                Some(reply)
            }
            WorkerMessage::NeedBlob { blob, bad_upload } => {
                let upload = Upload { shared: self.shared.clone(), lease, blob, bad_upload };
                tokio::spawn(upload.run(reply_to?));
                None
            }
            WorkerMessage::Progress(verdicts) => {
                jobs.leased(lease)?.caller.send(JobUpdate::Progress(verdicts));
                None
            }
            WorkerMessage::Result(chunk) => Some(jobs.receive_chunk(lease, chunk, workers)),
        }
    }
}
