//! Accepts connections, and serves a router on each of them.
//!
//! This stands in for `axum::serve`, which limits neither the number of connections nor how long a
//! client may stay silent.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::address_quota::AddressQuota;
use crate::sandbox::host;

/// The longest that a client may take to send a request's headers, or may wait between requests.
const HEADER_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_HEADER_BYTES: usize = 64 << 10;
/// The default backlog of 128 would drop the connections of a class that arrives all at once.
const BACKLOG: i32 = 4096;

/// Serves `router` on the current runtime from now on. Each request gets its peer's address as a
/// `ConnectInfo<IpAddr>`.
pub fn spawn_listener(
    listener: std::net::TcpListener,
    router: Router,
    max_connections: usize,
) -> io::Result<()> {
    listener.set_nonblocking(true)?;
    host::set_backlog(&listener, BACKLOG)?;
    tokio::spawn(accept_forever(TcpListener::from_std(listener)?, router, max_connections));
    Ok(())
}

async fn accept_forever(listener: TcpListener, router: Router, max_connections: usize) {
    let free_connections = Arc::new(Semaphore::new(max_connections));
    let mut quota = AddressQuota::new(max_connections);
    while let Ok(connection_permit) = free_connections.clone().acquire_owned().await {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Some(address_permit) = quota.admit(peer.ip()) else { continue };
        let _ = stream.set_nodelay(true);

        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: Request<_>| {
            request.extensions_mut().insert(ConnectInfo(peer.ip()));
            router.call(request)
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEADER_TIMEOUT)
            .max_buf_size(MAX_HEADER_BYTES)
            .serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move {
            let _ = connection.await;
            drop((connection_permit, address_permit));
        });
    }
}
