//! The view of `stress`.

use super::failure::in_full;
use super::layout::{BOLD, page, paint, tint};
use crate::model::{SearchResult, Verdict};
use crate::report::search::effort;
use crate::report::wording::line;

/// `about` is the problem, and then what else the heading names.
pub fn search(about: &[&str], search: &SearchResult) -> String {
    let named = |(place, text): (usize, &&str)| {
        if place == 0 { paint(BOLD, line(text)) } else { line(text) }
    };
    let heading: Vec<_> = about.iter().enumerate().map(named).collect();
    let result = search.counterexample.as_ref().map(|found| &found.result);
    let verdict = result.map_or(Verdict::Accepted, |result| result.verdict);
    let code =
        paint(tint(Some(verdict)).bold(), if result.is_some() { verdict.code() } else { "OK" });
    let last = format!("{code}  {} · seed {}", effort(search), search.seed);
    page([heading.join(" · "), result.map(in_full).unwrap_or_default(), last])
}
