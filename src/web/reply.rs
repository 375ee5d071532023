//! What a handler returns: a response, a wish to wait, or a refusal in words for its reader.

use std::future::Future;
use std::io;
use std::pin::Pin;
use std::time::Duration;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::{self, HeaderName, HeaderValue};
use axum::response::Response;
use serde::Serialize;

use super::links;
use super::store::StoreError;

pub type Outcome = Result<Reply, Refusal>;

pub enum Reply {
    Now(Response),
    /// The handler is called once more when this ends, and holds no thread meanwhile.
    After(Pin<Box<dyn Future<Output = ()> + Send>>),
}

impl Reply {
    pub fn of(media_type: &'static str, body: impl Into<Body>) -> Self {
        Self::Now(Response::new(body.into())).with(header::CONTENT_TYPE, media_type)
    }

    pub fn html(markup: String) -> Self {
        Self::of("text/html; charset=utf-8", markup)
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::of("application/json", crate::report::json_document(value))
    }

    pub fn redirect(to: &str) -> Self {
        Self::Now(Response::default()).status(StatusCode::SEE_OTHER).with(header::LOCATION, to)
    }

    pub fn download(media_type: &'static str, name: &str, body: impl Into<Body>) -> Self {
        let disposition = format!("attachment; filename*=UTF-8''{}", links::encoded(name));
        Self::of(media_type, body).with(header::CONTENT_DISPOSITION, &disposition)
    }

    /// Waits for `event`, but no longer than `most`.
    pub fn after(most: Duration, event: impl Future<Output = ()> + Send + 'static) -> Self {
        Self::After(Box::pin(async move { drop(tokio::time::timeout(most, event).await) }))
    }

    pub fn status(mut self, status: StatusCode) -> Self {
        if let Self::Now(response) = &mut self {
            *response.status_mut() = status;
        }
        self
    }

    /// A value that no header can hold is left out.
    pub fn with(mut self, name: HeaderName, value: &str) -> Self {
        if let (Self::Now(response), Ok(value)) = (&mut self, HeaderValue::from_str(value)) {
            response.headers_mut().append(name, value);
        }
        self
    }
}

#[derive(Debug)]
pub struct Refusal {
    pub status: StatusCode,
    pub message: String,
    pub retry_after: Option<u64>,
    /// For the host's log alone.
    pub cause: Option<String>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), retry_after: None, cause: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    /// The same for what does not exist and for what the caller may not know of.
    pub fn absent(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    pub fn too_large(message: impl Into<String>) -> Self {
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    pub fn too_often(reason: &str, wait: Duration) -> Self {
        let seconds = wait.as_secs() + 1;
        let message = format!("{reason} Try again in {seconds} s.");
        Self { retry_after: Some(seconds), ..Self::new(StatusCode::TOO_MANY_REQUESTS, message) }
    }

    pub fn internal(cause: impl ToString) -> Self {
        let message = "The judge failed. Its log has the details.";
        Self {
            cause: Some(cause.to_string()),
            ..Self::new(StatusCode::INTERNAL_SERVER_ERROR, message)
        }
    }
}

impl From<StoreError> for Refusal {
    fn from(error: StoreError) -> Self {
        let mut refusal = Self::internal(format!("cannot use the database: {error}"));
        if error.is_about_space() {
            refusal.status = StatusCode::INSUFFICIENT_STORAGE;
            refusal.message =
                "The judge's disk is full or cannot be written, so this was not saved. \
                Everything from before is safe. Try again when its host has freed some space."
                    .to_owned();
        }
        refusal
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::internal(error)
    }
}

impl From<askama::Error> for Refusal {
    fn from(error: askama::Error) -> Self {
        Self::internal(error)
    }
}
