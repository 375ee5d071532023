//! The tokens that a JSON value is read as, and the rule for when two of them count as equal.
//!
//! `[[1], []]` is read as `Open Open Integer(1) Close Open Close Close End`. A token holds a value
//! and not its spelling, so `3` and `3.0` give the same token.

use std::borrow::Cow;

use crate::check::tolerance::Tolerance;

/// A bracket or a scalar. No float is NaN, so any two tokens can be ordered.
#[derive(PartialEq, PartialOrd)]
pub enum Token<'a> {
    /// The start of an array.
    Open,
    /// The end of an array.
    Close,
    Integer(i64),
    /// A finite number that is not a negative zero.
    Float(f64),
    Bool(bool),
    /// A string with its escapes resolved, in Unicode's normal form C, and with its case folded if
    /// case is ignored.
    String(Cow<'a, str>),
    /// The end of the text, after a complete value.
    End,
}

impl Token<'_> {
    /// Returns whether an output may have `actual` where the answer has this token.
    #[inline]
    pub fn accepts(&self, actual: &Token, tolerance: Option<Tolerance>) -> bool {
        match (self, actual, tolerance) {
            (Token::Float(expected), Token::Float(actual), Some(tolerance)) => {
                tolerance.allows_doubles(*expected, *actual)
            }
            _ => self == actual,
        }
    }
}

/// Returns whether an output may have the value `actual` where the answer has `expected`.
pub fn values_equal(expected: &[Token], actual: &[Token], tolerance: Option<Tolerance>) -> bool {
    expected.len() == actual.len()
        && expected.iter().zip(actual).all(|(expected, actual)| expected.accepts(actual, tolerance))
}
