//! Reads a request's body into memory, within limits on its size and its time.
//!
//! axum's own limit stops reading as soon as a body is too large. A client that is still sending
//! then sees a broken connection instead of the refusal. So this reads on, and drops the excess.

use std::time::Duration;

use axum::body::{Body, Bytes, HttpBody};
use axum::http::StatusCode;
use futures_util::StreamExt;

use super::{HttpError, HttpResult};
use crate::web::service::ServiceError;

/// Beyond this many bytes, a body is not even read in order to be dropped.
const MAX_DRAINED_BYTES: usize = 64 << 20;
const BODY_TIMEOUT: Duration = Duration::from_secs(60);

pub async fn read_body(body: Body, max_bytes: usize) -> HttpResult<Bytes> {
    let too_large = ServiceError::TooLarge { what: "request", max_bytes };
    if body.size_hint().lower() > MAX_DRAINED_BYTES as u64 {
        return Err(too_large.into());
    }

    let read = async {
        let mut chunks = body.into_data_stream();
        let mut kept = Vec::new();
        let mut length = 0;
        while length <= MAX_DRAINED_BYTES
            && let Some(chunk) = chunks.next().await
        {
            let chunk = chunk.map_err(|_| HttpError::bad_request("The request broke off."))?;
            length += chunk.len();
            if length <= max_bytes {
                kept.extend_from_slice(&chunk);
            }
        }
        if length > max_bytes { Err(too_large.into()) } else { Ok(kept.into()) }
    };
    tokio::time::timeout(BODY_TIMEOUT, read).await.map_err(|_| {
        HttpError::new(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive.")
    })?
}

/// Reads a body that is not wanted, and keeps none of it.
pub async fn discard_body(body: Body) {
    let max_kept_bytes = 0;
    let _ = read_body(body, max_kept_bytes).await;
}
