//! A source as text with its tokens, which pages highlight and similarity compares.

/// A decoded source file. Its text is raw, so each report must make it safe to show.
#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// The tokens in order. They do not overlap, and white space belongs to none.
    pub tokens: Vec<Token>,
}

/// A range of bytes in a source's text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Keyword,
    Name,
    Number,
    /// A string or character literal.
    Text,
    Comment,
    Symbol,
}
