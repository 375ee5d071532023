//! Joining, logging in and logging out.

use askama::Template;
use axum::http::header;
use serde::Deserialize;

use super::{Section, framed, with_fault};
use crate::web::membership::KNOWN_COOKIE;
use crate::web::reply::{Outcome, Reply};
use crate::web::store::{Account, Credential};
use crate::web::visit::Visit;
use crate::web::{limits, links};

/// The fields of both forms. The password is never sent back.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    code: String,
    name: String,
    number: String,
    password: String,
    /// The page that was asked for.
    next: String,
}

#[derive(Template)]
#[template(path = "entrance.html")]
struct Entrance<'a> {
    is_joining: bool,
    fields: &'a Fields,
    fault: Option<String>,
}

fn form(visit: &Visit, is_joining: bool, fields: &Fields, fault: Option<String>) -> Outcome {
    let title = if is_joining { "Join" } else { "Log in" };
    framed(visit, Section::None, title, &Entrance { is_joining, fields, fault })
}

pub fn login_form(visit: &Visit) -> Outcome {
    form(visit, false, &visit.query()?, None)
}

pub fn join_form(visit: &Visit) -> Outcome {
    form(visit, true, &visit.query()?, None)
}

pub fn log_in(visit: &Visit) -> Outcome {
    let fields: Fields = visit.form()?;
    match visit.log_in(&fields.name, &fields.password) {
        Ok(account) => admit(visit, &account, Reply::redirect(links::local(&fields.next))),
        Err(refusal) => with_fault(refusal, |fault| form(visit, false, &fields, Some(fault))),
    }
}

pub fn join(visit: &Visit) -> Outcome {
    let fields: Fields = visit.form()?;
    match visit.join(&fields.code, &fields.name, &fields.number, &fields.password) {
        Ok(account) => admit(
            visit,
            &account,
            Reply::redirect(if account.role.is_staff() { "/teacher" } else { "/" }),
        ),
        Err(refusal) => with_fault(refusal, |fault| form(visit, true, &fields, Some(fault))),
    }
}

pub fn log_out(visit: &Visit) -> Outcome {
    if let Some(secret) = visit.session() {
        visit.app.store.end_session(secret)?;
    }
    Ok(with_cookie(visit, Reply::redirect("/login"), (visit.cookie_name(), ""), 0))
}

/// Starts a session.
pub(super) fn admit(visit: &Visit, account: &Account, reply: Reply) -> Outcome {
    let secret = visit.grant(Credential::Session, account, "")?;
    let life = Credential::SESSION_LIFE.as_secs();
    let reply = with_cookie(visit, reply, (visit.cookie_name(), &secret), life);
    Ok(with_cookie(visit, reply, (KNOWN_COOKIE, &visit.mark(account)?), 12 * life))
}

fn with_cookie(visit: &Visit, reply: Reply, (name, value): (&str, &str), seconds: i64) -> Reply {
    let secure = if visit.app.site.is_secure() { "; Secure" } else { "" };
    let cookie =
        format!("{name}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
    reply.with(header::SET_COOKIE, &cookie)
}
