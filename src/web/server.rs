//! Runs the service's threads and the HTTP listeners, until the process is told to stop.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tokio::signal::unix::{SignalKind, signal};

use super::http::{self, PublicUrl};
use super::service::{Service, start_threads};
use crate::sandbox::host;

/// Serves the site on `listener`, and takes problems from the Competitive Companion extension on
/// `companion`. Calls `announce` once both accept requests, and returns on SIGINT or SIGTERM.
/// Submissions that are pending by then are judged after the next start.
pub fn serve(
    service: &Arc<Service>,
    public_url: Option<PublicUrl>,
    listener: TcpListener,
    companion: Option<TcpListener>,
    announce: impl FnOnce(),
) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(service.engine.width().min(4))
        .thread_keep_alive(Duration::from_secs(5))
        .enable_all()
        .build()?;

    let result = runtime.block_on(async {
        let mut interrupt = signal(SignalKind::interrupt())?;
        let mut terminate = signal(SignalKind::terminate())?;
        // Once this signal has a handler, a limit on file size fails the write that exceeds it,
        // instead of ending the process. The handler outlives the stream.
        drop(signal(SignalKind::from_raw(host::FILE_TOO_LARGE_SIGNAL))?);

        start_threads(service.clone())?;
        http::spawn_site(listener, service.clone(), public_url)?;
        if let Some(listener) = companion {
            http::spawn_companion(listener, service.clone())?;
        }
        announce();

        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        service.is_stopping.store(true, Ordering::Relaxed);
        Ok(())
    });
    runtime.shutdown_timeout(Duration::from_secs(2));
    if let Err(error) = service.store.checkpoint() {
        tracing::warn!(
            "the database's log could not be merged into it, so keep both files: {error}"
        );
    }
    result
}
