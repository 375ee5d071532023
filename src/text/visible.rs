//! Turns untrusted bytes, such as a program's output, into text for messages and reports.
//!
//! The text holds no character that a terminal would obey or that XML forbids. An unprintable
//! character is shown as an escape and never dropped, so that a reader can see why two outputs
//! differ. Markup is not escaped here: that is left to whoever writes the HTML, XML or JSON.

use std::fmt::Write;

/// Returns `bytes` as text in which control characters, invisible characters and invalid UTF-8
/// are escapes. Line feeds and tabs stay. Applying it to its own result changes nothing.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            // Writing to a `String` cannot fail.
            let _ = match c {
                ' '..='~' | '\n' | '\t' => text.write_char(c),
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

/// Does what [`visible`] does, and also escapes line feeds and tabs, so the result is one line.
pub fn visible_line(bytes: &[u8]) -> String {
    visible(bytes).replace('\n', "\\n").replace('\t', "\\t")
}

/// Returns the start of `bytes` as [`visible`] shows it: at most `max_lines` lines of `max_chars`
/// characters each, with `…` wherever something was cut.
pub fn clip(bytes: &[u8], max_lines: usize, max_chars: usize) -> String {
    // A character takes at most four bytes, so this many show whether a line is too long.
    let max_bytes = 4 * max_chars + 4;
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    let mut lines = Vec::new();
    for line in bytes.split(|&byte| byte == b'\n') {
        if lines.len() == max_lines {
            lines.push("…".to_owned());
            break;
        }
        let mut text = visible(line.get(..max_bytes).unwrap_or(line));
        if let Some((end, _)) = text.char_indices().nth(max_chars) {
            text.replace_range(end.., "…");
        }
        lines.push(text);
    }
    lines.join("\n")
}

/// Returns `path` as one word of a suggested command, quoted if a shell would split or expand it.
/// A character that messages would escape is written as its bytes, so the command can still be pasted.
pub fn shell_word(path: &str) -> String {
    if path.chars().all(|c| (c.is_alphanumeric() && !is_invisible(c)) || "/._-".contains(c)) {
        return path.to_owned();
    }
    let mut word = "'".to_owned();
    for c in path.chars() {
        if is_invisible(c) {
            word += &format!("'$'{}''", c.to_string().as_bytes().escape_ascii());
        } else if c == '\'' {
            word += "'\\''";
        } else {
            word.push(c);
        }
    }
    word + "'"
}

/// Returns whether `c` shows as nothing or passes for a plain space. The list holds the soft
/// hyphen, zero-width and bidirectional controls, Hangul fillers, noncharacters and tag characters.
pub fn is_invisible(c: char) -> bool {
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
    fn a_shell_word_with_an_invisible_character_needs_no_escaping() {
        let word = shell_word("a\u{2005}b's");
        assert_eq!(word, r"'a'$'\xe2\x80\x85''b'\''s'");
        assert_eq!(visible(word.as_bytes()), word);
    }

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
