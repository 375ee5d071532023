//! The SQLite database, which is the one record of accounts, submissions and results.
//!
//! `database` opens it and defines `Store`. The queries are methods of that type, in `accounts` and
//! `submissions`. The store applies no rule about who may see what.

mod accounts;
mod connection;
mod database;
mod error;
mod schema;
mod submissions;
#[cfg(test)]
mod tests;

pub use accounts::{Account, Credential, Invitation, Role, Token};
pub use database::{DATABASE_FILE, Store};
pub use error::{StoreError, StoreResult};
pub use submissions::{Filter, ScoreEntry, SubmissionRecord};
