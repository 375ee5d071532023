//! The page of the viewer's own account, where they correct their name and number, change their password
//! and manage API tokens.

use askama::Template;
use serde::Deserialize;

use super::elements::Time;
use super::layout::{Section, form_with_error, render_page};
use super::notices::redirect_to;
use crate::web::http::notice::Notice;
use crate::web::http::repeats::once;
use crate::web::http::response::redirect;
use crate::web::http::{Form, HttpResult, Path, RequestContext};
use crate::web::service::store::Token;
use crate::web::service::{Account, Credential, accounts, limits};

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage<'a> {
    account: &'a Account,
    tokens: Vec<Token>,
    /// The reason why a form was refused.
    error: Option<String>,
}

pub async fn page(context: RequestContext) -> HttpResult {
    render_account(&context, None)
}

fn render_account(context: &RequestContext, error: Option<String>) -> HttpResult {
    let account = context.account()?;
    let tokens = context.service.store.tokens(account.id)?;
    render_page(context, Section::Account, "Account", AccountPage { account, tokens, error })
}

#[derive(Deserialize)]
pub struct DetailsForm {
    pub name: String,
    #[serde(default)]
    pub number: String,
}

pub async fn correct(context: RequestContext, Form(form): Form<DetailsForm>) -> HttpResult {
    match accounts::correct(&context, context.account()?, &form.name, &form.number) {
        Ok(()) => Ok(redirect("/account")),
        Err(error) => form_with_error(error, |error| render_account(&context, error)),
    }
}

#[derive(Deserialize)]
pub struct PasswordForm {
    current: String,
    new: String,
}

pub async fn change_password(
    context: RequestContext,
    Form(form): Form<PasswordForm>,
) -> HttpResult {
    let account = match accounts::change_password(&context, &form.current, &form.new) {
        Ok(account) => account,
        Err(error) => return form_with_error(error, |error| render_account(&context, error)),
    };
    let notice = Notice {
        title: "Password changed",
        message: "You are logged out everywhere else, and your API tokens no longer work."
            .to_owned(),
        secret: None,
        link_text: "Back to your account",
        link_to: "/account".to_owned(),
    };
    // The change has ended this browser's session too.
    context.start_session(&account, redirect_to(&context, notice)?)
}

#[derive(Deserialize)]
pub struct TokenForm {
    #[serde(default)]
    label: String,
}

pub async fn make_token(context: RequestContext, Form(form): Form<TokenForm>) -> HttpResult {
    let store = &context.service.store;
    let token =
        accounts::new_credential(store, Credential::Token, context.account()?, &form.label)?;
    let notice = Notice {
        title: "New API token",
        message: "A program sends it in the header “Authorization: Bearer TOKEN”.".to_owned(),
        secret: Some(token),
        link_text: "Back to your account",
        link_to: "/account".to_owned(),
    };
    redirect_to(&context, notice)
}

pub async fn revoke_token(context: RequestContext, Path(id): Path<i64>) -> HttpResult {
    context.service.store.revoke_token(context.account()?.id, id)?;
    Ok(redirect("/account"))
}
