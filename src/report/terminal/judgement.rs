//! The view of `judge`: a mark for each case, the deciding failure in full, and a last line that
//! makes sense on its own.

use std::collections::BTreeMap;

use super::failure::{failure_in_full, note_for_student};
use super::layout::{
    BOLD, DIM, PAGE_WIDTH, indent, page, paint, section, shorten, table, verdict_style,
};
use crate::model::{CaseResult, Row, Verdict};
use crate::report::advice::advice_lines;
use crate::report::grouping::group_by;
use crate::report::wording::{
    counted, escape_block, escape_line, fraction, headline, join_nonempty, partial_credit,
    result_code, result_words,
};
use crate::units::show_duration;

const MARKS_PER_LINE: usize = 50;
/// A group with more cases is shown as a count of each verdict.
const MAX_MARKS: usize = 4 * MARKS_PER_LINE;
/// The most further failures, or repeated runs, that get a line each.
const MAX_LISTED_CASES: usize = 8;

/// Shows the result of one submission on one problem. With `all_failures`, every case gets a line
/// and every failure is shown in full.
pub fn judgement(row: &Row, all_failures: bool) -> String {
    let mut paragraphs = vec![heading(row), indent(&group_table(row), 2)];
    let failures = row.cases().iter().filter(|case| case.verdict.is_failure());
    if all_failures {
        let cases: Vec<_> = row.cases().iter().map(case_cells).collect();
        let time_and_memory_columns = [2, 3];
        paragraphs.push(indent(&table(&cases, &time_and_memory_columns), 2));
        paragraphs.extend(failures.map(failure_in_full));
    } else if let Some(deciding) = row.deciding_case() {
        paragraphs.push(failure_in_full(deciding));
        paragraphs.push(list_failures(failures.filter(|&case| !std::ptr::eq(case, deciding))));
    }
    let warnings: Vec<_> = escape_block(row.warnings()).lines().map(str::to_owned).collect();
    paragraphs.extend([
        escape_block(row.message()),
        section("compiler warnings", &warnings),
        section("advice", &advice_lines(row)),
        reruns(row),
        last_line(row),
    ]);
    page(paragraphs)
}

fn heading(row: &Row) -> String {
    let mut parts = vec![paint(BOLD, escape_line(&row.problem)), escape_line(&row.submission)];
    if let Some(entry) = &row.entry {
        parts.push(format!("starts in {}", escape_line(entry)));
    }
    parts.extend(row.toolchain.as_deref().map(escape_line));
    join_nonempty(" · ", parts)
}

/// Shows each group's name, marks and score. It is empty if no case was run.
fn group_table(row: &Row) -> String {
    if row.slowest_case().is_none() {
        return String::new();
    }
    let mut rows = Vec::new();
    for (name, cases) in group_by(row.cases(), |case| &case.group) {
        let mut mark_lines = mark_lines(&cases).into_iter();
        let mut cells = vec![escape_line(name), mark_lines.next().unwrap_or_default()];
        let scored = row.groups().iter().find(|group| group.name == *name && group.max_score > 0.0);
        if let Some(group) = scored {
            // A group that a rule has skipped has a note, and scores nothing.
            let is_known = group.verdict != Verdict::JudgeError
                && (group.verdict != Verdict::Skipped || !group.note.is_empty());
            cells.push(format!("  {}", fraction(is_known.then_some(group.score), group.max_score)));
            if !group.note.is_empty() {
                cells.push(paint(DIM, escape_line(&group.note)));
            }
        }
        rows.push(cells);
        rows.extend(mark_lines.map(|marks| vec![String::new(), marks]));
    }
    let score_column = 2;
    table(&rows, &[score_column])
}

fn mark_lines(cases: &[&CaseResult]) -> Vec<String> {
    if cases.len() <= MAX_MARKS {
        return cases.chunks(MARKS_PER_LINE).map(marks).collect();
    }
    let mut counts = BTreeMap::new();
    for case in cases {
        *counts.entry(case.verdict).or_insert(0) += 1;
    }
    let counts = counts
        .into_iter()
        .map(|(verdict, count)| paint(verdict_style(verdict), format!("{count} {verdict}")));
    vec![join_nonempty(", ", counts)]
}

fn marks(cases: &[&CaseResult]) -> String {
    let mut marks = String::new();
    for alike in cases.chunk_by(|a, b| a.verdict == b.verdict) {
        let verdict = alike[0].verdict;
        let mark = match verdict {
            Verdict::Accepted => "✓",
            Verdict::Skipped => "-",
            Verdict::JudgeError => "!",
            _ => "✗",
        };
        marks += &paint(verdict_style(verdict), mark.repeat(alike.len()));
    }
    marks
}

fn case_cells(case: &CaseResult) -> Vec<String> {
    let mut remarks = Vec::from_iter(partial_credit(case));
    // An accepted case gets no paragraph of its own, so a checker's messages are shown here.
    if case.verdict == Verdict::Accepted {
        remarks.push(escape_line(&case.message));
        remarks.extend(note_for_student(case));
    }

    let mut cells = vec![escape_line(&case.name), paint(verdict_style(case.verdict), case.verdict)];
    if case.verdict != Verdict::Skipped {
        let remarks = join_nonempty(" · ", remarks);
        cells.extend([show_duration(case.cpu), case.memory.to_string(), remarks]);
    }
    cells
}

fn list_failures<'a>(mut failures: impl Iterator<Item = &'a CaseResult>) -> String {
    let listed = failures.by_ref().take(MAX_LISTED_CASES);
    let mut lines: Vec<_> = listed.map(|case| shorten(&headline(case), PAGE_WIDTH)).collect();
    let omitted = failures.count();
    if omitted > 0 {
        lines.push(paint(DIM, format!("and {}", counted(omitted, "more failure"))));
    }
    lines.join("\n")
}

/// Names the cases that were run twice, or counts them if there are many.
fn reruns(row: &Row) -> String {
    let mut lines = Vec::new();
    for case in row.cases() {
        if let Some(rerun) = case.rerun {
            lines.push(paint(DIM, format!("{} {}", escape_line(&case.name), rerun.description())));
        }
    }
    let count = lines.len();
    if count > MAX_LISTED_CASES {
        return paint(DIM, format!("{count} cases were run again on their own, for fair timing"));
    }
    lines.join("\n")
}

fn last_line(row: &Row) -> String {
    let mut text = paint(verdict_style(row.verdict()).bold(), result_code(row)) + "  ";
    // Passing some chosen cases says nothing of the score.
    let is_partial = row.verdict() == Some(Verdict::Accepted) && row.count(Verdict::Skipped) > 0;
    if row.score().is_some() && !is_partial {
        text += &format!("{} · ", fraction(row.score(), row.max_score));
    }

    if row.verdict() == Some(Verdict::JudgeError) {
        text + "judge error, so there is no score; the submission is not at fault"
    } else if let Some(slowest) = row.slowest_case() {
        text + &run_statistics(row, slowest)
    } else if row.verdict().is_none() {
        text + "no case was run"
    } else {
        text + result_words(row) + ", so no case was run"
    }
}

/// Describes how many cases passed, and how close the program came to its limits.
fn run_statistics(row: &Row, slowest: &CaseResult) -> String {
    let passed = row.count(Verdict::Accepted);
    let mut cases = format!("{passed} of {}", counted(row.cases().len(), "case"));
    let skipped = row.count(Verdict::Skipped);
    if skipped > 0 {
        cases += &format!(" · {skipped} skipped");
    }

    let cpu = show_duration(slowest.cpu);
    let limit = show_duration(row.limits.time);
    // A run that was stopped just past the limit would otherwise round to "2 s of 2 s".
    let time = if slowest.cpu > row.limits.time && cpu == limit { "over" } else { &(cpu + " of") };
    format!("{cases} · slowest {time} {limit} · {} of {}", row.peak_memory(), row.limits.memory)
}
