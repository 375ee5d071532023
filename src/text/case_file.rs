//! Reads a test case's input or answer file as if it had been saved cleanly.
//!
//! A byte-order mark is removed, and UTF-16 that has one becomes UTF-8. Every line ending becomes a
//! line feed, and a final Ctrl-Z is dropped. All other bytes stay as they are: case data need not
//! be text, so no encoding is guessed. A last line without a line ending is not given one.
//!
//! A carriage return ends a line in three cases, and is otherwise data:
//!
//! - A line feed follows it.
//! - It is the last byte of the file.
//! - No line feed has come before it or lies in the first [`HEAD_BYTES`], as in a file from the
//!   classic Mac OS.
//!
//! The file is streamed, and the result never depends on the sizes of the reads. Bytes are cleaned
//! in the caller's buffer, so a clean file costs one search for carriage returns.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Decoder, Encoding, UTF_8};
use memchr::{memchr, memchr2};

use super::file_end::WithoutCtrlZ;

/// How many bytes at the start of a file decide its style of line endings.
const HEAD_BYTES: usize = 4096;
/// How many bytes of UTF-16 are converted at a time.
const UTF16_CHUNK_BYTES: usize = 32 * 1024;

/// Opens a case file for reading. With `raw`, its bytes pass through unchanged.
pub fn open_case(path: &Path, raw: bool) -> io::Result<Box<dyn Read + Send>> {
    read_case(File::open(path)?, raw)
}

/// Does what [`open_case`] does, for bytes from any source.
pub fn read_case<'a>(
    source: impl Read + Send + 'a,
    raw: bool,
) -> io::Result<Box<dyn Read + Send + 'a>> {
    if raw {
        return Ok(Box::new(source));
    }
    let mut source =
        BomReader { source, buffered: Cursor::default(), utf16: None, is_at_end: false };
    source.buffer_head()?;
    let lone_cr_ends_line = !source.buffered.get_ref().contains(&b'\n');
    let lines = LineEndingReader { source, lone_cr_ends_line, peeked: None };
    Ok(Box::new(WithoutCtrlZ::new(lines)))
}

/// A reader that turns each line ending into a line feed.
struct LineEndingReader<R> {
    source: BomReader<R>,
    /// Whether a carriage return without a line feed ends a line, as on the classic Mac OS. Once a
    /// line feed has been seen, such a carriage return is data.
    lone_cr_ends_line: bool,
    /// The byte that was read ahead to see what follows a carriage return.
    peeked: Option<u8>,
}

impl<R: Read> Read for LineEndingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        // Cleaning leaves nothing of a chunk that is only the first half of a CRLF.
        while let length @ 1.. = self.read_chunk(buffer)? {
            let length = self.clean_line_endings(&mut buffer[..length]);
            if length > 0 {
                return Ok(length);
            }
        }
        Ok(0)
    }
}

impl<R: Read> LineEndingReader<R> {
    /// Reads bytes that are yet to be cleaned. If the last is a carriage return, the byte after it
    /// is left in `peeked`.
    fn read_chunk(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = match self.peeked.take() {
            Some(byte) => {
                buffer[0] = byte;
                1
            }
            None => self.source.read(buffer)?,
        };
        if buffer[..length].ends_with(b"\r") {
            let mut next = [0];
            match self.source.read_exact(&mut next) {
                Ok(()) => self.peeked = Some(next[0]),
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {}
                Err(error) => return Err(error),
            }
        }
        Ok(length)
    }

    /// Rewrites the line endings of `chunk` in place, and returns its new length.
    fn clean_line_endings(&mut self, chunk: &mut [u8]) -> usize {
        // Cleaning never adds a byte, so `written` never passes `read`.
        let mut read = 0;
        let mut written = 0;
        loop {
            let rest = &chunk[read..];
            // A line feed needs no change, but the first one must clear `lone_cr_ends_line`.
            let found = if self.lone_cr_ends_line {
                memchr2(b'\r', b'\n', rest)
            } else {
                memchr(b'\r', rest)
            };
            let plain_length = found.unwrap_or(rest.len());
            if read != written {
                chunk.copy_within(read..read + plain_length, written);
            }
            read += plain_length;
            written += plain_length;
            if found.is_none() {
                return written;
            }

            let byte = chunk[read];
            read += 1;
            chunk[written] = if byte == b'\n' {
                self.lone_cr_ends_line = false;
                b'\n'
            } else {
                let after_cr = chunk.get(read).copied().or(self.peeked);
                match after_cr {
                    // The carriage return of a CRLF is dropped, and the line feed is copied next.
                    Some(b'\n') => continue,
                    // A carriage return at the very end of the file always ends the last line.
                    None => b'\n',
                    Some(_) if self.lone_cr_ends_line => b'\n',
                    // Any other carriage return is data.
                    Some(_) => b'\r',
                }
            };
            written += 1;
        }
    }
}

/// A reader that removes a byte-order mark, and converts to UTF-8 if the mark names UTF-16.
struct BomReader<R> {
    source: R,
    /// Bytes that are handed out before any more of the source is read.
    buffered: Cursor<Vec<u8>>,
    /// The decoder, if the byte-order mark named UTF-16.
    utf16: Option<Decoder>,
    /// Whether `buffered` holds the last bytes of the source.
    is_at_end: bool,
}

impl<R: Read> BomReader<R> {
    /// Buffers the start of the source, and acts on its byte-order mark if it has one.
    fn buffer_head(&mut self) -> io::Result<()> {
        let mut head = self.read_source(HEAD_BYTES)?;
        if let Some((encoding, mark_length)) = Encoding::for_bom(&head) {
            head.drain(..mark_length);
            // UTF-8 is not decoded, since that would replace its malformed bytes.
            if encoding != UTF_8 {
                self.utf16 = Some(encoding.new_decoder_without_bom_handling());
            }
        }
        self.buffer(head);
        Ok(())
    }

    /// Reads `count` bytes, or fewer if the source ends.
    fn read_source(&mut self, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count);
        self.source.by_ref().take(count as u64).read_to_end(&mut bytes)?;
        self.is_at_end = bytes.len() < count;
        Ok(bytes)
    }

    /// Makes `bytes` the next to be handed out, after converting them if they are UTF-16.
    fn buffer(&mut self, mut bytes: Vec<u8>) {
        if let Some(decoder) = &mut self.utf16 {
            let capacity = decoder.max_utf8_buffer_length(bytes.len()).expect("chunks are small");
            let mut text = String::with_capacity(capacity);
            // With that capacity the decoder takes all of its input.
            let _ = decoder.decode_to_string(&bytes, &mut text, self.is_at_end);
            bytes = text.into_bytes();
        }
        self.buffered = Cursor::new(bytes);
    }
}

impl<R: Read> Read for BomReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.buffered.read(buffer)?;
            if length > 0 || self.is_at_end || buffer.is_empty() {
                return Ok(length);
            }
            if self.utf16.is_none() {
                return self.source.read(buffer);
            }
            let chunk = self.read_source(UTF16_CHUNK_BYTES)?;
            self.buffer(chunk);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn cleaned_in_chunks(bytes: &[u8], size: usize) -> Vec<u8> {
        let mut reader = read_case(bytes, false).unwrap();
        let mut text = Vec::new();
        let mut buffer = vec![0; size];
        while let length @ 1.. = reader.read(&mut buffer).unwrap() {
            text.extend(&buffer[..length]);
        }
        text
    }

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        cleaned_in_chunks(bytes, 100)
    }

    /// Returns `text` in UTF-8 without a mark, and in UTF-8 and both kinds of UTF-16 with one.
    fn in_each_encoding(text: &str) -> [Vec<u8>; 4] {
        let marked = format!("\u{FEFF}{text}");
        let little_endian = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big_endian = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        [text.into(), marked.into(), little_endian, big_endian]
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        for clean in ["2 3\nŁódź 上 😀\n".to_owned(), "12345 😀\n".repeat(5000)] {
            let crlf = clean.replace('\n', "\r\n");
            let cr = clean.replace('\n', "\r");
            for saved in [&clean, &crlf, &cr, &format!("{crlf}\x1A"), &format!("{cr}\x1A\r")] {
                for bytes in in_each_encoding(saved) {
                    assert!(cleaned(&bytes) == clean.as_bytes(), "{saved:.20}");
                }
            }
        }
    }

    #[test]
    fn other_bytes_stay_as_they_are() {
        for bytes in
            [&b""[..], b"\xFE\n", b"\xFD\n", b"a\rb\n", b"caf\xE9\n", b"ab\0\n", b"\0\0\0\n"]
        {
            assert_eq!(cleaned(bytes), bytes);
        }
    }

    #[test]
    fn a_last_line_is_not_given_a_line_ending() {
        for bytes in in_each_encoding("1\r\n2") {
            assert_eq!(cleaned(&bytes), b"1\n2");
        }
    }

    #[test]
    fn only_the_mark_is_removed_from_marked_utf8() {
        assert_eq!(cleaned(b"\xEF\xBB\xBF"), b"");
        assert_eq!(cleaned(b"\xEF\xBB\xBFcaf\xE9\n"), b"caf\xE9\n");
    }

    #[test]
    fn utf16_without_a_mark_is_data() {
        let bytes = b"\x002\0 \x003\0\n";
        assert_eq!(cleaned(bytes), bytes);
    }

    #[test]
    fn a_raw_file_is_not_cleaned() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{FEFF}1\r\n2\x1A").unwrap();
        let read = |raw| io::read_to_string(open_case(file.path(), raw).unwrap()).unwrap();
        assert_eq!([read(true), read(false)], ["\u{FEFF}1\r\n2\x1A", "1\n2"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn line_endings_do_not_depend_on_the_size_of_reads(text in "[a\r\n]{1,12}", size in 1..9_usize) {
            let mut expected = text.replace("\r\n", "\n");
            if !text.contains('\n') {
                expected = text.replace('\r', "\n");
            } else if let Some(start) = expected.strip_suffix('\r') {
                expected = format!("{start}\n");
            }
            prop_assert_eq!(cleaned_in_chunks(text.as_bytes(), size), expected.as_bytes());
        }
    }
}
