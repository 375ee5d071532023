//! The second port, on which the Competitive Companion browser extension hands in problems.
//!
//! It listens on loopback only, and refuses requests from web pages.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::from_fn;
use axum::routing::post;
use tracing::{info, warn};

use super::blocking::allow_blocking;
use super::body::read_body;
use super::guard::{header_text, is_host_loopback};
use super::listener::spawn_listener;
use super::{HttpError, HttpResult};
use crate::web::service::companion::{MAX_MESSAGE_BYTES, save_problem};
use crate::web::service::{RefreshMode, Service, refresh_problems};

const MAX_CONNECTIONS: usize = 32;
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];

/// Takes problems on the current runtime from now on.
pub fn spawn_companion(listener: TcpListener, service: Arc<Service>) -> io::Result<()> {
    let router = Router::new().route("/", post(receive)).layer(from_fn(allow_blocking));
    spawn_listener(listener, router.with_state(service), MAX_CONNECTIONS)
}

async fn receive(State(service): State<Arc<Service>>, request: Request) -> (StatusCode, String) {
    let Err(error) = save(&service, request).await else { return (StatusCode::OK, String::new()) };
    // The extension shows no response, so the server's terminal is the only place to tell the user.
    warn!("a problem from the browser was not saved: {}", error.message);
    (error.status, error.message)
}

async fn save(service: &Service, request: Request) -> HttpResult<()> {
    if !is_from_extension(request.headers()) {
        let message = "it did not come from an extension or a program on this machine";
        return Err(HttpError::forbidden(message));
    }
    let json = read_body(request.into_body(), MAX_MESSAGE_BYTES).await?;
    let folder = &service.library.sources.paths[0];
    let saved = save_problem(folder, &json).map_err(HttpError::bad_request)?;
    refresh_problems(service, RefreshMode::Immediate);
    info!("{} {}", if saved.is_new { "saved" } else { "already have" }, saved.path.display());
    Ok(())
}

/// Some browsers give an extension the origin `null`, which a web page can have too. But a page
/// cannot send JSON without a CORS preflight, and this server grants none.
fn is_from_extension(headers: &HeaderMap) -> bool {
    let media_type = header_text(headers, "content-type").and_then(|value| value.split(';').next());
    let is_json =
        media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("application/json"));
    let has_extension_origin = header_text(headers, "origin").is_none_or(|origin| {
        origin == "null" || EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme))
    });
    is_host_loopback(headers) && is_json && has_extension_origin
}
