//! The forms for joining and logging in, and logging out.

use askama::Template;
use serde::Deserialize;

use super::layout::{Section, form_with_error, render_page};
use crate::web::http::repeats::once;
use crate::web::http::response::redirect;
use crate::web::http::{Form, HttpResult, Query, RequestContext};
use crate::web::service::{accounts, limits};

/// The fields of both forms. A query may fill them in, as the link with a join code does. The
/// password is never sent back.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Fields {
    code: String,
    name: String,
    number: String,
    password: String,
    /// The page that the user asked for before they were sent to log in.
    next: String,
}

#[derive(Template)]
#[template(path = "login.html")]
struct LoginPage {
    fields: Fields,
    error: Option<String>,
}

#[derive(Template)]
#[template(path = "join.html")]
struct JoinPage {
    is_open: bool,
    fields: Fields,
    error: Option<String>,
}

pub async fn login_form(context: RequestContext, Query(fields): Query<Fields>) -> HttpResult {
    render_page(&context, Section::None, "Log in", LoginPage { fields, error: None })
}

pub async fn log_in(context: RequestContext, Form(fields): Form<Fields>) -> HttpResult {
    match accounts::log_in(&context, &fields.name, &fields.password) {
        Ok(account) => context.start_session(&account, redirect(local_path(&fields.next))),
        Err(error) => form_with_error(error, |error| {
            render_page(&context, Section::None, "Log in", LoginPage { fields, error })
        }),
    }
}

pub async fn join_form(context: RequestContext, Query(fields): Query<Fields>) -> HttpResult {
    render_join(&context, fields, None)
}

fn render_join(context: &RequestContext, fields: Fields, error: Option<String>) -> HttpResult {
    let is_open = accounts::is_joining_open(&context.service.store)?;
    render_page(context, Section::None, "Join", JoinPage { is_open, fields, error })
}

pub async fn join(context: RequestContext, Form(fields): Form<Fields>) -> HttpResult {
    match accounts::join(&context, &fields.code, &fields.name, &fields.number, &fields.password) {
        Ok(account) => {
            let first_page = if account.role.is_staff() { "/teacher" } else { "/" };
            context.start_session(&account, redirect(first_page))
        }
        Err(error) => form_with_error(error, |error| render_join(&context, fields, error)),
    }
}

pub async fn log_out(context: RequestContext) -> HttpResult {
    context.end_session(redirect("/login"))
}

/// Returns `path` if it is a path on this server, and otherwise `/`. Browsers take `//host` for
/// another site, and they read a backslash as a slash and skip control characters.
fn local_path(path: &str) -> &str {
    let is_plain = path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && path.starts_with('/') && !path.starts_with("//") { path } else { "/" }
}
