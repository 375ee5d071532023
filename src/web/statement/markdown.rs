//! Converts a statement that is written in Markdown to a draft (see `draft.rs`).
//!
//! Formulas are taken out before the Markdown is parsed. The parser would otherwise drop the
//! backslash of `\(`, split a table's cell at `|x|`, and read a line of a formula as a list or a
//! heading. Code spans and code blocks hold no formulas.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, html::push_html};
use regex::Regex;

use super::delimiters::extract_formulas;
use super::draft::{Draft, Formulas, INVISIBLE_LETTER, RESERVED_CHARS};
use super::source::without_sample_marks;

pub fn convert(source: &str) -> Draft {
    let mut formulas = Formulas::default();
    let markdown = prepare_outside_code(&source.replace(RESERVED_CHARS, ""), &mut formulas);
    let markdown = allow_emphasis_beside_cjk(&markdown);

    let events = parse(&markdown).map(|mut event| {
        // What looked like a formula in a link's address is a part of that address.
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = &mut event {
            *dest_url = formulas.fill(dest_url, |formula| formula.source).into();
        }
        event
    });
    let mut html = String::new();
    push_html(&mut html, events);
    Draft { html, formulas }
}

fn parse(markdown: &str) -> Parser<'_> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_FOOTNOTES;
    Parser::new_ext(markdown, options)
}

/// Extracts the formulas, drops the marks for samples and repairs images, everywhere but in code.
fn prepare_outside_code(source: &str, formulas: &mut Formulas) -> String {
    let mut prepare = |prose| {
        extract_formulas(&bracket_spaced_file_names(&without_sample_marks(prose)), formulas)
    };
    let mut prepared = String::new();
    let mut position = 0;
    for code in code_ranges(source) {
        let code_start = code.start.max(position);
        prepared += &prepare(&source[position..code_start]);
        position = code.end.max(code_start);
        prepared += &source[code_start..position];
    }
    prepared + &prepare(&source[position..])
}

/// Returns the byte ranges of the code spans and code blocks, in the order of the source.
fn code_ranges(source: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for (event, range) in parse(source).into_offset_iter() {
        if let Event::Code(_) | Event::Start(Tag::CodeBlock(_)) = event {
            ranges.push(range);
        }
    }
    // The parser need not give footnotes and tables in the order of the source.
    ranges.sort_by_key(|range| range.start);
    ranges
}

/// Puts angle brackets around a linked file name that holds a space. Without them Markdown takes
/// `![](my map.png)` for text.
fn bracket_spaced_file_names(text: &str) -> Cow<'_, str> {
    static SPACED_NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\]\(([^()<>"\n ]+ [^()<>"\n]*\.(?i:png|jpe?g|gif|webp|svg|pdf))\)"#)
            .expect("the pattern is valid")
    });
    SPACED_NAME.replace_all(text, "](<$1>)")
}

/// Makes emphasis work between punctuation and a Chinese, Japanese or Korean letter.
///
/// Markdown ignores a `**` that has punctuation inside it and a letter outside, as the second in
/// `**합(sum)**을` has, although these languages put no space there. An invisible letter between the
/// punctuation and the marks makes it count.
fn allow_emphasis_beside_cjk(markdown: &str) -> String {
    const EMPHASIS_MARKS: [char; 2] = ['*', '~'];
    let is_cjk = |c: char| c.is_alphabetic() && c >= '\u{2e80}';
    let is_punctuation =
        |c: char| !(c.is_alphanumeric() || c.is_whitespace() || "\\*~_".contains(c));

    let mut output = String::new();
    let mut rest = markdown;
    while let Some(start) = rest.find(EMPHASIS_MARKS) {
        let before = &rest[..start];
        let after = rest[start..].trim_start_matches(EMPHASIS_MARKS);
        output += before;
        if before.ends_with(is_punctuation) && after.starts_with(is_cjk) {
            output.push(INVISIBLE_LETTER);
        }
        output += &rest[start..rest.len() - after.len()];
        if before.ends_with(is_cjk) && after.starts_with(is_punctuation) {
            output.push(INVISIBLE_LETTER);
        }
        rest = after;
    }
    output + rest
}
