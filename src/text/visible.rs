//! Turns untrusted bytes into text that is safe in a terminal, XML and JSON, and that hides
//! nothing: two different inputs never look alike because of an unprintable character.

use std::fmt::Write;

/// Shows every byte. Line feeds and tabs stay; other control characters, invisible characters
/// and invalid UTF-8 become escapes. Applying it twice changes nothing more.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                '\n' | '\t' => text.write_char(c),
                '\r' => text.write_str("\\r"),
                _ if c.is_ascii_control() => write!(text, "\\x{:02X}", c as u32),
                _ if is_invisible(c) => write!(text, "\\u{{{:04X}}}", c as u32),
                _ => text.write_char(c),
            };
        }
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// Like [`visible`], for places that hold one line: line feeds and tabs become escapes too.
pub fn visible_line(bytes: &[u8]) -> String {
    visible(bytes).replace('\n', "\\n").replace('\t', "\\t")
}

/// The visible start of a text: at most `lines` lines of `width` characters, with `…` where
/// something was cut.
pub fn clip(bytes: &[u8], lines: usize, width: usize) -> String {
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let mut shown = Vec::new();
    for (number, line) in bytes.split(|&byte| byte == b'\n').enumerate() {
        if number == lines {
            shown.push("…".to_owned());
            break;
        }
        // A character takes at most four bytes, so this much always overfills a line that is cut.
        let mut text = visible(&line[..line.len().min(4 * width + 4)]);
        if let Some((end, _)) = text.char_indices().nth(width) {
            text.truncate(end);
            text.push('…');
        }
        shown.push(text);
    }
    shown.join("\n")
}

/// A path as one word of a suggested command, quoted if a shell would split or expand it.
pub fn shell_word(path: &str) -> String {
    if path.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) {
        path.to_owned()
    } else {
        format!("'{}'", path.replace('\'', "'\\''"))
    }
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c,
            '\u{AD}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' | '\u{3164}' | '\u{FEFF}'
            | '\u{FFF9}'..='\u{FFFB}' | '\u{FFFE}' | '\u{FFFF}' | '\u{E0000}'..='\u{E007F}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_controls_and_invalid_bytes_but_not_letters() {
        let bytes = ["Łódź\0\x1b[1m\u{A0}\r\n".as_bytes(), b"\xFE"].concat();
        let shown = visible(&bytes);
        assert_eq!(shown, "Łódź\\x00\\x1B[1m\\u{00A0}\\r\n\\xFE");
        assert_eq!(visible(shown.as_bytes()), shown);
    }

    #[test]
    fn clipping_marks_each_cut() {
        assert_eq!(clip("가나다라\nb\nc\n".as_bytes(), 2, 3), "가나다…\nb\n…");
        assert_eq!(clip(b"a\nb\n", 2, 3), "a\nb");
    }
}
