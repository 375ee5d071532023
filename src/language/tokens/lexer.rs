//! One pass over a source, led by its language's `syntax` table. Looking ahead is bounded, so time
//! is linear. A comment or string that is never closed runs to the end of its line or of the text.

use std::collections::HashSet;

use crate::config::{Syntax, SyntaxFeature};
use crate::model::{Token, TokenKind};

const MAX_REGEX: usize = 400;
const MAX_DELIMITER: usize = 16;

/// A token's kind and its length in bytes.
type Found = (TokenKind, usize);

struct Lexer<'a> {
    syntax: &'a Syntax,
    keywords: HashSet<&'a str>,
    /// For each `${` that is open, the braces that are open within it.
    templates: Vec<usize>,
    /// Whether a slash here divides.
    after_value: bool,
}

pub fn split(text: &str, syntax: &Syntax) -> Vec<Token> {
    let keywords = syntax.keywords.split_whitespace().collect();
    let mut lexer = Lexer { syntax, keywords, templates: Vec::new(), after_value: false };
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        if first.is_whitespace() || first == '\u{feff}' {
            start += first.len_utf8();
            continue;
        }
        let rest = &text[start..];
        let (kind, length) = lexer.token(rest, first);
        let word = &rest[..rest.ceil_char_boundary(length.max(1))];
        lexer.after_value = match kind {
            TokenKind::Comment => lexer.after_value,
            TokenKind::Keyword => word == "this",
            TokenKind::Symbol => {
                matches!(first, ')' | ']')
                    || (matches!(first, '+' | '-') && text[..start].ends_with(first))
            }
            _ => !word.ends_with("${"),
        };
        tokens.push(Token { start: start as u32, end: (start + word.len()) as u32, kind });
        start += word.len();
    }
    tokens
}

impl Lexer<'_> {
    fn has(&self, form: SyntaxFeature) -> bool {
        self.syntax.forms.contains(&form)
    }

    fn token(&mut self, rest: &str, first: char) -> Found {
        if let Some(length) = self.comment(rest) {
            return (TokenKind::Comment, length);
        }
        if first == '\'' && self.has(SyntaxFeature::Lifetimes) {
            let name = name_length(&rest[1..]);
            if name > 0 && !rest[1 + name..].starts_with('\'') {
                return (TokenKind::Name, 1 + name);
            }
        }
        let text = self.template(rest, first).or_else(|| self.string(rest));
        if let Some(length) = text.or_else(|| self.regex(rest)) {
            return (TokenKind::Text, length);
        }
        let digit_next = rest.as_bytes().get(1).is_some_and(u8::is_ascii_digit);
        if first.is_ascii_digit() || (first == '.' && digit_next && !self.after_value) {
            return (TokenKind::Number, self.number(rest.as_bytes()));
        }
        match name_length(rest) {
            0 if rest.starts_with("..") => (TokenKind::Symbol, 2),
            0 => (TokenKind::Symbol, first.len_utf8()),
            length => self.word(&rest[..length], &rest[length..]),
        }
    }

    fn comment(&self, rest: &str) -> Option<usize> {
        let block = self.syntax.block_comments.iter().find(|[open, _]| opens(rest, open));
        let Some([open, close]) = block else {
            let line = self.syntax.line_comments.iter().any(|open| opens(rest, open));
            return line.then(|| rest.find(['\r', '\n']).unwrap_or(rest.len()));
        };
        let nests = self.has(SyntaxFeature::NestedComments);
        let (mut at, mut depth) = (open.len(), 1);
        while depth > 0 && at < rest.len() {
            let here = &rest.as_bytes()[at..];
            if here.starts_with(close.as_bytes()) {
                (at, depth) = (at + close.len(), depth - 1);
            } else if nests && here.starts_with(open.as_bytes()) {
                (at, depth) = (at + open.len(), depth + 1);
            } else {
                at += 1;
            }
        }
        Some(at)
    }

    fn string(&self, rest: &str) -> Option<usize> {
        let Syntax { strings, long_strings, raw_strings, .. } = self.syntax;
        let kinds =
            [(strings, false, true), (long_strings, true, true), (raw_strings, true, false)];
        let (quote, spans_lines, escapes) = (kinds.into_iter())
            .flat_map(|(quotes, lines, escapes)| quotes.iter().map(move |q| (q, lines, escapes)))
            .filter(|(quote, ..)| opens(rest, quote))
            .max_by_key(|(quote, ..)| quote.len())?;
        let mut at = quote.len();
        loop {
            at += match rest.as_bytes().get(at..).unwrap_or_default() {
                [] => return Some(rest.len()),
                here if here.starts_with(quote.as_bytes()) => return Some(at + quote.len()),
                [b'\r' | b'\n', ..] if !spans_lines => return Some(at),
                [b'\\', b'\r', b'\n', ..] if escapes => 3,
                [b'\\', ..] if escapes => 2,
                _ => 1,
            };
        }
    }

    /// A piece of a template's text. The code between the pieces is split like any other.
    fn template(&mut self, rest: &str, first: char) -> Option<usize> {
        match (first, self.templates.last_mut()) {
            ('}', Some(0)) => _ = self.templates.pop(),
            ('{' | '}', Some(depth)) => {
                *depth = if first == '{' { *depth + 1 } else { *depth - 1 };
                return None;
            }
            ('`', _) if self.syntax.forms.contains(&SyntaxFeature::Templates) => {}
            _ => return None,
        }
        let mut at = 1;
        loop {
            at += match rest.as_bytes().get(at..).unwrap_or_default() {
                [] => return Some(rest.len()),
                [b'`', ..] => return Some(at + 1),
                [b'$', b'{', ..] => {
                    self.templates.push(0);
                    return Some(at + 2);
                }
                [b'\\', ..] => 2,
                _ => 1,
            };
        }
    }

    fn regex(&self, rest: &str) -> Option<usize> {
        if self.after_value || !rest.starts_with('/') || !self.has(SyntaxFeature::RegexLiterals) {
            return None;
        }
        let (mut at, mut in_class) = (1, false);
        while at < MAX_REGEX {
            match rest.as_bytes().get(at)? {
                b'\n' => break,
                b'\\' => at += 1,
                b'[' => in_class = true,
                b']' => in_class = false,
                b'/' if !in_class => return Some(at + 1 + name_length(&rest[at + 1..])),
                _ => {}
            }
            at += 1;
        }
        None
    }

    fn number(&self, rest: &[u8]) -> usize {
        let exponent = if matches!(rest, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
        let continues = |at: usize| {
            let next = rest.get(at + 1).copied().unwrap_or(b' ');
            match rest[at] {
                // Neither a range nor a method belongs to the number.
                b'.' => next != b'.' && !next.is_ascii_alphabetic(),
                b'\'' => self.has(SyntaxFeature::QuotedDigits) && next.is_ascii_hexdigit(),
                b'+' | b'-' => {
                    rest[at - 1].to_ascii_lowercase() == exponent
                        && !rest[..at].ends_with(b"size")
                        && next.is_ascii_digit()
                }
                byte => byte.is_ascii_alphanumeric() || byte == b'_',
            }
        };
        (1..rest.len()).find(|&at| !continues(at)).unwrap_or(rest.len())
    }

    /// A keyword, a name, or a string with the word as its prefix.
    fn word(&self, word: &str, after: &str) -> Found {
        if let Some(length) = self.prefixed_string(word, after) {
            (TokenKind::Text, word.len() + length)
        } else if self.keywords.contains(word) {
            (TokenKind::Keyword, word.len())
        } else {
            (TokenKind::Name, word.len())
        }
    }

    fn prefixed_string(&self, word: &str, after: &str) -> Option<usize> {
        if !after.starts_with(|c: char| "\"'`#".contains(c)) {
            return None;
        }
        let until = |from: usize, close: String| {
            after[from..].find(&close).map_or(after.len(), |at| from + at + close.len())
        };
        if self.has(SyntaxFeature::HashStrings) && matches!(word, "r" | "br" | "cr") {
            let hashes = after.bytes().take_while(|&byte| byte == b'#').count();
            let close = format!("\"{}", &after[..hashes]);
            return after[hashes..].starts_with('"').then(|| until(hashes + 1, close));
        }
        if self.has(SyntaxFeature::DelimitedStrings)
            && matches!(word, "R" | "LR" | "uR" | "UR" | "u8R")
        {
            let inside = after.strip_prefix('"')?;
            let length = inside.bytes().take(MAX_DELIMITER + 1).position(|byte| byte == b'(')?;
            return Some(until(length + 2, format!("){}\"", &inside[..length])));
        }
        let mut prefixes = self.syntax.string_prefixes.split_whitespace();
        prefixes.find(|prefix| prefix.eq_ignore_ascii_case(word)).and_then(|_| self.string(after))
    }
}

fn opens(text: &str, delimiter: &str) -> bool {
    !delimiter.is_empty() && text.starts_with(delimiter)
}

/// All that is beyond ASCII counts as a letter, so that combining marks stay with their name.
fn name_length(text: &str) -> usize {
    let in_name = |c: char| match c {
        '_' | '$' => true,
        _ if c.is_ascii() => c.is_ascii_alphanumeric(),
        _ => !c.is_whitespace(),
    };
    text.find(|c| !in_name(c)).unwrap_or(text.len())
}
