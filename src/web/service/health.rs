//! The kinds of trouble that keep the server from taking or judging submissions.

use serde::Serialize;

use super::StoreError;

/// Anyone may ask for the server's health, so a fault has no details. The log has the details. The
/// serialized names are a contract, and `openapi.json` lists them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum HealthFault {
    DatabaseUnusable,
    /// A disk is full, or cannot be written for another reason.
    DiskFull,
    NatsUnreachable,
    NoWorker,
    Stopping,
}

impl HealthFault {
    pub fn of_store(error: &StoreError) -> Self {
        if error.is_out_of_space() { Self::DiskFull } else { Self::DatabaseUnusable }
    }
}
