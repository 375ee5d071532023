//! Why an action on the desk was not saved.

use std::io;
use std::path::PathBuf;

use crate::text::Diagnostic;

#[derive(Debug, thiserror::Error)]
pub enum ActionError {
    /// What was asked for cannot be done. The text gives the remedy.
    #[error("{0}")]
    Invalid(String),
    #[error("mend this first: {0}")]
    BrokenFile(#[from] Diagnostic),
    #[error("cannot write {0}: {1}. All that was saved before is safe")]
    Unwritten(PathBuf, io::Error),
}

impl ActionError {
    pub(super) fn invalid(text: impl ToString) -> Self {
        Self::Invalid(text.to_string())
    }
}
