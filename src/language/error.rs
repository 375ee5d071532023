//! The ways in which a build can fail. Callers choose a verdict by the variant alone.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::sandbox::SandboxError;

/// The reason that a submission did not become a program. Each variant holds the whole message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub enum BuildError {
    /// The sources do not compile, or break one of the problem's rules.
    Rejected(String),
    /// The program declares more static data than the linker can place.
    TooLarge(String),
    /// There is nothing to build, or it cannot be read.
    Unreadable(String),
    /// The files hold several programs.
    Ambiguous(String),
    /// The toolchain is absent or does not work.
    NoToolchain(String),
    /// Tribunal, the machine or the problem is to blame.
    Internal(String),
}

impl BuildError {
    pub(super) fn cannot_read(path: &Path, cause: impl Display) -> Self {
        Self::Unreadable(format!("cannot read {}: {cause}", path.display()))
    }

    /// Puts the advice, if there is any, above a rejection's message. Other errors stay as they
    /// are.
    pub(super) fn with_advice(self, advice: Option<String>) -> Self {
        match (self, advice) {
            (Self::Rejected(log), Some(advice)) => Self::Rejected(format!("{advice}\n{log}")),
            (error, _) => error,
        }
    }
}

impl From<SandboxError> for BuildError {
    fn from(error: SandboxError) -> Self {
        Self::Internal(error.to_string())
    }
}

/// Code that reads a submission uses `cannot_read`, so any other I/O error concerns the cache.
impl From<io::Error> for BuildError {
    fn from(error: io::Error) -> Self {
        Self::Internal(format!(
            "cannot store a build: {error}; free some space, or set TRIBUNAL_CACHE to another folder"
        ))
    }
}
