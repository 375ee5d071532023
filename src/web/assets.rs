//! The styles, scripts and icon, all inside the binary.

use std::sync::LazyLock;

use axum::http::{StatusCode, header};

use super::reply::{Outcome, Refusal, Reply};
use super::visit::Visit;
use crate::report::html::STYLE;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: &[(&str, &str, &[&str])] = &[
    (
        "site.css",
        CSS,
        &[
            STYLE,
            include_str!("assets/site.css"),
            include_str!("assets/statement.css"),
            include_str!("assets/editor.css"),
        ],
    ),
    ("site.js", SCRIPT, &[include_str!("assets/site.js")]),
    ("panel.js", SCRIPT, &[include_str!("assets/panel.js")]),
    ("editor.js", SCRIPT, &[include_str!("assets/editor.js")]),
    ("editing.js", SCRIPT, &[include_str!("assets/editing.js")]),
    ("highlight.js", SCRIPT, &[include_str!("assets/highlight.js")]),
    ("drafts.js", SCRIPT, &[include_str!("assets/drafts.js")]),
    ("field.js", SCRIPT, &[include_str!("assets/field.js")]),
    ("history.js", SCRIPT, &[include_str!("assets/history.js")]),
    ("view.js", SCRIPT, &[include_str!("assets/view.js")]),
    ("upload.js", SCRIPT, &[include_str!("assets/upload.js")]),
    ("icon.svg", "image/svg+xml", &[include_str!("assets/icon.svg")]),
];

/// One tag for all, since they change together, with the binary.
static TAG: LazyLock<String> = LazyLock::new(|| {
    let all: String = FILES.iter().flat_map(|(.., parts)| *parts).copied().collect();
    format!("\"{}\"", &blake3::hash(all.as_bytes()).to_hex()[..16])
});

pub fn serve(visit: &Visit) -> Outcome {
    let found = FILES.iter().find(|(name, ..)| *name == visit.part(0));
    let (_, media_type, parts) = found.ok_or_else(|| Refusal::absent("file"))?;
    let reply = if visit.header("if-none-match").is_some_and(|tags| tags.contains(&*TAG)) {
        Reply::of(media_type, ()).status(StatusCode::NOT_MODIFIED)
    } else {
        Reply::of(media_type, parts.concat())
    };
    Ok(reply.with(header::ETAG, &TAG).with(header::CACHE_CONTROL, "no-cache"))
}
