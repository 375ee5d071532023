//! Reduces a submission to what is hard to disguise, so that a copy still looks like its original.
//!
//! Layout, punctuation, types, the values of literals and the spelling of names are dropped.
//! Equivalent forms, such as `i++` and `i = i + 1`, are written in one way. Of a name, only the
//! distance to its previous occurrence remains. `fingerprints` hashes the result.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::lexemes::{Lexeme, code_lexemes};
use crate::model::{Source, TokenKind};

/// Punctuation, types, modifiers and declaring words, which can be swapped or added without effect.
const IGNORED_TEXTS: &str = "{ } ( ) ; , : \\ \
    auto bool boolean byte char const constexpr double f32 f64 final float \
    float32 float64 i8 i16 i32 i64 i128 inline int int8 int16 int32 int64 int32_t int64_t isize \
    let long mut pass private protected pub public register short signed size_t static std str \
    string u8 u16 u32 u64 u128 uint uint8 uint16 uint32 uint64 uint32_t uint64_t unsigned usize \
    var void volatile Boolean Character Double Float Integer Long String";
static IGNORED: LazyLock<HashSet<&str>> = LazyLock::new(|| IGNORED_TEXTS.split(' ').collect());

const NAME_SHAPE: u64 = 1;
const LITERAL_SHAPE: u64 = 2;
/// The shape of any other token is a hash of its text that starts from this value.
const SHAPE_SEED: u64 = 3;

/// A token that counts in the comparison.
pub struct NormalToken {
    /// What the token is. All names have one shape, and so have all literals.
    pub shape: u64,
    /// How many tokens ago this name last occurred. It is 0 for a new name or any other token.
    pub repeat_distance: usize,
    /// A number that changes at each new function and each new source.
    pub section: u32,
    /// The index of the token's source in the submission.
    pub source: usize,
    pub line: u32,
}

/// Returns the tokens of a submission that count, source after source.
pub fn normalize(sources: &[Source]) -> Vec<NormalToken> {
    let files: Vec<_> = sources.iter().map(code_lexemes).collect();
    let mut name_counts = HashMap::new();
    for lexeme in files.iter().flatten().filter(|lexeme| lexeme.is_name()) {
        *name_counts.entry(lexeme.text).or_default() += 1;
    }

    let mut tokens = Vec::new();
    let mut last_index_by_name = HashMap::new();
    let mut section = 0;
    for (source, lexemes) in files.iter().enumerate() {
        section += 1;
        let mut boundaries = FunctionBoundaries::default();
        let mut rest = &lexemes[..];
        while let [first, ..] = rest {
            if boundaries.advance(first) {
                section += 1;
            }
            let rewrite = find_rewrite(rest, &name_counts);
            // Without a rewrite, the next lexeme stands for itself.
            let (length, canonical) = match &rewrite {
                Some(Rewrite { length, replacement }) => (*length, &replacement[..]),
                None => (1, &rest[..1]),
            };
            rest = &rest[length..];

            for lexeme in canonical.iter().filter(|lexeme| !IGNORED.contains(lexeme.text)) {
                let shape = shape_of(lexeme);
                let mut repeat_distance = 0;
                if shape == NAME_SHAPE
                    && let Some(last_index) = last_index_by_name.insert(lexeme.text, tokens.len())
                {
                    repeat_distance = tokens.len() - last_index;
                }
                tokens.push(NormalToken {
                    shape,
                    repeat_distance,
                    section,
                    source,
                    line: lexeme.line,
                });
            }
        }
    }
    tokens
}

/// Adds a value to a hash. The result is the same on every run and machine.
pub fn mix_hash(hash: u64, value: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 29)
}

fn shape_of(lexeme: &Lexeme) -> u64 {
    if lexeme.is_literal() {
        LITERAL_SHAPE
    } else if lexeme.is_name() {
        NAME_SHAPE
    } else {
        lexeme.text.bytes().map(u64::from).fold(SHAPE_SEED, mix_hash)
    }
}

/// An instruction to replace the next `length` lexemes with their canonical form.
struct Rewrite<'a> {
    length: usize,
    replacement: Vec<Lexeme<'a>>,
}

/// If `lexemes` start with one of several ways to write a thing, returns the way that stands for
/// them all. Each character of an operator is a lexeme of its own.
fn find_rewrite<'a>(
    lexemes: &[Lexeme<'a>],
    name_counts: &HashMap<&str, usize>,
) -> Option<Rewrite<'a>> {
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
        "this" if text(1) == "." => replace(2, vec![]),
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
        // A variable that is set to a constant and never mentioned again is padding.
        _ if name_counts[first.text] == 1 && lexemes.get(2)?.is_literal() => {
            let ends_statement = matches!(text(3), ";" | "")
                || (lexemes[3].line > first.line && lexemes[3].kind != TokenKind::Symbol);
            if ends_statement { replace(3, vec![]) } else { None }
        }
        _ => None,
    }
}

/// Finds the boundaries between a source's functions. No fingerprint crosses one, so reordering
/// the functions changes nothing.
#[derive(Default)]
struct FunctionBoundaries {
    /// The number of open braces, not counting those of the classes and namespaces around them.
    depth: usize,
    /// Whether the next brace opens a class or the like.
    in_class_heading: bool,
}

impl FunctionBoundaries {
    /// Takes the next lexeme, and returns whether there is a boundary just before it.
    fn advance(&mut self, lexeme: &Lexeme) -> bool {
        match lexeme.text {
            "class" | "struct" | "impl" | "namespace" => self.in_class_heading = self.depth == 0,
            "(" | ";" | "=" => self.in_class_heading = false,
            "{" if self.in_class_heading => {
                self.in_class_heading = false;
                return true;
            }
            "{" => self.depth += 1,
            "}" => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            "def" | "fn" | "func" | "function" => return lexeme.kind == TokenKind::Keyword,
            _ => {}
        }
        false
    }
}
