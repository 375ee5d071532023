//! Builds the site's router from the table in `routes`, and starts serving it.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::handler::Handler;
use axum::http::StatusCode;
use axum::middleware::{from_fn, from_fn_with_state, map_response};

use super::HttpError;
use super::admission::{Admission, admit};
use super::blocking::allow_blocking;
use super::guard::{PublicUrl, add_security_headers};
use super::listener::spawn_listener;
use super::routes::{Audience, Rules, all_routes};
use crate::sandbox::host;
use crate::web::service::Service;

const MAX_CONNECTIONS: u64 = 8192;
/// The file descriptors that connections must leave for judging and the database.
const RESERVED_DESCRIPTORS: u64 = 512;

/// Serves the site on the current runtime from now on.
pub fn spawn_site(
    listener: TcpListener,
    service: Arc<Service>,
    public_url: Option<PublicUrl>,
) -> io::Result<()> {
    let has_accounts = service.has_accounts();
    let admission = Arc::new(Admission::new(service, public_url));
    let admit_by = |rules| from_fn_with_state((admission.clone(), rules), admit);

    let mut router = Router::new();
    for route in all_routes() {
        if has_accounts || !route.needs_accounts {
            router = router.route(route.path, route.handler.route_layer(admit_by(route.rules)));
        }
    }

    let wrong_method = async || {
        let message = "This address does not take that kind of request.";
        HttpError::new(StatusCode::METHOD_NOT_ALLOWED, message)
    };
    let wrong_path = async || HttpError::not_found("page");
    let admit_anyone = admit_by(Rules::without_body(Audience::Anyone));
    let router = router
        .method_not_allowed_fallback(wrong_method.layer(admit_anyone.clone()))
        .fallback(wrong_path.layer(admit_anyone))
        // Admission has already read the body, within the route's own limit.
        .layer(DefaultBodyLimit::disable())
        .layer(from_fn(allow_blocking))
        .layer(map_response(add_security_headers))
        .with_state(());

    let descriptors = host::raise_open_file_limit(MAX_CONNECTIONS + RESERVED_DESCRIPTORS);
    let max_connections = descriptors.saturating_sub(RESERVED_DESCRIPTORS).max(16);
    spawn_listener(listener, router, max_connections as usize)
}
