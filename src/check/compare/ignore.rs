//! Removes the text that a problem's `ignore` patterns match, before a stream is compared.
//!
//! The patterns are applied to one line at a time, and never see its line ending. Lines therefore
//! keep their numbers and are never joined.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use regex::bytes::Regex;

/// How many bytes of a line the patterns see. The rest of a longer line passes through unchanged.
const MAX_LINE_LEN: usize = 1 << 20;

/// A reader that yields its source without the matches of some patterns.
pub struct WithoutPatterns<'a, R> {
    source: BufReader<R>,
    patterns: &'a [Regex],
    /// The filtered line, or piece of a long line, that is being handed out.
    line: Cursor<Vec<u8>>,
    /// The buffer in which the next version of `line` is built. It is kept to avoid allocations.
    scratch: Vec<u8>,
    /// Whether `line` stopped at [`MAX_LINE_LEN`], short of its line ending.
    is_cut: bool,
}

impl<'a, R: Read> WithoutPatterns<'a, R> {
    pub fn new(source: R, patterns: &'a [Regex]) -> Self {
        let source = BufReader::new(source);
        Self { source, patterns, line: Cursor::default(), scratch: Vec::new(), is_cut: false }
    }

    /// Reads and filters the next line. Returns false at the end of the stream.
    fn next_line(&mut self) -> io::Result<bool> {
        self.line.set_position(0);
        let line = self.line.get_mut();
        line.clear();
        let length = self.source.by_ref().take(MAX_LINE_LEN as u64).read_until(b'\n', line)?;

        let continues_long_line = self.is_cut;
        self.is_cut = length == MAX_LINE_LEN && !line.ends_with(b"\n");
        if continues_long_line || length == 0 {
            return Ok(length > 0);
        }

        let ending_len = match line[..] {
            [.., b'\r', b'\n'] => 2,
            [.., b'\n'] => 1,
            _ => 0,
        };
        for pattern in self.patterns {
            let text = &line[..line.len() - ending_len];
            let mut last_match_end = 0;
            self.scratch.clear();
            for found in pattern.find_iter(text) {
                // A match that touches the cut might be longer, or not match, in the whole line.
                if self.is_cut && found.end() == text.len() {
                    break;
                }
                self.scratch.extend_from_slice(&text[last_match_end..found.start()]);
                last_match_end = found.end();
            }
            if last_match_end > 0 {
                self.scratch.extend_from_slice(&line[last_match_end..]);
                std::mem::swap(line, &mut self.scratch);
            }
        }
        Ok(true)
    }
}

impl<R: Read> Read for WithoutPatterns<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.line.read(buffer)?;
            if length > 0 || buffer.is_empty() || !self.next_line()? {
                return Ok(length);
            }
        }
    }
}
