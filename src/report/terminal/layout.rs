//! Colours, columns and indentation. Widths are terminal cells, so Hangul lines up.

use std::fmt::Display;

use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::model::Verdict;

pub(super) const WIDTH: usize = 80;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const GOOD: Style = AnsiColor::Green.on_default();
pub(super) const BAD: Style = AnsiColor::Red.on_default();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default();
pub(super) const OUR_FAULT: Style = AnsiColor::Magenta.on_default();

pub(super) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(super) fn tint(verdict: Option<Verdict>) -> Style {
    match verdict {
        Some(Verdict::Accepted) => GOOD,
        Some(Verdict::JudgeError) => OUR_FAULT,
        Some(Verdict::Skipped) | None => UNSURE,
        Some(_) => BAD,
    }
}

/// The cells that styled text takes.
pub(super) fn width(text: &str) -> usize {
    strip_str(text).map(UnicodeWidthStr::width).sum()
}

pub(super) fn pad(text: &str, cells: usize) -> String {
    format!("{text}{}", " ".repeat(cells.saturating_sub(width(text))))
}

pub(super) fn pad_left(text: &str, cells: usize) -> String {
    format!("{}{text}", " ".repeat(cells.saturating_sub(width(text))))
}

/// Cuts unstyled text to `cells`, marking the cut.
pub(super) fn shorten(text: &str, cells: usize) -> String {
    if text.width() <= cells {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < cells
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Lines up rows of styled cells, a line per row. The columns named in `numeric` align right.
pub(super) fn columns(rows: &[Vec<String>], numeric: &[usize]) -> Vec<String> {
    let count = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|c: &String| width(c)).max();
    let widths: Vec<_> = (0..count).map(|column| widest(column).unwrap_or(0)).collect();
    let join = |row: &Vec<String>| {
        let shown = row.iter().enumerate().filter(|(column, _)| widths[*column] > 0);
        let cells = shown.map(|(column, cell)| {
            let align = if numeric.contains(&column) { pad_left } else { pad };
            align(cell, widths[column])
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(join).collect()
}

/// Indents every line that is not empty.
pub(super) fn indent(text: &str, cells: usize) -> String {
    let shift = |line: &str| format!("{:1$}{line}", "", if line.is_empty() { 0 } else { cells });
    text.lines().map(shift).collect::<Vec<_>>().join("\n")
}

/// Joins the paragraphs that are not empty into a finished view.
pub(super) fn page(paragraphs: impl IntoIterator<Item = String>) -> String {
    let kept: Vec<_> = paragraphs.into_iter().filter(|text| !text.is_empty()).collect();
    kept.join("\n\n") + "\n"
}
