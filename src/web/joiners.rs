//! Escapes names and titles for display, while keeping the zero-width joiners that spell them.
//!
//! The zero-width joiner and non-joiner are part of the spelling of Persian and Indic words. They
//! are kept within such a word, although every other invisible character is escaped.

use crate::report::wording;

const JOINERS: [char; 2] = ['\u{200C}', '\u{200D}'];

/// Returns a name or a title as one line, with its invisible characters escaped.
pub fn visible_name(text: &str) -> String {
    escape_except_joiners(text, wording::escape_line)
}

/// Applies `escape` to all of `text`, except to each joiner that follows a character outside ASCII.
pub fn escape_except_joiners(text: &str, escape: fn(&str) -> String) -> String {
    let takes_joiner = |c: char| !c.is_ascii() && !JOINERS.contains(&c);
    let escape_part = |part: &str| match part.strip_suffix(JOINERS) {
        Some(word) if word.ends_with(takes_joiner) => escape(word) + &part[word.len()..],
        _ => escape(part),
    };
    text.split_inclusive(JOINERS).map(escape_part).collect()
}
