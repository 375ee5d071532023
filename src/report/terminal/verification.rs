//! The view of `verify`: a line per solution, and detail only where a label is not met.

use std::path::Path;

use super::failure::in_full;
use super::layout::{BAD, BOLD, DIM, GOOD, OUR_FAULT, UNSURE, columns, indent, page, paint};
use crate::model::{Judgement, Report, Verdict};
use crate::report::grouping::grouped;
use crate::report::outcome::{Outcome, missed_label, offending_case};
use crate::report::wording::{block, line, result_code, summary};
use crate::units::show_duration;

pub fn verification(report: &Report) -> String {
    let problems = grouped(&report.results, |row| &row.problem);
    let paragraphs = problems.iter().map(|(name, rows)| problem(name, rows));
    let count = |outcome: Outcome| outcome.count(&report.results);
    let style = if count(Outcome::Failed) + count(Outcome::Error) + report.errors.len() > 0 {
        BAD
    } else if count(Outcome::Skipped) + report.warnings.len() > 0 || report.results.is_empty() {
        UNSURE
    } else {
        GOOD
    };
    page(paragraphs.chain([paint(style.bold(), summary(report))]))
}

fn problem(name: &str, rows: &[&Judgement]) -> String {
    let table = columns(&rows.iter().map(|row| cells(row)).collect::<Vec<_>>(), &[]);
    let mut lines = vec![paint(BOLD, line(name))];
    for (row, text) in rows.iter().zip(table) {
        lines.push(indent(&text, 2));
        lines.extend(details(row).iter().map(|detail| indent(detail, 6)));
    }
    lines.extend(slowest_accepted(rows).map(|text| indent(&paint(DIM, text), 2)));
    lines.join("\n")
}

fn cells(row: &Judgement) -> Vec<String> {
    let (style, mark, words) = match Outcome::of(row) {
        Outcome::Passed => (GOOD, "✓", "as expected"),
        Outcome::Failed => (BAD, "✗", "NOT as expected"),
        Outcome::Error => (OUR_FAULT, "!", "judge error"),
        Outcome::Skipped => (UNSURE, "-", "not run"),
    };
    vec![
        format!("{} {}", paint(style, mark), short_name(row)),
        row.toolchain.as_deref().map(line).unwrap_or_default(),
        paint(style, result_code(row)),
        paint(if style == GOOD { DIM } else { style }, words),
    ]
}

/// `accepted/a.py` for a solution in its label's folder, and `reference a.py` for any other.
fn short_name(row: &Judgement) -> String {
    let Some(label) = &row.label else { return line(&row.submission) };
    let path = Path::new(&row.submission);
    let folder = path.ancestors().skip(1).find(|folder| folder.ends_with(&label.name));
    line(&match folder.and_then(|folder| path.strip_prefix(folder).ok()) {
        Some(inside) => format!("{}/{}", label.name, inside.display()),
        None => format!("{} {}", label.name, path.file_name().unwrap_or_default().display()),
    })
}

fn details(row: &Judgement) -> Vec<String> {
    if Outcome::of(row) == Outcome::Passed {
        return Vec::new();
    }
    let reason = missed_label(row);
    let message = Some(&row.message).filter(|m| !m.is_empty() && Some(*m) != reason.as_ref());
    let message = message.map(|message| block(message));
    let parts = [reason.as_deref().map(line), message, offending_case(row).map(in_full)];
    parts.into_iter().flatten().collect()
}

/// How close the solutions that should pass come to the time limit.
fn slowest_accepted(rows: &[&Judgement]) -> Option<String> {
    let accepted = rows.iter().filter(|row| {
        row.verdict == Some(Verdict::Accepted) && Outcome::of(row) == Outcome::Passed
    });
    let runs = accepted.filter_map(|row| {
        let case = row.slowest_case()?;
        Some((row, case, case.cpu.as_secs_f64() / row.limits.time.as_secs_f64()))
    });
    let (row, case, _) = runs.max_by(|a, b| a.2.total_cmp(&b.2))?;
    let (cpu, limit) = (show_duration(case.cpu), show_duration(row.limits.time));
    Some(format!(
        "slowest accepted: {cpu} of {limit} · {} · case {}",
        short_name(row),
        line(&case.name)
    ))
}
