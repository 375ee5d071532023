//! The view of `verify`: a table of solutions and groups, and detail only where a label is not met.

use std::path::Path;

use super::failure::in_full;
use super::layout::{BAD, BOLD, DIM, GOOD, OUR_FAULT, UNSURE, columns, indent, page, paint, tint};
use crate::model::{GroupResult, Report, Row, Verdict};
use crate::report::grouping::grouped;
use crate::report::outcome::{Outcome, missed_label, offending_case};
use crate::report::wording::{block, line, result_code, summary};
use crate::units::{show_duration, show_score};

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

/// With more groups than this, a table would not fit, and each row has only its verdict.
const MOST_COLUMNS: usize = 16;

fn problem(name: &str, rows: &[&Row]) -> String {
    let all = rows.iter().find(|row| !row.groups().is_empty()).map_or(&[][..], |row| row.groups());
    let groups = if (2..=MOST_COLUMNS).contains(&all.len()) { all } else { &[] };
    let is_scored = all.iter().any(|group| group.max_score > 0.0);
    let mut table: Vec<_> = rows.iter().map(|row| cells(row, groups, is_scored)).collect();
    if !groups.is_empty() {
        let short =
            |group: &GroupResult| line(group.name.strip_prefix("secret/").unwrap_or(&group.name));
        let names = groups.iter().map(short).chain(is_scored.then(|| "score".to_owned()));
        table.insert(
            0,
            [String::new(), String::new()]
                .into_iter()
                .chain(names.map(|name| paint(DIM, name)))
                .collect(),
        );
    }
    let mut table = columns(&table, &[]).into_iter();
    let mut lines = vec![paint(BOLD, line(name))];
    lines.extend(
        table.by_ref().take(usize::from(!groups.is_empty())).map(|heading| indent(&heading, 2)),
    );
    for (row, text) in rows.iter().zip(table) {
        lines.push(indent(&text, 2));
        lines.extend(details(row).iter().map(|detail| indent(detail, 6)));
    }
    lines.extend(slowest_accepted(rows).map(|text| indent(&paint(DIM, text), 2)));
    lines.join("\n")
}

fn cells(row: &Row, groups: &[GroupResult], is_scored: bool) -> Vec<String> {
    let (style, mark, words) = match Outcome::of(row) {
        Outcome::Passed => (GOOD, "✓", "as expected"),
        Outcome::Failed => (BAD, "✗", "NOT as expected"),
        Outcome::Error if row.verdict().is_none() => (OUR_FAULT, "!", "not judged"),
        Outcome::Error => (OUR_FAULT, "!", "judge error"),
        Outcome::Skipped => (UNSURE, "-", "not run"),
    };
    let in_group = |column: &GroupResult| {
        let own = row.groups().iter().find(|group| group.name == column.name);
        let Some(group) = own.filter(|group| group.verdict != Verdict::Skipped) else {
            return paint(DIM, "-");
        };
        let is_part = group.score > 0.0 && group.score != group.max_score;
        let part = if is_part { format!(" {}", show_score(group.score)) } else { String::new() };
        paint(tint(Some(group.verdict)), format!("{}{part}", group.verdict))
    };
    let mut cells = vec![
        format!("{} {}", paint(style, mark), short_name(row)),
        row.toolchain.as_deref().map(line).unwrap_or_default(),
    ];
    cells.extend(groups.iter().map(in_group));
    cells.extend(
        (is_scored && !groups.is_empty()).then(|| row.score().map(show_score).unwrap_or_default()),
    );
    cells.extend([
        paint(style, result_code(row)),
        paint(if style == GOOD { DIM } else { style }, words),
    ]);
    cells
}

/// `accepted/a.py` for a solution in its label's folder, and `reference a.py` for any other.
fn short_name(row: &Row) -> String {
    let Some(label) = &row.label() else { return line(&row.submission) };
    let path = Path::new(&row.submission);
    let folder = path.ancestors().skip(1).find(|folder| folder.ends_with(&label.name));
    line(&match folder.and_then(|folder| path.strip_prefix(folder).ok()) {
        Some(inside) => format!("{}/{}", label.name, inside.display()),
        None => format!("{} {}", label.name, path.file_name().unwrap_or_default().display()),
    })
}

fn details(row: &Row) -> Vec<String> {
    if Outcome::of(row) == Outcome::Passed {
        return Vec::new();
    }
    let reason = missed_label(row);
    let message = Some(row.message()).filter(|m| !m.is_empty() && Some(*m) != reason.as_deref());
    let message = message.map(|message| block(message));
    let parts = [reason.as_deref().map(line), message, offending_case(row).map(in_full)];
    parts.into_iter().flatten().collect()
}

/// How close the solutions that should pass come to the time limit.
fn slowest_accepted(rows: &[&Row]) -> Option<String> {
    let accepted = rows.iter().filter(|row| {
        row.verdict() == Some(Verdict::Accepted) && Outcome::of(row) == Outcome::Passed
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
