//! Reduces a submission to what is hard to disguise, so that a copy still looks like its original.
//!
//! Layout, punctuation and types are dropped, and so are needless variables (see `variables`).
//! Equivalent forms, such as `i++` and `i = i + 1`, are written in one way. `fingerprints` hashes
//! the result.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use foldhash::fast::RandomState;

use super::lexemes::Lexeme;
use super::variables::simplified_statements;
use crate::model::TokenKind;

/// Types, modifiers and declaring words, which can be swapped or added without effect.
const IGNORED_WORDS: &str = "\
    auto bool boolean byte char const constexpr double f32 f64 final float \
    float32 float64 i8 i16 i32 i64 i128 inline int int8 int16 int32 int64 int32_t int64_t isize \
    let long mut pass private protected pub public register short signed size_t static std str \
    string u8 u16 u32 u64 u128 uint uint8 uint16 uint32 uint64 uint32_t uint64_t unsigned usize \
    var void volatile Boolean Character Double Float Integer Long String";
static IGNORED: LazyLock<HashSet<&str, RandomState>> =
    LazyLock::new(|| IGNORED_WORDS.split(' ').collect());

const NAME_SHAPE: u32 = 1;
const LITERAL_SHAPE: u32 = 2;

/// A token that counts in the comparison.
pub struct NormalToken {
    /// The hash of its text.
    pub spelling: u32,
    /// The same, except that all names have one shape, and so have all literals.
    pub shape: u32,
    /// How many tokens ago this name last occurred. It is 0 for a new name or any other token.
    pub repeat_distance: u32,
    /// A number that changes at each new function and each new source.
    pub section: u32,
    /// The index of the token's source in the submission.
    pub source: usize,
    pub line: u32,
}

/// Returns the tokens that count, given the lexemes of each of a submission's sources.
pub fn normalize(files: &[Vec<Lexeme>]) -> Vec<NormalToken> {
    let mut tokens = Vec::with_capacity(files.iter().map(Vec::len).sum());
    let mut last_index_by_name = HashMap::with_hasher(RandomState::default());
    for statement in simplified_statements(files) {
        let mut rest = &statement.lexemes[..];
        while !rest.is_empty() {
            let rewrite = find_rewrite(rest);
            // Without a rewrite, the next lexeme stands for itself.
            let (length, canonical) = match &rewrite {
                Some(Rewrite { length, replacement }) => (*length, &replacement[..]),
                None => (1, &rest[..1]),
            };
            rest = &rest[length..];

            for lexeme in canonical.iter().filter(|lexeme| !is_ignored(lexeme.text)) {
                let spelling = hash_text(lexeme.text) as u32;
                let mut token = NormalToken {
                    spelling,
                    shape: spelling,
                    repeat_distance: 0,
                    section: statement.section,
                    source: statement.source,
                    line: lexeme.line,
                };
                if lexeme.is_literal() {
                    token.shape = LITERAL_SHAPE;
                } else if lexeme.is_name() {
                    let index = tokens.len() as u32;
                    let last_index = last_index_by_name.insert(spelling, index);
                    token.shape = NAME_SHAPE;
                    token.repeat_distance = index - last_index.unwrap_or(index);
                }
                tokens.push(token);
            }
        }
    }
    tokens
}

/// Returns whether a lexeme is punctuation, or one of `IGNORED_WORDS`. Punctuation is so common that
/// it is matched without hashing.
pub fn is_ignored(text: &str) -> bool {
    match text.as_bytes() {
        [only] => matches!(only, b'{' | b'}' | b'(' | b')' | b';' | b',' | b':' | b'\\'),
        _ => IGNORED.contains(text),
    }
}

/// Adds a value to a hash. The result is the same on every run and machine.
pub fn mix_hash(hash: u64, value: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 29)
}

pub fn hash_text(text: &str) -> u64 {
    text.bytes().map(u64::from).fold(3, mix_hash)
}

/// An instruction to replace the next `length` lexemes with their canonical form.
struct Rewrite<'a> {
    length: usize,
    replacement: Vec<Lexeme<'a>>,
}

/// If `lexemes` start with one of several ways to write a thing, returns the way that stands for
/// them all. Each character of an operator is a lexeme of its own.
fn find_rewrite<'a>(lexemes: &[Lexeme<'a>]) -> Option<Rewrite<'a>> {
    let first = lexemes[0];
    let text = |index: usize| lexemes.get(index).map_or("", |lexeme| lexeme.text);
    let replace = |length, replacement| Some(Rewrite { length, replacement });
    let equals = Lexeme { text: "=", kind: TokenKind::Symbol, ..first };
    let one = Lexeme { text: "1", kind: TokenKind::Number, ..first };

    match first.text {
        "while" => replace(1, vec![Lexeme { text: "for", ..first }]),
        "elif" => {
            replace(1, vec![Lexeme { text: "else", ..first }, Lexeme { text: "if", ..first }])
        }
        // A condition may be negated, and its branches swapped.
        "!" if text(1) != "=" => replace(1, vec![]),
        "not" => replace(1, vec![]),
        // Both `++i` and `i++` become `i += 1`.
        "+" | "-" if text(1) == first.text => {
            if matches!(text(3), ";" | ")" | ",") && lexemes[2].is_name() {
                replace(3, vec![lexemes[2], first, equals, one])
            } else {
                replace(2, vec![first, equals, one])
            }
        }
        _ if !first.is_name() || text(1) != "=" => None,
        // `x = x + y` becomes `x += y`.
        _ if text(2) == first.text && matches!(text(3), "+" | "-" | "*" | "/" | "%") => {
            replace(4, vec![first, lexemes[3], equals])
        }
        _ => None,
    }
}
