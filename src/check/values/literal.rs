//! Finds and parses the JSON literals of scalars, such as `-12`, `2.5e3` and `"text"`.
//!
//! A returned array can have millions of elements, so the common forms are parsed here directly and
//! without allocating. Each parser returns `None` for any text that is not valid JSON.

use std::borrow::Cow;

use memchr::memchr2;

use crate::check::decimal::whole_value;

/// Returns the literal at the start of `text`, without checking that it is valid. That is a string
/// with its quotation marks, or else everything before the next whitespace, `,` or `]`.
#[inline]
pub fn first_literal(text: &[u8]) -> &[u8] {
    if text.first() != Some(&b'"') {
        let is_delimiter = |byte: &u8| matches!(byte, b',' | b']' | b' ' | b'\t' | b'\r' | b'\n');
        return &text[..text.iter().position(is_delimiter).unwrap_or(text.len())];
    }

    let mut index = 1;
    while let Some(rest) = text.get(index..)
        && let Some(skipped) = memchr2(b'"', b'\\', rest)
    {
        index += skipped;
        if text[index] == b'"' {
            return &text[..=index];
        }
        // The byte after a backslash cannot end the string.
        index += 2;
    }
    text
}

pub fn parse_string(literal: &[u8]) -> Option<Cow<'_, str>> {
    let contents = literal.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    // The full parser resolves escapes and rejects control characters.
    if contents.iter().any(|&byte| byte == b'\\' || byte < b' ') {
        serde_json::from_slice(literal).ok().map(Cow::Owned)
    } else {
        str::from_utf8(contents).ok().map(Cow::Borrowed)
    }
}

/// Parses a number whose value is whole and fits 64 bits. It may be written as `3.0` or `1e3`.
#[inline]
pub fn parse_integer(literal: &[u8]) -> Option<i64> {
    let digits = literal.strip_prefix(b"-").unwrap_or(literal);
    // JSON allows no leading zeros, and eighteen digits cannot overflow.
    if matches!(digits, [b'1'..=b'9', ..] | b"0")
        && digits.len() <= 18
        && digits.iter().all(u8::is_ascii_digit)
    {
        let value = digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        let negative = digits.len() < literal.len();
        return Some(if negative { -value } else { value });
    }
    if is_json_number(literal) { whole_value(literal) } else { None }
}

/// Parses a number as the nearest double, which must be finite. It never returns a negative zero.
#[inline]
pub fn parse_float(literal: &[u8]) -> Option<f64> {
    let value: f64 = fast_float2::parse(literal).ok()?;
    // Adding zero turns -0 into 0.
    (value.is_finite() && is_json_number(literal)).then_some(value + 0.0)
}

/// Returns whether a literal is a number by JSON's grammar. That has no `+1`, `01`, `.5` or `1.`,
/// all of which the parsers of numbers would take.
pub fn is_json_number(literal: &[u8]) -> bool {
    matches!(strip_number(literal), Some([]))
}

/// Returns what follows the JSON number at the start of `text`, or `None` if it is malformed.
fn strip_number(text: &[u8]) -> Option<&[u8]> {
    let unsigned = text.strip_prefix(b"-").unwrap_or(text);
    let mut rest = unsigned.strip_prefix(b"0").or_else(|| strip_digits(unsigned))?;
    if let Some(fraction) = rest.strip_prefix(b".") {
        rest = strip_digits(fraction)?;
    }
    match rest {
        [b'e' | b'E', b'+' | b'-', exponent @ ..] | [b'e' | b'E', exponent @ ..] => {
            strip_digits(exponent)
        }
        _ => Some(rest),
    }
}

/// Returns what follows the digits at the start of `text`, or `None` if there are no digits.
fn strip_digits(text: &[u8]) -> Option<&[u8]> {
    let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    (count > 0).then_some(&text[count..])
}
