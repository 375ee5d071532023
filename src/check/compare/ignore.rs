//! Removes the matches of ignored patterns from a stream, line by line.
//!
//! A pattern never sees a line ending, so lines keep their numbers and are never joined.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use regex::bytes::Regex;

/// How much of a line the patterns see. The rest of a longer line passes unchanged.
pub const MAX_LINE: usize = 1 << 20;

pub struct WithoutPatterns<'a, R> {
    source: BufReader<R>,
    patterns: &'a [Regex],
    line: Cursor<Vec<u8>>,
    spare: Vec<u8>,
    /// The last piece that was read stops short of its line's end.
    cut: bool,
}

impl<'a, R: Read> WithoutPatterns<'a, R> {
    pub fn new(source: R, patterns: &'a [Regex]) -> Self {
        let source = BufReader::new(source);
        Self { source, patterns, line: Cursor::default(), spare: Vec::new(), cut: false }
    }

    /// Returns false at the end of the stream.
    fn next_line(&mut self) -> io::Result<bool> {
        self.line.set_position(0);
        let line = self.line.get_mut();
        line.clear();
        let length = self.source.by_ref().take(MAX_LINE as u64).read_until(b'\n', line)?;
        let continued = self.cut;
        self.cut = length == MAX_LINE && !line.ends_with(b"\n");
        if continued || length == 0 {
            return Ok(length > 0);
        }
        let ending = if line.ends_with(b"\r\n") { 2 } else { usize::from(line.ends_with(b"\n")) };
        for pattern in self.patterns {
            let text = &line[..line.len() - ending];
            let mut kept = 0;
            self.spare.clear();
            // A match that touches the cut might be another, or none, in the whole line.
            for found in pattern.find_iter(text).filter(|it| !self.cut || it.end() < text.len()) {
                self.spare.extend_from_slice(&text[kept..found.start()]);
                kept = found.end();
            }
            if kept > 0 {
                self.spare.extend_from_slice(&line[kept..]);
                std::mem::swap(line, &mut self.spare);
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
