//! Reduces a stream to the values that a problem's `extract` pattern picks out of it.
//!
//! The pattern is applied to one line at a time, and never sees the whitespace at its end. Each
//! match becomes one line, which holds the match's groups with spaces between them, or the whole
//! match if the pattern has no groups. A match in which those are all empty does not count.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use regex::bytes::Regex;

use super::scan::{is_space, trim_end};
use super::snippet::LINE_WIDTH;
use crate::check::Difference;
use crate::text::clip;

/// How much is shown of an output that has no match.
const SHOWN_BYTES: usize = 1024;
const SHOWN_LINES: usize = 4;

/// Returns the values in an answer. An answer that has no match consists of the bare values.
pub fn answer_values(mut answer: impl Read, pattern: &Regex) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    answer.read_to_end(&mut text)?;
    let mut values = Vec::new();
    Extracted::new(text.as_slice(), pattern).read_to_end(&mut values)?;
    Ok(if values.is_empty() { text } else { values })
}

/// A reader that yields one line for each match in its source.
pub struct Extracted<'a, R> {
    source: BufReader<R>,
    pattern: &'a Regex,
    /// The source's latest line. It is kept to avoid allocations.
    line: Vec<u8>,
    /// The values from that line, which are being handed out.
    values: Cursor<Vec<u8>>,
    has_matched: bool,
    /// The first bytes of the source.
    start: Vec<u8>,
}

impl<'a, R: Read> Extracted<'a, R> {
    pub fn new(source: R, pattern: &'a Regex) -> Self {
        Self {
            source: BufReader::new(source),
            pattern,
            line: Vec::new(),
            values: Cursor::default(),
            has_matched: false,
            start: Vec::new(),
        }
    }

    /// Improves the description of a wrong output that has no match, which would otherwise be
    /// called empty.
    pub fn explain(&self, difference: Difference) -> Difference {
        if self.has_matched {
            return difference;
        }
        let pattern = clip(self.pattern.as_str().as_bytes(), 1, LINE_WIDTH);
        let answer = difference.answer;
        Difference {
            message: format!("no line of the output matches `{pattern}`: expected {answer}"),
            answer,
            output: clip(&self.start, SHOWN_LINES, LINE_WIDTH),
            diff: String::new(),
        }
    }

    /// Reads the next line and finds its values. Returns false at the end of the stream.
    fn next_line(&mut self) -> io::Result<bool> {
        self.line.clear();
        if self.source.read_until(b'\n', &mut self.line)? == 0 {
            return Ok(false);
        }
        self.start.extend(self.line.iter().take(SHOWN_BYTES - self.start.len()));

        self.values.set_position(0);
        let values = self.values.get_mut();
        values.clear();
        // Group 0 is the whole match.
        let first_group = usize::from(self.pattern.captures_len() > 1);
        for found in self.pattern.captures_iter(trim_end(&self.line, is_space)) {
            let match_start = values.len();
            for group in found.iter().skip(first_group).flatten().filter(|group| !group.is_empty())
            {
                values.extend_from_slice(group.as_bytes());
                values.push(b' ');
            }
            if let Some(last_space) = values[match_start..].last_mut() {
                *last_space = b'\n';
                self.has_matched = true;
            }
        }
        Ok(true)
    }
}

impl<R: Read> Read for Extracted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.values.read(buffer)?;
            if length > 0 || buffer.is_empty() || !self.next_line()? {
                return Ok(length);
            }
        }
    }
}
