//! Reads one JSON value of a known type as a sequence of tokens.
//!
//! The type bounds the nesting: a bracket where a scalar belongs is a fault like any other.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::check::compare::{fold, whole_value};
use crate::model::{Scalar, Type};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Token<'a> {
    Open,
    Close,
    Integer(i64),
    Float(Finite),
    Bool(bool),
    Text(Cow<'a, str>),
    End,
}

/// A double that is neither infinite, NaN nor a negative zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finite(pub f64);

impl Eq for Finite {}

impl Ord for Finite {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl PartialOrd for Finite {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What the text should have held at [`Reader::start`].
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Value,
    Separator,
    End,
}

pub struct Reader<'a> {
    pub text: &'a [u8],
    /// Where the last token or fault begins.
    pub start: usize,
    /// Where the last token ends.
    pub at: usize,
    /// How many elements each array has begun, from the outermost. Those past `depth` are closed.
    pub counts: Vec<usize>,
    /// The number of open arrays.
    pub depth: usize,
    /// The number of arrays around the last token or fault, not counting a bracket's own.
    pub level: usize,
    pub kind: Type,
    ignore_case: bool,
    after_value: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a [u8], kind: Type, ignore_case: bool) -> Self {
        Self {
            text: text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text),
            start: 0,
            at: 0,
            counts: vec![0; kind.depth],
            depth: 0,
            level: 0,
            kind,
            ignore_case,
            after_value: false,
        }
    }

    #[inline]
    pub fn token(&mut self) -> Result<Token<'a>, Fault> {
        let mut next = self.skip_space();
        self.level = self.depth;
        if let Some(inner) = self.depth.checked_sub(1) {
            if next == Some(b']') {
                (self.at, self.depth, self.level) = (self.at + 1, inner, inner);
                self.after_value = true;
                return Ok(Token::Close);
            }
            if self.after_value {
                if next != Some(b',') {
                    return Err(Fault::Separator);
                }
                self.at += 1;
                next = self.skip_space();
            }
            self.counts[inner] += 1;
        } else if self.after_value {
            return if next.is_none() { Ok(Token::End) } else { Err(Fault::End) };
        }
        self.after_value = self.depth == self.kind.depth;
        if self.after_value {
            return self.scalar().ok_or(Fault::Value);
        }
        if next != Some(b'[') {
            return Err(Fault::Value);
        }
        self.counts[self.depth] = 0;
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        Ok(Token::Open)
    }

    /// Reads to the end, and counts the tokens on the way.
    pub fn finish(&mut self) -> Result<usize, Fault> {
        let mut tokens = 0;
        while self.token()? != Token::End {
            tokens += 1;
        }
        Ok(tokens)
    }

    /// The length of the array that lies inside `level` others, after reading to its end.
    pub fn length(&mut self, level: usize) -> Result<usize, Fault> {
        while self.depth > level {
            self.token()?;
        }
        Ok(self.counts[level])
    }

    #[inline]
    fn skip_space(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\t' | b'\r' | b'\n') = self.text.get(self.at) {
            self.at += 1;
        }
        self.start = self.at;
        self.text.get(self.at).copied()
    }

    #[inline]
    fn scalar(&mut self) -> Option<Token<'a>> {
        let word = word(&self.text[self.at..]);
        self.at += word.len();
        Some(match self.kind.scalar {
            Scalar::Int => Token::Integer(i32::try_from(integer(word)?).ok()?.into()),
            Scalar::Long => Token::Integer(integer(word)?),
            Scalar::Float => {
                let value = fast_float2::parse::<f64, _>(word).ok();
                let value = value.filter(|value| value.is_finite() && is_number(word))?;
                // Adding zero turns -0 into 0.
                Token::Float(Finite(value + 0.0))
            }
            Scalar::Bool if matches!(word, b"true" | b"false") => Token::Bool(word == b"true"),
            Scalar::Bool => return None,
            Scalar::String if self.ignore_case => {
                Token::Text(string(word)?.chars().map(fold).collect())
            }
            Scalar::String => Token::Text(string(word)?),
        })
    }
}

/// The string in quotes at the start of `text`, or else what precedes a space or punctuation.
#[inline]
pub fn word(text: &[u8]) -> &[u8] {
    if text.first() != Some(&b'"') {
        let ends = |byte: &u8| matches!(byte, b',' | b']' | b' ' | b'\t' | b'\r' | b'\n');
        return &text[..text.iter().position(ends).unwrap_or(text.len())];
    }
    let mut at = 1;
    while let Some(skipped) = text.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        at += skipped;
        if text[at] == b'"' {
            return &text[..=at];
        }
        at += 2;
    }
    text
}

pub fn string(word: &[u8]) -> Option<Cow<'_, str>> {
    let inner = word.strip_prefix(b"\"")?.strip_suffix(b"\"")?;
    if inner.iter().any(|&byte| byte == b'\\' || byte < b' ') {
        serde_json::from_slice(word).ok().map(Cow::Owned)
    } else {
        str::from_utf8(inner).ok().map(Cow::Borrowed)
    }
}

#[inline]
fn integer(word: &[u8]) -> Option<i64> {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    // Eighteen digits cannot overflow.
    if matches!(digits, [b'1'..=b'9', ..] | [b'0'])
        && digits.len() <= 18
        && digits.iter().all(u8::is_ascii_digit)
    {
        let value = digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        return Some(if digits.len() < word.len() { -value } else { value });
    }
    whole_value(word).filter(|_| is_number(word))
}

/// JSON has no `+1`, `01`, `.5` or `1.`, which the parsers of numbers would take.
pub fn is_number(word: &[u8]) -> bool {
    fn after_digits(text: &[u8]) -> Option<&[u8]> {
        let count = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then(|| &text[count..])
    }
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    let rest = unsigned.strip_prefix(b"0").or_else(|| after_digits(unsigned));
    match rest.and_then(|rest| rest.strip_prefix(b".").map_or(Some(rest), after_digits)) {
        Some([b'e' | b'E', b'+' | b'-', power @ ..] | [b'e' | b'E', power @ ..]) => {
            after_digits(power).is_some_and(<[u8]>::is_empty)
        }
        rest => rest.is_some_and(<[u8]>::is_empty),
    }
}
