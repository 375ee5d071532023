//! The view of `judge`: passing cases take a mark each, and the last line stands alone.

use std::collections::BTreeMap;

use super::failure::{for_student, in_full};
use super::layout::{BOLD, DIM, WIDTH, columns, indent, page, paint, shorten, tint};
use crate::model::{CaseResult, Row, Verdict};
use crate::report::grouping::grouped;
use crate::report::wording::{
    block, counted, fraction, headline, line, partial_credit, result_code, result_words,
};
use crate::units::show_duration;

const MARKS_PER_LINE: usize = 50;
/// A larger group is shown as counts.
const MOST_MARKS: usize = 4 * MARKS_PER_LINE;
const MOST_OTHER_FAILURES: usize = 8;

/// With `all_failures`, every case gets a line and every failure is shown in full.
pub fn judgement(row: &Row, all_failures: bool) -> String {
    let mut paragraphs = vec![heading(row), indent(&groups(row), 2)];
    let failures = || row.cases().iter().filter(|case| case.verdict.is_failure());
    if all_failures {
        paragraphs.push(indent(&every_case(row), 2));
        paragraphs.extend(failures().map(in_full));
    } else if let Some(first) = row.deciding_case() {
        let others: Vec<_> = failures().filter(|case| !std::ptr::eq(*case, first)).collect();
        paragraphs.extend([in_full(first), other_failures(&others)]);
    }
    paragraphs.extend([block(row.message()), reruns(row), last_line(row)]);
    page(paragraphs)
}

fn heading(row: &Row) -> String {
    let mut parts = vec![paint(BOLD, line(&row.problem)), line(&row.submission)];
    parts.extend(row.entry.as_deref().map(|entry| format!("starts in {}", line(entry))));
    parts.extend(row.toolchain.as_deref().map(line));
    parts.retain(|part| !part.is_empty());
    parts.join(" · ")
}

fn groups(row: &Row) -> String {
    if row.slowest_case().is_none() {
        return String::new();
    }
    let mut rows = Vec::new();
    for (name, cases) in grouped(row.cases(), |case| &case.group) {
        let scored = row.groups().iter().find(|group| group.name == name && group.max_score > 0.0);
        let score = scored.map(|group| {
            let known = !matches!(group.verdict, Verdict::JudgeError | Verdict::Skipped);
            format!("  {}", fraction(known.then_some(group.score), group.max_score))
        });
        let mut marks = marks(&cases).into_iter();
        rows.push(vec![line(name), marks.next().unwrap_or_default(), score.unwrap_or_default()]);
        rows.extend(marks.map(|more| vec![String::new(), more]));
    }
    columns(&rows, &[2]).join("\n")
}

fn marks(cases: &[&CaseResult]) -> Vec<String> {
    if cases.len() > MOST_MARKS {
        let mut counts = BTreeMap::new();
        for case in cases {
            *counts.entry(case.verdict).or_insert(0) += 1;
        }
        let shown = counts.into_iter().map(|(v, n)| paint(tint(Some(v)), format!("{n} {v}")));
        return vec![shown.collect::<Vec<_>>().join(", ")];
    }
    let run = |run: &[&CaseResult]| {
        let mark = match run[0].verdict {
            Verdict::Accepted => "✓",
            Verdict::Skipped => "-",
            Verdict::JudgeError => "!",
            _ => "✗",
        };
        paint(tint(Some(run[0].verdict)), mark.repeat(run.len()))
    };
    let lines = cases.chunks(MARKS_PER_LINE);
    lines.map(|cases| cases.chunk_by(|a, b| a.verdict == b.verdict).map(run).collect()).collect()
}

fn every_case(row: &Row) -> String {
    let cells = |case: &CaseResult| {
        let mut cells = vec![line(&case.name), paint(tint(Some(case.verdict)), case.verdict)];
        if case.verdict != Verdict::Skipped {
            cells.extend([show_duration(case.cpu), case.memory.to_string(), remark(case)]);
        }
        cells
    };
    columns(&row.cases().iter().map(cells).collect::<Vec<_>>(), &[2, 3]).join("\n")
}

/// A partial score, and a checker's words on an accepted case, which no paragraph shows.
fn remark(case: &CaseResult) -> String {
    let mut parts = Vec::from_iter(partial_credit(case));
    if case.verdict == Verdict::Accepted {
        parts.push(line(&case.message));
        parts.extend(for_student(case));
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" · ")
}

fn other_failures(cases: &[&CaseResult]) -> String {
    let (shown, rest) = cases.split_at(cases.len().min(MOST_OTHER_FAILURES));
    let mut lines: Vec<_> = shown.iter().map(|case| shorten(&headline(case), WIDTH)).collect();
    if !rest.is_empty() {
        lines.push(paint(DIM, format!("and {}", counted(rest.len(), "more failure"))));
    }
    lines.join("\n")
}

fn reruns(row: &Row) -> String {
    let note =
        |case: &CaseResult| Some(format!("{} {}", line(&case.name), case.rerun?.description()));
    let mut notes: Vec<_> = row.cases().iter().filter_map(note).collect();
    if notes.len() > MOST_OTHER_FAILURES {
        notes = vec![format!(
            "{} were run again on their own, for fair timing",
            counted(notes.len(), "case")
        )];
    }
    notes.into_iter().map(|note| paint(DIM, note)).collect::<Vec<_>>().join("\n")
}

fn last_line(row: &Row) -> String {
    // Passing some chosen cases says nothing of the score.
    let is_partial = row.verdict() == Some(Verdict::Accepted) && row.count(Verdict::Skipped) > 0;
    let score = row.score().filter(|_| !is_partial);
    let mut parts = Vec::from_iter(score.map(|score| fraction(Some(score), row.max_score)));
    if row.verdict() == Some(Verdict::JudgeError) {
        parts.push("judge error, so there is no score; the submission is not at fault".to_owned());
    } else if let Some(slowest) = row.slowest_case() {
        let (passed, skipped) = (row.count(Verdict::Accepted), row.count(Verdict::Skipped));
        parts.push(format!("{passed} of {}", counted(row.cases().len(), "case")));
        parts.extend((skipped > 0).then(|| format!("{skipped} skipped")));
        let (cpu, limit) = (show_duration(slowest.cpu), show_duration(row.limits.time));
        // A run stopped just past the limit would otherwise round to "2 s of 2 s".
        let over = slowest.cpu > row.limits.time && cpu == limit;
        parts.push(if over {
            format!("slowest over {limit}")
        } else {
            format!("slowest {cpu} of {limit}")
        });
        parts.push(format!("{} of {}", row.peak_memory(), row.limits.memory));
    } else if row.verdict().is_none() {
        parts.push("no case was run".to_owned());
    } else {
        parts.push(format!("{}, so no case was run", result_words(row)));
    }
    format!("{}  {}", paint(tint(row.verdict()).bold(), result_code(row)), parts.join(" · "))
}
