//! The errors in an assignment's rules.

use crate::text::Diagnostic;

/// Why an assignment's rules cannot be applied. Control characters in the message are escaped, so
/// it can go straight to a terminal.
#[derive(Debug, thiserror::Error)]
pub enum PolicyError {
    /// A setting is wrong. The message quotes its line in tribunal.toml.
    #[error(transparent)]
    Setting(#[from] Diagnostic),
    #[error("unknown assignment {name}; {remedy}")]
    UnknownAssignment { name: String, remedy: String },
    #[error(
        "no assignment in tribunal.toml is named after the folder {folder}; choose one of {names} with \
         --assignment, or add a table for this one"
    )]
    NotChosen { folder: String, names: String },
    #[error("the assignment has rules for late work and no `deadline`; add that to tribunal.toml")]
    NoDeadline,
}
