//! A source as the words and operators of its code, and the few facts about its syntax that mutation
//! needs. It goes by tokens, in any language. A mistake here costs only a mutant that does not compile.

use std::ops::Range;

use crate::model::{Token, TokenKind};

/// The operators of several characters. A longer one comes before those that it starts with.
const OPERATORS: [&str; 18] = [
    "===", "!==", "<=", ">=", "==", "!=", "&&", "||", "<<", ">>", "->", "=>", "<-", "++", "--",
    "+=", "-=", "::",
];
const IMPORTS: [&str; 4] = ["include", "import", "use", "package"];

#[derive(Clone)]
pub struct Word<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub span: Range<usize>,
}

pub struct Code<'a> {
    pub text: &'a str,
    /// All but the comments and the imports.
    pub words: Vec<Word<'a>>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, tokens: &[Token]) -> Self {
        let mut words = Vec::new();
        let mut next_start = 0;
        for &Token { start, end, kind } in tokens {
            let mut span = start as usize..end as usize;
            if span.start < next_start || kind == TokenKind::Comment {
                continue;
            }
            let rest = &text[span.start..];
            if kind == TokenKind::Keyword && IMPORTS.contains(&&text[span.clone()]) {
                next_start = span.start + rest.find('\n').unwrap_or(rest.len());
                continue;
            }
            if kind == TokenKind::Symbol
                && let Some(operator) = OPERATORS.iter().find(|it| rest.starts_with(**it))
            {
                span.end = span.start + operator.len();
            }
            next_start = span.end;
            words.push(Word { text: &text[span.clone()], kind, span });
        }
        Self { text, words }
    }

    /// Returns the word at an offset from `index`, or an empty text beyond either end.
    pub fn near(&self, index: usize, offset: isize) -> &'a str {
        let word = index.checked_add_signed(offset).and_then(|at| self.words.get(at));
        word.map_or("", |word| word.text)
    }

    /// Returns the bytes of a range of words, which must not be empty.
    pub fn span_of(&self, words: Range<usize>) -> Range<usize> {
        self.words[words.start].span.start..self.words[words.end - 1].span.end
    }

    /// Whether the `<` or `>` at `index` is a bracket around a type, as in `vector<int>`.
    pub fn is_type_bracket(&self, index: usize) -> bool {
        let is_part = |word: &&Word| {
            word.kind != TokenKind::Symbol
                || matches!(word.text, "," | "::" | "[" | "]" | "<" | "*")
        };
        let is_tight = |at: usize| {
            self.text[..self.words[at].span.start].ends_with(|c: char| !c.is_whitespace())
        };
        if self.words[index].text == "<" {
            let after = self.words[index + 1..].iter().find(|word| !is_part(word));
            return is_tight(index)
                && after.is_some_and(|word| word.text.starts_with('>') && word.text != ">=");
        }
        let mut before =
            self.words[..index].iter().rev().take_while(|word| is_part(word) || word.text == ">");
        is_tight(index) && before.any(|word| word.text == "<")
    }

    /// Returns the words of the condition after the `if` or `while` at `index`, without its brackets.
    pub fn condition_after(&self, index: usize) -> Option<Range<usize>> {
        let start = index + 1;
        if self.near(start, 0) == "(" {
            let close = self.outer_words(start + 1).find(|&at| self.words[at].text == ")")?;
            let goes_on = matches!(
                self.near(close, 1),
                "&&" | "||"
                    | "and"
                    | "or"
                    | "<"
                    | ">"
                    | "<="
                    | ">="
                    | "=="
                    | "!="
                    | "%"
                    | "+"
                    | "-"
                    | "in"
                    | "not"
            );
            if !goes_on {
                return Some(start + 1..close).filter(|words| !words.is_empty());
            }
        }
        let ends_it =
            |&at: &usize| matches!(self.words[at].text, ":" | "{" | "else" | ";" | ")" | "]");
        Some(start..self.outer_words(start).find(ends_it)?).filter(|words| !words.is_empty())
    }

    /// Splits a condition at its outermost `&&` and `||`.
    pub fn clauses(&self, condition: Range<usize>) -> Vec<Range<usize>> {
        let mut clauses = Vec::new();
        let mut start = condition.start;
        for at in self.outer_words(start).take_while(|&at| at < condition.end) {
            if matches!(self.words[at].text, "&&" | "||" | "and" | "or") {
                clauses.push(start..at);
                start = at + 1;
            }
        }
        clauses.push(start..condition.end);
        clauses.retain(|clause| !clause.is_empty());
        clauses
    }

    /// Yields the indices from `start` on that lie in no round or square bracket which opens there.
    fn outer_words(&self, start: usize) -> impl Iterator<Item = usize> {
        let mut depth = 0_usize;
        (start..self.words.len()).filter(move |&at| {
            let is_outer = depth == 0;
            match self.words[at].text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.saturating_sub(1),
                _ => {}
            }
            is_outer
        })
    }
}
