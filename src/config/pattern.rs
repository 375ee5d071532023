//! A regular expression that is the value of a setting.
//!
//! Its syntax is checked when the setting is read, but it is compiled only when first used, since
//! most runs use few of the languages' patterns. A pattern that passes the check and still does not
//! compile, such as one that names an unknown Unicode class, matches nothing.

use std::ops::Range;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use serde::{Deserialize, Serialize};

/// A regular expression in which `^` and `$` match at the start and end of each line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Pattern {
    text: String,
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    /// Returns whether the pattern matches anywhere in `text`.
    pub fn is_match(&self, text: &str) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(text))
    }

    /// Returns the text that each group captured, in every match.
    pub fn captured_groups<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.captured_ranges(text).into_iter().map(move |range| &text[range])
    }

    /// Returns where each group captured text, in every match.
    pub fn captured_ranges(&self, text: &str) -> Vec<Range<usize>> {
        let mut captured = Vec::new();
        if let Some(regex) = self.regex() {
            for captures in regex.captures_iter(text) {
                // Group 0 is the whole match.
                captured.extend(captures.iter().skip(1).flatten().map(|group| group.range()));
            }
        }
        captured
    }

    /// Returns where each match starts, with the text of its groups that took part.
    pub fn matches<'a>(&self, text: &'a str) -> Vec<(usize, Vec<&'a str>)> {
        let all = self.regex().into_iter().flat_map(|regex| regex.captures_iter(text));
        all.map(|captures| {
            let groups = captures.iter().skip(1).flatten().map(|group| group.as_str());
            (captures.get_match().start(), groups.collect())
        })
        .collect()
    }

    /// Returns `text` without any of the pattern's matches.
    pub fn remove_from(&self, text: &str) -> String {
        // Compiling is slow, and the text is often empty, as a clean build's log is.
        if text.is_empty() {
            return String::new();
        }
        match self.regex() {
            Some(regex) => regex.replace_all(text, "").into(),
            None => text.into(),
        }
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || RegexBuilder::new(&self.text).multi_line(true).crlf(true).build().ok();
        self.compiled.get_or_init(compile).as_ref()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match regex_syntax::ast::parse::Parser::new().parse(&text) {
            Ok(_) => Ok(Self { text, compiled: OnceLock::new() }),
            Err(error) => Err(format!("invalid regular expression: {}", error.kind())),
        }
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> Self {
        pattern.text
    }
}
