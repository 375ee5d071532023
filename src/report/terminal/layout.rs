//! The colours, tables and indentation that all terminal views share.
//!
//! Widths are measured in the terminal's character positions and ignore colour codes, so that
//! Hangul and painted text line up.

use std::fmt::Display;

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::Verdict;
use crate::report::wording::join_nonempty;

pub const PAGE_WIDTH: usize = 80;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const UNSURE: Style = AnsiColor::Yellow.on_default();
pub const JUDGE_ERROR: Style = AnsiColor::Magenta.on_default();

/// Wraps `text` in the escape codes that give it `style`.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Returns the colour of a verdict. `None` stands for work that was not judged.
pub fn verdict_style(verdict: impl Into<Option<Verdict>>) -> Style {
    match verdict.into() {
        Some(Verdict::Accepted) => GOOD,
        Some(Verdict::JudgeError) => JUDGE_ERROR,
        Some(Verdict::Skipped) | None => UNSURE,
        _ => BAD,
    }
}

/// Returns the width of the widest text.
pub fn max_width<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| width(text)).fold(0, usize::max)
}

fn width(text: &str) -> usize {
    strip_str(text).map(UnicodeWidthStr::width).sum()
}

/// Returns the spaces that make `text` up to `min_width`.
pub fn padding(text: &str, min_width: usize) -> String {
    " ".repeat(min_width.saturating_sub(width(text)))
}

/// Cuts unpainted text to `max_width`, and marks the cut with an ellipsis.
pub fn shorten(text: &str, max_width: usize) -> String {
    if text.width() <= max_width {
        return text.to_owned();
    }
    let mut shortened = String::new();
    let mut used = 0;
    for c in text.chars() {
        used += c.width().unwrap_or(0);
        if used >= max_width {
            break;
        }
        shortened.push(c);
    }
    shortened + "…"
}

/// Lines up rows of cells, with a line for each row. The columns whose indices are in
/// `right_aligned` are aligned to the right, and columns that are wholly empty are left out.
pub fn table(rows: &[Vec<String>], right_aligned: &[usize]) -> String {
    let mut lines = vec![String::new(); rows.len()];
    for column in 0..rows.iter().map(Vec::len).fold(0, usize::max) {
        let column_width = max_width(rows.iter().filter_map(|row| row.get(column)));
        for (line, row) in lines.iter_mut().zip(rows) {
            if column_width > 0
                && let Some(cell) = row.get(column)
            {
                let padding = padding(cell, column_width);
                if right_aligned.contains(&column) {
                    *line += &format!("{padding}{cell}  ");
                } else {
                    *line += &format!("{cell}{padding}  ");
                }
            }
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end())).join("\n")
}

/// Indents every line that is not empty.
pub fn indent(text: &str, width: usize) -> String {
    let indent_line = |line: &str| " ".repeat(if line.is_empty() { 0 } else { width }) + line;
    Vec::from_iter(text.lines().map(indent_line)).join("\n")
}

/// Returns a bold heading with indented lines below it, or nothing if there are no lines.
pub fn section(heading: &str, lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    format!("{}\n{}", paint(BOLD, heading), indent(&lines.join("\n"), 2))
}

/// Joins the paragraphs that are not empty into a finished view.
pub fn page(paragraphs: impl IntoIterator<Item = String>) -> String {
    join_nonempty("\n\n", paragraphs) + "\n"
}
