//! Starts a worker, and runs its main task, which reacts to heartbeats and to signals.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::StreamExt;
use tokio::signal::unix::{SignalKind, signal};
use tokio::time::{MissedTickBehavior, interval, sleep, timeout};
use tracing::{info, warn};

use super::languages::LanguageSet;
use super::sessions::Sessions;
use super::state::WorkerState;
use crate::cluster::connection::Connection;
use crate::cluster::error::ClusterError;
use crate::cluster::protocol::{Greeting, HEARTBEAT, HEARTBEAT_SUBJECT};
use crate::cluster::settings::ConnectionSettings;
use crate::judge::Engine;
use crate::locking::lock;
use crate::sandbox::host::FILE_TOO_LARGE_SIGNAL;

/// How often a worker that is stopping checks whether its jobs are over.
const STOP_POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Runs a worker that takes as many jobs at once as `engine` runs programs. It takes only the
/// `allowed_languages`, or all installed languages if that list is empty.
///
/// `announce` is called with the descriptions of its toolchains once it is ready. After SIGTERM or
/// SIGINT it finishes the jobs that it holds, and returns. A second signal makes it return at once.
pub fn run(
    engine: Engine,
    settings: &ConnectionSettings,
    name: String,
    allowed_languages: Vec<String>,
    announce: impl FnOnce(Vec<String>),
) -> Result<(), ClusterError> {
    settings.hide_secrets(&engine.builder.sandbox)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let connection = runtime.block_on(Connection::open(settings, &name))?;
    let worker = WorkerState::new(connection, Greeting::new(name)?, engine, allowed_languages);
    let result = runtime.block_on(serve(Arc::new(worker), announce));
    // After a second signal, some threads are still judging, and this does not wait for them.
    runtime.shutdown_background();
    Ok(result?)
}

async fn serve(worker: Arc<WorkerState>, announce: impl FnOnce(Vec<String>)) -> io::Result<()> {
    let empty_table = "";
    let built_in = LanguageSet::new(&worker.engine, empty_table).map_err(io::Error::other)?;
    built_in.clone().detect_toolchains(worker.allowed_languages.clone()).await?;

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // With a handler for this signal, a file past the size limit fails one job and not the worker.
    drop(signal(SignalKind::from_raw(FILE_TOO_LARGE_SIGNAL))?);
    let connection = &worker.connection;
    let mut heartbeats =
        connection.client.subscribe(HEARTBEAT_SUBJECT).await.map_err(io::Error::other)?;
    let mut ticks = interval(*HEARTBEAT);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    announce(built_in.toolchain_descriptions());

    let mut sessions = Sessions::new(worker.clone(), built_in);
    let mut was_up = true;
    while !(worker.is_stopping() && lock(&worker.leases).is_empty()) {
        let stop_signal = async {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        };
        tokio::select! {
            biased;
            () = stop_signal => {
                if worker.is_stopping() {
                    warn!("stopping at once; other workers will get the jobs");
                    break;
                }
                worker.stop_requested.store(true, Ordering::Relaxed);
                info!("stopping once the jobs in hand are done");
                sessions.stop_pulling().await;
            }
            Some(heartbeat) = heartbeats.next() => sessions.on_heartbeat(&heartbeat.payload).await,
            _ = ticks.tick() => {
                sessions.clean_up();
                let is_up = connection.is_up();
                if was_up && !is_up {
                    warn!("lost {}; trying again until it is back", connection.url);
                } else if is_up && !was_up {
                    info!("back at {}", connection.url);
                }
                was_up = is_up;
            }
            () = sleep(STOP_POLL_INTERVAL), if worker.is_stopping() => {}
        }
    }
    let _ = timeout(*HEARTBEAT, connection.client.flush()).await;
    Ok(())
}
