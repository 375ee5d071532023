//! Reads a case file as if it had been saved cleanly: no byte-order mark, UTF-8 in place of
//! UTF-16, line feeds only, and one at the end. Every other byte stays as it is.
//!
//! The result never depends on the sizes of the reads. Bytes are cleaned in the caller's buffer,
//! so a clean file costs one search for carriage returns.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE};
use memchr::{memchr, memchr2};

/// How much of a file decides its encoding and its line endings.
const HEAD: usize = 4096;
const UTF16_CHUNK: u64 = 32 * 1024;

/// Opens a case file for reading. With `raw`, its bytes pass through unchanged.
pub fn open_case(path: &Path, raw: bool) -> io::Result<impl Read + Send + use<>> {
    read_case(File::open(path)?, raw)
}

/// Like [`open_case`], for bytes from anywhere.
pub fn read_case<R: Read>(mut source: R, raw: bool) -> io::Result<CaseReader<R>> {
    if raw {
        let text = Decoded { source, ready: Cursor::default(), utf16: None, ended: false };
        return Ok(CaseReader { text, raw, cr_ends_lines: false, peeked: None, last: b'\n' });
    }
    let mut head = Vec::with_capacity(HEAD);
    let ended = source.by_ref().take(HEAD as u64).read_to_end(&mut head)? < HEAD;
    let mut utf16 = None;
    if head.starts_with("\u{FEFF}".as_bytes()) {
        head.drain(..3);
    } else if let Some(encoding) = utf16_encoding(&head) {
        head = decode(utf16.insert(encoding.new_decoder_with_bom_removal()), &head, ended);
    }
    let cr_ends_lines = memchr(b'\n', &head).is_none();
    let text = Decoded { source, ready: Cursor::new(head), utf16, ended };
    Ok(CaseReader { text, raw, cr_ends_lines, peeked: None, last: b'\n' })
}

/// The cleaned bytes of a case file.
pub struct CaseReader<R> {
    text: Decoded<R>,
    raw: bool,
    /// Holds until a line feed shows that a lone carriage return is data.
    cr_ends_lines: bool,
    /// The byte that was read to see what follows a carriage return.
    peeked: Option<u8>,
    last: u8,
}

impl<R: Read> Read for CaseReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.raw || buffer.is_empty() {
            return self.text.read(buffer);
        }
        loop {
            let mut length = 1;
            match self.peeked.take() {
                Some(byte) => buffer[0] = byte,
                None => length = self.text.read(buffer)?,
            }
            if length == 0 {
                buffer[0] = b'\n';
                return Ok(usize::from(std::mem::replace(&mut self.last, b'\n') != b'\n'));
            }
            if buffer[length - 1] == b'\r' {
                let mut next = [0];
                match self.text.read_exact(&mut next) {
                    Ok(()) => self.peeked = Some(next[0]),
                    Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {}
                    Err(error) => return Err(error),
                }
            }
            let length = self.clean_line_endings(&mut buffer[..length]);
            if length > 0 {
                self.last = buffer[length - 1];
                return Ok(length);
            }
        }
    }
}

impl<R> CaseReader<R> {
    /// Rewrites `chunk` in place and returns its new length.
    fn clean_line_endings(&mut self, chunk: &mut [u8]) -> usize {
        let (mut from, mut to) = (0, 0);
        loop {
            let rest = &chunk[from..];
            let found =
                if self.cr_ends_lines { memchr2(b'\r', b'\n', rest) } else { memchr(b'\r', rest) };
            let plain = found.unwrap_or(rest.len());
            if from != to {
                chunk.copy_within(from..from + plain, to);
            }
            (from, to) = (from + plain + 1, to + plain);
            if found.is_none() {
                return to;
            }
            chunk[to] = match (chunk[from - 1], chunk.get(from).copied().or(self.peeked)) {
                (b'\n', _) => {
                    self.cr_ends_lines = false;
                    b'\n'
                }
                (_, Some(b'\n')) => continue,
                (_, Some(_)) if !self.cr_ends_lines => b'\r',
                _ => b'\n',
            };
            to += 1;
        }
    }
}

/// The source without its byte-order mark, and out of UTF-16.
struct Decoded<R> {
    source: R,
    ready: Cursor<Vec<u8>>,
    utf16: Option<Decoder>,
    ended: bool,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.ready.read(buffer)?;
            if length > 0 || self.ended || buffer.is_empty() {
                return Ok(length);
            }
            let Some(decoder) = &mut self.utf16 else { return self.source.read(buffer) };
            let mut chunk = Vec::with_capacity(UTF16_CHUNK as usize);
            self.ended = self.source.by_ref().take(UTF16_CHUNK).read_to_end(&mut chunk)? == 0;
            self.ready = Cursor::new(decode(decoder, &chunk, self.ended));
        }
    }
}

fn decode(decoder: &mut Decoder, bytes: &[u8], last: bool) -> Vec<u8> {
    let room = decoder.max_utf8_buffer_length(bytes.len()).expect("chunks are small");
    let mut text = String::with_capacity(room);
    let _ = decoder.decode_to_string(bytes, &mut text, last);
    text.into_bytes()
}

/// Without a mark, UTF-16 is well formed, free of control characters and mostly ASCII. That makes
/// over a quarter of its bytes NUL, which no other text has.
fn utf16_encoding(head: &[u8]) -> Option<&'static Encoding> {
    if let Some((encoding, _)) = Encoding::for_bom(head) {
        return Some(encoding);
    }
    let (pairs, odd) = head.as_chunks::<2>();
    if pairs.len() < 2 || !odd.is_empty() || memchr(0, head).is_none() {
        return None;
    }
    let is_text = |unit: fn([u8; 2]) -> u16| {
        let units = || pairs.iter().map(|&pair| unit(pair));
        // The head may end inside a surrogate pair.
        let broken = char::decode_utf16(units()).filter(Result::is_err).count();
        broken <= usize::from(head.len() == HEAD)
            && units().all(|unit| unit >= 0x20 || (0x09..=0x0D).contains(&unit))
            && 2 * units().filter(|&unit| unit < 0x80).count() > pairs.len()
    };
    if is_text(u16::from_le_bytes) {
        Some(UTF_16LE)
    } else {
        is_text(u16::from_be_bytes).then_some(UTF_16BE)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn cleaned_in_chunks(bytes: &[u8], size: usize) -> Vec<u8> {
        let mut reader = read_case(bytes, false).unwrap();
        let (mut text, mut buffer) = (Vec::new(), vec![0; size]);
        while let length @ 1.. = reader.read(&mut buffer).unwrap() {
            text.extend(&buffer[..length]);
        }
        text
    }

    fn cleaned(bytes: &[u8]) -> Vec<u8> {
        cleaned_in_chunks(bytes, 100)
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        for clean in ["2 3\nŁódź 上 😀\n".to_owned(), "12345 😀\n".repeat(5000)] {
            let crlf = clean.replace('\n', "\r\n");
            let marked = format!("\u{FEFF}{crlf}");
            for saved in [&clean, &crlf, &marked, &clean.replace('\n', "\r"), clean.trim_end()] {
                let utf16 =
                    |unit: fn(u16) -> [u8; 2]| saved.encode_utf16().flat_map(unit).collect();
                for bytes in [saved.into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
                    let bytes: Vec<u8> = bytes;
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
        assert_eq!(cleaned(b"\xEF\xBB\xBF"), b"");
    }

    #[test]
    fn a_raw_file_is_not_cleaned() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\u{FEFF}1\r\n2").unwrap();
        let read = |raw| io::read_to_string(open_case(file.path(), raw).unwrap()).unwrap();
        assert_eq!([read(true), read(false)], ["\u{FEFF}1\r\n2", "1\n2\n"]);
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
            } else if !expected.ends_with('\n') {
                expected = format!("{}\n", expected.strip_suffix('\r').unwrap_or(&expected));
            }
            if !expected.ends_with('\n') {
                expected.push('\n');
            }
            prop_assert_eq!(cleaned_in_chunks(text.as_bytes(), size), expected.as_bytes());
        }
    }
}
