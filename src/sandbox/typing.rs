//! Tribunal's side of typed input, which reaches a program line by line, as from a keyboard.
//!
//! The cell's helper says when the program waits (see `helper/input_watch.rs`). Standard input is a
//! pipe and not a terminal, because runtimes prompt and buffer differently on a terminal.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::fd::OwnedFd;

use rustix::io::Errno;

use super::Spool;
use super::stdio::{MIN_PIPE_CAPACITY, pipe, set_nonblocking};

/// Types the lines of a file into a pipe, and keeps what a terminal would show.
pub struct Typist<'a> {
    lines: BufReader<&'a File>,
    /// This is `None` once the input has been ended.
    writer: Option<OwnedFd>,
    pub transcript: Spool,
}

impl<'a> Typist<'a> {
    /// Returns a typist, and the program's end of its pipe.
    pub fn new(input: &'a File) -> io::Result<(Self, OwnedFd)> {
        let (reader, writer) = pipe()?;
        set_nonblocking(&writer)?;
        let lines = BufReader::new(input);
        Ok((Self { lines, writer: Some(writer), transcript: Spool::default() }, reader))
    }

    /// Types the next line, or ends the input if there is none. A line that might not fit in the
    /// pipe is typed in pieces, one for each call.
    pub fn type_line(&mut self) -> io::Result<()> {
        let mut line = Vec::new();
        self.lines.by_ref().take(MIN_PIPE_CAPACITY as u64).read_until(b'\n', &mut line)?;
        if line.is_empty() {
            self.writer = None;
        }
        let Some(writer) = &self.writer else { return Ok(()) };
        match rustix::io::write(writer, &line) {
            // The pipe is full only if the program has written to its own input.
            Ok(_) | Err(Errno::AGAIN) => self.transcript.write_all(&line),
            Err(error) => Err(error.into()),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.writer.is_none()
    }
}
