//! The reasons why the database cannot be used.

use std::io;

use rusqlite::ErrorCode;

pub type StoreResult<T> = Result<T, StoreError>;

/// In each message, "it" is the database, whose path the caller puts in front.
#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "it has version {found}, and this Tribunal knows versions up to {known}; use the newer Tribunal that wrote it"
    )]
    TooNew { found: i64, known: i64 },
    #[error(
        "it has version 1, which this Tribunal cannot upgrade; run `tribunal serve` of Tribunal 0.1.0 on it once"
    )]
    TooOld,
    #[error("it is another program's database; choose another folder with --data")]
    Foreign,
    #[error(
        "another `tribunal serve` is using it; stop that one, or choose another folder with --data"
    )]
    InUse,
    #[error("it does not exist; name the server's folder with --data")]
    Absent,
    #[error(transparent)]
    Io(#[from] io::Error),
    /// This has no `#[from]`, which would make a chain of causes repeat SQLite's message.
    #[error("{0}")]
    Sqlite(rusqlite::Error),
    #[error("a stored result cannot be read: {0}")]
    UnreadableResult(#[from] serde_json::Error),
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

impl StoreError {
    /// Whether the disk may be full. SQLite reports a quota or a limit on file size only as a
    /// failure to write, so that counts too.
    pub fn is_out_of_space(&self) -> bool {
        let Self::Sqlite(error) = self else { return false };
        matches!(error.sqlite_error_code(), Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure))
    }
}
