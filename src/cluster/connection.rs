//! The connection to NATS, and the two things that all coordinators and workers share there: the
//! stream of waiting jobs, and the object store of blobs.
//!
//! Either may vanish when the server restarts, so each is created again whenever it is absent.

use std::net::IpAddr;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use async_nats::connection::State;
use async_nats::jetstream::object_store::{self, ObjectStore};
use async_nats::jetstream::stream::{self, RetentionPolicy, Stream};
use async_nats::jetstream::{self, Context};
use async_nats::subject::ToSubject;
use async_nats::{Client, ConnectError, ConnectErrorKind, Error, Event};
use tokio::time::{sleep, timeout};

use super::error::ClusterError;
use super::protocol::{BLOB_BUCKET, JOB_STREAM, MIN_PAYLOAD, queue_subject};
use super::settings::ConnectionSettings;
use super::warnings::warn_once;
use crate::units::ByteSize;

/// How long the server keeps a job or a blob. Either is sent again if it is needed later.
const MAX_AGE: Duration = Duration::from_secs(60 * 60);
/// With this many replicas in a NATS cluster, the jobs and blobs outlive any one server.
const REPLICAS: usize = 3;
/// How long the servers of a NATS cluster may take to elect a leader.
const ELECTION_TIMEOUT: Duration = Duration::from_secs(30);
const PING_INTERVAL: Duration = Duration::from_secs(5);
const PUBLISH_TIMEOUT: Duration = Duration::from_millis(250);

/// A connection that reconnects by itself whenever it is lost.
#[derive(Clone)]
pub struct Connection {
    pub client: Client,
    pub jetstream: Context,
    /// The server's address without any secret, for messages.
    pub url: String,
}

impl Connection {
    /// Connects as the process `name`. It fails if the server cannot be reached now, lacks
    /// JetStream, or takes only small messages.
    pub async fn open(settings: &ConnectionSettings, name: &str) -> Result<Self, ClusterError> {
        let url = settings.address.to_string();
        let logged_url = url.clone();
        let options = settings
            .connect_options()?
            .name(format!("tribunal {name}"))
            .ping_interval(PING_INTERVAL)
            .reconnect_delay_callback(reconnect_delay)
            .event_callback(move |event| {
                log_refusal(&logged_url, event);
                async {}
            });
        let client = options.connect(&settings.address.servers).await.map_err(|error| {
            // The library repeats itself when it reports a refused login.
            let cause = error.to_string().replace(": nats: authorization violation", "");
            ClusterError::Connect { url: url.clone(), cause, remedy: remedy(&error) }
        })?;

        let server = client.server_info();
        if !server.jetstream {
            return Err(ClusterError::NoJetStream { url });
        }
        if server.max_payload < MIN_PAYLOAD {
            let max_payload = ByteSize(server.max_payload as u64);
            return Err(ClusterError::SmallPayload { url, max_payload });
        }
        let is_loopback = server.host == "localhost"
            || server.host.parse().is_ok_and(|host: IpAddr| host.is_loopback());
        if !server.auth_required && settings.certificate_file.is_none() && !is_loopback {
            tracing::warn!(
                "{url} asks for no credentials, so whoever can reach it can read the cases, forge \
                 results and run commands on the workers; give it an `authorization` in its settings"
            );
        }
        Ok(Self { jetstream: jetstream::new(client.clone()), client, url })
    }

    pub fn is_up(&self) -> bool {
        self.client.connection_state() == State::Connected
    }

    /// Returns a number that grows with each reconnection.
    pub fn connect_count(&self) -> u64 {
        self.client.statistics().connects.load(Ordering::Relaxed)
    }

    /// Publishes a message that may be lost. It does not wait for a server that is down.
    pub async fn try_publish(&self, subject: impl ToSubject, message: Vec<u8>) {
        if self.is_up() {
            let _ = timeout(PUBLISH_TIMEOUT, self.client.publish(subject, message.into())).await;
        }
    }

    /// Creates the job stream and the object store. In a NATS cluster, creation fails until there
    /// is a leader, so this function tries again for a while.
    pub async fn create_storage(&self) -> Result<(), Error> {
        let started = Instant::now();
        let mut is_first_try = true;
        loop {
            let Err(error) = self.try_create_storage().await else { return Ok(()) };
            let may_lack_leader = self.is_clustered() && started.elapsed() < ELECTION_TIMEOUT;
            // If two coordinators create a stream at the same moment, the server tells one of them
            // that its subjects overlap with the other's.
            let may_have_raced = is_first_try && error.to_string().contains("subjects overlap");
            if !may_lack_leader && !may_have_raced {
                return Err(error);
            }
            is_first_try = false;
            sleep(Duration::from_secs(1)).await;
        }
    }

    async fn try_create_storage(&self) -> Result<(), Error> {
        self.job_stream().await?;
        self.blob_store().await?;
        Ok(())
    }

    /// Returns the stream that holds all queues, and creates it if it is absent.
    pub async fn job_stream(&self) -> Result<Stream, Error> {
        let create = |num_replicas| {
            self.jetstream.get_or_create_stream(stream::Config {
                num_replicas,
                name: JOB_STREAM.to_owned(),
                subjects: vec![queue_subject(">")],
                retention: RetentionPolicy::WorkQueue,
                max_age: MAX_AGE,
                ..Default::default()
            })
        };
        Ok(self.create_replicated(create).await?)
    }

    /// Returns the store that holds all blobs, and creates it if it is absent.
    pub async fn blob_store(&self) -> Result<ObjectStore, Error> {
        if let Ok(store) = self.jetstream.get_object_store(BLOB_BUCKET).await {
            return Ok(store);
        }
        let create = |num_replicas| {
            self.jetstream.create_object_store(object_store::Config {
                num_replicas,
                bucket: BLOB_BUCKET.to_owned(),
                max_age: MAX_AGE,
                ..Default::default()
            })
        };
        Ok(self.create_replicated(create).await?)
    }

    /// Removes all blobs from the store. Workers ask again for those that they still need.
    pub async fn clear_blob_store(&self) {
        if let Ok(stream) = self.jetstream.get_stream_no_info(format!("OBJ_{BLOB_BUCKET}")).await {
            let _ = stream.purge().await;
        }
    }

    /// Calls `create` with a number of replicas. It falls back to one replica where there are too
    /// few servers, or the account allows no more.
    async fn create_replicated<T, E, F>(&self, create: impl Fn(usize) -> F) -> Result<T, E>
    where
        F: Future<Output = Result<T, E>>,
    {
        if self.is_clustered()
            && let Ok(created) = create(REPLICAS).await
        {
            return Ok(created);
        }
        create(1).await
    }

    fn is_clustered(&self) -> bool {
        self.client.server_info().cluster.is_some()
    }
}

/// Returns a delay that starts at zero and grows to one second.
fn reconnect_delay(attempts: usize) -> Duration {
    Duration::from_millis(100) * attempts.saturating_sub(1).min(10) as u32
}

/// Logs what the server refuses after the connection is made, such as a missing permission.
fn log_refusal(url: &str, event: Event) {
    let refusal = match event {
        Event::ServerError(error) => error.to_string(),
        Event::ClientError(error) if error.to_string().contains("authorization") => {
            error.to_string()
        }
        _ => return,
    };
    warn_once(&format!("{url} refuses: {refusal}"));
}

/// Returns what the user can do about a failure to connect.
fn remedy(error: &ConnectError) -> &'static str {
    // The library gives the details of TLS only as text, and reports most failed handshakes as
    // I/O errors.
    let text = error.to_string().to_lowercase();
    let kind = if text.contains("certificate") { ConnectErrorKind::Tls } else { error.kind() };
    match kind {
        ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
            "give the right credentials, in a file for --nats-credentials"
        }
        // This is the TLS library's error `CaUsedAsEndEntity`.
        ConnectErrorKind::Tls if text.contains("causedasendentity") => {
            "the server's certificate is an authority's; make it anew with `-addext basicConstraints=CA:FALSE`"
        }
        ConnectErrorKind::Tls if text.contains("could not add certificate or key") => {
            "--nats-key must be the key of --nats-cert, and that must be of X.509 version 3, as one with extensions is"
        }
        ConnectErrorKind::Tls if text.contains("does not offer it") => {
            "give the server a certificate, or use nats:// without --nats-ca and --nats-cert"
        }
        ConnectErrorKind::Tls => {
            "--nats-ca names who signed the server's certificate, and --nats-cert with --nats-key gives our own"
        }
        _ => {
            "check the URL, that `nats-server -js` runs there, and whether it asks for --nats-cert"
        }
    }
}
