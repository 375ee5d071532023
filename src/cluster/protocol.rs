//! The messages between coordinators and workers, and the NATS subjects that carry them.
//!
//! 1. Each coordinator broadcasts a [`Heartbeat`] that names its queues, and every worker answers
//!    with its [`WorkerStatus`].
//! 2. The coordinator publishes each job as a [`QueuedJob`]. It has one queue for each set of
//!    capabilities that jobs require, and a worker pulls from the queues that it can serve.
//! 3. The worker sends [`WorkerMessage`]s to claim the job, to ask for blobs, and to deliver its
//!    progress and result. The coordinator answers with a [`Reply`].
//!
//! Messages are encoded with postcard, which keeps every bit of a score but has no field names. So
//! any change to a message, or to a type within one, needs a new [`PROTOCOL`], and a test enforces
//! that. Only the [`Greeting`], [`HEARTBEAT_SUBJECT`] and [`STATUS_TOPIC`] never change, so that any
//! two versions can find and refuse each other.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fmt, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::blob::BlobId;
use crate::judge::JobOptions;
use crate::model::{CaseOutcome, Verdict};
use crate::record::ResultRecord;
use crate::sandbox::{Isolation, host};

const PROTOCOL: u32 = 2;
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub const JOB_STREAM: &str = "TRIBUNAL_JOBS";
pub const BLOB_BUCKET: &str = "tribunal";
pub const HEARTBEAT_SUBJECT: &str = "tribunal.calls";
/// The topic on which a coordinator receives each [`WorkerStatus`]. See [`coordinator_subject`].
pub const STATUS_TOPIC: &str = "presence";
/// The topic on which a coordinator receives each [`WorkerMessage`], after its [`JobLease`].
pub const JOB_TOPIC: &str = "job";
/// The topic of an empty message that a coordinator sends itself after a heartbeat. Its arrival
/// shows that the server has passed the heartbeat on.
pub const ECHO_TOPIC: &str = "echo";

/// The time between heartbeats, of which most timeouts are multiples. It is one second, but a debug
/// build lets tests shorten it so that they do not wait long for those timeouts.
pub static HEARTBEAT: LazyLock<Duration> = LazyLock::new(|| {
    let is_fast = cfg!(debug_assertions) && env::var_os("TRIBUNAL_FAST_HEARTBEAT").is_some();
    Duration::from_millis(if is_fast { 250 } else { 1000 })
});
/// A worker or a coordinator that is silent for more heartbeats than this counts as gone.
pub const MAX_MISSED_HEARTBEATS: u32 = 10;

/// The server must take messages of this size. No message is larger, except for a heartbeat with
/// an enormous `[languages]`.
pub const MIN_PAYLOAD: usize = 256 << 10;
/// A result travels in chunks of this size.
pub const CHUNK_SIZE: usize = 128 << 10;
/// A submission's blob up to this size travels in the job's message, which saves five round trips.
pub const MAX_INLINE_SIZE: usize = 32 << 10;
/// A job carries the known results of at most this many cases, so that it fits in a message.
pub const MAX_KNOWN_CASES: usize = 10_000;

/// The random number that identifies a coordinator or a worker for as long as its process runs.
pub type PeerId = u64;
/// A coordinator's number for one of its jobs.
pub type JobId = u64;

/// Returns the subject on which a coordinator receives the messages of one topic.
pub fn coordinator_subject(coordinator: PeerId, topic: &str) -> String {
    format!("tribunal.to.{coordinator:016x}.{topic}")
}

/// Returns the subject under which the jobs of a queue are stored in [`JOB_STREAM`].
pub fn queue_subject(queue_name: &str) -> String {
    format!("tribunal.jobs.{queue_name}")
}

/// Returns the name of a process that was given none, from the host's name and the process id.
pub fn default_name() -> String {
    format!("{}-{}", host::name(), std::process::id())
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("a message is plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// Who sent a [`Heartbeat`] or a [`WorkerStatus`]. It is a line of JSON at the message's start.
#[derive(Serialize, Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    pub version: String,
    pub id: PeerId,
    pub name: String,
}

impl Greeting {
    /// Makes this process's greeting, with a new id.
    pub fn new(name: String) -> io::Result<Self> {
        let id = getrandom::u64().map_err(io::Error::other)?;
        Ok(Self { protocol: PROTOCOL, version: VERSION.to_owned(), id, name })
    }

    /// Encodes a message that consists of this greeting and `body`.
    pub fn encode_with(&self, body: &impl Serialize) -> Vec<u8> {
        let line = serde_json::to_vec(self).expect("a greeting is plain data");
        [line, encode(body)].join(&b'\n')
    }

    /// Decodes a message into its greeting and its body. The body is `None` if the sender speaks
    /// another protocol.
    pub fn decode_with<T: DeserializeOwned>(message: &[u8]) -> Option<(Self, Option<T>)> {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let greeting: Self = serde_json::from_slice(parts.next()?).ok()?;
        let body = if greeting.protocol == PROTOCOL { parts.next().and_then(decode) } else { None };
        Some((greeting, body))
    }

    /// Logs that the sender, which is a `role` such as "worker", speaks another protocol.
    pub fn log_refusal(&self, role: &str) {
        let Self { name, version, protocol, .. } = self;
        tracing::warn!(
            "refusing the {role} {name}: it is Tribunal {version} with protocol {protocol}, and this \
             is {VERSION} with protocol {PROTOCOL}; install the same version on both"
        );
    }
}

/// Something that a job may require of its worker.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Capability {
    /// The toolchain of the language with this id.
    Language(String),
    /// A processor architecture, which a ready-made executable requires.
    Processor(String),
}

pub type CapabilitySet = BTreeSet<Capability>;

/// All capabilities of one worker.
pub type Inventory = BTreeMap<Capability, CapabilityDetails>;

/// Which toolchain gives a worker a capability. Both fields are empty for a processor.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CapabilityDetails {
    /// The toolchain's name and version, such as `Python 3.11.2`.
    pub description: String,
    pub fingerprint: String,
}

impl Capability {
    pub fn this_processor() -> Self {
        Self::Processor(env::consts::ARCH.to_owned())
    }
}

impl fmt::Display for Capability {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Language(id) => write!(f, "the language {id}"),
            Self::Processor(architecture) => write!(f, "an {architecture} processor"),
        }
    }
}

/// What a coordinator broadcasts to all workers, regularly and whenever it opens a queue.
#[derive(Serialize, Deserialize)]
pub struct Heartbeat {
    /// The `[languages]` of the coordinator's tribunal.toml, as TOML.
    pub languages: String,
    /// What the jobs of each queue require, by the name of the queue's JetStream consumer.
    pub queues: BTreeMap<String, CapabilitySet>,
    /// Absolute paths that programs must not see, in case the worker shares the coordinator's files.
    pub hidden_paths: BTreeSet<OsString>,
}

/// A worker's answer to a heartbeat.
#[derive(Serialize, Deserialize)]
pub struct WorkerStatus {
    /// How many jobs the worker takes at once.
    pub slots: usize,
    pub is_idle: bool,
    /// Whether the worker is finishing its jobs in order to exit, and takes no more.
    pub is_stopping: bool,
    pub isolation: Isolation,
    /// This is `None` while the worker looks for the toolchains of the coordinator's languages.
    pub inventory: Option<Inventory>,
    /// The [`JobLease::serial`] of each job that the worker holds for this coordinator.
    pub lease_serials: Vec<u64>,
}

impl WorkerStatus {
    /// Whether the worker takes jobs that require these capabilities.
    pub fn can_take(&self, required: &CapabilitySet) -> bool {
        let Some(inventory) = &self.inventory else { return false };
        !self.is_stopping && required.iter().all(|capability| inventory.contains_key(capability))
    }
}

/// A message in a queue.
#[derive(Serialize, Deserialize)]
pub struct QueuedJob {
    pub id: JobId,
    /// Whether a worker has died while it held this job. If the job was the cause and runs alone,
    /// no other job shares the blame for the next death.
    pub must_run_alone: bool,
    pub request: JobRequest,
}

/// A [`Job`](crate::judge::Job) with blobs in place of paths.
#[derive(Clone, Serialize, Deserialize)]
pub struct JobRequest {
    /// The problem's id, for the worker's log.
    pub problem_id: String,
    /// The blob that holds the problem's [manifest](super::manifest).
    pub manifest: BlobId,
    pub submission: PackedSubmission,
    /// What reports call the submission.
    pub name: String,
    pub options: JobOptions,
    /// Each case's earlier outcome, if that is still valid. The worker runs only the other cases.
    pub known_cases: Vec<Option<CaseOutcome>>,
}

/// The program of a [`JobRequest`].
#[derive(Clone, Serialize, Deserialize)]
pub enum PackedSubmission {
    /// The name of a built-in solver.
    Builtin(String),
    Files {
        blob: BlobId,
        /// The name of the submission's file or folder in the blob.
        name: OsString,
        /// The blob's archive, if it is no larger than [`MAX_INLINE_SIZE`].
        inline_archive: Option<Vec<u8>>,
    },
}

/// Identifies one attempt of one worker at one job.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct JobLease {
    pub job: JobId,
    pub worker: PeerId,
    /// A number that the worker gives to no other attempt.
    pub serial: u64,
}

/// What a worker sends to a job's coordinator.
#[derive(Serialize, Deserialize)]
pub enum WorkerMessage {
    /// Asks for permission to judge the job.
    Claim {
        worker_name: String,
    },
    /// Asks the coordinator to put a blob into the store. `bad_upload` is the store's id for an
    /// upload of that blob which the worker could not use.
    NeedBlob {
        blob: BlobId,
        bad_upload: Option<String>,
    },
    /// Gives the index and verdict of each case that has ended since the last such message. It gets
    /// no reply.
    Progress(Vec<(usize, Verdict)>),
    Result(ResultChunk),
}

/// A part of an encoded [`WorkerResult`].
#[derive(Serialize, Deserialize)]
pub struct ResultChunk {
    pub offset: usize,
    pub bytes: Vec<u8>,
    pub is_last: bool,
}

/// A job's result, or the reason why the worker could not judge it.
pub type WorkerResult = Result<ResultRecord, String>;

/// A coordinator's answer to a [`WorkerMessage`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    /// The claim is granted, the blob is in the store, or the chunk has been received.
    Proceed,
    /// The job is over, or another worker has it.
    Abandon,
    /// The claim is left for another worker, or the blob could not be stored this time.
    NotNow,
}

#[cfg(test)]
mod tests;
