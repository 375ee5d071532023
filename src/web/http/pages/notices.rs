//! The pages that say what a form has done.
//!
//! The form's response only leads to such a page, so that reloading the page does nothing again.

use axum::http::StatusCode;

use super::layout::{Section, render_page};
use crate::web::http::notice::Notice;
use crate::web::http::response::redirect;
use crate::web::http::{HttpError, HttpResult, Path, RequestContext};
use crate::web::service::secrets::new_secret;

/// Keeps the notice for a while, and sends the browser to it.
pub fn redirect_to(context: &RequestContext, notice: Notice) -> HttpResult {
    let id = new_secret().map_err(HttpError::internal)?;
    context.notices.get_or_insert(key(context, &id)?, notice);
    Ok(redirect(&format!("/notices/{id}")))
}

pub async fn page(context: RequestContext, Path(id): Path<String>) -> HttpResult {
    let gone = || HttpError::new(StatusCode::NOT_FOUND, "This message is no longer kept.");
    let notice = context.notices.get(key(&context, &id)?).ok_or_else(gone)?;
    render_page(&context, Section::None, notice.title, notice)
}

fn key(context: &RequestContext, id: &str) -> HttpResult<blake3::Hash> {
    Ok(blake3::hash(format!("{} {id}", context.account()?.id).as_bytes()))
}
