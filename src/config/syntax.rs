//! The keys of a `[languages.ID.syntax]` table in `tribunal.toml`.
//!
//! The table describes just enough of a language's grammar for `crate::language` to split a source
//! into tokens, which serve highlighting and the similarity check.

use serde::{Deserialize, Serialize};

/// A language's keywords, comments and strings.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Syntax {
    /// The keywords, separated by spaces.
    pub keywords: String,
    /// The marks that start a comment which runs to the end of its line.
    pub line_comments: Vec<String>,
    /// The opening and closing marks of each kind of block comment.
    pub block_comments: Vec<[String; 2]>,
    /// The quotes of strings that end with their line at the latest.
    pub strings: Vec<String>,
    /// The quotes of strings that may span lines.
    pub long_strings: Vec<String>,
    /// The quotes of strings that may span lines and in which a backslash escapes nothing.
    pub raw_strings: Vec<String>,
    /// The prefixes that a string may have, such as Python's `f`. They are separated by spaces,
    /// and match in any letter case.
    pub string_prefixes: String,
    pub forms: Vec<SyntaxFeature>,
}

/// A feature of a language's syntax that delimiters alone cannot describe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SyntaxFeature {
    /// Block comments that may hold other block comments.
    NestedComments,
    /// Rust's lifetimes, as in `'a`.
    Lifetimes,
    /// Rust's raw strings, as in `r#"text"#`.
    HashStrings,
    /// The raw strings of C++, as in `R"end(text)end"`.
    DelimitedStrings,
    /// The digit separators of C++, as in `1'000`.
    QuotedDigits,
    /// JavaScript's strings in backticks, with code in `${}`.
    Templates,
    /// JavaScript's regular expressions, as in `/text/`.
    RegexLiterals,
}

/// The default is what most languages have in common.
impl Default for Syntax {
    fn default() -> Self {
        Self {
            keywords: "and break case catch class const continue def do else elsif end false fn \
                for foreach fun func function if import in let match my new not or return sub \
                switch then true try unless until val var when while"
                .into(),
            line_comments: vec!["//".into(), "#".into()],
            block_comments: vec![["/*".into(), "*/".into()]],
            strings: vec!["\"".into(), "'".into()],
            long_strings: Vec::new(),
            raw_strings: Vec::new(),
            string_prefixes: String::new(),
            forms: Vec::new(),
        }
    }
}
