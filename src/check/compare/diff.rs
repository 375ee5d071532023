//! Bounded, visible excerpts, and the diff around a mismatch.
//!
//! A row of the diff is what the mode compares: a line, a token or a number. Rows that the mode
//! accepts as equal are never marked.

use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::mismatch::{Mismatch, Spot};
use super::rules::Rules;
use super::scan::{self, is_space};
use super::{first_mismatch, numbers};
use crate::model::Mode;
use crate::text::visible_line;

const CONTEXT_ROWS: usize = 2;
/// How many rows of each side are aligned, and how many rows are shown after the context.
const COMPARED_ROWS: usize = 24;
const SHOWN_ROWS: usize = 10;
/// In bytes of visible text.
const ROW_WIDTH: usize = 80;

/// A range as about `width` bytes of visible text, centred on `focus`, with `…` at each cut and
/// `·` for each space at the end.
pub fn excerpt(spot: &Spot, range: Range<usize>, focus: usize, width: usize) -> String {
    let text = &spot.text[range.clone()];
    let focus = scan::char_start(text, focus.clamp(range.start, range.end) - range.start);
    let trailing = scan::trim_end(text, is_space).len();
    let show = |piece: Range<usize>| match &text[piece.clone()] {
        b" " if piece.start >= trailing => "·".to_owned(),
        bytes => visible_line(bytes),
    };
    let (mut start, mut end) = (focus, focus);
    let (mut before, mut after) = (String::new(), String::new());
    while before.len() + after.len() < width && (start > 0 || end < text.len()) {
        if end < text.len() && (start == 0 || after.len() <= before.len()) {
            let next = end + 1 + scan::run(&text[end + 1..], scan::is_continuation).min(3);
            after += &show(end..next);
            end = next;
        } else {
            let previous = scan::char_start(text, start - 1);
            before.insert_str(0, &show(previous..start));
            start = previous;
        }
    }
    let cut_before = start > 0 || (range.start == 0 && !spot.starts_stream);
    let cut_after = end < text.len() || (range.end == spot.text.len() && !spot.ends_stream);
    let mark = |cut| if cut { "…" } else { "" };
    format!("{}{before}{after}{}", mark(cut_before), mark(cut_after))
}

/// A line without its line feed, and without whitespace at its end if the mode ignores that.
pub fn content(spot: &Spot, line: Range<usize>, mode: Mode) -> Range<usize> {
    let ignored = |byte| byte == b'\n' || (mode != Mode::Exact && is_space(byte));
    line.start..line.start + scan::trim_end(&spot.text[line], ignored).len()
}

/// The few lines before a spot.
pub fn last_lines(spot: &Spot) -> String {
    let text = scan::trim_end(&spot.text[..spot.at], is_space);
    let lines: Vec<_> = pieces(text, Mode::Lines).collect();
    let shown = lines[lines.len().saturating_sub(4)..]
        .iter()
        .map(|line| excerpt(spot, content(spot, line.clone(), Mode::Lines), line.end, ROW_WIDTH));
    let cut = (lines.len() > 4).then(|| "…".to_owned());
    cut.into_iter().chain(shown).collect::<Vec<_>>().join("\n")
}

/// The lines, tokens or numbers of a text.
fn pieces(text: &[u8], mode: Mode) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let piece = match mode {
            Mode::Numbers => numbers::find(text, at, b'\n')?,
            Mode::Tokens => {
                let start = at + scan::run(&text[at..], is_space);
                start..start + scan::run(&text[start..], scan::in_token)
            }
            _ => at..text.len().min(at + scan::run(&text[at..], |byte| byte != b'\n') + 1),
        };
        at = piece.end;
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// The rows of one side.
struct Side<'a> {
    spot: &'a Spot,
    focus: usize,
    context: Vec<Range<usize>>,
    /// From the first difference on.
    rows: Vec<Range<usize>>,
    /// More rows follow.
    cut: bool,
}

impl<'a> Side<'a> {
    fn new(spot: &'a Spot, other: &Spot, focus: usize, mode: Mode) -> Self {
        let text = match mode {
            Mode::Lines if spot.ends_stream => scan::trim_end(&spot.text, is_space),
            _ => &spot.text,
        };
        let passed = |row: &Range<usize>| match mode {
            Mode::Tokens | Mode::Numbers => row.end < spot.at || spot.at_end(),
            _ if spot.at_end() && spot.line < other.line => true,
            _ => row.start < spot.line_around(spot.at).start,
        };
        let mut all = pieces(text, mode).peekable();
        let mut context: Vec<_> = std::iter::from_fn(|| all.next_if(passed)).collect();
        context.drain(..context.len().saturating_sub(CONTEXT_ROWS));
        let mut rows: Vec<_> = all.by_ref().take(COMPARED_ROWS).collect();
        // A row that is cut short would seem to differ.
        let mut first = true;
        rows.retain(|row| std::mem::take(&mut first) || spot.is_whole(row));
        Self { spot, focus, context, rows, cut: all.next().is_some() || !spot.ends_stream }
    }

    fn bytes(&self, index: usize) -> &[u8] {
        &self.spot.text[self.rows[index].clone()]
    }

    fn show(&self, sign: char, row: &Range<usize>, focus: usize, mode: Mode) -> String {
        let text = excerpt(self.spot, content(self.spot, row.clone(), mode), focus, ROW_WIDTH);
        let last = self.spot.ends_stream && row.end == self.spot.text.len();
        let open = mode == Mode::Exact && last && !self.spot.text.ends_with(b"\n");
        format!("{sign}{text}{}", if open { " (no line ending)" } else { "" })
    }

    fn show_rows(
        &self,
        sign: char,
        rows: Range<usize>,
        mode: Mode,
    ) -> impl Iterator<Item = String> {
        let focus = |index| if index == 0 { self.focus } else { 0 };
        rows.map(move |index| self.show(sign, &self.rows[index], focus(index), mode))
    }
}

/// Empty if each side is one line, which the excerpts show. They leave out line endings, so mode
/// `exact` always has a diff.
pub fn around(mismatch: &Mismatch, rules: &Rules, focus: (usize, usize)) -> String {
    let mode = rules.mode;
    let answer = Side::new(&mismatch.answer, &mismatch.output, focus.0, mode);
    let output = Side::new(&mismatch.output, &mismatch.answer, focus.1, mode);
    let one_line =
        |spot: &Spot| spot.line == 1 && !scan::trim_end(&spot.text, is_space).contains(&b'\n');
    if mode != Mode::Exact && one_line(answer.spot) && one_line(output.spot) {
        return String::new();
    }
    let leader = if answer.rows.is_empty() { &output } else { &answer };
    let mut shown: Vec<_> =
        leader.context.iter().map(|row| leader.show(' ', row, 0, mode)).collect();
    let limit = shown.len() + SHOWN_ROWS;
    let mut steps = align(&answer, &output, rules);
    let mut cut = answer.cut || output.cut;
    // Rows at the edge may have their partners just beyond it.
    if cut && let Some(last) = steps.iter().rposition(|step| step.tag() == DiffTag::Equal) {
        steps.truncate(last + 1);
    }
    for step in steps {
        let (tag, old, new) = step.as_tag_tuple();
        let most = if tag == DiffTag::Equal { CONTEXT_ROWS } else { SHOWN_ROWS / 2 };
        let first = |rows: &Range<usize>| rows.start..rows.end.min(rows.start + most);
        if tag == DiffTag::Equal {
            shown.extend(answer.show_rows(' ', first(&old), mode));
        } else {
            shown.extend(answer.show_rows('-', first(&old), mode));
            shown.extend(output.show_rows('+', first(&new), mode));
        }
        if old.len().max(new.len()) > most || shown.len() > limit {
            cut = true;
            break;
        }
    }
    shown.truncate(limit);
    shown.extend(cut.then(|| " …".to_owned()));
    shown.join("\n")
}

/// Aligns rows by the mode's own equality. A tolerance is not transitive, so each row of the
/// output takes the identity of the nearest row of the answer that accepts it.
fn align(answer: &Side, output: &Side, rules: &Rules) -> Vec<DiffOp> {
    let count = answer.rows.len();
    let first_copy =
        |old| (0..old).find(|&it| answer.bytes(it) == answer.bytes(old)).unwrap_or(old);
    let accepts = |old: usize, new: usize| {
        let (mut expected, mut actual) = (answer.bytes(old), output.bytes(new));
        // The first rows are known to differ, even where that is out of view.
        (old, new) != (0, 0)
            && matches!(first_mismatch(rules, &mut expected, &mut actual), Ok(None))
    };
    let identity = |new: usize| {
        let mut candidates: Vec<_> = (0..count).collect();
        candidates.sort_by_key(|old| old.abs_diff(new));
        candidates.into_iter().find(|&old| accepts(old, new)).map_or(count + new, first_copy)
    };
    let old: Vec<_> = (0..count).map(first_copy).collect();
    let new: Vec<_> = (0..output.rows.len()).map(identity).collect();
    capture_diff_slices(Algorithm::Myers, &old, &new)
}
