//! Serves the teacher's desk on loopback.
//!
//! Requests are guarded as those of a judge without accounts are (see `guard`). Every address also starts
//! with a secret, which keeps out the machine's other users.

use std::io;
use std::net::TcpListener;
use std::sync::Arc;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Form, Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::middleware::{Next, from_fn, from_fn_with_state, map_response};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use serde::Deserialize;
use tokio::runtime::Runtime;
use tokio::signal::unix::{SignalKind, signal};

use super::blocking::allow_blocking;
use super::guard::{add_security_headers, is_cross_site, is_host_loopback};
use super::listener::spawn_listener;
use crate::report::html::{self, DeskView, MarkingPage};
use crate::sandbox::host;
use crate::web::desk::{Action, ActionError, Desk};
use crate::web::service::secrets::new_secret;

const MAX_CONNECTIONS: usize = 256;
const MAX_BODY_BYTES: usize = 1 << 20;

/// The desk is served for as long as this lives.
pub struct DeskServer {
    /// The address of the desk's first page, with its secret.
    pub address: String,
    runtime: Option<Runtime>,
}

/// Which student's page is wanted, and in what form.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StudentQuery {
    id: String,
    anonymous: bool,
    /// Whether only the page's body is wanted, for a script to put in place.
    part: bool,
}

/// Starts serving. SIGINT and SIGTERM tell the desk to stop.
pub fn serve_desk(desk: Arc<Desk>, listener: TcpListener) -> io::Result<DeskServer> {
    let secret = new_secret()?;
    let address = format!("http://{}/{secret}/", listener.local_addr()?);
    let router = Router::new()
        .route("/{secret}/", get(overview))
        .route("/{secret}/student", get(student).post(mark))
        .route("/{secret}/feedback", get(feedback))
        .route("/{secret}/act", post(act))
        .route("/{secret}/status", get(status))
        .route("/favicon.ico", get(StatusCode::NO_CONTENT))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(from_fn_with_state(blake3::hash(secret.as_bytes()), admit))
        .layer(from_fn(allow_blocking))
        .layer(map_response(add_security_headers))
        .with_state(desk.clone());

    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let context = runtime.enter();
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    // With a handler for this signal, a limit on file size fails a write and does not end the process.
    drop(signal(SignalKind::from_raw(host::FILE_TOO_LARGE_SIGNAL))?);
    spawn_listener(listener, router, MAX_CONNECTIONS)?;
    tokio::spawn(async move {
        let mut next_signal = async || {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
        };
        next_signal().await;
        tracing::info!(
            "stopping once the gradebook is up to date; interrupt again to stop at once"
        );
        desk.stop();
        next_signal().await;
        std::process::exit(2);
    });
    drop(context);
    Ok(DeskServer { address, runtime: Some(runtime) })
}

impl Drop for DeskServer {
    /// A request may still wait for a regrade that will not come.
    fn drop(&mut self) {
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}

async fn admit(State(secret_hash): State<blake3::Hash>, request: Request, next: Next) -> Response {
    let (parts, body) = request.into_parts();
    let path = parts.uri.path();
    // Hashes are compared in constant time.
    let has_secret =
        blake3::hash(path.split('/').nth(1).unwrap_or_default().as_bytes()) == secret_hash;
    if !is_host_loopback(&parts.headers) || is_cross_site(&parts, None) {
        (StatusCode::FORBIDDEN, "The desk answers only its own pages, on this machine.\n")
            .into_response()
    } else if has_secret || path == "/favicon.ico" {
        next.run(Request::from_parts(parts, body)).await
    } else {
        (
            StatusCode::FORBIDDEN,
            "Open the address that `tribunal review` printed when it last started.\n",
        )
            .into_response()
    }
}

/// Each page has its own policy for scripts and styles, in which only a header can forbid frames.
fn page(markup: String) -> Response {
    ([(CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")], Html(markup)).into_response()
}

async fn overview(State(desk): State<Arc<Desk>>) -> Response {
    page(desk.show(html::desk_page))
}

async fn status(State(desk): State<Arc<Desk>>) -> Response {
    axum::Json(desk.show(|view| view.status)).into_response()
}

async fn student(State(desk): State<Arc<Desk>>, Query(query): Query<StudentQuery>) -> Response {
    let Ok(token) = new_secret() else { return StatusCode::INTERNAL_SERVER_ERROR.into_response() };
    about_student(&desk, &query.id, |view, index| {
        let marking = MarkingPage::new(view, index, query.anonymous, &token);
        if query.part { marking.to_string() } else { marking.whole() }
    })
}

async fn feedback(State(desk): State<Arc<Desk>>, Query(query): Query<StudentQuery>) -> Response {
    about_student(&desk, &query.id, |view, index| {
        html::feedback(view.class, &view.class.students[index])
    })
}

fn about_student(
    desk: &Desk,
    id: &str,
    render: impl FnOnce(DeskView, usize) -> String,
) -> Response {
    desk.show(|view| match view.class.students.iter().position(|it| it.anonymous_id() == id) {
        Some(index) => page(render(view, index)),
        None => (StatusCode::NOT_FOUND, "The class has no such student now.\n").into_response(),
    })
}

/// Does an action on a student's page, and returns that page as it is afterwards.
async fn mark(
    desk: State<Arc<Desk>>,
    query: Query<StudentQuery>,
    Form(action): Form<Action>,
) -> Response {
    match desk.act(&action) {
        Ok(()) => student(desk, query).await,
        Err(error) => refusal(&error),
    }
}

async fn act(State(desk): State<Arc<Desk>>, Form(action): Form<Action>) -> Response {
    desk.act(&action)
        .map_or_else(|error| refusal(&error), |()| StatusCode::NO_CONTENT.into_response())
}

fn refusal(error: &ActionError) -> Response {
    let status = match error {
        ActionError::Invalid(_) => StatusCode::BAD_REQUEST,
        ActionError::BrokenFile(_) => StatusCode::CONFLICT,
        ActionError::Unwritten(..) => StatusCode::INSUFFICIENT_STORAGE,
    };
    (status, error.to_string()).into_response()
}
