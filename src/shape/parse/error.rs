//! The error for a mistake in the text of a shape. The manifest's reader turns it into a diagnostic
//! that points into problem.toml.

use std::ops::Range;

/// A mistake in the text of a shape.
#[derive(Debug, thiserror::Error)]
#[error("{title}: {label}")]
pub struct ShapeError {
    /// The bytes to point at, in the text that was parsed.
    pub span: Range<usize>,
    /// A statement of what is wrong.
    pub title: String,
    /// A remark to show beside the span, which usually gives the remedy.
    pub label: String,
}

pub type ParseResult<T = ()> = Result<T, ShapeError>;

/// Fails with a [`ShapeError`] made of these parts.
pub fn reject<T>(span: Range<usize>, title: &str, label: &str) -> ParseResult<T> {
    Err(ShapeError { span, title: title.into(), label: label.into() })
}
