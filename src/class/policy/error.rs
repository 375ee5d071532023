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
}
