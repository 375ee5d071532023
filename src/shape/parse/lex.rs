//! Splits the text of a shape into tokens: names, numbers, quotations and symbols.
//!
//! Comments and blank lines leave no token. Every other line is followed by an end-of-line token,
//! and one more of those comes first of all, so that every line is also preceded by one.

use std::ops::Range;

use super::error::{ParseResult, reject};

const MAX_BYTES: usize = 16 * 1024;
const MAX_TOKENS_PER_LINE: usize = 300;
/// A symbol comes before any shorter one that it starts with.
const SYMBOLS: &[&str] = &[
    "..", "<=", ">=", "!=", "==", "<", ">", "=", ":", ",", "(", ")", "+", "-", "*", "/", "%", "^",
    "|",
];

#[derive(Default)]
pub struct Token<'a> {
    /// The token as it is written. It is empty for the end of a line.
    pub text: &'a str,
    /// The token's bytes in the source. The end of a line has the span of that line's last token.
    pub span: Range<usize>,
    /// The indentation of the token's line, in characters.
    pub indent: usize,
}

pub fn tokenize(source: &str) -> ParseResult<Vec<Token<'_>>> {
    if source.len() > MAX_BYTES {
        return reject(0..0, "the shape is too long", "the limit is 16 KiB");
    }

    let mut tokens = vec![Token::default()];
    let mut line_end = 0;
    for line in source.split_inclusive('\n') {
        line_end += line.len();
        let indent = line.chars().take_while(|c| c.is_whitespace()).count();
        let mut rest = line.trim_start();
        let mut span = 0..0;
        let mut count = 0;
        while !rest.is_empty() && !rest.starts_with('#') {
            let start = line_end - rest.len();
            let (text, after) = rest.split_at(token_length(rest, start)?);
            span = start..start + text.len();
            if count == MAX_TOKENS_PER_LINE {
                let label = format!("the limit is {MAX_TOKENS_PER_LINE} words and signs");
                return reject(span, "the line is too long", &label);
            }
            tokens.push(Token { text, span: span.clone(), indent });
            count += 1;
            rest = after.trim_start();
        }
        if count > 0 {
            tokens.push(Token { text: "", span, indent });
        }
    }
    Ok(tokens)
}

/// Returns the length in bytes of the token that `text` starts with. `text` is the rest of a line,
/// and `offset` is where it starts in the source.
fn token_length(text: &str, offset: usize) -> ParseResult<usize> {
    let first = text.chars().next().unwrap_or_default();
    let first_span = offset..offset + first.len_utf8();

    if first == '"' || first == '\'' {
        let Some(inner_length) = text[1..].find(first) else {
            let label = format!("end it with {first} on this line");
            return reject(first_span, "the quotation is not closed", &label);
        };
        return Ok(inner_length + 2);
    }
    if first.is_ascii_digit() {
        return Ok(number_length(text));
    }
    if is_word_character(first) {
        return Ok(word_end(text, 0));
    }
    if let Some(symbol) = SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
        return Ok(symbol.len());
    }
    let title = format!("unexpected `{}`", first.escape_debug());
    reject(first_span, &title, "ranges are written `1..10^9`, and bounds `N <= 10`")
}

/// Measures a number such as `1.5e-3`. A `.` or a `-` belongs to it only if a digit follows, so
/// that `1..9` is three tokens.
fn number_length(text: &str) -> usize {
    let mut end = word_end(text, 0);
    if let [b'.', b'0'..=b'9', ..] = text.as_bytes()[end..] {
        end = word_end(text, end + 1);
    }
    if let [b'e' | b'E', b'-', b'0'..=b'9', ..] = text.as_bytes()[end - 1..] {
        end = word_end(text, end + 1);
    }
    end
}

/// Returns where the run of word characters that begins at `start` ends.
fn word_end(text: &str, start: usize) -> usize {
    text.len() - text[start..].trim_start_matches(is_word_character).len()
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
