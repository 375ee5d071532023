//! Errors and warnings for stderr. A message of several lines keeps its layout.

use super::layout::{BAD, UNSURE, paint};
use crate::report::wording::escape_block;

/// Returns the message after a red `error:`, ending in a line feed.
pub fn error(message: &str) -> String {
    format!("{} {}\n", paint(BAD.bold(), "error:"), escape_block(message))
}

/// Returns the message after a yellow `warning:`, ending in a line feed.
pub fn warning(message: &str) -> String {
    format!("{} {}\n", paint(UNSURE.bold(), "warning:"), escape_block(message))
}
