//! The `--nats` flags, with which `verify`, `grade` and `serve` hand their jobs to workers, and
//! with which a worker finds those jobs.

use std::path::PathBuf;
use std::time::Duration;

#[cfg(not(feature = "cluster"))]
use super::missing_feature::missing_feature_error;
#[cfg(feature = "cluster")]
use crate::cluster::{ConnectionSettings, Coordinator};
use crate::config::Config;
use crate::judge::Engine;
use crate::units::parse_duration;

/// How long `verify` and `grade` wait for a worker, unless `--nats-wait` says otherwise.
const DEFAULT_MAX_WAIT: Duration = Duration::from_secs(30);

// The URL may hold a password. So the `Debug` of these flags shows no field, and the URL is not
// parsed by clap, whose errors quote the value.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub struct NatsFlags {
    /// The NATS server that joins workers to those who have jobs, as in nats://HOST:4222
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// A file with USER:PASSWORD, a token or an NKey seed, or a .creds file
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_credentials: Option<PathBuf>,
    /// The authority that signed the server's TLS certificate, in PEM [default: the system's]
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// A TLS certificate to show the server, in PEM
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_cert: Option<PathBuf>,
    /// The key of that certificate, in PEM
    #[arg(long, value_name = "FILE", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

/// The cluster flags of a command that must end, and so cannot wait for a worker for ever.
#[derive(Clone, Debug, clap::Args)]
pub struct BatchFlags {
    #[command(flatten)]
    nats: NatsFlags,
    /// Give up on jobs that no worker can take after this long [default: 30s]
    #[arg(long, value_name = "TIME", requires = "nats", value_parser = parse_duration, help_heading = "Cluster")]
    nats_wait: Option<Duration>,
}

impl std::fmt::Debug for NatsFlags {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NatsFlags").finish_non_exhaustive()
    }
}

impl BatchFlags {
    /// Has workers judge the engine's jobs, if `--nats` is given.
    pub fn delegate(&self, engine: &mut Engine, config: &Config) -> anyhow::Result<()> {
        self.nats.delegate(engine, config, self.nats_wait.unwrap_or(DEFAULT_MAX_WAIT))
    }
}

#[cfg(feature = "cluster")]
impl NatsFlags {
    /// Returns the settings that the flags give, or `None` without `--nats`.
    pub fn settings(&self) -> anyhow::Result<Option<ConnectionSettings>> {
        let Some(url) = &self.nats else { return Ok(None) };
        Ok(Some(ConnectionSettings {
            address: url.parse()?,
            credentials_file: self.nats_credentials.clone(),
            ca_file: self.nats_ca.clone(),
            certificate_file: self.nats_cert.clone(),
            key_file: self.nats_key.clone(),
        }))
    }

    /// Has workers judge the engine's jobs, if `--nats` is given. A job that no worker can take is
    /// given up after `max_wait`.
    pub fn delegate(
        &self,
        engine: &mut Engine,
        config: &Config,
        max_wait: Duration,
    ) -> anyhow::Result<()> {
        if let Some(settings) = self.settings()? {
            settings.hide_secrets(&engine.builder.sandbox)?;
            engine.set_executor(Coordinator::connect(&settings, config, max_wait)?);
        }
        Ok(())
    }
}

#[cfg(not(feature = "cluster"))]
impl NatsFlags {
    /// Refuses `--nats`, since this build has no cluster.
    pub fn delegate(&self, _: &mut Engine, _: &Config, _: Duration) -> anyhow::Result<()> {
        if self.nats.is_some() { Err(missing_feature_error("--nats", "cluster")) } else { Ok(()) }
    }
}
