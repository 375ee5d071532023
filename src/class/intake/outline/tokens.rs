//! The tokens of a source in the form that `declarations` and `references` read: with their text,
//! without comments, and with their neighbours at hand.

use crate::class::intake::file_names::file_name;
use crate::language::{Language, tokenize};
use crate::model::TokenKind;

/// No import or function heading is read further than this many tokens, which keeps the work
/// linear in the size of the source.
pub const MAX_STATEMENT_TOKENS: usize = 200;

/// The token that stands in before the first one and after the last.
const BOUNDARY: CodeToken = CodeToken { text: "", kind: TokenKind::Symbol, starts_line: true };

/// A token that is not a comment.
pub struct CodeToken<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub starts_line: bool,
}

impl CodeToken<'_> {
    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Name
    }

    /// Returns whether the token is one of `words`, and its language has that as a keyword.
    pub fn is_keyword(&self, words: &[&str]) -> bool {
        self.kind == TokenKind::Keyword && words.contains(&self.text)
    }

    /// If the token is a string, returns the name of the file that it would be a path to.
    pub fn as_file_name(&self) -> Option<String> {
        if self.kind != TokenKind::Text {
            return None;
        }
        // Whatever precedes the first quote is a prefix, such as Python's `r`.
        let path = self.text.split(['"', '\'', '`']).skip(1).find(|part| !part.is_empty())?;
        Some(file_name(path.as_ref()).into_owned())
    }
}

/// A token with the tokens around it.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub second_previous: &'a CodeToken<'a>,
    pub previous: &'a CodeToken<'a>,
    pub token: &'a CodeToken<'a>,
    pub next: &'a CodeToken<'a>,
    pub second_next: &'a CodeToken<'a>,
    /// All tokens after `token`.
    pub rest: &'a [CodeToken<'a>],
}

/// Returns a cursor at each token, in order.
pub fn cursors<'a>(tokens: &'a [CodeToken]) -> impl Iterator<Item = Cursor<'a>> {
    // An index that wraps below zero is out of range too.
    let get = |index| tokens.get(index).unwrap_or(&BOUNDARY);
    tokens.iter().enumerate().map(move |(index, token)| Cursor {
        second_previous: get(index.wrapping_sub(2)),
        previous: get(index.wrapping_sub(1)),
        token,
        next: get(index + 1),
        second_next: get(index + 2),
        rest: &tokens[index + 1..],
    })
}

/// Splits a source into tokens, and drops its comments.
pub fn code_tokens<'a>(text: &'a str, language: &Language) -> Vec<CodeToken<'a>> {
    let mut tokens = Vec::new();
    let mut previous_end = 0;
    for token in tokenize(text, language) {
        if token.kind == TokenKind::Comment {
            continue;
        }
        let start = token.start as usize;
        let end = token.end as usize;
        let starts_line = previous_end == 0 || text[previous_end..start].contains(['\r', '\n']);
        tokens.push(CodeToken { text: &text[start..end], kind: token.kind, starts_line });
        previous_end = end;
    }
    tokens
}
