//! Puts calls, differences and faults into short, visible words.

use super::reader::{Fault, Reader, Token, is_number, string, word};
use crate::check::Difference;
use crate::model::{Scalar, Signature, Type};
use crate::text::visible_line;

/// The most characters of one value in a message.
const VALUE_WIDTH: usize = 32;
/// The bytes of an excerpt before the difference, and its characters from there on.
const BEFORE: usize = 24;
const AFTER: usize = 36;

/// The call that the start of an input stands for, such as `solution(4)`. Each argument is cut
/// to `width` characters.
pub fn call(signature: &Signature, input: &[u8], width: usize) -> String {
    let mut lines = input.split(|&byte| byte == b'\n');
    let argument =
        |_| lines.next().map_or_else(|| "…".to_owned(), |line| cut(line.trim_ascii(), width));
    let arguments: Vec<_> = signature.params.iter().map(argument).collect();
    format!("{}({})", signature.name, arguments.join(", "))
}

/// Why the last tokens of two readers disagree.
pub fn difference(
    mut answer: Reader<'_>,
    expected: Token<'_>,
    mut output: Reader<'_>,
    got: Result<Token<'_>, Fault>,
) -> Difference {
    let mut shown = excerpts(&answer, &output);
    shown.message = match (&expected, got) {
        _ if output.text.trim_ascii().is_empty() => {
            format!("expected {}, but the output is empty", cut(answer.text.trim_ascii(), AFTER))
        }
        (Token::Close, Ok(_)) | (_, Ok(Token::Close)) => {
            let level = answer.level.min(output.level);
            let place = place(&answer, level);
            match (answer.length(level), output.length(level)) {
                (Ok(wanted), Ok(found)) => format!("{place}{}", lengths(wanted, found)),
                (_, Err(cause)) | (Err(cause), _) => fault(&output, cause),
            }
        }
        (Token::Text(wanted), Ok(Token::Text(found))) => {
            let shared = wanted.chars().zip(found.chars()).take_while(|(a, b)| a == b).count();
            let place = place(&answer, answer.level);
            if shared < BEFORE {
                format!("{place}expected {}, got {}", found_at(&answer), found_at(&output))
            } else {
                (shown.answer, shown.output) = (near(&answer, shared), near(&output, shared));
                format!("{place}the strings differ at index {shared}")
            }
        }
        (Token::Open | Token::Close, Err(cause))
        | (_, Err(cause @ (Fault::Separator | Fault::End))) => fault(&output, cause),
        (_, got) => format!(
            "{}expected {}, got {}{}",
            place(&answer, answer.level),
            found_at(&answer),
            found_at(&output),
            got.map_or_else(|_| format!(", which is not {}", wanted(&output)), |_| String::new())
        ),
    };
    shown
}

/// Each text around its reader's last token, with no message yet.
pub fn excerpts(answer: &Reader<'_>, output: &Reader<'_>) -> Difference {
    Difference {
        answer: around(answer.text, answer.start),
        output: around(output.text, output.start),
        ..Difference::default()
    }
}

pub fn fault(reader: &Reader<'_>, fault: Fault) -> String {
    let (place, found) = (place(reader, reader.level), found_at(reader));
    match fault {
        Fault::Value => format!("{place}expected {}, got {found}", wanted(reader)),
        Fault::Separator => {
            format!("after {}, expected `,` or `]`, got {found}", index(reader, reader.level))
        }
        Fault::End => format!("expected nothing after the value, got {found}"),
    }
}

pub fn lengths(wanted: usize, found: usize) -> String {
    format!("expected {}, got {found}", counted(wanted, "element"))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A value as it was written, cut short.
pub fn value(text: &[u8]) -> String {
    cut(text, VALUE_WIDTH)
}

fn wanted(reader: &Reader<'_>) -> String {
    let kind = Type { depth: reader.kind.depth - reader.level, ..reader.kind };
    let word = word(&reader.text[reader.start..]);
    match kind.scalar {
        _ if kind.depth > 0 => format!("an array ({kind})"),
        Scalar::Int if is_number(word) => "an int (a whole number of 32 bits)".to_owned(),
        Scalar::Long if is_number(word) => "a long (a whole number of 64 bits)".to_owned(),
        Scalar::Int => "an int".to_owned(),
        Scalar::Long => "a long".to_owned(),
        Scalar::Float => "a finite JSON number".to_owned(),
        Scalar::Bool => "true or false".to_owned(),
        Scalar::String => "a valid JSON string".to_owned(),
    }
}

fn index(reader: &Reader<'_>, level: usize) -> String {
    reader.counts[..level].iter().map(|count| format!("[{}]", count.saturating_sub(1))).collect()
}

fn place(reader: &Reader<'_>, level: usize) -> String {
    if level == 0 { String::new() } else { format!("at {}, ", index(reader, level)) }
}

fn found_at(reader: &Reader<'_>) -> String {
    match &reader.text[reader.start..] {
        [] => "nothing".to_owned(),
        [b'[', ..] => "an array".to_owned(),
        [b'{', ..] => "an object".to_owned(),
        [mark @ (b',' | b']'), ..] => format!("`{}`", char::from(*mark)),
        rest => value(word(rest)),
    }
}

/// The reader's last string, from a little before the character at `index`.
fn near(reader: &Reader<'_>, index: usize) -> String {
    let whole = string(&reader.text[reader.start..reader.at]).unwrap_or_default();
    let part: String = whole.chars().skip(index - BEFORE).take(BEFORE + AFTER).collect();
    let quoted = serde_json::Value::from(part).to_string();
    format!("…{}", cut(&quoted.as_bytes()[1..], BEFORE + AFTER))
}

/// The text around an offset, starting at an element where one is near.
pub fn around(text: &[u8], at: usize) -> String {
    let mut from = at.saturating_sub(BEFORE);
    if from > 0 {
        let comma = memchr::memchr(b',', &text[from..at]);
        from = comma.map_or(at, |comma| from + comma + 1);
    }
    let shown = cut(text[from..].trim_ascii(), at - from + AFTER);
    if from > 0 { format!("…{shown}") } else { shown }
}

/// At most `width` characters of visible text on one line, then `…` if there is more.
fn cut(text: &[u8], width: usize) -> String {
    let start = visible_line(&text[..text.len().min(4 * (width + 1))]);
    match start.char_indices().nth(width) {
        Some((end, _)) => format!("{}…", &start[..end]),
        None => start,
    }
}
