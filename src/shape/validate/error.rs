//! The validator's errors. While it reads, an error holds a byte offset. The line and the column
//! are worked out only for the error that is reported.

/// The first place where an input departs from its shape.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
pub struct InputMismatch {
    /// The line, counted from 1.
    pub line: usize,
    /// The column in characters, counted from 1.
    pub column: usize,
    pub message: String,
}

/// A mismatch at a byte offset in the input.
pub struct ReadError {
    pub offset: usize,
    pub message: String,
}

pub type ReadResult<T = ()> = Result<T, ReadError>;

/// Fails with a [`ReadError`] made of these parts.
pub fn mismatch<T>(offset: usize, message: impl Into<String>) -> ReadResult<T> {
    Err(ReadError { offset, message: message.into() })
}

/// Removes a byte-order mark. One can arrive from a generator's output or from a raw case file.
pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

impl ReadError {
    /// Converts the offset into a line and a column of `input`.
    pub fn locate(self, input: &[u8]) -> InputMismatch {
        let before = String::from_utf8_lossy(&input[..self.offset]);
        let last_line = before.rsplit('\n').next().unwrap_or("");
        InputMismatch {
            line: before.matches('\n').count() + 1,
            column: without_bom(last_line).chars().count() + 1,
            message: self.message,
        }
    }
}

/// Describes what `text` starts with, for the "found" part of a message. It is safe to print.
pub fn describe_start(text: &str) -> String {
    if text.is_empty() {
        return "the end of the line".to_owned();
    }
    let word = text.split([' ', '\n']).next().unwrap_or("");
    if word.is_empty() {
        return "an extra space".to_owned();
    }
    let start: String = word.chars().take(24).collect();
    let escaped = start.escape_debug().to_string().replace("\\\"", "\"");
    let ellipsis = if start.len() < word.len() { "…" } else { "" };
    format!("`{escaped}{ellipsis}`")
}
