//! Reads one JSON value of a known type, such as `int[][]`, as a sequence of [`Token`]s.
//!
//! The type says at which depth the scalars are, so a bracket in place of a scalar is an error like
//! any other, and nesting is bounded. After each token or error, the reader's public fields say
//! where it was found, so that a message can name a place such as `[2][0]`.

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::literal::{first_literal, parse_float, parse_integer, parse_string};
use super::token::Token;
use crate::check::letter_case::fold_case;
use crate::model::{Scalar, ValueType};

/// What is wrong with the text at [`Reader::token_start`].
#[derive(Debug)]
pub enum ReadError {
    /// There is no value of the right type.
    BadValue,
    /// An element is followed by neither `,` nor `]`.
    MissingSeparator,
    /// The complete value is followed by more text.
    TrailingText,
}

/// A position in the text of a JSON value.
#[derive(Clone)]
pub struct Reader<'a> {
    pub text: &'a [u8],
    /// The type of the whole value.
    pub value_type: ValueType,
    ignore_case: bool,
    /// The index of the next byte to read, which is where the last token ends.
    pub position: usize,
    /// The index at which the last token or error starts.
    pub token_start: usize,
    /// How many arrays enclose the last token or error. A bracket's own array does not count.
    pub token_depth: usize,
    /// How many arrays are open at `position`.
    pub open_arrays: usize,
    /// How many elements have been started in the latest array at each depth, the outermost first.
    /// A count stays after its array has been closed.
    pub element_counts: Vec<usize>,
    /// Whether the last token completed a value, so that `,`, `]` or the end must come next.
    after_value: bool,
}

impl<'a> Reader<'a> {
    /// Creates a reader that skips a byte-order mark. With `ignore_case`, it folds the case of
    /// every string.
    pub fn new(text: &'a [u8], value_type: ValueType, ignore_case: bool) -> Self {
        Self {
            text: text.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(text),
            value_type,
            ignore_case,
            position: 0,
            token_start: 0,
            token_depth: 0,
            open_arrays: 0,
            element_counts: vec![0; value_type.depth],
            after_value: false,
        }
    }

    /// Reads the next token. The reader must not be moved on after an error.
    #[inline]
    pub fn next_token(&mut self) -> Result<Token<'a>, ReadError> {
        let mut next_byte = self.skip_whitespace();
        self.token_depth = self.open_arrays;

        // Inside an array, either the array ends or another element starts.
        if let Some(innermost) = self.open_arrays.checked_sub(1) {
            if next_byte == Some(b']') {
                self.position += 1;
                self.open_arrays = innermost;
                self.token_depth = innermost;
                self.after_value = true;
                return Ok(Token::Close);
            }
            if self.after_value {
                if next_byte != Some(b',') {
                    return Err(ReadError::MissingSeparator);
                }
                self.position += 1;
                next_byte = self.skip_whitespace();
            }
            self.element_counts[innermost] += 1;
        } else if self.after_value {
            return if next_byte.is_none() { Ok(Token::End) } else { Err(ReadError::TrailingText) };
        }

        // A value starts here. It is a scalar at the type's full depth, and an array above it.
        let is_scalar = self.open_arrays == self.value_type.depth;
        self.after_value = is_scalar;
        if is_scalar {
            return self.read_scalar().ok_or(ReadError::BadValue);
        }
        if next_byte != Some(b'[') {
            return Err(ReadError::BadValue);
        }
        self.element_counts[self.open_arrays] = 0;
        self.position += 1;
        self.open_arrays += 1;
        Ok(Token::Open)
    }

    /// Reads the rest of the text, and returns how many tokens it had.
    pub fn read_to_end(&mut self) -> Result<usize, ReadError> {
        let mut token_count = 0;
        while self.next_token()? != Token::End {
            token_count += 1;
        }
        Ok(token_count)
    }

    /// Reads to the end of the array that lies inside `depth` others, and returns its length.
    pub fn finish_array(&mut self, depth: usize) -> Result<usize, ReadError> {
        while self.open_arrays > depth {
            self.next_token()?;
        }
        Ok(self.element_counts[depth])
    }

    /// Moves to the start of the next token, and returns its first byte.
    #[inline]
    fn skip_whitespace(&mut self) -> Option<u8> {
        while let Some(b' ' | b'\t' | b'\r' | b'\n') = self.text.get(self.position) {
            self.position += 1;
        }
        self.token_start = self.position;
        self.text.get(self.position).copied()
    }

    /// Reads a scalar, or returns `None` if the text is not one of the right type.
    #[inline]
    fn read_scalar(&mut self) -> Option<Token<'a>> {
        let literal = first_literal(&self.text[self.position..]);
        self.position += literal.len();
        Some(match self.value_type.scalar {
            Scalar::Int => Token::Integer(i32::try_from(parse_integer(literal)?).ok()?.into()),
            Scalar::Long => Token::Integer(parse_integer(literal)?),
            Scalar::Float => Token::Float(parse_float(literal)?),
            Scalar::Bool => match literal {
                b"true" => Token::Bool(true),
                b"false" => Token::Bool(false),
                _ => return None,
            },
            Scalar::String => Token::String(self.normalize(parse_string(literal)?)),
        })
    }

    /// Returns the form of a string that all the strings which count as equal to it share.
    fn normalize(&self, mut string: Cow<'a, str>) -> Cow<'a, str> {
        if !string.is_ascii() && !is_nfc(&string) {
            string = string.nfc().collect();
        }
        if self.ignore_case {
            string = string.chars().map(fold_case).collect();
        }
        string
    }
}
