//! Turns bytes into text, whatever encoding they were saved in.
//!
//! A byte-order mark decides the encoding. Without one, chardetng guesses it as a browser would,
//! and Tribunal does not correct the guess. Valid UTF-8 is always read as UTF-8. UTF-16 is read
//! only if it has a mark.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// Returns the text of `bytes`, without its byte-order mark. Line endings stay as they are, and
/// a malformed character becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _had_errors) = guess_encoding(bytes).decode_with_bom_removal(bytes);
    text
}

/// Returns the encoding that a byte-order mark names, or else the likeliest one.
pub fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _mark_length)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, /* last */ true);
    detector.guess(/* tld */ None, Utf8Detection::Allow)
}

/// Returns the likeliest encoding of text that is neither UTF-8 nor marked as Unicode. The text may
/// be cut off in the middle of a character.
pub fn legacy_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let is_malformed = str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some());
    (is_malformed && Encoding::for_bom(bytes).is_none()).then(|| guess_encoding(bytes))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{EUC_KR, SHIFT_JIS, WINDOWS_1252};

    use super::*;

    const TEXT: &str = "title = \"로봇\"\r\n";

    #[test]
    fn utf8_is_read_with_or_without_a_mark() {
        assert_eq!(decode(TEXT.as_bytes()), TEXT);
        assert_eq!(decode(format!("\u{FEFF}{TEXT}").as_bytes()), TEXT);
    }

    #[test]
    fn utf16_with_a_mark_is_read_in_either_byte_order() {
        let marked = format!("\u{FEFF}{TEXT}");
        for byte_order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = marked.encode_utf16().flat_map(byte_order).collect();
            assert_eq!(decode(&bytes), TEXT);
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
    fn a_stray_byte_leaves_the_rest_of_marked_utf8_alone() {
        let bytes = ["\u{FEFF}안녕하세요".as_bytes(), b"\xE9"].concat();
        assert_eq!(decode(&bytes), "안녕하세요\u{FFFD}");
    }
}
