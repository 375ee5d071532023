//! The port on which the Competitive Companion extension hands in problems.

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;

use super::app::App;
use super::reply::Refusal;
use super::{companion, dispatch, guard};

pub const CONNECTIONS: usize = 32;

pub fn router(app: &Arc<App>) -> Router {
    let app = Arc::clone(app);
    let handler = async move |request: Request| match receive(&app, request).await {
        Ok(()) => (StatusCode::OK, String::new()),
        Err(Refusal { status, message, cause, .. }) => {
            // The extension shows no reply, so the terminal is the only place to say it.
            (app.warn)(&format!(
                "a problem from the browser was not saved: {}",
                cause.as_ref().unwrap_or(&message)
            ));
            (status, message)
        }
    };
    Router::new().route("/", post(handler))
}

async fn receive(app: &Arc<App>, request: Request) -> Result<(), Refusal> {
    if !is_from_extension(request.headers()) {
        return Err(Refusal::forbidden(
            "it did not come from an extension or a program on this machine",
        ));
    }
    let body = dispatch::read_body(request.into_body(), companion::MAX_BYTES).await?;
    let app = Arc::clone(app);
    let save = move || {
        let folder = app.library.paths().first().ok_or_else(|| Refusal::absent("folder"))?;
        let saved =
            companion::save(folder, &body).map_err(|error| Refusal::invalid(error.to_string()))?;
        app.refresh(false);
        (app.note)(&format!(
            "{} {}",
            if saved.is_new { "saved" } else { "already have" },
            saved.path.display()
        ));
        Ok(())
    };
    tokio::task::spawn_blocking(save).await.map_err(Refusal::internal)?
}

/// Some browsers give an extension the origin `null`, which a web page can have too. But a page
/// cannot send JSON without asking leave first, and none is given.
fn is_from_extension(headers: &HeaderMap) -> bool {
    let schemes = ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
    let is_extension =
        |origin: &str| origin == "null" || schemes.iter().any(|scheme| origin.starts_with(scheme));
    guard::names_loopback(headers)
        && guard::is_json(headers)
        && guard::text(headers, "origin").is_none_or(is_extension)
}
