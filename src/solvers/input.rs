//! Reads a solver's input line by line, and says where it breaks the problem's format.
//!
//! A byte order mark, CRLF, blank lines and extra spacing carry no meaning. Which values share a
//! line does, so that a short row is reported at that row.

use std::iter::Enumerate;
use std::ops::RangeInclusive;
use std::str::Lines;

/// The most characters of the input that a message repeats.
const QUOTED_CHARS: usize = 24;

/// The first place where an input breaks its problem's rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: expected {expected}, found {found}")]
pub struct InvalidInput {
    /// Counted from 1, blank lines included.
    pub line: usize,
    pub expected: String,
    pub found: String,
}

/// The lines of an input that are not yet read.
pub(super) struct Input<'a> {
    lines: Enumerate<Lines<'a>>,
    last_read: usize,
}

impl<'a> Input<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self { lines: text.lines().enumerate(), last_read: 0 }
    }

    /// The next line, which holds `what` as exactly `count` values.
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
pub(super) struct Line<'a> {
    number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// The value at `index`, an integer in `range` with no sign or leading zero.
    pub fn integer(
        &self,
        index: usize,
        what: &str,
        range: RangeInclusive<usize>,
    ) -> Result<usize, InvalidInput> {
        let text = self.values().nth(index).unwrap_or_default();
        text.parse::<usize>()
            .ok()
            .filter(|value| range.contains(value) && value.to_string() == text)
            .ok_or_else(|| {
                let expected = format!("{what} from {} to {}", range.start(), range.end());
                self.invalid(expected, quote(text))
            })
    }

    pub fn invalid(&self, expected: impl Into<String>, found: impl Into<String>) -> InvalidInput {
        InvalidInput { line: self.number, expected: expected.into(), found: found.into() }
    }

    fn values(&self) -> impl Iterator<Item = &str> {
        self.text.split_whitespace()
    }
}

/// The start of `text`, escaped so that it is safe to print on a terminal.
pub(super) fn quote(text: &str) -> String {
    let start: String = text.chars().take(QUOTED_CHARS).collect();
    let ellipsis = if start.len() < text.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", start.escape_debug())
}
