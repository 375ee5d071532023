//! The text around a difference, and the short excerpts of it that people are shown.
//!
//! A stream cannot be read twice, so a comparison copies a few kilobytes of each side into a
//! [`Snippet`] when it finds a difference. Every index and range here refers to that copy.

use std::ops::Range;

use memchr::{memchr, memrchr};

use super::scan::{char_start, in_token, is_continuation, is_space, run_len, trim_end};
use crate::model::ComparisonMode;
use crate::text::visible_line;

/// About how many bytes of a line are shown.
pub const LINE_WIDTH: usize = 80;

/// A position in a stream, with a copy of the text around it.
pub struct Snippet {
    pub text: Vec<u8>,
    /// The position, as an index of `text`.
    pub position: usize,
    /// The position's line in the stream, counted from 1.
    pub line: u64,
    /// The position's byte within its line, counted from 1.
    pub column: u64,
    /// Whether `text` starts where the stream does.
    pub starts_stream: bool,
    /// Whether `text` ends where the stream does.
    pub ends_stream: bool,
}

impl Snippet {
    /// Copies one whole line, which has the given number, as if it were all of a stream.
    pub fn of_line(text: &[u8], line: u64) -> Self {
        let text = text.to_vec();
        Self { text, position: 0, line, column: 1, starts_stream: true, ends_stream: true }
    }

    /// Returns whether the position is at the end of the stream.
    pub fn is_at_end(&self) -> bool {
        self.position == self.text.len()
    }

    /// Returns the line that the position is in, with its line feed.
    pub fn current_line(&self) -> Range<usize> {
        let (before, after) = self.text.split_at(self.position);
        let start = memrchr(b'\n', before).map_or(0, |index| index + 1);
        let length_after = memchr(b'\n', after).map_or(after.len(), |index| index + 1);
        start..self.position + length_after
    }

    /// Returns the token that touches an index, which is empty if there is none.
    pub fn token_around(&self, index: usize) -> Range<usize> {
        let (before, after) = self.text.split_at(index);
        trim_end(before, in_token).len()..index + run_len(after, in_token)
    }

    /// Removes a line's line feed, and its trailing whitespace if the mode ignores that.
    pub fn trim_line(&self, line: Range<usize>, mode: ComparisonMode) -> Range<usize> {
        let is_ignored = |byte| byte == b'\n' || (mode != ComparisonMode::Exact && is_space(byte));
        line.start..line.start + trim_end(&self.text[line], is_ignored).len()
    }

    /// Returns whether the stream may continue a range beyond the start of the copy.
    fn is_cut_before(&self, range: &Range<usize>) -> bool {
        range.start == 0 && !self.starts_stream
    }

    /// Returns whether the stream may continue a range beyond the end of the copy.
    fn is_cut_after(&self, range: &Range<usize>) -> bool {
        range.end == self.text.len() && !self.ends_stream
    }

    /// Returns whether the token or line in a range was certainly copied in full.
    pub fn is_complete(&self, range: &Range<usize>) -> bool {
        !self.is_cut_before(range) && !self.is_cut_after(range)
    }

    /// Shows a line without what the mode ignores at its end, centred on the index `focus`.
    pub fn line_excerpt(&self, line: Range<usize>, focus: usize, mode: ComparisonMode) -> String {
        self.excerpt(self.trim_line(line, mode), focus, LINE_WIDTH)
    }

    /// Shows a range as about `width` bytes of printable text, centred on the index `focus`. A `…`
    /// marks each cut, and a `·` stands for each trailing space.
    pub fn excerpt(&self, range: Range<usize>, focus: usize, width: usize) -> String {
        let text = &self.text[range.clone()];
        let trimmed_len = trim_end(text, is_space).len();
        let show_char = |start, end| match &text[start..end] {
            b" " if start >= trimmed_len => "·".to_owned(),
            bytes => visible_line(bytes),
        };

        // The excerpt is `text[start..end]`. It grows a character at a time on its shorter side,
        // because escapes make the width of a character unknown in advance.
        let mut start = char_start(text, focus.clamp(range.start, range.end) - range.start);
        let mut end = start;
        let mut before = String::new();
        let mut after = String::new();
        while before.len() + after.len() < width && (start > 0 || end < text.len()) {
            if end < text.len() && (start == 0 || after.len() <= before.len()) {
                let next = end + 1 + run_len(&text[end + 1..], is_continuation).min(3);
                after += &show_char(end, next);
                end = next;
            } else {
                let previous = char_start(text, start - 1);
                before.insert_str(0, &show_char(previous, start));
                start = previous;
            }
        }

        if start > 0 || self.is_cut_before(&range) {
            before.insert(0, '…');
        }
        if end < text.len() || self.is_cut_after(&range) {
            after.push('…');
        }
        before + &after
    }
}
