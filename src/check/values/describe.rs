//! Writes the messages and excerpts for function-style problems: the call that a case stands for,
//! the difference between two JSON values, and the reason why a value is malformed.
//!
//! Text from an answer or an output is always cut short and made safe to print. Nothing here
//! affects a verdict.

use super::literal::{first_literal, is_json_number, parse_string};
use super::reader::{ReadError, Reader};
use super::token::Token;
use crate::check::Difference;
use crate::model::{Scalar, Signature, ValueType};
use crate::text::visible_line;

/// The most characters of one value that a message quotes.
const VALUE_WIDTH: usize = 32;
/// About how many characters an excerpt shows before the difference.
const WIDTH_BEFORE: usize = 24;
/// About how many characters an excerpt shows from the difference on.
const WIDTH_AFTER: usize = 36;

/// Formats the call that a case's input stands for, such as `solution(4)`.
///
/// Each argument is cut to `width` characters. `input` may be just the start of the file, and an
/// argument that it does not reach is shown as `…`.
pub fn format_call(signature: &Signature, input: &[u8], width: usize) -> String {
    let mut lines = input.split(|&byte| byte == b'\n');
    let mut arguments = Vec::new();
    for _ in &signature.params {
        arguments.push(match lines.next() {
            Some(line) => truncate(line.trim_ascii(), width),
            None => "…".to_owned(),
        });
    }
    format!("{}({})", signature.name, arguments.join(", "))
}

/// Describes why two readers disagree. `expected` and `actual` are what each has just read. The
/// whole answer must be valid.
pub fn difference(
    mut answer: Reader,
    expected: Token,
    mut output: Reader,
    actual: Result<Token, ReadError>,
) -> Difference {
    let mut difference = excerpts(&answer, &output);
    let location = location_prefix(&answer, answer.token_depth);
    let contrast = format!("{location}expected {}, got {}", found(&answer), found(&output));

    difference.message = match (expected, actual) {
        _ if output.text.trim_ascii().is_empty() => {
            let expected = truncate(answer.text.trim_ascii(), WIDTH_AFTER);
            format!("expected {expected}, but the output is empty")
        }
        // One array has ended before the other, so both are read on to learn their lengths.
        (Token::Close, Ok(_)) | (_, Ok(Token::Close)) => {
            let depth = answer.token_depth.min(output.token_depth);
            let expected_len = answer.finish_array(depth).expect("the answer is valid");
            match output.finish_array(depth) {
                Ok(len) => location_prefix(&answer, depth) + &wrong_length(expected_len, len),
                Err(error) => read_error(&output, error),
            }
        }
        (Token::String(expected), Ok(Token::String(actual))) => {
            let shared = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
            if shared < WIDTH_BEFORE {
                contrast
            } else {
                // Quoting the start of each string would not show the difference.
                difference.answer = string_excerpt(&answer, shared);
                difference.output = string_excerpt(&output, shared);
                format!("{location}the strings differ at index {shared}")
            }
        }
        // The answer has no scalar here that the malformed text could be contrasted with.
        (Token::Open | Token::Close, Err(error))
        | (_, Err(error @ (ReadError::MissingSeparator | ReadError::TrailingText))) => {
            read_error(&output, error)
        }
        (_, Err(ReadError::BadValue)) => {
            format!("{contrast}, which is not {}", expected_type(&output))
        }
        (_, Ok(_)) => contrast,
    };
    difference
}

/// Returns a difference that shows each text around its reader's last token, and has no message.
pub fn excerpts(answer: &Reader, output: &Reader) -> Difference {
    Difference {
        answer: excerpt(answer.text, answer.token_start),
        output: excerpt(output.text, output.token_start),
        ..Difference::default()
    }
}

/// Describes the error that a reader has just returned.
pub fn read_error(reader: &Reader, error: ReadError) -> String {
    let depth = reader.token_depth;
    let found = found(reader);
    match error {
        ReadError::BadValue => {
            let location = location_prefix(reader, depth);
            format!("{location}expected {}, got {found}", expected_type(reader))
        }
        ReadError::MissingSeparator => {
            format!("after {}, expected `,` or `]`, got {found}", subscripts(reader, depth))
        }
        ReadError::TrailingText => format!("expected nothing after the value, got {found}"),
    }
}

/// Returns the message for an array that has the wrong number of elements.
pub fn wrong_length(expected: usize, actual: usize) -> String {
    format!("expected {}, got {actual}", counted(expected, "element"))
}

/// Formats a count with its noun, such as `1 line` or `2 lines`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Quotes a value as it was written, cut short if it is long.
pub fn value(text: &[u8]) -> String {
    truncate(text, VALUE_WIDTH)
}

/// Names the type of value that belongs at the reader's last token.
fn expected_type(reader: &Reader) -> String {
    let ValueType { scalar, depth } = reader.value_type;
    if depth > reader.token_depth {
        return format!("an array ({})", ValueType { scalar, depth: depth - reader.token_depth });
    }

    // A number that is not accepted as an integer has a fraction or is too large.
    let is_number = is_json_number(first_literal(&reader.text[reader.token_start..]));
    let name = match scalar {
        Scalar::Int if is_number => "an int (a whole number of 32 bits)",
        Scalar::Long if is_number => "a long (a whole number of 64 bits)",
        Scalar::Int => "an int",
        Scalar::Long => "a long",
        Scalar::Float => "a finite JSON number",
        Scalar::Bool => "true or false",
        Scalar::String => "a valid JSON string",
    };
    name.to_owned()
}

/// Formats the reader's current index in each of the outermost `depth` arrays, as in `[2][0]`.
fn subscripts(reader: &Reader, depth: usize) -> String {
    let counts = &reader.element_counts[..depth];
    counts.iter().map(|count| format!("[{}]", count.saturating_sub(1))).collect()
}

/// Returns the start of a message, such as `at [2][0], `. It is empty for the outermost value.
fn location_prefix(reader: &Reader, depth: usize) -> String {
    if depth == 0 { String::new() } else { format!("at {}, ", subscripts(reader, depth)) }
}

/// Names or quotes what the text has at the reader's last token.
fn found(reader: &Reader) -> String {
    match &reader.text[reader.token_start..] {
        [] => "nothing".to_owned(),
        [b'[', ..] => "an array".to_owned(),
        [b'{', ..] => "an object".to_owned(),
        [punctuation @ (b',' | b']'), ..] => format!("`{}`", char::from(*punctuation)),
        rest => value(first_literal(rest)),
    }
}

/// Shows the string that the reader has just read, around the character at `index`. The index must
/// be at least [`WIDTH_BEFORE`].
fn string_excerpt(reader: &Reader, index: usize) -> String {
    let width = WIDTH_BEFORE + WIDTH_AFTER;
    let whole = parse_string(&reader.text[reader.token_start..reader.position]).unwrap_or_default();
    let part: String = whole.chars().skip(index - WIDTH_BEFORE).take(width).collect();
    // The part is written as JSON again, with `…` in place of the opening quotation mark.
    let quoted = serde_json::Value::from(part).to_string();
    format!("…{}", truncate(&quoted.as_bytes()[1..], width))
}

/// Shows a JSON text around an index. An excerpt that cannot start with the text starts with `…`
/// and a whole element.
pub fn excerpt(text: &[u8], index: usize) -> String {
    if index <= WIDTH_BEFORE {
        return truncate(text.trim_ascii(), index + WIDTH_AFTER);
    }
    let earliest = index - WIDTH_BEFORE;
    let comma = memchr::memchr(b',', &text[earliest..index]);
    let start = comma.map_or(index, |comma| earliest + comma + 1);
    format!("…{}", truncate(text[start..].trim_ascii(), index - start + WIDTH_AFTER))
}

/// Returns at most `width` characters of printable text on one line, and `…` if there is more.
fn truncate(text: &[u8], width: usize) -> String {
    // A character has at most four bytes, so this is enough to see whether there is one too many.
    let start = visible_line(&text[..text.len().min(4 * (width + 1))]);
    match start.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &start[..end]),
        None => start,
    }
}
