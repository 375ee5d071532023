//! Splits a source into tokens in one pass, led by its language's `syntax` table.
//!
//! Looking ahead is bounded, so the time is linear. A comment or a string that is never closed runs
//! to the end of its line or of the text, so no input is an error.
//!
//! Each method named after a kind of token takes `rest`, the text from the token's start onwards.
//! It returns the token's length in bytes, or `None` if no such token starts there.

use std::collections::HashSet;

use foldhash::fast::RandomState;

use crate::config::{Syntax, SyntaxFeature};
use crate::model::{Token, TokenKind};

/// The longest regular expression literal that is recognised, in bytes.
const MAX_REGEX_LENGTH: usize = 400;
/// The longest delimiter that C++ allows in a raw string, such as `end` in `R"end(text)end"`.
const MAX_DELIMITER_LENGTH: usize = 16;

struct Lexer<'a> {
    syntax: &'a Syntax,
    keywords: HashSet<&'a str, RandomState>,
    /// For each open `${` of a JavaScript template, the number of braces that are open within it.
    template_depths: Vec<usize>,
    /// Whether the last token ended a value. A slash then divides, and a dot starts no number.
    follows_value: bool,
}

/// Returns the tokens of `text`, whose length must fit in 32 bits.
pub fn split(text: &str, syntax: &Syntax) -> Vec<Token> {
    let keywords = syntax.keywords.split_whitespace().collect();
    let mut lexer = Lexer { syntax, keywords, template_depths: Vec::new(), follows_value: false };
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        if first.is_whitespace() {
            start += first.len_utf8();
            continue;
        }
        let (kind, length) = lexer.next_token(&text[start..], first);
        let end = text.ceil_char_boundary(start + length.max(1));
        let word = &text[start..end];
        lexer.follows_value = match kind {
            TokenKind::Comment => lexer.follows_value,
            TokenKind::Keyword => word == "this",
            // The second sign of `i++` or `i--` ends a value too.
            TokenKind::Symbol if matches!(first, '+' | '-') => text[..start].ends_with(first),
            TokenKind::Symbol => matches!(first, ')' | ']'),
            _ => !word.ends_with("${"),
        };
        tokens.push(Token { start: start as u32, end: end as u32, kind });
        start = end;
    }
    tokens
}

impl Lexer<'_> {
    fn has(&self, feature: SyntaxFeature) -> bool {
        self.syntax.forms.contains(&feature)
    }

    /// Returns the kind and the length of the token that starts `rest` with the character `first`.
    fn next_token(&mut self, rest: &str, first: char) -> (TokenKind, usize) {
        if let Some(length) = self.comment(rest) {
            return (TokenKind::Comment, length);
        }
        // In Rust, `'a` is a lifetime and `'a'` is a character.
        if first == '\'' && self.has(SyntaxFeature::Lifetimes) {
            let length = 1 + name_length(&rest[1..]);
            if length > 1 && !rest[length..].starts_with('\'') {
                return (TokenKind::Name, length);
            }
        }
        let literal = self.template_text(rest, first).or_else(|| self.string(rest));
        if let Some(length) = literal.or_else(|| self.regex(rest)) {
            return (TokenKind::Text, length);
        }
        let is_fraction = matches!(rest.as_bytes(), [b'.', b'0'..=b'9', ..]) && !self.follows_value;
        if first.is_ascii_digit() || is_fraction {
            return (TokenKind::Number, self.number_length(rest.as_bytes()));
        }

        let (word, after) = rest.split_at(name_length(rest));
        if word.is_empty() {
            // `..` is one symbol, so that `0..5` has no number `.5`.
            (TokenKind::Symbol, if rest.starts_with("..") { 2 } else { first.len_utf8() })
        } else if let Some(length) = self.prefixed_string(word, after) {
            (TokenKind::Text, word.len() + length)
        } else if self.keywords.contains(word) {
            (TokenKind::Keyword, word.len())
        } else {
            (TokenKind::Name, word.len())
        }
    }

    fn comment(&self, rest: &str) -> Option<usize> {
        // Block comments come first, since Lua's `--[[` also starts with its line comment's `--`.
        let block = self.syntax.block_comments.iter().find(|[open, _]| opens(rest, open));
        let Some([open, close]) = block else {
            let is_comment = self.syntax.line_comments.iter().any(|open| opens(rest, open));
            return is_comment.then(|| rest.find(['\r', '\n']).unwrap_or(rest.len()));
        };

        let nests = self.has(SyntaxFeature::NestedComments);
        let mut index = open.len();
        let mut depth = 1;
        while depth > 0 && index < rest.len() {
            let ahead = &rest.as_bytes()[index..];
            if ahead.starts_with(close.as_bytes()) {
                index += close.len();
                depth -= 1;
            } else if nests && ahead.starts_with(open.as_bytes()) {
                index += open.len();
                depth += 1;
            } else {
                index += 1;
            }
        }
        Some(index)
    }

    fn string(&self, rest: &str) -> Option<usize> {
        let Syntax { strings, long_strings, raw_strings, .. } = self.syntax;
        // The longest quote wins, since `"""` also starts with `"`.
        let quote = (strings.iter().chain(long_strings).chain(raw_strings))
            .filter(|quote| opens(rest, quote))
            .max_by_key(|quote| quote.len())?;
        let is_raw = raw_strings.contains(quote);
        let spans_lines = is_raw || long_strings.contains(quote);

        let mut index = quote.len();
        while index < rest.len() {
            index += match &rest.as_bytes()[index..] {
                ahead if ahead.starts_with(quote.as_bytes()) => return Some(index + quote.len()),
                [b'\r' | b'\n', ..] if !spans_lines => return Some(index),
                [b'\\', b'\r', b'\n', ..] if !is_raw => 3,
                [b'\\', ..] if !is_raw => 2,
                _ => 1,
            };
        }
        Some(rest.len())
    }

    /// Measures one piece of a JavaScript template's text, which runs from a backtick or a `}` to
    /// the next `${` or backtick. The code between the pieces is split like any other, so this
    /// also counts that code's braces.
    fn template_text(&mut self, rest: &str, first: char) -> Option<usize> {
        match (first, self.template_depths.last_mut()) {
            // This brace closes a `${`, so the template's text goes on.
            ('}', Some(0)) => {
                self.template_depths.pop();
            }
            ('{' | '}', Some(depth)) => {
                *depth = if first == '{' { *depth + 1 } else { *depth - 1 };
                return None;
            }
            ('`', _) if self.syntax.forms.contains(&SyntaxFeature::Templates) => {}
            _ => return None,
        }

        let mut index = 1;
        while index < rest.len() {
            index += match rest.as_bytes()[index..] {
                [b'`', ..] => return Some(index + 1),
                [b'$', b'{', ..] => {
                    self.template_depths.push(0);
                    return Some(index + 2);
                }
                [b'\\', ..] => 2,
                _ => 1,
            };
        }
        Some(rest.len())
    }

    /// Measures a JavaScript regular expression with its flags, such as `/[a/]+/g`.
    fn regex(&self, rest: &str) -> Option<usize> {
        if self.follows_value || !rest.starts_with('/') || !self.has(SyntaxFeature::RegexLiterals) {
            return None;
        }
        let mut index = 1;
        let mut is_in_class = false;
        while index < MAX_REGEX_LENGTH {
            match rest.as_bytes().get(index)? {
                b'\n' => break,
                b'\\' => index += 1,
                b'[' => is_in_class = true,
                b']' => is_in_class = false,
                b'/' if !is_in_class => return Some(index + 1 + name_length(&rest[index + 1..])),
                _ => {}
            }
            index += 1;
        }
        None
    }

    /// Measures the number that starts `rest`, with its separators, exponent and suffix.
    fn number_length(&self, rest: &[u8]) -> usize {
        let exponent_letter = if matches!(rest, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
        let is_in_number = |index: usize| {
            let next = *rest.get(index + 1).unwrap_or(&b' ');
            match rest[index] {
                // Neither a range nor a method belongs to the number.
                b'.' => next != b'.' && !next.is_ascii_alphabetic(),
                b'\'' => self.has(SyntaxFeature::QuotedDigits) && next.is_ascii_hexdigit(),
                // A sign belongs to an exponent, but the `e` of `3usize-4` marks none.
                b'+' | b'-' => {
                    rest[index - 1].to_ascii_lowercase() == exponent_letter
                        && !rest[..index].ends_with(b"size")
                        && next.is_ascii_digit()
                }
                byte => byte.is_ascii_alphanumeric() || byte == b'_',
            }
        };
        (1..rest.len()).find(|&index| !is_in_number(index)).unwrap_or(rest.len())
    }

    /// Measures the string that starts `rest`, if the word just before it is a string's `prefix`,
    /// as `f` is in Python's `f"text"`.
    fn prefixed_string(&self, prefix: &str, rest: &str) -> Option<usize> {
        if !rest.starts_with(['"', '\'', '`', '#']) {
            return None;
        }
        // This gives the string's length, if its text starts at `from` and it ends with `close`.
        let end_of = |close: String, from: usize| {
            rest[from..].find(&close).map_or(rest.len(), |index| from + index + close.len())
        };

        // Rust writes a raw string as `r#"text"#`.
        if self.has(SyntaxFeature::HashStrings) && matches!(prefix, "r" | "br" | "cr") {
            let (hashes, quoted) = rest.split_at(rest.find(|c| c != '#')?);
            return quoted
                .starts_with('"')
                .then(|| end_of(format!("\"{hashes}"), hashes.len() + 1));
        }
        // C++ writes one as `R"end(text)end"`.
        if self.has(SyntaxFeature::DelimitedStrings)
            && matches!(prefix, "R" | "LR" | "uR" | "UR" | "u8R")
        {
            let inside = rest.strip_prefix('"')?;
            let length =
                inside.bytes().take(MAX_DELIMITER_LENGTH + 1).position(|byte| byte == b'(')?;
            return Some(end_of(format!("){}\"", &inside[..length]), length + 2));
        }

        let mut prefixes = self.syntax.string_prefixes.split_whitespace();
        if prefixes.any(|known| known.eq_ignore_ascii_case(prefix)) {
            self.string(rest)
        } else {
            None
        }
    }
}

/// Tells whether `text` starts with a delimiter. An empty one, from a careless table, opens
/// nothing.
fn opens(text: &str, delimiter: &str) -> bool {
    let Some(first) = delimiter.as_bytes().first() else { return false };
    // Comparing the first byte alone is faster, and nearly always settles it.
    text.as_bytes().first() == Some(first) && text.starts_with(delimiter)
}

/// Measures the name that starts `text`. Any character beyond ASCII but whitespace counts as a
/// letter, so that combining marks stay with their name.
fn name_length(text: &str) -> usize {
    let ends_name = |c: char| match c {
        '_' | '$' => false,
        _ if c.is_ascii() => !c.is_ascii_alphanumeric(),
        _ => c.is_whitespace(),
    };
    text.find(ends_name).unwrap_or(text.len())
}
