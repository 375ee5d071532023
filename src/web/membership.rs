//! The rules for joining, logging in and changing a password.

use std::time::Instant;

use axum::http::StatusCode;
use unicode_normalization::UnicodeNormalization;

use super::reply::Refusal;
use super::store::{Account, Credential, Invitation, Role, Store, StoreError};
use super::visit::Visit;
use super::{joiners, limits, secrets};
use crate::text::fold_name;

/// Marks a browser that has logged in to an account before.
pub const KNOWN_COOKIE: &str = "tribunal-known";

/// Only the server can make it, since the hash's salt never leaves the database.
fn mark_of(password_hash: &str) -> blake3::Hash {
    blake3::derive_key("tribunal known browser", password_hash.as_bytes()).into()
}

impl Visit {
    /// The value of [`KNOWN_COOKIE`] for an account.
    pub fn mark(&self, account: &Account) -> Result<String, Refusal> {
        let found = self.app.store.account_named(&account.name)?;
        Ok(found.map(|(_, hash)| mark_of(&hash).to_string()).unwrap_or_default())
    }

    pub fn join(
        &self,
        code: &str,
        name: &str,
        number: &str,
        password: &str,
    ) -> Result<Account, Refusal> {
        self.count_login()?;
        let store = &self.app.store;
        let mut invitation = None;
        for kind in [Invitation::Student, Invitation::Teacher] {
            if store.code(kind)?.is_some_and(|right| secrets::is_code(code, &right)) {
                invitation = Some(kind);
            }
        }
        let wrong = || {
            Refusal::forbidden("That join code is not right. Ask your teacher for the current one.")
        };
        let invitation = invitation.ok_or_else(wrong)?;
        let (name, number) = (tidy("name", name)?, tidy("student number", number)?);
        if !fold_name(&name).chars().any(char::is_alphanumeric) {
            return Err(Refusal::invalid("A name needs a letter or a digit."));
        }
        if store.accounts()?.len() >= limits::ACCOUNTS {
            return Err(Refusal::forbidden(format!(
                "This judge has its limit of {} accounts.",
                limits::ACCOUNTS
            )));
        }
        store.join(invitation, &name, &number, &hashed(password)?)?.ok_or_else(|| {
            Refusal::new(
                StatusCode::CONFLICT,
                "That name is taken. Log in if it is yours, or add something to it.",
            )
        })
    }

    pub fn log_in(&self, name: &str, password: &str) -> Result<Account, Refusal> {
        let (account, hash) = self.app.store.account_named(name)?.unzip();
        // A classmate behind the same address must not be able to lock somebody out.
        let mark = self.cookie(KNOWN_COOKIE).and_then(|mark| blake3::Hash::from_hex(mark).ok());
        let is_known = mark.is_some() && mark == hash.as_deref().map(mark_of);
        if !is_known {
            self.count_login()?;
        }
        let name = fold_name(name).chars().take(limits::NAME_CHARACTERS).collect::<String>();
        let guesser = ((!is_known).then_some(self.client), name);
        let counted = self.app.guesses.take(guesser.clone(), Instant::now());
        counted.map_err(|wait| Refusal::too_often("Too many wrong passwords.", wait))?;
        let is_right = secrets::is_password(password, hash.as_deref());
        let wrong =
            || Refusal::new(StatusCode::UNAUTHORIZED, "The name or the password is not right.");
        let account = account.filter(|_| is_right).ok_or_else(wrong)?;
        self.app.guesses.forget(&guesser);
        if account.role == Role::Suspended {
            return Err(Refusal::forbidden("This account is suspended. Ask your teacher."));
        }
        Ok(account)
    }

    /// Ends all the account's sessions and tokens.
    pub fn change_password(&self, current: &str, new: &str) -> Result<(), Refusal> {
        let account =
            self.log_in(&self.account()?.name, current).map_err(|refusal| {
                match refusal.status {
                    StatusCode::UNAUTHORIZED => {
                        Refusal::forbidden("The current password is not right.")
                    }
                    _ => refusal,
                }
            })?;
        Ok(self.app.store.set_password(account.id, &hashed(new)?)?)
    }

    /// The secret of a new session or token. Only its hash is kept.
    pub fn grant(
        &self,
        kind: Credential,
        account: &Account,
        label: &str,
    ) -> Result<String, Refusal> {
        let secret = secrets::secret()?;
        self.app.store.grant(kind, account.id, &secret, &tidy("label", label)?)?;
        Ok(secret)
    }

    fn count_login(&self) -> Result<(), Refusal> {
        let counted = self.app.logins.take(self.client, Instant::now());
        counted.map_err(|wait| Refusal::too_often("Too many logins from your address.", wait))
    }
}

/// Gives an account a new random password, and returns that.
pub fn reset_password(store: &Store, account: &Account) -> Result<String, StoreError> {
    let password = secrets::code()?;
    store.set_password(account.id, &secrets::hash_password(&password)?)?;
    Ok(password)
}

/// One short line, with single spaces and nothing invisible but a word's joiners.
fn tidy(what: &str, text: &str) -> Result<String, Refusal> {
    let text: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
    if text.chars().count() > limits::NAME_CHARACTERS {
        return Err(Refusal::invalid(format!(
            "A {what} has at most {} characters.",
            limits::NAME_CHARACTERS
        )));
    }
    if joiners::line(&text) != text {
        return Err(Refusal::invalid(format!(
            "The {what} holds an invisible character. Type it afresh."
        )));
    }
    Ok(text)
}

fn hashed(password: &str) -> Result<String, Refusal> {
    let allowed = limits::PASSWORD_CHARACTERS;
    if !allowed.contains(&password.chars().count()) {
        let (least, most) = allowed.into_inner();
        return Err(Refusal::invalid(format!("A password has {least} to {most} characters.")));
    }
    Ok(secrets::hash_password(password)?)
}
