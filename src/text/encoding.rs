//! Reads text whatever encoding it was saved in.
//!
//! The text may be source code, so a doubtful guess is one that leaves every ASCII byte alone.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Decodes UTF-8 or UTF-16, with or without a byte order mark, or else the likeliest legacy
/// encoding. Line endings stay as they are.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes)
        .unwrap_or_else(|| (unmarked_utf16(bytes).unwrap_or_else(|| guess_encoding(bytes)), 0));
    encoding.decode_without_bom_handling(&bytes[mark..]).0
}

/// The likeliest encoding of text that is not UTF-16.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    if is_mostly_utf8(bytes) {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let guess = detector.guess(None, Utf8Detection::Deny);
    if swallows_ascii(guess, bytes) { WINDOWS_1252 } else { guess }
}

/// ASCII characters, line feeds at least, put a zero in every other byte of UTF-16.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let units = bytes[..bytes.len().min(4096)].chunks_exact(2);
    let little = units.clone().filter(|unit| unit[0] != 0 && unit[1] == 0).count();
    let big = units.clone().filter(|unit| unit[0] == 0 && unit[1] != 0).count();
    let (most, least) = (little.max(big), little.min(big));
    (bytes.len().is_multiple_of(2) && most * 4 > units.len() && most > least * 4)
        .then_some(if little > big { UTF_16LE } else { UTF_16BE })
}

/// One pasted stray byte must not garble the rest of a UTF-8 file.
fn is_mostly_utf8(bytes: &[u8]) -> bool {
    let (mut good, mut bad) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        good += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        bad += chunk.invalid().len();
    }
    good >= bad * 4
}

/// In East Asian encodings a character's second byte may be ASCII, so `é\n` in Windows-1252 can
/// pass for one ideograph and an `n`. Real East Asian text comes in runs of characters.
fn swallows_ascii(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    if encoding.is_single_byte() {
        return false;
    }
    let text = encoding.decode_without_bom_handling(bytes).0;
    let ascii = |bytes: &[u8]| bytes.iter().filter(|byte| byte.is_ascii()).count();
    let has_run = text.split(|c: char| c.is_ascii()).any(|run| run.chars().nth(1).is_some());
    ascii(text.as_bytes()) < ascii(bytes) && !has_run
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, SHIFT_JIS};

    use super::*;

    #[test]
    fn unicode_is_read_with_or_without_a_mark() {
        let text = "title = \"로봇\"\r\n";
        for saved in [text.to_owned(), format!("\u{FEFF}{text}")] {
            assert_eq!(decode(saved.as_bytes()), text);
            for order in [u16::to_le_bytes, u16::to_be_bytes] {
                assert_eq!(decode(&saved.encode_utf16().flat_map(order).collect::<Vec<_>>()), text);
            }
        }
    }

    #[test]
    fn legacy_encodings_are_recognised() {
        for (encoding, text) in [
            (EUC_KR, "int a; // 두 수를 더해서 출력한다\n"),
            (WINDOWS_1252, "puts(\"Größe für café\");\n"),
            (SHIFT_JIS, "puts(\"結果を表示します\");\n"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
    }

    #[test]
    fn a_lone_accent_never_swallows_the_syntax_after_it() {
        for accent in 0x80..=0xFF {
            for after in *b"\\]}{|\"n" {
                let source = [b"printf(\"caf", &[accent, after][..], b"n\");"].concat();
                let kept: Vec<_> = decode(&source).bytes().filter(u8::is_ascii).collect();
                assert_eq!(kept, [b"printf(\"caf", &[after][..], b"n\");"].concat());
            }
        }
    }

    #[test]
    fn a_stray_byte_leaves_the_rest_of_utf8_alone() {
        assert_eq!(decode(&["안녕하세요".as_bytes(), b"\xE9"].concat()), "안녕하세요\u{FFFD}");
    }
}
