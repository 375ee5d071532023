//! The errors that keep a case from being judged.

use std::io;
use std::path::{Path, PathBuf};

use crate::sandbox::SandboxError;

/// A failure that is not the fault of the program being judged. It ends as the verdict JE.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("cannot use {}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    /// The string continues a sentence that starts with the checker's name.
    #[error("the checker {} {}", .0.display(), .1)]
    Checker(PathBuf, String),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

/// Returns a function for `map_err` that names the file which an error is about.
pub fn file_error(path: &Path) -> impl FnOnce(io::Error) -> RunError {
    move |error| RunError::File(path.to_owned(), error)
}
