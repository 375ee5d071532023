//! Reads a solver's input line by line, and reports where it breaks the problem's format.
//!
//! A byte-order mark, CRLF, blank lines and extra spacing are ignored. Each value must still be on
//! the right line, so that a short row is reported at that row.

use std::iter::Enumerate;
use std::ops::RangeInclusive;
use std::str::Lines;

/// The most characters of the input that a message repeats.
const QUOTED_CHARS: usize = 24;

/// The first place where an input breaks its problem's rules.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {line}: expected {expected}, found {found}")]
pub struct InvalidInput {
    /// The line's number, counted from 1 with blank lines included.
    pub line: usize,
    pub expected: String,
    pub found: String,
}

/// The lines of an input that are not yet read.
pub struct Input<'a> {
    lines: Enumerate<Lines<'a>>,
    /// The number of the last line that was returned, or 0 before the first.
    last_read: usize,
}

impl<'a> Input<'a> {
    pub fn new(text: &'a str) -> Self {
        // A generator's output reaches a solver unchanged, so it may have a byte-order mark.
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { lines: text.lines().enumerate(), last_read: 0 }
    }

    /// Reads the next line, which must hold exactly `count` values. `what` names them in an error.
    pub fn line(&mut self, count: usize, what: &str) -> Result<Line<'a>, InvalidInput> {
        let Some(line) = self.next_line() else {
            return Err(InvalidInput {
                line: self.last_read + 1,
                expected: what.to_owned(),
                found: "the end of the input".to_owned(),
            });
        };
        match line.values().count() {
            found if found == count => Ok(line),
            1 => Err(line.invalid(what, "1 value")),
            found => Err(line.invalid(what, format!("{found} values"))),
        }
    }

    /// Refuses any text that is left.
    pub fn finish(mut self) -> Result<(), InvalidInput> {
        match self.next_line() {
            Some(line) => Err(line.invalid("the end of the input", quote(line.text))),
            None => Ok(()),
        }
    }

    fn next_line(&mut self) -> Option<Line<'a>> {
        let (index, text) = self.lines.find(|(_, text)| !text.trim().is_empty())?;
        self.last_read = index + 1;
        Some(Line { number: self.last_read, text: text.trim() })
    }
}

/// A line that is not blank, without the spacing around it.
pub struct Line<'a> {
    number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// Parses the value at `index`, which must be an integer in `range` with no sign or leading
    /// zero.
    pub fn integer(
        &self,
        index: usize,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, InvalidInput> {
        let text = self.values().nth(index).unwrap_or_default();
        if let Ok(value) = text.parse::<usize>()
            && range.contains(&value)
            && value.to_string() == text
        {
            return Ok(value);
        }
        let expected = format!("{what} from {} to {}", range.start(), range.end());
        Err(self.invalid(expected, quote(text)))
    }

    /// Makes the error for a mistake on this line.
    pub fn invalid(&self, expected: impl Into<String>, found: impl Into<String>) -> InvalidInput {
        InvalidInput { line: self.number, expected: expected.into(), found: found.into() }
    }

    fn values(&self) -> impl Iterator<Item = &str> {
        self.text.split_whitespace()
    }
}

/// Returns the start of `text` in backticks, escaped so that it is safe to print on a terminal.
pub fn quote(text: &str) -> String {
    let start: String = text.chars().take(QUOTED_CHARS).collect();
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", start.escape_debug())
}
