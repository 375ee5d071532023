//! The rules for joining, logging in and managing accounts.
//!
//! Names are compared without case and separators. Guessing at passwords is slowed down for each
//! name and address, in a way that does not let a classmate at the same address lock anybody out.

use std::time::Instant;

use unicode_normalization::UnicodeNormalization;

use super::duplicates::number_key;
use super::limits::{MAX_ACCOUNTS, MAX_NAME_CHARACTERS, PASSWORD_CHARACTERS};
use super::secrets::{hash_password, matches_code, new_code, new_secret, verify_password};
use super::{
    Account, Credential, Invitation, Role, ServiceError, ServiceResult, Store, StoreResult, Viewer,
};
use crate::text::fold_name;
use crate::web::joiners::visible_name;

/// Makes an account for somebody who has a join code. The code decides the account's role.
pub fn join(
    viewer: &Viewer,
    code: &str,
    name: &str,
    number: &str,
    password: &str,
) -> ServiceResult<Account> {
    viewer.service.login_rate.count(viewer.address, Instant::now())?;
    let store = &viewer.service.store;
    let invitation = find_invitation(store, code)?;

    let name = tidy_name(name)?;
    let number = tidy_field("student number", number)?;
    let accounts = store.accounts()?;
    if accounts.iter().any(|account| holds_number(account, &number)) {
        return Err(ServiceError::NumberTaken);
    }
    if accounts.len() >= MAX_ACCOUNTS {
        let message = format!("This judge has its limit of {MAX_ACCOUNTS} accounts.");
        return Err(ServiceError::Forbidden(message));
    }
    let password_hash = hash_new_password(password)?;
    store.add_account(invitation, &name, &number, &password_hash)?.ok_or(ServiceError::NameTaken)
}

/// Whether some code lets anybody join.
pub fn is_joining_open(store: &Store) -> StoreResult<bool> {
    let codes = [store.join_code(Invitation::Teacher)?, store.join_code(Invitation::Student)?];
    Ok(codes.into_iter().flatten().any(|code| !code.is_empty()))
}

/// Changes an account's name and student number. Only a teacher may give it another account's number,
/// which they need to do when two numbers have been swapped.
pub fn correct(viewer: &Viewer, account: &Account, name: &str, number: &str) -> ServiceResult<()> {
    let store = &viewer.service.store;
    let name = tidy_name(name)?;
    let number = tidy_field("student number", number)?;
    let is_rival = |other: &Account| other.id != account.id && holds_number(other, &number);
    if !viewer.is_staff() && number != account.number && store.accounts()?.iter().any(is_rival) {
        return Err(ServiceError::NumberTaken);
    }
    let is_changed = store.set_name_and_number(account.id, &name, &number)?;
    if is_changed { Ok(()) } else { Err(ServiceError::NameTaken) }
}

/// Suspending an account frees its number.
fn holds_number(account: &Account, number: &str) -> bool {
    account.role != Role::Suspended
        && number_key(number).is_some_and(|key| number_key(&account.number) == Some(key))
}

fn tidy_name(name: &str) -> ServiceResult<String> {
    let name = tidy_field("name", name)?;
    if !fold_name(&name).contains(char::is_alphanumeric) {
        return Err(ServiceError::Invalid("A name needs a letter or a digit.".into()));
    }
    Ok(name)
}

fn find_invitation(store: &Store, typed_code: &str) -> ServiceResult<Invitation> {
    for invitation in [Invitation::Teacher, Invitation::Student] {
        if store.join_code(invitation)?.is_some_and(|code| matches_code(typed_code, &code)) {
            return Ok(invitation);
        }
    }
    let message = "That join code is not right. Ask your teacher for the current one.";
    Err(ServiceError::Forbidden(message.into()))
}

/// Returns the account with this name and password. It starts no session.
pub fn log_in(viewer: &Viewer, name: &str, password: &str) -> ServiceResult<Account> {
    let service = &viewer.service;
    let account = service.store.account_named(name)?;

    // A browser that has logged in to this account before does not count against its address.
    let is_known_browser = account
        .as_ref()
        .is_some_and(|account| viewer.browser_proof == Some(browser_proof(account)));
    let counted_address = if is_known_browser { None } else { Some(viewer.address) };
    if let Some(address) = counted_address {
        service.login_rate.count(address, Instant::now())?;
    }
    let counted_name: String = fold_name(name).chars().take(MAX_NAME_CHARACTERS).collect();
    let guesser = (counted_name, counted_address);
    service.guess_rate.count(guesser.clone(), Instant::now())?;

    let password_hash = account.as_ref().map(|account| account.password_hash.as_str());
    if !verify_password(password, password_hash) {
        return Err(ServiceError::WrongPassword);
    }
    let account = account.ok_or(ServiceError::WrongPassword)?;
    service.guess_rate.reset(&guesser);
    if account.role == Role::Suspended {
        return Err(ServiceError::Suspended);
    }
    Ok(account)
}

/// Returns the value by which a browser later proves that it has logged in to this account. Only
/// the server can compute it, because the salt of the password's hash never leaves the database.
pub fn browser_proof(account: &Account) -> blake3::Hash {
    blake3::derive_key("tribunal known browser", account.password_hash.as_bytes()).into()
}

/// Changes the viewer's password, which ends all their sessions and tokens. Returns their account
/// as it is afterwards.
pub fn change_password(viewer: &Viewer, current: &str, new: &str) -> ServiceResult<Account> {
    let mut account = match log_in(viewer, &viewer.account()?.name, current) {
        Err(ServiceError::WrongPassword) => {
            return Err(ServiceError::Forbidden("The current password is not right.".into()));
        }
        other => other?,
    };
    account.password_hash = hash_new_password(new)?;
    viewer.service.store.set_password(account.id, &account.password_hash)?;
    Ok(account)
}

/// Gives an account a new random password, and returns it. All its sessions and tokens end.
pub fn reset_password(store: &Store, account: &Account) -> StoreResult<String> {
    let password = new_code()?;
    store.set_password(account.id, &hash_password(&password)?)?;
    Ok(password)
}

/// Starts a session or makes a token, and returns its secret. Only a hash of the secret is stored.
pub fn new_credential(
    store: &Store,
    kind: Credential,
    account: &Account,
    label: &str,
) -> ServiceResult<String> {
    let secret = new_secret()?;
    store.add_credential(kind, account.id, &secret, &tidy_field("label", label)?)?;
    Ok(secret)
}

/// Lets students join with a new code, or lets nobody join. The old code stops working either way.
pub fn set_joining(store: &Store, is_open: bool) -> StoreResult<()> {
    let code = if is_open { new_code()? } else { String::new() };
    store.set_join_code(Invitation::Student, &code)
}

/// Returns an account that a teacher wants to change. It must not be the viewer's own, so that
/// teachers cannot lock themselves out.
pub fn other_account(viewer: &Viewer, id: i64) -> ServiceResult<Account> {
    if id == viewer.account()?.id {
        let message = "This is your own account. Another teacher can change it.";
        return Err(ServiceError::Invalid(message.into()));
    }
    let account = viewer.service.store.account(id)?;
    account.filter(|account| account.role != Role::Local).ok_or(ServiceError::NotFound("account"))
}

/// Returns `text` as one line with single spaces. Fails if it is too long, or if it holds anything
/// invisible besides the joiners within a word.
fn tidy_field(field: &str, text: &str) -> ServiceResult<String> {
    let text: String = text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect();
    if text.chars().count() > MAX_NAME_CHARACTERS {
        let message = format!("A {field} has at most {MAX_NAME_CHARACTERS} characters.");
        return Err(ServiceError::Invalid(message));
    }
    if visible_name(&text) != text {
        let message = format!("The {field} holds an invisible character. Type it afresh.");
        return Err(ServiceError::Invalid(message));
    }
    Ok(text)
}

fn hash_new_password(password: &str) -> ServiceResult<String> {
    if !PASSWORD_CHARACTERS.contains(&password.chars().count()) {
        let (min, max) = PASSWORD_CHARACTERS.into_inner();
        return Err(ServiceError::Invalid(format!("A password has {min} to {max} characters.")));
    }
    Ok(hash_password(password)?)
}
