//! The facts of a first difference, before they are put into words.

use std::ops::Range;

use memchr::{memchr, memrchr};

use super::scan::{self, in_token};

pub struct Mismatch {
    pub cause: Cause,
    pub answer: Spot,
    pub output: Spot,
    /// The whole output has the answer's tokens.
    pub whitespace_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Two tokens or numbers differ.
    Item,
    /// At least one side has whitespace that the other lacks.
    Spacing,
    EndsEarly,
    GoesOn,
    /// The output does not contain the answer's line.
    Missing,
}

impl Cause {
    /// The cause where one side has another item and the other has none.
    pub fn of_end(answer_ended: bool) -> Self {
        if answer_ended { Self::GoesOn } else { Self::EndsEarly }
    }
}

/// A place in a stream, with a bounded copy of what surrounds it.
pub struct Spot {
    pub text: Vec<u8>,
    /// The place, as an index of `text`.
    pub at: usize,
    pub line: u64,
    /// In bytes, from 1.
    pub column: u64,
    pub starts_stream: bool,
    pub ends_stream: bool,
}

impl Spot {
    pub fn at_end(&self) -> bool {
        self.at == self.text.len()
    }

    /// The line around an index, with its line feed.
    pub fn line_around(&self, at: usize) -> Range<usize> {
        let start = memrchr(b'\n', &self.text[..at]).map_or(0, |feed| feed + 1);
        start..memchr(b'\n', &self.text[at..]).map_or(self.text.len(), |feed| at + feed + 1)
    }

    /// The token that touches an index.
    pub fn token_around(&self, at: usize) -> Range<usize> {
        scan::trim_end(&self.text[..at], in_token).len()..at + scan::run(&self.text[at..], in_token)
    }

    /// Whether a range stays clear of the places where the copy is cut.
    pub fn is_whole(&self, range: &Range<usize>) -> bool {
        (range.start > 0 || self.starts_stream) && (range.end < self.text.len() || self.ends_stream)
    }
}
