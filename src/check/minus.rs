//! The characters that stand for a minus sign in a number that was copied from typeset text.

use std::borrow::Cow;

/// The minus sign, the en dash that word processors put in its place, the figure dash, two hyphens,
/// and the small and full-width forms of `-`. An em dash is punctuation, and is not listed.
const TYPOGRAPHIC_MINUSES: [char; 7] =
    ['\u{2212}', '\u{2013}', '\u{2012}', '\u{2010}', '\u{2011}', '\u{FE63}', '\u{FF0D}'];

pub fn is_typographic_minus(character: char) -> bool {
    TYPOGRAPHIC_MINUSES.contains(&character)
}

/// Returns a token with `-` for each typographic minus.
pub fn with_plain_minus(token: &[u8]) -> Cow<'_, [u8]> {
    match str::from_utf8(token) {
        Ok(text) if !text.is_ascii() => text.replace(is_typographic_minus, "-").into_bytes().into(),
        _ => token.into(),
    }
}
