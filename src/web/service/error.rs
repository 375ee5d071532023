//! The reasons why the service does not do what a user asks.

use std::io;

use super::StoreError;
use crate::units::ByteSize;

pub type ServiceResult<T> = Result<T, ServiceError>;

/// The messages are written for the user, except those of `Store` and `Io`, which belong in the
/// server's log.
#[derive(Debug, thiserror::Error)]
pub enum ServiceError {
    /// What the user sent makes no sense, or breaks a rule.
    #[error("{0}")]
    Invalid(String),
    #[error("Log in first. A program sends its token as `Authorization: Bearer TOKEN`.")]
    NotLoggedIn,
    #[error("The name or the password is not right.")]
    WrongPassword,
    #[error("{0}")]
    Forbidden(String),
    /// Holds the kind of thing that was asked for. The error is the same whether that thing does
    /// not exist or the user may not know of it.
    #[error("There is no such {0}.")]
    NotFound(&'static str),
    #[error("This run is no longer kept. Run it again.")]
    RunForgotten,
    #[error("That name is taken. Log in if it is yours, or add something to it.")]
    NameTaken,
    #[error(
        "Another account has that student number. Log in if it is yours, or tell your teacher."
    )]
    NumberTaken,
    #[error("This account is suspended. Ask your teacher.")]
    Suspended,
    #[error("The {what} is larger than the limit of {}.", ByteSize(*.max_bytes as u64))]
    TooLarge { what: &'static str, max_bytes: usize },
    #[error("{reason} Try again in {wait_seconds} s.")]
    TooFrequent { reason: String, wait_seconds: u64 },
    #[error("{0}")]
    ProblemBroken(String),
    #[error("This problem is not offered, since {0}.")]
    NotOffered(&'static str),
    #[error("cannot use the database: {0}")]
    Store(#[from] StoreError),
    #[error(transparent)]
    Io(#[from] io::Error),
}
