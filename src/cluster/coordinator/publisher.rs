//! The task that keeps one queue on the NATS server in step with the waiting jobs of the job table.
//!
//! On the server, a queue is a consumer of the job stream with a subject of its own. Every kind of
//! loss has the same remedy: the queue gets a new consumer, and all its waiting jobs are published
//! again. A job that is published twice does no harm, since only one claim on it is granted.

use std::sync::Arc;
use std::time::{Duration, Instant};

use async_nats::Error;
use async_nats::jetstream::ErrorCode;
use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::stream::{ConsumerError, ConsumerErrorKind};

use super::state::Shared;
use crate::cluster::connection::Connection;
use crate::cluster::protocol::{CapabilitySet, HEARTBEAT, JOB_STREAM, encode, queue_subject};

/// How many jobs are published before their acknowledgements are awaited.
const BATCH_SIZE: usize = 256;
/// The server gives a job to another worker if the first worker neither claims nor returns it in
/// this time.
const CLAIM_TIMEOUT: Duration = Duration::from_secs(5);
/// The server removes a consumer that is unused for this long, as when its coordinator was killed.
const CONSUMER_EXPIRY: Duration = Duration::from_secs(10 * 60);
const MAX_WORKERS: i64 = 20_000;
/// If idle workers ignore a queue for more heartbeats than this, its consumer is replaced.
const REOPEN_AFTER_IGNORED: u32 = 10;

/// Publishes the jobs that require one set of capabilities.
pub struct Publisher {
    pub shared: Arc<Shared>,
    pub required: CapabilitySet,
}

impl Publisher {
    /// Runs until the coordinator is dropped, with one consumer after another.
    pub async fn run(self) {
        loop {
            let suffix = getrandom::u64().unwrap_or_default();
            let name = format!("{:016x}-{suffix:016x}", self.shared.greeting.id);
            let error = self.publish_until_loss(&name).await.err().map(|error| error.to_string());
            let has_failed = error.is_some();
            self.mark_closed(error);
            tokio::spawn(delete_queue(self.shared.connection.clone(), name));
            if has_failed {
                tokio::time::sleep(*HEARTBEAT / 2).await;
            }
        }
    }

    /// Creates the consumer `name`, and publishes jobs as they come until some seem to be lost.
    async fn publish_until_loss(&self, name: &str) -> Result<(), Error> {
        let Self { shared, required } = self;
        let mut consumer = self.create_consumer(name).await?;
        let connect_count = shared.connection.connect_count();
        let wake = shared.state().queue(required).wake_publisher.clone();
        shared.state().queue(required).name = Some(name.to_owned());
        shared.heartbeat_wanted.notify_one();

        let opened = Instant::now();
        let mut last_check = opened;
        let mut was_short = false;
        loop {
            let published = self.publish_batch(name).await?;
            shared.state().queue(required).error = None;

            if last_check.elapsed() >= *HEARTBEAT {
                let Ok(info) = consumer.info().await else { return Ok(()) };
                // A worker claims a job before it acknowledges the message, so the server never has
                // fewer jobs than the table. The server's count can lag for a moment, so only two
                // short counts in a row mean a loss.
                let on_server = info.num_pending as usize + info.num_ack_pending;
                let is_short = on_server < shared.state().jobs.published_count(required);
                let has_reconnected = shared.connection.connect_count() != connect_count;
                let is_ignored = opened.elapsed() > *HEARTBEAT * REOPEN_AFTER_IGNORED
                    && shared.state().queue(required).ignored_heartbeats > REOPEN_AFTER_IGNORED;
                if (is_short && was_short) || has_reconnected || is_ignored {
                    return Ok(());
                }
                last_check = Instant::now();
                was_short = is_short;
            }
            if published < BATCH_SIZE {
                wake.notified().await;
            }
        }
    }

    async fn create_consumer(&self, name: &str) -> Result<PullConsumer, Error> {
        let config = pull::Config {
            durable_name: Some(name.to_owned()),
            filter_subject: queue_subject(name),
            ack_policy: AckPolicy::Explicit,
            ack_wait: CLAIM_TIMEOUT,
            inactive_threshold: CONSUMER_EXPIRY,
            max_waiting: MAX_WORKERS,
            max_ack_pending: MAX_WORKERS,
            ..Default::default()
        };
        let stream = self.shared.connection.job_stream().await?;
        match stream.create_consumer(config.clone()).await {
            Err(error) if is_over_pending_limit(&error) => {
                // Given no number, the server picks one within its own and the account's limits. A
                // job is pending only until a worker has claimed it, so even a small one will do.
                Ok(stream.create_consumer(pull::Config { max_ack_pending: 0, ..config }).await?)
            }
            created => Ok(created?),
        }
    }

    /// Publishes the oldest unpublished jobs, and returns their number once the server has them.
    async fn publish_batch(&self, name: &str) -> Result<usize, Error> {
        let jobs = self.shared.state().jobs.take_unpublished(&self.required, BATCH_SIZE);
        let jetstream = &self.shared.connection.jetstream;
        let mut acknowledgements = Vec::new();
        for job in &jobs {
            acknowledgements
                .push(jetstream.publish(queue_subject(name), encode(job).into()).await?);
        }
        for acknowledgement in acknowledgements {
            acknowledgement.await?;
        }
        Ok(jobs.len())
    }

    /// Records that the queue has no consumer, so that its jobs must be published again.
    fn mark_closed(&self, error: Option<String>) {
        let mut state = self.shared.state();
        state.jobs.mark_unpublished(&self.required);
        let queue = state.queue(&self.required);
        queue.name = None;
        queue.error = error;
    }
}

/// Whether the server refused a consumer because it allows fewer unacknowledged messages.
fn is_over_pending_limit(error: &ConsumerError) -> bool {
    let ConsumerErrorKind::JetStream(refusal) = error.kind() else { return false };
    refusal.error_code() == ErrorCode::CONSUMER_MAX_PENDING_ACK_EXCESS
}

/// Removes a queue's consumer and its jobs from the server. If that fails, they expire later.
pub async fn delete_queue(connection: Connection, name: String) {
    if let Ok(stream) = connection.jetstream.get_stream_no_info(JOB_STREAM).await {
        let _ = stream.delete_consumer(&name).await;
        let _ = stream.purge().filter(queue_subject(&name)).await;
    }
}
