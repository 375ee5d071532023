//! Changes a right source in the ways that people err. Each changed program is a *mutant*.

#[cfg(test)]
mod tests;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use crate::model::{Token, TokenKind};
use crate::text::clip;
use words::Code;

/// A false condition, in every language.
const NEVER: &str = "0 == 1";
const MAX_SHOWN_CHARS: usize = 40;
/// A number of at least this size is taken for an array's size, a limit or an "infinity".
const LARGE: f64 = 20.0;
/// Names for the largest value, and smaller values that people write in their place.
const INFINITIES: [&str; 7] =
    ["INT_MAX", "LLONG_MAX", "LONG_MAX", "inf", "Infinity", "MAX_VALUE", "maxsize"];
const SMALL_INFINITIES: [&str; 3] = ["100", "10000", "1000000000"];
/// Types with a narrower one that people write in their place.
const NARROWER: [(&str, &str); 8] = [
    ("long", "int"),
    ("int64_t", "int32_t"),
    ("double", "float"),
    ("i64", "i32"),
    ("u64", "u32"),
    ("f64", "f32"),
    ("int64", "int32"),
    ("float64", "float32"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mistake {
    Comparison,
    MissingBranch,
    OffByOne,
    WrongName,
    NarrowType,
    SmallConstant,
}

#[derive(Clone, Debug)]
pub struct Mutation {
    pub mistake: Mistake,
    /// The bytes that are replaced, in order. Only a change of type has several.
    spans: Vec<Range<usize>>,
    new: String,
}

impl Mistake {
    /// Whether such a mistake most often shows only on a large input.
    pub fn needs_large_input(self) -> bool {
        matches!(self, Self::NarrowType | Self::SmallConstant)
    }
}

impl Mutation {
    pub fn apply(&self, text: &str) -> String {
        let mut changed = text.to_owned();
        for span in self.spans.iter().rev() {
            changed.replace_range(span.clone(), &self.new);
        }
        changed
    }

    /// Returns words such as "line 12: `<` became `<=`".
    pub fn describe(&self, text: &str) -> String {
        let span = self.spans[0].clone();
        let line = text[..span.start].matches('\n').count() + 1;
        let old = clip(text[span].as_bytes(), 1, MAX_SHOWN_CHARS);
        match (self.spans.len(), &*self.new) {
            (1, "") => format!("line {line}: without `{old}`"),
            (1, NEVER) => format!("line {line}: `{old}` is never true"),
            (1, new) => format!("line {line}: `{old}` became `{new}`"),
            (_, new) => format!("every `{old}` became `{new}`"),
        }
    }
}

/// Returns a source's mutations. The kinds of mistake take turns, each in an order that `seed` gives, so
/// that the first few are a fair sample.
pub fn mutations(text: &str, tokens: &[Token], seed: u64) -> Vec<Mutation> {
    let mut finder = Finder { code: Code::new(text, tokens), found: BTreeMap::new() };
    finder.find_all();

    let mut ranked = Vec::new();
    for mut of_kind in finder.found.into_values() {
        of_kind
            .sort_by_cached_key(|it| *blake3::hash(format!("{seed} {it:?}").as_bytes()).as_bytes());
        ranked.extend(of_kind.into_iter().enumerate());
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, mutation)| mutation).collect()
}

struct Finder<'a> {
    code: Code<'a>,
    found: BTreeMap<Mistake, Vec<Mutation>>,
}

impl Finder<'_> {
    fn find_all(&mut self) {
        let pairs = self.paired_names();
        for index in 0..self.code.words.len() {
            self.change_comparison(index);
            self.drop_branches(index);
            self.change_number(index);
            self.change_name(index, &pairs);
        }
        self.narrow_types();
    }

    fn add(&mut self, mistake: Mistake, words: Range<usize>, new: impl ToString) {
        let mutation =
            Mutation { mistake, spans: vec![self.code.span_of(words)], new: new.to_string() };
        self.found.entry(mistake).or_default().push(mutation);
    }

    fn change_comparison(&mut self, index: usize) {
        let others: &[&str] = match self.code.near(index, 0) {
            "<" | ">" if self.code.is_type_bracket(index) => &[],
            "<" => &["<="],
            ">" => &[">="],
            "<=" => &["<"],
            ">=" => &[">"],
            "==" | "===" => &["<=", ">="],
            "!=" | "!==" => &["<", ">"],
            "&&" => &["||"],
            "||" => &["&&"],
            "and" => &["or"],
            "or" => &["and"],
            _ => &[],
        };
        for other in others {
            self.add(Mistake::Comparison, index..index + 1, other);
        }
    }

    /// Makes a branch never be taken, makes a loop run only once, or forgets a part of a condition.
    fn drop_branches(&mut self, index: usize) {
        let keyword = self.code.near(index, 0);
        if !matches!(keyword, "if" | "elif" | "while") {
            return;
        }
        let Some(condition) = self.code.condition_after(index) else { return };
        if keyword == "while" {
            self.add(Mistake::MissingBranch, index..index + 1, "if");
        } else {
            self.add(Mistake::MissingBranch, condition.clone(), NEVER);
        }
        let clauses = self.code.clauses(condition);
        for pair in clauses.windows(2) {
            self.add(Mistake::MissingBranch, pair[0].end..pair[1].end, "");
        }
        if let [first, second, ..] = &clauses[..] {
            self.add(Mistake::MissingBranch, first.start..second.start, "");
        }
    }

    fn change_number(&mut self, index: usize) {
        let word = &self.code.words[index];
        let text = word.text;
        let this = index..index + 1;
        if INFINITIES.contains(&text) || matches!(text, "'inf'" | "\"inf\"") {
            // The name's owner goes too, as in `Integer.MAX_VALUE`.
            let start =
                if self.code.near(index, -1) == "." { index.saturating_sub(2) } else { index };
            for small in SMALL_INFINITIES {
                self.add(Mistake::SmallConstant, start..this.end, small);
            }
            return;
        }
        if word.kind != TokenKind::Number {
            return;
        }
        let Some(value) = number_value(text) else {
            return;
        };
        if value >= LARGE {
            // An array of 1005 elements is meant for 1000, so one of 1000 or 999 may be just too small.
            let round = 10_f64.powf(value.log10().floor());
            let round = (value / round).floor() * round;
            let smaller = [round, round - 1.0, round / 10.0, round.sqrt().floor()]
                .map(|it| it.min(1e9) as u64);
            for new in BTreeSet::from(smaller).into_iter().filter(|&new| (new as f64) < value) {
                self.add(Mistake::SmallConstant, this.clone(), new);
            }
        } else if value == 1.0
            && matches!(self.code.near(index, -1), "+" | "-")
            && self.follows_value(index - 1)
        {
            self.add(Mistake::OffByOne, index - 1..this.end, "");
        } else if value.fract() == 0.0 && self.code.near(index, -1) != "return" {
            self.add(Mistake::OffByOne, this.clone(), value + 1.0);
            if value > 0.0 {
                self.add(Mistake::OffByOne, this, value - 1.0);
            }
        }
    }

    /// Whether the sign at `index` comes after a value, and so is an operator.
    fn follows_value(&self, index: usize) -> bool {
        self.code.words[..index]
            .last()
            .is_some_and(|word| word.kind == TokenKind::Name || matches!(word.text, ")" | "]"))
    }

    /// Returns the pairs of names that are set side by side, as rows and columns are in `int n, m;`.
    fn paired_names(&self) -> BTreeMap<String, String> {
        let mut pairs = BTreeMap::new();
        for (index, words) in self.code.words.windows(4).enumerate() {
            let [first, comma, second, end] = words else { continue };
            let are_names = first.kind == TokenKind::Name && second.kind == TokenKind::Name;
            if are_names
                && comma.text == ","
                && matches!(end.text, ";" | "=" | "," | ":")
                && self.code.near(index, -1) != "("
            {
                pairs.entry(first.text.to_owned()).or_insert(second.text.to_owned());
                pairs.entry(second.text.to_owned()).or_insert(first.text.to_owned());
            }
        }
        pairs
    }

    fn change_name(&mut self, index: usize, pairs: &BTreeMap<String, String>) {
        let name = self.code.near(index, 0);
        let is_called = self.code.near(index, 1) == "(";
        let is_limit = matches!(self.code.near(index, -1), "<" | "<=" | ">" | ">=" | "==")
            || self.code.near(index, -2) == "range";
        let other = match name {
            "min" if is_called => Some("max"),
            "max" if is_called => Some("min"),
            "abs" | "fabs" | "llabs" if is_called && self.code.near(index, -1) != "." => Some(""),
            _ if is_limit => pairs.get(name).map(String::as_str),
            _ => None,
        };
        if let Some(other) = other {
            self.add(Mistake::WrongName, index..index + 1, other);
        }
    }

    /// Narrows each use of a wide type, and all of them together. The elements of arrays of `int` are
    /// narrowed too, as people do to save memory.
    fn narrow_types(&mut self) {
        let mut uses: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for index in 0..self.code.words.len() {
            let near = |offset| self.code.near(index, offset);
            let narrower = NARROWER.iter().find(|(wide, _)| *wide == near(0) && near(-1) != "long");
            if let Some((_, narrow)) = narrower {
                let length =
                    (1..).find(|&offset| !matches!(near(offset), "long" | "int")).unwrap_or(1);
                uses.entry(narrow).or_default().push(index..index + length.unsigned_abs());
            } else if near(0) == "int" && near(-1) != "long" && (near(2) == "[" || near(-1) == "<")
            {
                for narrow in ["short", "signed char"] {
                    self.add(Mistake::NarrowType, index..index + 1, narrow);
                }
            }
        }
        for (narrow, places) in uses {
            if places.len() > 1 {
                let spans = places.iter().map(|words| self.code.span_of(words.clone())).collect();
                let mutation =
                    Mutation { mistake: Mistake::NarrowType, spans, new: narrow.to_string() };
                self.found.entry(Mistake::NarrowType).or_default().push(mutation);
            }
            for words in places {
                self.add(Mistake::NarrowType, words, narrow);
            }
        }
    }
}

/// Reads a literal such as `1_000`, `1e9`, `0x3f3f` or `10LL`.
fn number_value(text: &str) -> Option<f64> {
    let digits = text.replace(['_', '\''], "").to_lowercase();
    let digits = digits.trim_end_matches(['l', 'u']);
    match digits.strip_prefix("0x") {
        Some(hex) => u64::from_str_radix(hex, 16).ok().map(|value| value as f64),
        None => digits.parse().ok().filter(|value: &f64| value.is_finite()),
    }
}
