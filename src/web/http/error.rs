//! [`HttpError`] is a refused or failed request, with its status and a message for the user.
//!
//! This is the one place where the service's errors get their status codes.

use std::fmt::Display;

use axum::Extension;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tracing::warn;

use crate::web::service::{ServiceError, StoreError};

pub type HttpResult<T = Response> = Result<T, HttpError>;

#[derive(Clone)]
pub struct HttpError {
    pub status: StatusCode,
    pub message: String,
    pub retry_after_seconds: Option<u64>,
}

impl HttpError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string(), retry_after_seconds: None }
    }

    pub fn bad_request(message: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    /// `what` is the kind of thing that was asked for, such as "file".
    pub fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("There is no such {what}."))
    }

    /// Writes `cause` to the server's log, and makes an error that tells the user nothing of it.
    pub fn internal(cause: impl Display) -> Self {
        warn!("{cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "The judge failed. Its log has the details.")
    }
}

impl From<ServiceError> for HttpError {
    fn from(error: ServiceError) -> Self {
        use ServiceError::*;

        let status = match &error {
            Invalid(_) => StatusCode::BAD_REQUEST,
            NotLoggedIn | WrongPassword => StatusCode::UNAUTHORIZED,
            Forbidden(_) | Suspended => StatusCode::FORBIDDEN,
            NotFound(_) | NotOffered(_) | RunForgotten => StatusCode::NOT_FOUND,
            NameTaken | NumberTaken => StatusCode::CONFLICT,
            TooLarge { .. } => StatusCode::PAYLOAD_TOO_LARGE,
            ProblemBroken(_) => StatusCode::SERVICE_UNAVAILABLE,
            TooFrequent { wait_seconds, .. } => {
                let retry_after_seconds = Some(*wait_seconds);
                return Self {
                    retry_after_seconds,
                    ..Self::new(StatusCode::TOO_MANY_REQUESTS, error)
                };
            }
            Store(cause) if cause.is_out_of_space() => {
                warn!("{error}");
                let message = "The judge's disk is full or cannot be written, so this was not saved. \
                    Everything from before is safe. Try again when its host has freed some space.";
                return Self::new(StatusCode::INSUFFICIENT_STORAGE, message);
            }
            Store(_) | Io(_) => return Self::internal(error),
        };
        Self::new(status, error)
    }
}

impl From<StoreError> for HttpError {
    fn from(error: StoreError) -> Self {
        ServiceError::Store(error).into()
    }
}

/// The response has no body yet. It carries the error to `admission`, which knows whether the
/// client wants a page or JSON.
impl IntoResponse for HttpError {
    fn into_response(self) -> Response {
        (self.status, Extension(self)).into_response()
    }
}
