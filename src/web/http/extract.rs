//! Wraps axum's extractors, so that their rejections become this site's own errors.
//!
//! Handlers use these in place of axum's types of the same names.

use std::collections::HashMap;
use std::error::Error;

use axum::body::Bytes;
use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequest, FromRequestParts, MatchedPath, Multipart, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, Uri};
use serde::de::DeserializeOwned;

use super::{HttpError, HttpResult};

/// The variable segments of the path. A segment that cannot be parsed names nothing, and so gives a
/// 404.
pub struct Path<T>(pub T);

/// The query. A field that is left empty counts as absent, since that is how a form leaves a field
/// out.
pub struct Query<T>(pub T);

pub struct Form<T>(pub T);

pub struct Json<T>(pub T);

/// A form with files.
#[derive(Default)]
pub struct Upload {
    /// Each file's name and contents.
    pub files: Vec<(String, Bytes)>,
    pub fields: HashMap<String, String>,
}

impl<T: DeserializeOwned + Send> FromRequestParts<()> for Path<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &()) -> HttpResult<Self> {
        if let Ok(path) = axum::extract::Path::from_request_parts(parts, &()).await {
            return Ok(Self(path.0));
        }
        // The message names the missing thing. That is the route's segment before the first
        // variable, without its plural `s`: `/submissions/{id}/panel` gives "submission".
        let route = parts.extensions.get().map_or("", MatchedPath::as_str);
        let (before_id, _) = route.split_once("s/{").unwrap_or_default();
        Err(HttpError::not_found(before_id.rsplit('/').next().unwrap_or_default()))
    }
}

impl<T: DeserializeOwned> FromRequestParts<()> for Query<T> {
    type Rejection = HttpError;

    async fn from_request_parts(parts: &mut Parts, _: &()) -> HttpResult<Self> {
        let fields = parts.uri.query().unwrap_or_default().split('&');
        let filled: Vec<_> = fields.filter(|field| !field.ends_with('=')).collect();
        let uri: Uri = format!("/?{}", filled.join("&")).parse().map_err(HttpError::internal)?;
        let query = axum::extract::Query::try_from_uri(&uri);
        Ok(Self(query.map_err(|rejection| malformed("address", &rejection))?.0))
    }
}

impl<T: DeserializeOwned> FromRequest<()> for Form<T> {
    type Rejection = HttpError;

    async fn from_request(request: Request, _: &()) -> HttpResult<Self> {
        let form = axum::Form::from_request(request, &()).await;
        Ok(Self(form.map_err(|rejection| malformed("form", &rejection))?.0))
    }
}

impl<T: DeserializeOwned> FromRequest<()> for Json<T> {
    type Rejection = HttpError;

    async fn from_request(request: Request, _: &()) -> HttpResult<Self> {
        match axum::Json::from_request(request, &()).await {
            Ok(json) => Ok(Self(json.0)),
            Err(JsonRejection::MissingJsonContentType(_)) => Err(HttpError::new(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "Send the body as JSON, with `Content-Type: application/json`.",
            )),
            Err(rejection) => Err(malformed("JSON", &rejection)),
        }
    }
}

impl FromRequest<()> for Upload {
    type Rejection = HttpError;

    async fn from_request(request: Request, _: &()) -> HttpResult<Self> {
        let parts = Multipart::from_request(request, &()).await;
        let mut parts = parts.map_err(|rejection| malformed("form", &rejection))?;
        let broken = |error| malformed("form", &error);
        let mut upload = Self::default();
        while let Some(part) = parts.next_field().await.map_err(broken)? {
            match part.file_name().map(str::to_owned) {
                // A browser sends this if no file is chosen.
                Some(name) if name.is_empty() => {}
                Some(name) => upload.files.push((name, part.bytes().await.map_err(broken)?)),
                None => {
                    let name = part.name().unwrap_or_default().to_owned();
                    upload.fields.insert(name, part.text().await.map_err(broken)?);
                }
            }
        }
        Ok(upload)
    }
}

/// Quotes the parser's own message, without the words that axum puts in front of it.
fn malformed(what: &str, rejection: &dyn Error) -> HttpError {
    let outer = rejection.source().unwrap_or(rejection);
    let cause = outer.source().unwrap_or(outer);
    HttpError::bad_request(format!("The {what} is malformed: {cause}."))
}
