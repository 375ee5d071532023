//! The flags that lead to a NATS server, and the choice of who judges.

use std::path::PathBuf;
use std::time::Duration;

#[cfg(feature = "cluster")]
use super::console;
#[cfg(feature = "cluster")]
use crate::cluster::{Access, Coordinator, Voice};
use crate::config::Config;
use crate::judge::Engine;
use crate::units::parse_duration;

/// How long `verify` and `grade` wait for a worker.
const PATIENCE: Duration = Duration::from_secs(30);

// The URL may hold a password. So `Debug` shows nothing, and clap, whose errors quote values, does
// not parse it.
#[derive(clap::Args)]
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

/// The same for a command that ends, and so cannot wait for ever.
#[derive(Debug, clap::Args)]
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
    pub fn delegate(&self, engine: &mut Engine, config: &Config) -> anyhow::Result<()> {
        self.nats.delegate(engine, config, self.nats_wait.unwrap_or(PATIENCE))
    }
}

#[cfg(feature = "cluster")]
pub const VOICE: Voice = Voice {
    note: |text| {
        console::make_way();
        console::note(text);
    },
    warn: |text| {
        console::make_way();
        console::warn(text);
    },
};

#[cfg(feature = "cluster")]
impl NatsFlags {
    pub fn access(&self) -> anyhow::Result<Option<Access>> {
        let Some(url) = &self.nats else { return Ok(None) };
        Ok(Some(Access {
            address: url.parse()?,
            credentials: self.nats_credentials.clone(),
            authority: self.nats_ca.clone(),
            identity: self.nats_cert.clone().zip(self.nats_key.clone()),
        }))
    }

    /// Has workers judge the engine's jobs, if a server is named.
    pub fn delegate(
        &self,
        engine: &mut Engine,
        config: &Config,
        patience: Duration,
    ) -> anyhow::Result<()> {
        if let Some(access) = self.access()? {
            access.conceal(&engine.builder.sandbox)?;
            engine.set_executor(Coordinator::connect(&access, config, patience, VOICE)?);
        }
        Ok(())
    }
}

#[cfg(not(feature = "cluster"))]
impl NatsFlags {
    pub fn delegate(&self, _: &mut Engine, _: &Config, _: Duration) -> anyhow::Result<()> {
        self.nats.as_ref().map_or(Ok(()), |_| Err(super::absent("--nats", "cluster")))
    }
}
