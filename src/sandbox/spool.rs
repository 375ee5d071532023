//! Holds a program's output: in memory while it is small, and in a nameless file beyond that.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;

const IN_MEMORY: usize = 1 << 20;

#[derive(Debug, Default)]
pub struct Spool {
    start: Vec<u8>,
    rest: Option<File>,
}

impl Spool {
    /// Reads all that was written, from its start.
    pub fn reader(&self) -> impl Read + Send + '_ {
        self.start.as_slice().chain(Rest { file: self.rest.as_ref(), offset: 0 })
    }

    /// Whether it holds nothing but whitespace.
    pub fn is_blank(&self) -> bool {
        self.rest.is_none() && self.start.trim_ascii().is_empty()
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.rest {
            Some(file) => file.write(bytes),
            None if self.start.len() + bytes.len() <= IN_MEMORY => self.start.write(bytes),
            None => self.rest.insert(tempfile::tempfile()?).write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Rest<'a> {
    file: Option<&'a File>,
    offset: u64,
}

impl Read for Rest<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.map_or(Ok(0), |file| file.read_at(buffer, self.offset))?;
        self.offset += length as u64;
        Ok(length)
    }
}
