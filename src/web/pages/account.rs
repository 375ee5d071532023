//! The viewer's own account: password and API tokens.

use askama::Template;
use serde::Deserialize;

use super::entrance::admit;
use super::{Link, Moment, Notice, Section, framed, with_fault};
use crate::web::limits;
use crate::web::reply::{Outcome, Reply};
use crate::web::store::{Account, Credential};
use crate::web::visit::Visit;

#[derive(Template)]
#[template(path = "account.html")]
struct Page<'a> {
    account: &'a Account,
    tokens: Vec<(i64, String, Moment)>,
    fault: Option<String>,
}

#[derive(Deserialize)]
struct Passwords {
    current: String,
    new: String,
}

#[derive(Deserialize)]
struct Labelled {
    #[serde(default)]
    label: String,
}

pub fn page(visit: &Visit) -> Outcome {
    page_with(visit, None)
}

fn page_with(visit: &Visit, fault: Option<String>) -> Outcome {
    let account = visit.account()?;
    let tokens = visit.app.store.tokens(account.id)?.into_iter();
    let tokens =
        tokens.map(|token| (token.id, token.label, Moment { at: token.created })).collect();
    framed(visit, Section::Account, "Account", &Page { account, tokens, fault })
}

fn notice(visit: &Visit, title: &str, message: &str, secret: Option<String>) -> Outcome {
    let onward = Link::new("Back to your account", "/account");
    Notice { title, message: message.to_owned(), secret, onward }.page(visit)
}

pub fn change_password(visit: &Visit) -> Outcome {
    let Passwords { current, new } = visit.form()?;
    if let Err(refusal) = visit.change_password(&current, &new) {
        return with_fault(refusal, |fault| page_with(visit, Some(fault)));
    }
    let message = "You are logged out everywhere else, and your API tokens no longer work.";
    admit(visit, visit.account()?, notice(visit, "Password changed", message, None)?)
}

pub fn make_token(visit: &Visit) -> Outcome {
    let token =
        visit.grant(Credential::Token, visit.account()?, &visit.form::<Labelled>()?.label)?;
    notice(
        visit,
        "New API token",
        "A program sends it in the header “Authorization: Bearer TOKEN”.",
        Some(token),
    )
}

pub fn revoke_token(visit: &Visit) -> Outcome {
    visit.app.store.revoke_token(visit.account()?.id, visit.id("token")?)?;
    Ok(Reply::redirect("/account"))
}
