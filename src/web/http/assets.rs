//! Serves the site's styles, scripts and icon, which are all compiled into the binary.

use std::sync::LazyLock;

use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, ETAG};

use super::response::with_type;
use super::{HttpError, HttpResult, Path, RequestContext};
use crate::report::html::STYLE;

/// Each asset's name, and the texts that are joined to make it.
const ASSETS: &[(&str, &[&str])] = &[
    (
        "site.css",
        &[
            STYLE,
            include_str!("assets/site.css"),
            include_str!("assets/statement.css"),
            include_str!("assets/editor.css"),
        ],
    ),
    ("site.js", &[include_str!("assets/site.js")]),
    ("panel.js", &[include_str!("assets/panel.js")]),
    ("pane.js", &[include_str!("assets/pane.js")]),
    ("fragments.js", &[include_str!("assets/fragments.js")]),
    ("clipboard.js", &[include_str!("assets/clipboard.js")]),
    ("storage.js", &[include_str!("assets/storage.js")]),
    ("versions.js", &[include_str!("assets/versions.js")]),
    ("own_input.js", &[include_str!("assets/own_input.js")]),
    ("editor.js", &[include_str!("assets/editor.js")]),
    ("editing.js", &[include_str!("assets/editing.js")]),
    ("highlight.js", &[include_str!("assets/highlight.js")]),
    ("drafts.js", &[include_str!("assets/drafts.js")]),
    ("field.js", &[include_str!("assets/field.js")]),
    ("history.js", &[include_str!("assets/history.js")]),
    ("view.js", &[include_str!("assets/view.js")]),
    ("upload.js", &[include_str!("assets/upload.js")]),
    ("icon.svg", &[include_str!("assets/icon.svg")]),
];

/// All assets share one entity tag, since they change only together, with the binary.
static ENTITY_TAG: LazyLock<String> = LazyLock::new(|| {
    let all: String = ASSETS.iter().map(|(_, parts)| parts.concat()).collect();
    format!("\"{}\"", &blake3::hash(all.as_bytes()).to_hex()[..16])
});

pub async fn serve(context: RequestContext, Path(name): Path<String>) -> HttpResult {
    let Some((_, parts)) = ASSETS.iter().find(|(known, _)| *known == name) else {
        return Err(HttpError::not_found("file"));
    };
    let media_type = match name.split_once('.') {
        Some((_, "css")) => "text/css; charset=utf-8",
        Some((_, "js")) => "text/javascript; charset=utf-8",
        _ => "image/svg+xml",
    };
    let headers = [(ETAG, ENTITY_TAG.as_str()), (CACHE_CONTROL, "no-cache")];
    if context.header("if-none-match").is_some_and(|tags| tags.contains(&*ENTITY_TAG)) {
        return Ok(with_type(media_type, (headers, StatusCode::NOT_MODIFIED)));
    }
    Ok(with_type(media_type, (headers, parts.concat())))
}
