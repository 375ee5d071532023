//! The errors that stop a coordinator or a worker at its start.

use std::io;
use std::path::PathBuf;

use crate::units::ByteSize;

/// The reason why a process cannot join a cluster. No variant holds a secret: each `url` has its
/// credentials removed.
#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error(
        "--nats expects a URL such as nats://HOST:4222, tls://HOST or nats://USER:PASSWORD@HOST"
    )]
    InvalidUrl,
    #[error("cannot read {0}: {1}")]
    UnreadableFile(PathBuf, io::Error),
    #[error(
        "{0} holds no credentials; expected USER:PASSWORD, a token, an NKey seed or a .creds file"
    )]
    InvalidCredentials(PathBuf),
    #[error("{path} holds no {expected} in PEM, which starts with a line -----BEGIN")]
    InvalidPem { path: PathBuf, expected: &'static str },
    #[error(
        "without namespaces, programs can read the secret in the --nats URL; put it in a file for --nats-credentials"
    )]
    SecretInUrl,
    /// This leaves out the path, because the user may have given the secret itself in its place.
    #[error(
        "--nats-credentials names no file that can be read: {0}; it takes the name of a file that holds the secret"
    )]
    UnreadableCredentials(io::Error),
    #[error("cannot connect to {url}: {cause}; {remedy}")]
    Connect { url: String, cause: String, remedy: &'static str },
    #[error("{url} has no JetStream; start it as `nats-server -js`")]
    NoJetStream { url: String },
    #[error("{url} takes messages of {max_payload} at most; set its max_payload to 1MB")]
    SmallPayload { url: String, max_payload: ByteSize },
    #[error(
        "cannot use JetStream at {url}: {cause}; check the account's limits and the user's permissions"
    )]
    JetStream { url: String, cause: async_nats::Error },
    #[error("cannot start: {0}")]
    Start(#[from] io::Error),
}
