//! The view of `stress`: the failing input if one was found, and how much was tried.

use super::failure::failure_in_full;
use super::layout::{BOLD, GOOD, page, paint, verdict_style};
use crate::model::SearchResult;
use crate::report::search::search_summary;
use crate::report::wording::escape_line;

/// Shows a search. `heading_parts` are the problem's id, and then whatever else the heading names.
pub fn search(heading_parts: &[&str], search: &SearchResult) -> String {
    let mut heading: Vec<_> = heading_parts.iter().copied().map(escape_line).collect();
    if let Some(problem) = heading.first_mut() {
        *problem = paint(BOLD, &problem);
    }

    let mut paragraphs =
        vec![format!("{}\nanswers from {}", heading.join(" · "), escape_line(&search.reference))];
    let mut code = paint(GOOD.bold(), "OK");
    if let Some(found) = &search.counterexample {
        paragraphs.push(failure_in_full(&found.result));
        code = paint(verdict_style(found.result.verdict).bold(), found.result.verdict);
    }
    paragraphs.push(format!("{code}  {} · seed {}", search_summary(search), search.seed));
    page(paragraphs)
}
