//! What is left of a submission once all that is easy to disguise is gone: comments, layout,
//! punctuation, imports, types, the values of literals and the spelling of names.

use std::collections::HashMap;

use crate::model::{Source, TokenKind};

/// Types, modifiers and declaring words, which can be swapped or added without effect.
const UNTELLING: &str = "auto bool boolean byte char const constexpr double f32 f64 final float \
    float32 float64 i8 i16 i32 i64 i128 inline int int8 int16 int32 int64 int32_t int64_t isize \
    let long mut pass private protected pub public register short signed size_t static std str \
    string u8 u16 u32 u64 u128 uint uint8 uint16 uint32 uint64 uint32_t uint64_t unsigned usize \
    var void volatile Boolean Character Double Float Integer Long String";

const NAME: u64 = 1;
const LITERAL: u64 = 2;

/// One token that counts.
#[derive(Clone, Copy)]
pub struct Mark {
    /// The same for all names, and for all literals.
    pub shape: u64,
    /// How many marks ago this name last occurred; 0 for a new name or anything else.
    pub echo: usize,
    /// Marks of different functions or sources have different parts.
    pub part: u32,
    pub source: usize,
    pub line: u32,
}

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    kind: TokenKind,
    line: u32,
}

impl Word<'_> {
    fn is_literal(&self) -> bool {
        matches!(self.kind, TokenKind::Number | TokenKind::Text)
            || matches!(self.text, "true" | "false" | "True" | "False")
    }

    fn is_untelling(&self) -> bool {
        static WORDS: std::sync::LazyLock<std::collections::HashSet<&str>> =
            std::sync::LazyLock::new(|| UNTELLING.split_whitespace().collect());
        match self.kind {
            TokenKind::Symbol => {
                matches!(self.text, "{" | "}" | "(" | ")" | ";" | "," | ":" | "\\")
            }
            _ => WORDS.contains(self.text),
        }
    }
}

pub fn outline(sources: &[Source]) -> Vec<Mark> {
    let files: Vec<_> = sources.iter().map(words).collect();
    let mut uses = HashMap::<&str, usize>::new();
    for word in files.iter().flatten().filter(|word| word.kind == TokenKind::Name) {
        *uses.entry(word.text).or_default() += 1;
    }

    let mut marks = Vec::new();
    let mut last_use = HashMap::new();
    let mut part = 0;
    for (source, words) in files.iter().enumerate() {
        part += 1;
        let mut nesting = Nesting::default();
        let mut rest = &words[..];
        while let [first, ..] = rest {
            part += u32::from(nesting.parts_at(first));
            let (length, plain) = rewrite(rest, &uses).unwrap_or((1, Vec::new()));
            let kept = if length == 1 && plain.is_empty() { &rest[..1] } else { &plain[..] };
            for word in kept.iter().filter(|word| !word.is_untelling()) {
                let here = marks.len();
                let (shape, echo) = match word.kind {
                    _ if word.is_literal() => (LITERAL, 0),
                    TokenKind::Name => {
                        (NAME, here - last_use.insert(word.text, here).unwrap_or(here))
                    }
                    _ => (word.text.bytes().fold(3, |hash, byte| mix(hash, byte.into())), 0),
                };
                marks.push(Mark { shape, echo, part, source, line: word.line });
            }
            rest = &rest[length..];
        }
    }
    marks
}

/// A step of a hash that is the same on every run and machine.
pub fn mix(hash: u64, value: u64) -> u64 {
    let product = (hash.rotate_left(23) ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ (product >> 29)
}

/// The tokens of a source, without comments, docstrings and imports.
fn words(source: &Source) -> Vec<Word<'_>> {
    let mut words: Vec<Word<'_>> = Vec::new();
    let (mut line, mut counted) = (1, 0);
    let (mut import_line, mut import_depth) = (0, 0usize);
    for token in source.tokens.iter().filter(|token| token.kind != TokenKind::Comment) {
        let (start, end) = (token.start as usize, token.end as usize);
        let (Some(gap), Some(text)) =
            (source.text.get(counted..start), source.text.get(start..end))
        else {
            continue;
        };
        line += gap.matches('\n').count() as u32;
        counted = start;
        let previous = words.last().map(|word| (word.text, word.line));
        let starts_line = previous.is_none_or(|(_, before)| before < line);
        let is_keyword = token.kind == TokenKind::Keyword;
        if line == import_line || import_depth > 0 {
            match text {
                "(" | "{" => import_depth += 1,
                ")" | "}" => import_depth = import_depth.saturating_sub(1),
                ";" | ">" => (import_line, import_depth) = (0, 0),
                _ => {}
            }
        } else if is_keyword && matches!(text, "include" | "pragma") {
            if words.pop_if(|word| word.text == "#").is_some() {
                import_line = line;
            }
        } else if is_keyword
            && (matches!(text, "import" | "package" | "use" | "using")
                || text == "from" && starts_line)
        {
            import_line = line;
        } else {
            let is_docstring = starts_line
                && (text.starts_with("\"\"\"") || text.starts_with("'''"))
                && previous.is_none_or(|(before, _)| !matches!(before, "(" | "," | "=" | "+"));
            if !is_docstring {
                words.push(Word { text, kind: token.kind, line });
            }
        }
    }
    words
}

/// Where the start of `words` is one of several ways to say a thing, its length and the one way
/// that stands for them all.
fn rewrite<'a>(words: &[Word<'a>], uses: &HashMap<&str, usize>) -> Option<(usize, Vec<Word<'a>>)> {
    let first = *words.first()?;
    let text = |at: usize| words.get(at).map_or("", |word| word.text);
    let is_name = |at: usize| words.get(at).is_some_and(|word| word.kind == TokenKind::Name);
    let made = |text, kind| Word { text, kind, line: first.line };
    let step = |at: usize| matches!(text(at), "+" | "-") && text(at) == text(at + 1);
    let (equals, one) = (made("=", TokenKind::Symbol), made("1", TokenKind::Number));
    let ends = |at: usize| {
        matches!(text(at), ";" | "")
            || (words[at].line > first.line && words[at].kind != TokenKind::Symbol)
    };
    Some(match first.text {
        "while" => (1, vec![made("for", first.kind)]),
        "elif" => (1, vec![made("else", first.kind), made("if", first.kind)]),
        "this" if text(1) == "." => (2, Vec::new()),
        _ if step(0) && is_name(2) && matches!(text(3), ";" | ")" | ",") => {
            (3, vec![words[2], first, equals, one])
        }
        _ if step(0) => (2, vec![first, equals, one]),
        _ if !is_name(0) || text(1) != "=" => return None,
        _ if text(2) == first.text && matches!(text(3), "+" | "-" | "*" | "/" | "%") => {
            (4, vec![first, words[3], equals])
        }
        // A variable that is set to a constant and never mentioned again is padding.
        _ if uses.get(first.text) == Some(&1) && words.get(2)?.is_literal() && ends(3) => {
            (3, Vec::new())
        }
        _ => return None,
    })
}

/// Finds the borders between functions, so that their order leaves no trace.
#[derive(Default)]
struct Nesting {
    /// Braces that are open, not counting those of classes and the like around them.
    depth: usize,
    in_class_head: bool,
}

impl Nesting {
    fn parts_at(&mut self, word: &Word<'_>) -> bool {
        match word.text {
            "class" | "struct" | "impl" | "namespace" => self.in_class_head = self.depth == 0,
            "(" | ";" | "=" => self.in_class_head = false,
            "{" if std::mem::take(&mut self.in_class_head) => return true,
            "{" => self.depth += 1,
            "}" => {
                self.depth = self.depth.saturating_sub(1);
                return self.depth == 0;
            }
            "def" | "fn" | "func" | "function" => return word.kind == TokenKind::Keyword,
            _ => {}
        }
        false
    }
}
