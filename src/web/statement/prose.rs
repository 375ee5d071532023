//! Markdown or HTML to unsanitised HTML, with a numbered slot in place of each formula.
//!
//! Maths is lifted out before Markdown is parsed, which would eat the backslash of `\(`, split a
//! table's cell at `|x|`, and read a line of a formula as a list or a heading.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, html::push_html};
use regex::Regex;

use super::maths::Formula;

// These are noncharacters, which Unicode leaves to programs, and which Markdown takes for letters.
const SLOT_START: char = '\u{fdd0}';
const SLOT_END: char = '\u{fdd1}';
const GLUE: char = '\u{fdd2}';
pub const MARKS: [char; 3] = [SLOT_START, SLOT_END, GLUE];

/// Opener, closer, and whether the formula has a line to itself. Longer ones come first.
const DELIMITERS: [(&str, &str, bool); 6] = [
    ("$$$$$$", "$$$$$$", true),
    ("$$$", "$$$", false),
    ("$$", "$$", true),
    ("$", "$", false),
    ("\\(", "\\)", false),
    ("\\[", "\\]", true),
];

#[derive(Default)]
pub struct Formulas(Vec<Option<Formula>>);

pub fn markdown(source: &str) -> (String, Formulas) {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    let source = source.replace(MARKS, "");
    let code = Parser::new_ext(&source, options).into_offset_iter().filter_map(|(event, range)| {
        matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))).then_some(range)
    });
    // Footnotes and tables need not come in the order of the source.
    let mut code: Vec<Range<usize>> = code.collect();
    code.sort_by_key(|range| range.start);
    let (mut formulas, mut text, mut done) = (Formulas::default(), String::new(), 0);
    for range in code {
        let start = range.start.max(done);
        text += &formulas.lift(&bracket_spaced_images(&without_sample_marks(&source[done..start])));
        done = range.end.max(start);
        text += &source[start..done];
    }
    text += &formulas.lift(&bracket_spaced_images(&without_sample_marks(&source[done..])));

    let text = glue_emphasis(&text);
    let events = Parser::new_ext(&text, options).map(|mut event| {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = &mut event {
            *dest_url = formulas.fill(dest_url, |formula| formula.source.clone()).into();
        }
        event
    });
    let mut html = String::new();
    push_html(&mut html, events);
    (html, formulas)
}

pub fn html(source: &str) -> (String, Formulas) {
    let mut formulas = Formulas::default();
    let source = source.replace(MARKS, "");
    // No formula spans a tag, and a `<` inside one is written `&lt;`.
    let html = source.split_inclusive('<').map(|text| formulas.lift(text)).collect();
    for formula in formulas.0.iter_mut().flatten() {
        formula.latex = super::tags::unescape(&formula.latex);
        formula.source = super::tags::unescape(&formula.source);
    }
    (html, formulas)
}

impl Formulas {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Keeps a formula, and returns what stands for it.
    pub fn slot(&mut self, formula: Formula) -> String {
        self.0.push(Some(formula));
        format!("{SLOT_START}{}{SLOT_END}", self.0.len() - 1)
    }

    /// Fills the slots in `text`. Each is filled once, so forged ones cannot multiply a formula.
    pub fn fill(&mut self, text: &str, show: impl Fn(&Formula) -> String) -> String {
        let mut parts = text.split(SLOT_START);
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (number, rest) = part.split_once(SLOT_END).unwrap_or(("", part));
            let formula = number.parse().ok().and_then(|n: usize| self.0.get_mut(n)?.take());
            filled.extend(formula.as_ref().map(&show));
            filled += rest;
        }
        filled.replace(GLUE, "")
    }

    fn lift(&mut self, text: &str) -> String {
        let mut lifted = String::new();
        for paragraph in text.split_inclusive("\n\n") {
            self.lift_paragraph(paragraph, &mut lifted);
        }
        lifted
    }

    fn lift_paragraph(&mut self, mut text: &str, lifted: &mut String) {
        let is_quote = text.trim_start().starts_with('>');
        // A closer that is missing is not looked for again, which keeps the time linear.
        let mut missing = Vec::new();
        while let Some(start) = text.find(['$', '\\']) {
            *lifted += &text[..start];
            text = &text[start..];
            let delimiters = DELIMITERS.iter().find(|(opener, ..)| text.starts_with(opener));
            let Some(&(opener, closer, display)) = delimiters else {
                let escaped = if text[1..].starts_with(['$', '\\']) { 2 } else { 1 };
                *lifted += &text[..escaped];
                text = &text[escaped..];
                continue;
            };
            let body = &text[opener.len()..];
            // `a\[i\]` is Markdown for an index.
            let is_index = opener == "\\["
                && lifted.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
            let is_skipped = is_index || missing.contains(&closer);
            let end = if is_skipped { None } else { find_closer(body, closer) };
            if end.is_none() && !is_skipped {
                missing.push(closer);
            }
            let found = end.map(|end| (&body[..end], &body[end + closer.len()..]));
            let Some((latex, rest)) =
                found.filter(|(latex, rest)| opener != "$" || is_maths(latex, rest))
            else {
                *lifted += opener;
                text = body;
                continue;
            };
            let source = text[..text.len() - rest.len()].to_owned();
            let latex = if is_quote { latex.replace("\n>", "\n") } else { latex.to_owned() };
            *lifted += &self.slot(Formula { source, latex, display });
            text = rest;
        }
        *lifted += text;
    }
}

fn find_closer(body: &str, closer: &str) -> Option<usize> {
    let is_escaped =
        |at: usize| body[..at].bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1;
    body.match_indices(closer).map(|(at, _)| at).find(|&at| !is_escaped(at))
}

/// Tells what lies between two single dollar signs from what lies between two prices.
fn is_maths(latex: &str, after: &str) -> bool {
    let is_tight = !latex.is_empty() && latex.trim() == latex;
    let is_padded =
        latex.starts_with(' ') && latex.ends_with(' ') && latex.contains(['\\', '^', '_']);
    (is_tight || is_padded) && !after.starts_with(|c: char| c.is_ascii_digit())
}

/// Markdown ignores the `**` between punctuation and a letter, as in `**합(sum)**을`, although
/// Korean, Chinese and Japanese have no space there. An invisible letter hides the punctuation.
fn glue_emphasis(text: &str) -> String {
    let is_cjk = |c: char| c.is_alphabetic() && c >= '\u{2e80}';
    let is_punctuation =
        |c: char| !(c.is_alphanumeric() || c.is_whitespace() || "\\*~_".contains(c));
    let (mut glued, mut text) = (String::new(), text);
    while let Some(start) = text.find(['*', '~']) {
        let (before, rest) = text.split_at(start);
        text = rest.trim_start_matches(['*', '~']);
        glued += before;
        if before.ends_with(is_punctuation) && text.starts_with(is_cjk) {
            glued.push(GLUE);
        }
        glued += &rest[..rest.len() - text.len()];
        if before.ends_with(is_cjk) && text.starts_with(is_punctuation) {
            glued.push(GLUE);
        }
    }
    glued + text
}

/// Packages mark where their samples go, and the page shows those after the statement.
pub fn without_sample_marks(text: &str) -> Cow<'_, str> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\{(nextsample|remainingsamples)\}\}|\\(nextsample|remainingsamples)\b")
            .expect("the pattern is valid")
    });
    MARK.replace_all(text, "")
}

/// Markdown takes `![](my map.png)` for text unless the name stands in angle brackets.
fn bracket_spaced_images(text: &str) -> Cow<'_, str> {
    static SPACED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\]\(([^()<>"\n ]+ [^()<>"\n]*\.(?i:png|jpe?g|gif|webp|svg|pdf))\)"#)
            .expect("the pattern is valid")
    });
    SPACED.replace_all(text, "](<$1>)")
}
