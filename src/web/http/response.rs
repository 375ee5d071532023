//! Builds the kinds of response that several handlers give.

use askama::Template;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::Serialize;

use super::{HttpError, HttpResult};
use crate::report::json_document;
use crate::web::links;

pub fn with_type(media_type: &str, body: impl IntoResponse) -> Response {
    ([(CONTENT_TYPE, media_type)], body).into_response()
}

/// Lays `value` out as the command line's JSON reports are laid out.
pub fn json(value: impl Serialize) -> Response {
    with_type("application/json", json_document(&value))
}

pub fn html(template: impl Template) -> HttpResult {
    Ok(Html(template.render().map_err(HttpError::internal)?).into_response())
}

/// Sends the client on to `path` with the status 303.
pub fn redirect(path: &str) -> Response {
    Redirect::to(path).into_response()
}

/// Has the browser save `body` as a file, instead of showing it.
pub fn download(media_type: &str, file_name: &str, body: impl IntoResponse) -> Response {
    let disposition = format!("attachment; filename*=UTF-8''{}", links::encode(file_name));
    with_type(media_type, ([(CONTENT_DISPOSITION, disposition)], body))
}
