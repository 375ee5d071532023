//! The error of the sandbox, which names the step that failed and the system's reason.

use std::fmt::Display;
use std::io;

use rustix::io::Errno;
use serde::{Deserialize, Serialize};

pub type Result<T, E = SandboxError> = std::result::Result<T, E>;

/// A failure of the sandbox itself, as opposed to anything that a program did.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[error("cannot {step}: {cause}")]
pub struct SandboxError {
    /// What was being done, worded to follow "cannot".
    pub step: String,
    pub cause: String,
}

/// Turns the error of a system call into a [`SandboxError`].
pub trait During<T> {
    /// Names the step that the call belongs to, as in `.during("mount /proc")`.
    fn during(self, step: impl Display) -> Result<T>;
}

impl<T, E: Into<io::Error>> During<T> for Result<T, E> {
    fn during(self, step: impl Display) -> Result<T> {
        self.map_err(|error| SandboxError {
            step: step.to_string(),
            cause: error.into().to_string(),
        })
    }
}

/// Returns the error of the C library call that has just failed. It does not allocate, so a child
/// may call it before `exec`.
pub fn last_errno() -> Errno {
    Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::INVAL)
}
