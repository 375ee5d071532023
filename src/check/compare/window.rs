//! A sliding view of a stream, which keeps a little of what lies behind for excerpts.

use std::io::{self, Read};

use memchr::{memchr_iter, memrchr};

use super::decimal::MAX_NUMBER;
use super::mismatch::Spot;
use super::scan;

/// How much is in view until the stream ends: a batch, or the longest number and enough to see
/// that it ends.
pub const LOOKAHEAD: usize = super::batch::VIEW;
const _: () = assert!(LOOKAHEAD > MAX_NUMBER + 3);
/// How far a window can go back to its mark.
pub const MAX_REWIND: u64 = 1 << 20;
const HISTORY: usize = 512;
/// The buffer starts small because most cases are tiny, and grows until reads are this large.
const READ_SIZE: usize = 48 * 1024;

pub struct Window<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    at: usize,
    end: usize,
    ended: bool,
    /// The offset in the stream of the buffer's first byte.
    base: u64,
    /// How many lines ended before the buffer, and the offset at which the last of them did.
    base_lines: u64,
    base_line_start: u64,
    mark: Option<u64>,
}

impl<'a> Window<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source,
            buffer: vec![0; 1024],
            at: 0,
            end: 0,
            ended: false,
            base: 0,
            base_lines: 0,
            base_line_start: 0,
            mark: None,
        }
    }

    /// The bytes that come next: at least [`LOOKAHEAD`], or all that remain.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        while self.end - self.at < LOOKAHEAD && !self.ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.at..self.end])
    }

    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// The byte that was passed last. A stream starts as a line does.
    pub fn previous(&self) -> u8 {
        self.buffer[..self.at].last().copied().unwrap_or(b'\n')
    }

    /// Passes bytes that [`ahead`](Self::ahead) has shown.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.at += length;
    }

    /// Passes every byte of a kind, and returns the one after them.
    #[inline]
    pub fn skip(&mut self, kind: impl Fn(u8) -> bool + Copy) -> io::Result<Option<u8>> {
        loop {
            let ahead = self.ahead()?;
            let length = scan::run(ahead, kind);
            let next = ahead.get(length).copied();
            self.advance(length);
            if next.is_some() || length == 0 {
                return Ok(next);
            }
        }
    }

    pub fn offset(&self) -> u64 {
        self.base + self.at as u64
    }

    /// Keeps what follows in view for the next [`MAX_REWIND`] bytes, and returns the offset.
    pub fn mark(&mut self) -> u64 {
        *self.mark.insert(self.offset())
    }

    pub fn unmark(&mut self) {
        self.mark = None;
    }

    pub fn can_rewind(&self, offset: u64) -> bool {
        offset >= self.base && self.offset() - offset <= MAX_REWIND
    }

    /// Goes back to an offset that [`can_rewind`](Self::can_rewind) allows.
    pub fn rewind(&mut self, offset: u64) {
        self.at = (offset - self.base) as usize;
    }

    /// A copy of what surrounds the current place.
    pub fn spot(&mut self) -> io::Result<Spot> {
        let ahead = self.ahead()?.len();
        let (lines, line_start) = self.lines_before(self.at);
        let mut start = self.at.saturating_sub(HISTORY);
        let starts_stream = self.base == 0 && start == 0;
        if !starts_stream {
            start += scan::run(&self.buffer[start..self.at], scan::is_continuation).min(3);
        }
        let ends_stream = ahead < LOOKAHEAD;
        let end = if ends_stream {
            self.end
        } else {
            scan::char_start(&self.buffer, self.at + LOOKAHEAD - 1)
        };
        Ok(Spot {
            text: self.buffer[start..end].to_vec(),
            at: self.at - start,
            line: lines + 1,
            column: self.offset() - line_start + 1,
            starts_stream,
            ends_stream,
        })
    }

    /// How many lines end before an index of the buffer, and the offset where its line starts.
    fn lines_before(&self, index: usize) -> (u64, u64) {
        let passed = &self.buffer[..index];
        match memrchr(b'\n', passed) {
            Some(last) => {
                let lines = memchr_iter(b'\n', passed).count() as u64;
                (self.base_lines + lines, self.base + last as u64 + 1)
            }
            None => (self.base_lines, self.base_line_start),
        }
    }

    /// Fills the whole buffer, so that what is in view does not depend on the sizes of reads.
    #[inline(never)]
    fn refill(&mut self) -> io::Result<()> {
        if self.end == self.buffer.len() {
            self.make_room();
        }
        while self.end < self.buffer.len() && !self.ended {
            match self.source.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.ended = true,
                Ok(length) => self.end += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn make_room(&mut self) {
        let oldest = self.mark.filter(|&mark| self.can_rewind(mark)).unwrap_or(self.offset());
        let spent = ((oldest - self.base) as usize).saturating_sub(HISTORY);
        if spent < READ_SIZE {
            self.buffer.resize(2 * self.buffer.len(), 0);
            return;
        }
        (self.base_lines, self.base_line_start) = self.lines_before(spent);
        self.buffer.copy_within(spent..self.end, 0);
        self.base += spent as u64;
        self.at -= spent;
        self.end -= spent;
    }
}
