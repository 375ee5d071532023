//! Splits Rust code into tokens that are easy to match with slice patterns.
//!
//! Comments are dropped, except that a doc comment becomes a `#[doc = "..."]` attribute.

use proc_macro2::{Delimiter, LexError, Spacing, TokenStream, TokenTree};

pub enum Token {
    /// An identifier or a keyword.
    Word(String),
    /// The `::` between the segments of a path.
    PathSeparator,
    /// Any other punctuation.
    Mark(char),
    /// A string or a number, as it is written.
    Literal(String),
    /// The tokens between a pair of brackets.
    Group(Delimiter, Vec<Token>),
}

impl Token {
    pub fn is_word(&self, expected: &str) -> bool {
        matches!(self, Self::Word(word) if word == expected)
    }
}

pub fn tokenize(code: &str) -> Result<Vec<Token>, LexError> {
    Ok(convert(code.parse()?))
}

fn convert(stream: TokenStream) -> Vec<Token> {
    let is_colon =
        |tree: &TokenTree| matches!(tree, TokenTree::Punct(mark) if mark.as_char() == ':');
    let mut trees = stream.into_iter().peekable();
    let mut tokens = Vec::new();
    while let Some(tree) = trees.next() {
        let starts_separator = is_colon(&tree) && trees.peek().is_some_and(is_colon);
        tokens.push(match tree {
            TokenTree::Punct(mark) if starts_separator && mark.spacing() == Spacing::Joint => {
                trees.next();
                Token::PathSeparator
            }
            TokenTree::Punct(mark) => Token::Mark(mark.as_char()),
            TokenTree::Ident(word) => Token::Word(word.to_string()),
            TokenTree::Literal(text) => Token::Literal(text.to_string()),
            TokenTree::Group(group) => Token::Group(group.delimiter(), convert(group.stream())),
        });
    }
    tokens
}
