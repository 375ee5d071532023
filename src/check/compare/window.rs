//! A sliding view of a stream, through which a comparison reads an answer or an output.
//!
//! A [`Window`] shows a few kilobytes ahead of its position. It also keeps a few earlier bytes for
//! excerpts, and all the bytes since its mark, if one is set, so that a search can go back.
//!
//! An "offset" counts bytes from the start of the stream, and an "index" from the start of the
//! buffer. The buffer's size is bounded, and what is in view never depends on how many bytes the
//! source returns from each read.

use std::io::{self, Read};

use memchr::{memchr_iter, memrchr};

use super::batch::PADDED_BATCH_LEN;
use super::normalize::{NormalForm, Normalized, rewrite};
use super::scan::{ByteClass, char_start, is_continuation, run_len};
use super::snippet::Snippet;
use crate::check::decimal::MAX_NUMBER_LEN;

/// How many bytes are always in view, until the stream ends. They make one batch (see `batch.rs`).
pub const LOOKAHEAD: usize = PADDED_BATCH_LEN;
// The view must also hold the longest number, and the three bytes that show whether an exponent
// such as `e+1` follows it.
const _: () = assert!(LOOKAHEAD > MAX_NUMBER_LEN + 3);

/// How many bytes a window can go back to reach its mark.
const MAX_REWIND: u64 = 1 << 20;
/// How many bytes before the position are kept for excerpts.
const HISTORY_LEN: usize = 512;
/// The buffer starts small because most cases are tiny, and grows until reads are this large.
const MIN_READ_LEN: usize = 48 * 1024;

/// A position in a stream, with the bytes around it.
pub struct Window<'a> {
    source: Normalized<&'a mut dyn Read>,
    source_ended: bool,
    buffer: Vec<u8>,
    /// The index of the next byte to compare.
    position: usize,
    /// How many bytes of the buffer hold data.
    filled: usize,
    /// The offset of the buffer's first byte.
    buffer_offset: u64,
    /// The line that the buffer's first byte is in.
    first_line: Line,
    /// The offset from which bytes are kept for [`Self::rewind`].
    mark: Option<u64>,
}

#[derive(Clone, Copy)]
struct Line {
    /// The line's number, counted from 1.
    number: u64,
    /// The offset of the line's first byte.
    offset: u64,
}

impl<'a> Window<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        Self {
            source: Normalized::new(source, None),
            source_ended: false,
            buffer: vec![0; 1024],
            position: 0,
            filled: 0,
            buffer_offset: 0,
            first_line: Line { number: 1, offset: 0 },
            mark: None,
        }
    }

    /// Shows the stream in a normal form from now on, the earlier bytes too. This may be called
    /// once, between two tokens and before any mark is set.
    pub fn normalize(&mut self, form: NormalForm) {
        let (earlier, unused) = self.buffer[..self.filled].split_at(self.position);
        self.source.start(form, unused);
        self.source_ended = false;

        if !earlier.is_ascii() {
            let mut rewritten = Vec::new();
            rewrite(earlier, /* is_complete */ true, form, &mut rewritten);
            let old_position = std::mem::replace(&mut self.position, rewritten.len());
            self.buffer.splice(..old_position, rewritten);
        }
        self.filled = self.position;
    }

    /// Returns the bytes that come next: at least [`LOOKAHEAD`] of them, or all that remain.
    #[inline]
    pub fn ahead(&mut self) -> io::Result<&[u8]> {
        while self.filled - self.position < LOOKAHEAD && !self.source_ended {
            self.refill()?;
        }
        Ok(&self.buffer[self.position..self.filled])
    }

    /// Returns the next byte, or `None` at the end of the stream.
    #[inline]
    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead()?.first().copied())
    }

    /// Returns the byte before the position, or a line feed at the start of the stream.
    pub fn previous(&self) -> u8 {
        self.buffer[..self.position].last().copied().unwrap_or(b'\n')
    }

    /// Moves forward over bytes that [`Self::ahead`] has shown.
    #[inline]
    pub fn advance(&mut self, length: usize) {
        self.position += length;
    }

    /// Moves to the next byte that is not in `class` and returns it, or `None` if the stream ends.
    #[inline]
    pub fn skip(&mut self, class: impl ByteClass) -> io::Result<Option<u8>> {
        loop {
            let ahead = self.ahead()?;
            let length = run_len(ahead, class);
            let next = ahead.get(length).copied();
            self.advance(length);
            if next.is_some() || length == 0 {
                return Ok(next);
            }
        }
    }

    /// Returns the offset of the position.
    pub fn offset(&self) -> u64 {
        self.buffer_offset + self.position as u64
    }

    /// Returns the current offset, and makes it possible to rewind to it until the window has moved
    /// more than [`MAX_REWIND`] bytes on.
    pub fn mark(&mut self) -> u64 {
        *self.mark.insert(self.offset())
    }

    pub fn unmark(&mut self) {
        self.mark = None;
    }

    /// Returns whether the window can go back to an earlier offset.
    pub fn can_rewind(&self, offset: u64) -> bool {
        offset >= self.buffer_offset && self.offset() - offset <= MAX_REWIND
    }

    /// Goes back to an offset that [`Self::can_rewind`] allows.
    pub fn rewind(&mut self, offset: u64) {
        self.position = (offset - self.buffer_offset) as usize;
    }

    /// Copies the text around the position, without cutting a UTF-8 character at either end.
    pub fn snippet(&mut self) -> io::Result<Snippet> {
        let ends_stream = self.ahead()?.len() < LOOKAHEAD;
        let end = if ends_stream {
            self.filled
        } else {
            char_start(&self.buffer, self.position + LOOKAHEAD - 1)
        };

        let mut start = self.position.saturating_sub(HISTORY_LEN);
        let starts_stream = self.buffer_offset == 0 && start == 0;
        if !starts_stream {
            start += run_len(&self.buffer[start..self.position], is_continuation).min(3);
        }

        let line = self.line_at(self.position);
        Ok(Snippet {
            text: self.buffer[start..end].to_vec(),
            position: self.position - start,
            line: line.number,
            column: self.offset() - line.offset + 1,
            starts_stream,
            ends_stream,
        })
    }

    /// Returns the line that an index of the buffer is in.
    fn line_at(&self, index: usize) -> Line {
        let before = &self.buffer[..index];
        let Some(last_line_feed) = memrchr(b'\n', before) else { return self.first_line };
        Line {
            number: self.first_line.number + memchr_iter(b'\n', before).count() as u64,
            offset: self.buffer_offset + last_line_feed as u64 + 1,
        }
    }

    /// Fills the whole buffer, so that what is in view does not depend on the sizes of reads.
    #[inline(never)]
    fn refill(&mut self) -> io::Result<()> {
        if self.filled == self.buffer.len() {
            self.make_room();
        }
        while self.filled < self.buffer.len() && !self.source_ended {
            match self.source.read(&mut self.buffer[self.filled..]) {
                Ok(0) => self.source_ended = true,
                Ok(length) => self.filled += length,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Discards the bytes that are no longer needed, or doubles the buffer if there are too few.
    fn make_room(&mut self) {
        let oldest_needed = match self.mark {
            Some(mark) if self.can_rewind(mark) => mark,
            _ => self.offset(),
        };
        let unneeded = ((oldest_needed - self.buffer_offset) as usize).saturating_sub(HISTORY_LEN);
        if unneeded < MIN_READ_LEN {
            self.buffer.resize(2 * self.buffer.len(), 0);
            return;
        }

        self.first_line = self.line_at(unneeded);
        self.buffer.copy_within(unneeded..self.filled, 0);
        self.buffer_offset += unneeded as u64;
        self.position -= unneeded;
        self.filled -= unneeded;
    }
}
