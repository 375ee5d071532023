//! Builds the short diff that shows an answer and an output around their first mismatch.
//!
//! A row of the diff is what the mode compares: a line, a token or a number. Rows are aligned by
//! the mode's own equality, so a row that differs only in what the mode ignores is shown as
//! unchanged. Only a few rows are read and shown, however much the two sides differ.

use std::ops::Range;

use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::mismatch::Mismatch;
use super::modes::first_mismatch;
use super::numbers::find_number;
use super::rules::Rules;
use super::scan::{in_token, is_space, run_len, trim_end};
use super::snippet::Snippet;
use crate::model::ComparisonMode;

/// The most unchanged rows that are shown before the mismatch, and after each change.
const CONTEXT_ROWS: usize = 2;
/// The most rows of each side that are aligned, from the mismatch on.
const MAX_ALIGNED_ROWS: usize = 24;
/// The most rows that are shown, from the mismatch on.
const MAX_SHOWN_ROWS: usize = 10;

/// Returns the diff, or an empty string if it would add nothing to the excerpts of the two sides.
///
/// The first byte that differs lies `shared_len` bytes after the position of each side.
pub fn diff(mismatch: &Mismatch, rules: &Rules, shared_len: usize) -> String {
    let Mismatch { answer, output, .. } = mismatch;
    let mode = rules.mode;
    let is_useful = match mode {
        // The output may hold any amount of other text, which a diff would mark as wrong.
        ComparisonMode::Contains => false,
        // Excerpts leave out line endings, which matter in this mode.
        ComparisonMode::Exact => true,
        _ => !is_single_line(answer) || !is_single_line(output),
    };
    if !is_useful {
        return String::new();
    }

    let answer_side = Side::new(answer, output, shared_len, mode);
    let output_side = Side::new(output, answer, shared_len, mode);
    render(&answer_side, &output_side, align(&answer_side, &output_side, rules))
}

fn is_single_line(snippet: &Snippet) -> bool {
    snippet.line == 1 && !trim_end(&snippet.text, is_space).contains(&b'\n')
}

/// Returns the ranges of the numbers, the tokens or the lines of a text, depending on the mode.
/// A line includes its line feed.
pub fn split_rows(text: &[u8], mode: ComparisonMode) -> Vec<Range<usize>> {
    let mut rows = Vec::new();
    let mut from = 0;
    loop {
        let row = match mode {
            ComparisonMode::Numbers => find_number(text, from, b'\n').unwrap_or_default(),
            ComparisonMode::Tokens => {
                let start = from + run_len(&text[from..], is_space);
                start..start + run_len(&text[start..], in_token)
            }
            _ => from..text.len().min(from + run_len(&text[from..], |byte| byte != b'\n') + 1),
        };
        if row.is_empty() {
            return rows;
        }
        from = row.end;
        rows.push(row);
    }
}

/// The rows of the answer or of the output, as ranges of its snippet.
struct Side<'a> {
    snippet: &'a Snippet,
    mode: ComparisonMode,
    /// The index of the first byte that differs, on which the first of `rows` is centred.
    focus: usize,
    /// The last few rows before the mismatch.
    context: Vec<Range<usize>>,
    /// The rows from the mismatch on.
    rows: Vec<Range<usize>>,
    /// Whether the stream goes on after `rows`.
    has_more: bool,
}

impl<'a> Side<'a> {
    fn new(snippet: &'a Snippet, other: &Snippet, shared_len: usize, mode: ComparisonMode) -> Self {
        let text = match mode {
            // This mode ignores blank lines at the end, so they are not rows.
            ComparisonMode::Lines if snippet.ends_stream => trim_end(&snippet.text, is_space),
            _ => &snippet.text,
        };
        let line_start = snippet.current_line().start;
        let is_before_mismatch = |row: &Range<usize>| match mode {
            ComparisonMode::Tokens | ComparisonMode::Numbers => {
                row.end < snippet.position || snippet.is_at_end()
            }
            // A last line without a line feed has matched if the other side is on a later line.
            _ => row.start < line_start || (snippet.is_at_end() && snippet.line < other.line),
        };

        let mut context = split_rows(text, mode);
        let mut rows = context.split_off(context.partition_point(is_before_mismatch));
        context.drain(..context.len().saturating_sub(CONTEXT_ROWS));

        let has_more = rows.len() > MAX_ALIGNED_ROWS || !snippet.ends_stream;
        rows.truncate(MAX_ALIGNED_ROWS);
        // A row that the snippet cuts short would seem to differ, so it is dropped. The first row
        // stays, because it holds the mismatch.
        if rows.len() > 1 {
            rows.pop_if(|row| !snippet.is_complete(row));
        }
        Self { snippet, mode, focus: snippet.position + shared_len, context, rows, has_more }
    }

    fn row_bytes(&self, index: usize) -> &[u8] {
        &self.snippet.text[self.rows[index].clone()]
    }

    /// Formats a row as a line of the diff. A long row is cut around the index `focus`.
    fn format_row(&self, sign: char, row: &Range<usize>, focus: usize) -> String {
        let snippet = self.snippet;
        let is_last = snippet.ends_stream && row.end == snippet.text.len();
        let lacks_ending =
            self.mode == ComparisonMode::Exact && is_last && !snippet.text.ends_with(b"\n");
        let remark = if lacks_ending { " (no line ending)" } else { "" };
        format!("{sign}{}{remark}", snippet.line_excerpt(row.clone(), focus, self.mode))
    }

    /// Appends the first `max` of the rows that have the given indices to `lines`.
    fn push_rows(&self, lines: &mut Vec<String>, sign: char, indices: Range<usize>, max: usize) {
        for index in indices.take(max) {
            let focus = if index == 0 { self.focus } else { 0 };
            lines.push(self.format_row(sign, &self.rows[index], focus));
        }
    }
}

/// Returns the edits that turn the answer's rows into the output's.
///
/// The diff algorithm needs an equality that is transitive, and a tolerance is not. So each row
/// gets an id, and a row of the output takes the id of the nearest answer row that accepts it.
fn align(answer: &Side, output: &Side, rules: &Rules) -> Vec<DiffOp> {
    let answer_count = answer.rows.len();
    let mut answer_ids = Vec::new();
    for index in 0..answer_count {
        let first_copy =
            (0..index).find(|&earlier| answer.row_bytes(earlier) == answer.row_bytes(index));
        answer_ids.push(first_copy.unwrap_or(index));
    }

    let mut output_ids = Vec::new();
    for index in 0..output.rows.len() {
        // The two first rows are known to differ, even if the difference is out of view.
        let first_candidate = usize::from(index == 0);
        let mut candidates: Vec<_> = (first_candidate..answer_count).collect();
        candidates.sort_by_key(|candidate| candidate.abs_diff(index));
        let nearest = candidates.into_iter().find(|&candidate| {
            let mut expected = answer.row_bytes(candidate);
            matches!(first_mismatch(rules, &mut expected, &mut output.row_bytes(index)), Ok(None))
        });
        output_ids.push(nearest.map_or(answer_count + index, |row| answer_ids[row]));
    }
    capture_diff_slices(Algorithm::Myers, &answer_ids, &output_ids)
}

/// Formats the context and then the edits, and ends with `…` if anything is left out.
fn render(answer: &Side, output: &Side, mut edits: Vec<DiffOp>) -> String {
    let context_side = if answer.rows.is_empty() { output } else { answer };
    let mut lines = Vec::new();
    for row in &context_side.context {
        lines.push(context_side.format_row(' ', row, 0));
    }
    let max_lines = lines.len() + MAX_SHOWN_ROWS;

    // The last rows may only seem changed, because their partners lie just beyond the aligned rows.
    let mut is_cut = answer.has_more || output.has_more;
    if is_cut && let Some(last) = edits.iter().rposition(|edit| edit.tag() == DiffTag::Equal) {
        edits.truncate(last + 1);
    }

    for edit in edits {
        let (tag, answer_rows, output_rows) = edit.as_tag_tuple();
        let row_count = answer_rows.len().max(output_rows.len());
        let max_rows = if tag == DiffTag::Equal { CONTEXT_ROWS } else { MAX_SHOWN_ROWS / 2 };
        if tag == DiffTag::Equal {
            answer.push_rows(&mut lines, ' ', answer_rows, max_rows);
        } else {
            answer.push_rows(&mut lines, '-', answer_rows, max_rows);
            output.push_rows(&mut lines, '+', output_rows, max_rows);
        }
        if row_count > max_rows || lines.len() > max_lines {
            is_cut = true;
            break;
        }
    }

    lines.truncate(max_lines);
    if is_cut {
        lines.push(" …".to_owned());
    }
    lines.join("\n")
}
