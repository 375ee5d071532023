//! Accepts connections, within limits on their number and on how long they may stay silent.

use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use super::crowd::Crowd;
use super::limits;
use crate::sandbox::host;

/// Descriptors that connections leave for judging and the database.
const SPARE_DESCRIPTORS: u64 = 512;
const HEADER_BYTES: usize = 64 << 10;

/// The other end of a request's connection.
#[derive(Clone, Copy, Debug)]
pub struct Peer(pub IpAddr);

/// Raises this process's limit on open files, and says how many connections fit under it.
pub fn capacity() -> usize {
    let wanted = host::raise_open_file_limit(limits::CONNECTIONS as u64 + SPARE_DESCRIPTORS);
    wanted.saturating_sub(SPARE_DESCRIPTORS).max(16) as usize
}

pub fn adopt(listener: std::net::TcpListener) -> io::Result<TcpListener> {
    listener.set_nonblocking(true)?;
    // The default backlog of 128 would drop a class that arrives at once.
    host::set_backlog(&listener, 4096)?;
    TcpListener::from_std(listener)
}

pub async fn serve(listener: TcpListener, router: Router, capacity: usize) {
    let (room, crowd) = (Arc::new(Semaphore::new(capacity)), Crowd::new(capacity));
    while let Ok(place) = Arc::clone(&room).acquire_owned().await {
        let Ok((stream, peer)) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        let Some(share) = crowd.admit(peer.ip()) else { continue };
        let _ = stream.set_nodelay(true);
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(Peer(peer.ip()));
            router.call(request)
        });
        tokio::spawn(async move {
            let mut http = http1::Builder::new();
            http.timer(TokioTimer::new()).header_read_timeout(limits::PATIENCE);
            let _ = http
                .max_buf_size(HEADER_BYTES)
                .serve_connection(TokioIo::new(stream), service)
                .await;
            drop((place, share));
        });
    }
}
