//! What coordinators and workers say to each other.
//!
//! Messages are in postcard, which keeps every bit of a score but has no field names. So any
//! change to them, or to the model's types within them, needs a new [`PROTOCOL`]; a test holds that.
//! Only the [`Greeting`] and the subjects of a roll call are the same in every version.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::io;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::parcel::Digest;
use crate::judge::JobOptions;
use crate::model::{CaseOutcome, Verdict};
use crate::record::ResultRecord;
use crate::sandbox::Isolation;

pub const PROTOCOL: u32 = 2;

pub const STREAM: &str = "TRIBUNAL_JOBS";
pub const BUCKET: &str = "tribunal";
/// Followed by a lane's name.
pub const JOBS: &str = "tribunal.jobs";
pub const CALLS: &str = "tribunal.calls";

/// The time between roll calls.
pub const PULSE: Duration = Duration::from_secs(1);
/// Whoever is silent for this many pulses counts as gone.
pub const SILENCE: u32 = 10;
/// No message is larger, but for a roll call with an enormous `[languages]`.
pub const LEAST_PAYLOAD: usize = 256 << 10;
/// A result travels in parts of this size.
pub const PART: usize = 128 << 10;
/// A smaller parcel of sources rides in its ticket, which saves five round trips.
pub const MOST_ENCLOSED: usize = 32 << 10;
/// A ticket carries the known results of at most this many cases, so that it fits in a message.
pub const MAX_KNOWN_CASES: usize = 10_000;

/// Tells processes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

/// The subjects on which a coordinator listens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    Presence,
    Word,
    /// Its own message after each call, which proves that the server passed the call on.
    Echo,
}

impl Id {
    pub fn random() -> io::Result<Self> {
        getrandom::u64().map(Self).map_err(io::Error::other)
    }

    pub fn door(self, door: Door) -> String {
        format!("tribunal.to.{self}.{}", door.name())
    }

    pub fn all_doors(self) -> String {
        format!("tribunal.to.{self}.*")
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Door {
    pub fn of(subject: &str) -> Option<Self> {
        [Self::Presence, Self::Word, Self::Echo]
            .into_iter()
            .find(|door| subject.ends_with(door.name()))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Presence => "presence",
            Self::Word => "word",
            Self::Echo => "echo",
        }
    }
}

/// A line of JSON that starts each [`Call`] and [`Presence`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Greeting {
    pub protocol: u32,
    pub version: String,
    pub id: Id,
    pub name: String,
}

impl Greeting {
    pub fn new(name: String) -> io::Result<Self> {
        let version = env!("CARGO_PKG_VERSION").to_owned();
        Ok(Self { protocol: PROTOCOL, version, id: Id::random()?, name })
    }

    pub fn before(&self, body: &impl Serialize) -> Vec<u8> {
        let line = serde_json::to_vec(self).expect("a greeting is plain data");
        [line, vec![b'\n'], encode(body)].concat()
    }

    /// The body is absent if the sender speaks another protocol.
    pub fn read<T: DeserializeOwned>(message: &[u8]) -> Option<(Self, Option<T>)> {
        let mut parts = message.splitn(2, |&byte| byte == b'\n');
        let greeting: Self = serde_json::from_slice(parts.next()?).ok()?;
        let body = parts.next().filter(|_| greeting.protocol == PROTOCOL).and_then(decode);
        Some((greeting, body))
    }

    /// Why nothing can be done with its sender, which is a `role`.
    pub fn refusal(&self, role: &str) -> String {
        format!(
            "refusing the {role} {}: it is Tribunal {} with protocol {}, and this is {} with protocol \
             {PROTOCOL}; install the same version on both",
            self.name,
            self.version,
            self.protocol,
            env!("CARGO_PKG_VERSION")
        )
    }
}

/// For messages without paths, which always can be encoded.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(message).expect("a message is plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// Something that a worker must have to take a job.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Need {
    Language(String),
    Processor(String),
}

pub type Needs = BTreeSet<Need>;

impl Need {
    pub fn this_processor() -> Self {
        Self::Processor(std::env::consts::ARCH.to_owned())
    }
}

impl fmt::Display for Need {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Language(id) => write!(f, "the language {id}"),
            Self::Processor(kind) => write!(f, "an {kind} processor"),
        }
    }
}

/// A coordinator's roll call, which every worker answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Call {
    /// The `[languages]` of its tribunal.toml.
    pub languages: String,
    /// Each is a consumer of the stream, whose jobs all have the same needs.
    pub lanes: BTreeMap<String, Needs>,
    /// Full paths that programs must not see, should the worker share the coordinator's files.
    pub hidden: BTreeSet<Vec<u8>>,
}

/// A worker's answer to a call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Presence {
    pub slots: usize,
    pub is_idle: bool,
    /// It finishes what it holds, and takes no more.
    pub is_leaving: bool,
    pub isolation: Isolation,
    /// Absent while it looks for the toolchains of the caller's languages.
    pub offer: Option<Offer>,
    /// The tokens of the caller's jobs that it holds.
    pub holding: Vec<u64>,
}

pub type Offer = BTreeMap<Need, Means>;

/// How a worker meets a need.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Means {
    pub description: String,
    pub fingerprint: String,
}

/// A message in the queue.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ticket<O> {
    pub job: u64,
    /// A worker died holding it. Run alone, it cannot bring the blame on others.
    pub is_suspect: bool,
    pub order: O,
}

/// A job, with parcels in place of paths.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub problem: String,
    pub brief: Digest,
    pub program: Program,
    pub shown: String,
    pub options: JobOptions,
    /// What the first cases got in an earlier run. The worker does not run those again.
    pub known: Vec<Option<CaseOutcome>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Program {
    Builtin(String),
    Files { parcel: Digest, name: Vec<u8>, enclosed: Option<Vec<u8>> },
}

/// One try of one worker at one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grip {
    pub job: u64,
    pub worker: Id,
    pub token: u64,
}

/// What a worker says about a job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Word {
    /// Asks to judge it, and gives the worker's name.
    Claim(String),
    /// Asks for a parcel to be put into the store, where `spoilt` is the id of a useless copy.
    Want { parcel: Digest, spoilt: Option<String> },
    /// The cases that have ended since the last such word. It gets no reply.
    Cases(Vec<(usize, Verdict)>),
    /// A piece of an [`Outcome`].
    Part { offset: usize, bytes: Vec<u8>, is_last: bool },
}

/// A worker's result, or why it has none.
pub type Outcome = Result<ResultRecord, String>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reply {
    Go,
    /// The job is over or is somebody else's.
    Drop,
    /// Leave the ticket for another worker.
    Pass,
}

#[cfg(test)]
mod tests;
