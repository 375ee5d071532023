//! Readers that change only how a text ends. Both expect lines that end in line feeds.

use std::io::{self, Cursor, Read};

/// The byte with which DOS tools mark the end of a text file.
const CTRL_Z: u8 = 0x1A;

/// A reader that drops a Ctrl-Z after which there are only line feeds and more Ctrl-Zs. Those are
/// dropped too, except for a line feed that ends the last line of the text.
pub struct WithoutCtrlZ<R> {
    source: R,
    /// A Ctrl-Z and the bytes after it, which are held back until more text follows them.
    held: Vec<u8>,
    /// Bytes that were held back, and turned out to be data.
    released: Cursor<Vec<u8>>,
    /// The last byte that is known to be data.
    last_byte: u8,
}

impl<R: Read> WithoutCtrlZ<R> {
    pub fn new(source: R) -> Self {
        Self { source, held: Vec::new(), released: Cursor::default(), last_byte: b'\n' }
    }

    /// Returns how many bytes at the start of the next chunk are certainly data.
    fn data_len(&self, chunk: &[u8]) -> usize {
        let text_len = match chunk.iter().rposition(|&byte| byte != CTRL_Z && byte != b'\n') {
            Some(last) => last + 1,
            None if self.held.is_empty() => 0,
            None => return 0,
        };
        text_len + chunk[text_len..].iter().take_while(|&&byte| byte == b'\n').count()
    }
}

impl<R: Read> Read for WithoutCtrlZ<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.released.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                return Ok(length);
            }

            let length = self.source.read(buffer)?;
            if length == 0 {
                let ends_last_line = self.last_byte != b'\n' && self.held.contains(&b'\n');
                self.held.clear();
                buffer[0] = b'\n';
                return Ok(usize::from(ends_last_line));
            }

            let chunk = &buffer[..length];
            let (data, rest) = chunk.split_at(self.data_len(chunk));
            let Some(&last_byte) = data.last() else {
                self.held.extend(rest);
                continue;
            };
            self.last_byte = last_byte;
            let mut released = std::mem::replace(&mut self.held, rest.to_vec());
            if released.is_empty() {
                return Ok(data.len());
            }
            released.extend(data);
            self.released = Cursor::new(released);
        }
    }
}

/// A reader that adds a line feed if the last line of its source has none.
pub struct WithFinalNewline<R> {
    source: R,
    last_byte: u8,
}

impl<R: Read> WithFinalNewline<R> {
    pub fn new(source: R) -> Self {
        Self { source, last_byte: b'\n' }
    }
}

impl<R: Read> Read for WithFinalNewline<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut length = self.source.read(buffer)?;
        if length == 0 && self.last_byte != b'\n' {
            length = b"\n".as_slice().read(buffer)?;
        }
        if length > 0 {
            self.last_byte = buffer[length - 1];
        }
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that a reader gives the expected text, whatever the size of the reads.
    #[track_caller]
    fn assert_reads<R: Read>(open: impl Fn() -> R, expected: &str) {
        for size in 1..9 {
            let mut reader = open();
            let mut text = Vec::new();
            let mut buffer = vec![0; size];
            while let length @ 1.. = reader.read(&mut buffer).unwrap() {
                text.extend_from_slice(&buffer[..length]);
            }
            assert_eq!(str::from_utf8(&text), Ok(expected), "in reads of {size}");
        }
    }

    #[test]
    fn a_final_ctrl_z_is_dropped() {
        for (text, expected) in [
            ("5\n\x1A", "5\n"),
            ("5\n\x1A\n", "5\n"),
            ("5\x1A\n", "5\n"),
            ("5\x1A", "5"),
            ("5\n\n\x1A\x1A\n\x1A", "5\n\n"),
            ("\x1A\n", ""),
        ] {
            assert_reads(|| WithoutCtrlZ::new(text.as_bytes()), expected);
        }
    }

    #[test]
    fn a_ctrl_z_before_more_text_is_data() {
        for text in ["\x1A5", "5\x1A\n\x1A\n6\n", "5\n\x1A \n\n"] {
            assert_reads(|| WithoutCtrlZ::new(text.as_bytes()), text);
        }
    }

    #[test]
    fn a_newline_is_added_only_to_a_last_line_that_lacks_one() {
        for (text, expected) in [("", ""), ("1\n2", "1\n2\n"), ("1\n", "1\n")] {
            assert_reads(|| WithFinalNewline::new(text.as_bytes()), expected);
        }
    }
}
