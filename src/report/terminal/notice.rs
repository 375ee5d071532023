//! Errors and warnings. A diagnostic of several lines keeps its layout.

use super::layout::{BAD, UNSURE, paint};
use crate::report::wording::block;

pub fn error(message: &str) -> String {
    format!("{} {}\n", paint(BAD.bold(), "error:"), block(message))
}

pub fn warning(message: &str) -> String {
    format!("{} {}\n", paint(UNSURE.bold(), "warning:"), block(message))
}
