//! Holds a program's output until it is checked: the first MiB in memory, and the rest in a nameless
//! temporary file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;

const MAX_IN_MEMORY: usize = 1 << 20;

/// A buffer that is written once and can then be read any number of times, by several readers at once.
#[derive(Debug, Default)]
pub struct Spool {
    memory: Vec<u8>,
    /// This holds the first write that did not fit in memory, and all later ones.
    overflow: Option<File>,
}

impl Spool {
    /// Returns a reader of all that was written, from its start.
    pub fn reader(&self) -> impl Read + Send {
        self.memory.as_slice().chain(OverflowReader { file: self.overflow.as_ref(), offset: 0 })
    }

    /// Returns how many bytes were written.
    pub fn size(&self) -> io::Result<u64> {
        let overflow = self.overflow.as_ref().map(File::metadata).transpose()?;
        Ok(self.memory.len() as u64 + overflow.map_or(0, |file| file.len()))
    }

    /// Whether the output is only whitespace. Output that did not fit in memory never counts as blank.
    pub fn is_blank(&self) -> bool {
        self.overflow.is_none() && self.memory.trim_ascii().is_empty()
    }
}

impl Write for Spool {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.overflow {
            Some(file) => file.write(bytes),
            None if self.memory.len() + bytes.len() <= MAX_IN_MEMORY => self.memory.write(bytes),
            None => self.overflow.insert(tempfile::tempfile()?).write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads the overflow file at an offset of its own, so that readers do not disturb each other.
struct OverflowReader<'a> {
    file: Option<&'a File>,
    offset: u64,
}

impl Read for OverflowReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(file) = self.file else { return Ok(0) };
        let length = file.read_at(buffer, self.offset)?;
        self.offset += length as u64;
        Ok(length)
    }
}
