//! The task that pulls jobs from one queue whenever the worker has a free *slot*, which is a permit
//! to take one more job.
//!
//! All pullers wait in one line for slots, so their queues are served in turn. A puller holds no
//! slot while it waits at an empty queue. If a job then comes while all slots are taken, it goes
//! straight back to the queue.

use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::consumer::pull::BatchConfig;
use async_nats::jetstream::{AckKind, Context, Message};
use async_nats::{Error, StatusCode, Subject, Subscriber};
use futures_util::StreamExt;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{sleep, timeout};

use super::job;
use super::lease::JobSource;
use crate::cluster::connection::Connection;
use crate::cluster::protocol::{CapabilitySet, HEARTBEAT, JOB_STREAM};

/// How long the server keeps a request for a job while the queue is empty.
const EMPTY_QUEUE_WAIT: Duration = Duration::from_secs(5);
/// How long the server's answer to a request may take, beyond any wait that was asked for.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(2);

/// A handle that stops the task when it is dropped. Jobs that the task has started go on.
pub struct Puller(JoinHandle<Result<(), Error>>);

impl Puller {
    /// Starts to pull from the queue `name`, whose jobs all have these requirements.
    pub fn start(source: JobSource, name: String, required: CapabilitySet) -> Self {
        Self(tokio::spawn(run(source, name, required)))
    }

    /// Whether the task is still there. It ends if a required language fails its self-test.
    pub fn is_running(&self) -> bool {
        !self.0.is_finished()
    }
}

impl Drop for Puller {
    fn drop(&mut self) {
        self.0.abort();
    }
}

async fn run(source: JobSource, name: String, required: CapabilitySet) -> Result<(), Error> {
    // The self-tests run programs, so they take a slot like a job.
    let slot = source.worker.slots.clone().acquire_owned().await?;
    let languages = source.languages.clone();
    let self_test = move || {
        let _slot = slot;
        languages.self_test(&required).inspect_err(|error| tracing::warn!("{error}"))
    };
    spawn_blocking(self_test).await??;

    // Errors are not logged here, because the coordinator reports a queue that stays broken.
    loop {
        let _ = pull_until_error(&source, &name).await;
        sleep(*HEARTBEAT / 2).await;
    }
}

async fn pull_until_error(source: &JobSource, name: &str) -> Result<(), Error> {
    let slots = &source.worker.slots;
    let mut queue = QueueReader::open(&source.worker.connection, name).await?;
    loop {
        let slot = slots.clone().acquire_owned().await?;
        if let Some(message) = queue.next(None).await? {
            tokio::spawn(job::run(source.clone(), message, slot));
            continue;
        }
        drop(slot);

        let Some(message) = queue.next(Some(EMPTY_QUEUE_WAIT)).await? else { continue };
        if let Ok(slot) = slots.clone().try_acquire_owned() {
            tokio::spawn(job::run(source.clone(), message, slot));
        } else {
            message.ack_with(AckKind::Nak(None)).await?;
        }
    }
}

/// Asks a queue's consumer for one message at a time, over one subscription. After an error, its
/// requests and answers may be out of step, so it must not be used again.
struct QueueReader {
    jetstream: Context,
    consumer: PullConsumer,
    inbox: Subject,
    answers: Subscriber,
}

impl QueueReader {
    async fn open(connection: &Connection, name: &str) -> Result<Self, Error> {
        let jetstream = connection.jetstream.clone();
        let consumer = jetstream.get_consumer_from_stream(name, JOB_STREAM).await?;
        let inbox = Subject::from(connection.client.new_inbox());
        let answers = connection.client.subscribe(inbox.clone()).await?;
        Ok(Self { jetstream, consumer, inbox, answers })
    }

    /// Returns the next message, or `None` if the queue is empty. With a `wait`, it first waits
    /// that long for a message.
    async fn next(&mut self, wait: Option<Duration>) -> Result<Option<Message>, Error> {
        let request =
            BatchConfig { batch: 1, expires: wait, no_wait: wait.is_none(), ..Default::default() };
        let exchange = async {
            self.consumer.request_batch(request, self.inbox.clone()).await?;
            self.answers.next().await.ok_or(Error::from("the connection is closed"))
        };
        let message = timeout(wait.unwrap_or_default() + ANSWER_TIMEOUT, exchange).await??;
        match message.status {
            None | Some(StatusCode::OK) => {
                Ok(Some(Message { message, context: self.jetstream.clone() }))
            }
            Some(StatusCode::NOT_FOUND | StatusCode::TIMEOUT) => Ok(None),
            Some(status) => Err(format!("the server answers {status}").into()),
        }
    }
}
