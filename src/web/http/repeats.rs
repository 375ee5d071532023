//! Makes a request safe to send twice, as a double click or a lost reply does.
//!
//! A form's address holds a random key, which [`once`] adds when its page is made. A program sends the
//! header `Idempotency-Key`. A request that repeats a successful one, with the same key and body, does
//! nothing and gets the same response. If the first is still under way, it waits for that.

use std::sync::Arc;

use axum::body::{Bytes, to_bytes};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use tokio::sync::OnceCell;

use super::recent::Recent;
use super::{HttpError, RequestContext};
use crate::web::service::secrets::new_secret;

#[derive(Default)]
pub struct Repeats(Recent<Arc<OnceCell<SavedResponse>>>);

type SavedResponse = (StatusCode, HeaderMap, Bytes);

/// Returns the address for a form that must not take effect twice.
pub fn once(path: impl AsRef<str>) -> askama::Result<String> {
    Ok(format!("{}?once={}", path.as_ref(), new_secret().map_err(askama::Error::custom)?))
}

impl Repeats {
    /// Returns the response to an earlier request like this one, or else that of `handle`.
    pub async fn respond(
        &self,
        context: &RequestContext,
        body: &[u8],
        handle: impl Future<Output = Response>,
    ) -> Response {
        let Some(key) = key_of(context, body) else { return handle.await };
        let saved = self.0.get_or_insert(key, Arc::default());
        let handle_and_save = async || {
            let response = handle.await;
            if response.status().is_client_error() || response.status().is_server_error() {
                return Err(Box::new(response));
            }
            let (head, body) = response.into_parts();
            match to_bytes(body, usize::MAX).await {
                Ok(bytes) => Ok((head.status, head.headers, bytes)),
                Err(error) => Err(HttpError::internal(error).into_response().into()),
            }
        };
        match saved.get_or_try_init(handle_and_save).await {
            Ok(saved) => saved.clone().into_response(),
            Err(refusal) => *refusal,
        }
    }
}

fn key_of(context: &RequestContext, body: &[u8]) -> Option<blake3::Hash> {
    let uri = &context.request.uri;
    let key = match context.header("idempotency-key") {
        _ if context.request.method.is_safe() => return None,
        // A program may choose a key that another account uses too.
        Some(key) => format!("{:?} {key}", context.account.as_ref().map(|account| account.id)),
        // A form's key is a secret. It goes without the account, which joining changes.
        None => uri.query()?.strip_prefix("once=")?.to_owned(),
    };
    let mut hasher = blake3::Hasher::new();
    hasher.update(format!("{} {key}\n", uri.path()).as_bytes());

    // A browser separates uploaded files by another random line each time.
    let boundary = context.header("content-type").and_then(|kind| kind.split_once("boundary="));
    let separator = boundary.map(|(_, boundary)| format!("--{boundary}"));
    for line in body.split_inclusive(|&byte| byte == b'\n') {
        let rest = separator.as_ref().and_then(|separator| line.strip_prefix(separator.as_bytes()));
        hasher.update(rest.unwrap_or(line));
    }
    Some(hasher.finalize())
}
