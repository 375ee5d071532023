//! The view of `verify`: for each problem, a table of its solutions by groups of cases.
//!
//! A solution's label, such as `wrong_answer`, names the verdict that it should get. Details are
//! shown only below a solution that did not get what its label expects.

use std::path::Path;

use super::failure::failure_in_full;
use super::layout::{
    BAD, BOLD, DIM, GOOD, JUDGE_ERROR, UNSURE, indent, page, paint, section, table, verdict_style,
};
use crate::model::{CaseResult, Fault, GroupResult, Report, Row, Verdict};
use crate::report::assessment::{Assessment, case_to_blame, has_passed, missed_label};
use crate::report::grouping::group_by;
use crate::report::verification::time_gap_lines;
use crate::report::wording::{escape_block, escape_line, result_code, summary};
use crate::units::{show_duration, show_score};

/// With more groups than this, the table would not fit, so each solution gets only its verdict.
const MAX_GROUP_COLUMNS: usize = 16;

/// Shows every problem's solutions, and then a summary.
pub fn verification(report: &Report) -> String {
    let rows = &report.rows;
    let failures = Assessment::Failed.count(rows) + Assessment::Error.count(rows);
    let style = if failures + report.faults.len() + report.errors.len() > 0 {
        BAD
    } else if Assessment::Skipped.count(rows) + report.warnings.len() > 0 || rows.is_empty() {
        UNSURE
    } else {
        GOOD
    };

    let problems = group_by(rows, |row| &row.problem);
    let paragraphs = problems.iter().map(|(id, rows)| problem(id, rows) + &time_gap(report, id));
    page(paragraphs.chain([faults(report), paint(style.bold(), summary(report))]))
}

/// Returns lines that continue a problem's table.
fn time_gap(report: &Report, id: &str) -> String {
    let problem = report.verified.iter().find(|problem| problem.id == id);
    let lines = problem.and_then(|problem| problem.time_gap.as_ref()).map(time_gap_lines);
    lines.iter().flatten().map(|line| format!("\n  {}", paint(DIM, escape_line(line)))).collect()
}

fn faults(report: &Report) -> String {
    let line = |fault: &Fault| {
        format!("{} {}: {}", paint(BAD, "✗"), escape_line(&fault.problem), escape_line(&fault.text))
    };
    match &report.baseline {
        Some(name) if report.faults.is_empty() => {
            format!("no fault in what was compared with {}", escape_line(name))
        }
        _ => section("faults", &Vec::from_iter(report.faults.iter().map(line))),
    }
}

fn problem(id: &str, rows: &[&Row]) -> String {
    let groups = rows.iter().map(|row| row.groups()).find(|groups| !groups.is_empty());
    let groups = groups.filter(|groups| (2..=MAX_GROUP_COLUMNS).contains(&groups.len()));
    let columns = GroupColumns(groups.unwrap_or_default());

    let mut cells = vec![columns.header()];
    cells.extend(rows.iter().map(|row| columns.cells(row)));
    let table = indent(&table(&cells, &[]), 2);
    let mut table_lines = table.lines();

    let mut text = paint(BOLD, escape_line(id));
    // The header's line is empty if there are no columns for groups.
    let header = table_lines.next().unwrap_or_default();
    if !header.is_empty() {
        text += &format!("\n{header}");
    }
    for (row, table_line) in rows.iter().zip(table_lines) {
        text += &format!("\n{table_line}");
        if !has_passed(row) {
            for detail in details(row) {
                text += &format!("\n{}", indent(&detail, 6));
            }
        }
    }
    if let Some(slowest) = slowest_accepted(rows) {
        text += &format!("\n  {}", paint(DIM, slowest));
    }
    text
}

/// The groups that have a column in a problem's table.
struct GroupColumns<'a>(&'a [GroupResult]);

impl GroupColumns<'_> {
    /// Returns whether a column for the score follows those of the groups.
    fn has_score(&self) -> bool {
        self.0.iter().any(|group| group.max_score > 0.0)
    }

    fn header(&self) -> Vec<String> {
        // The solution's name and its toolchain have no heading.
        let mut cells = vec![String::new(); 2];
        for GroupResult { name, .. } in self.0 {
            cells.push(paint(DIM, escape_line(name.strip_prefix("secret/").unwrap_or(name))));
        }
        if self.has_score() {
            cells.push(paint(DIM, "score"));
        }
        cells
    }

    fn cells(&self, row: &Row) -> Vec<String> {
        let (style, mark, description) = match Assessment::of(row) {
            Assessment::Passed => (GOOD, "✓", "as expected"),
            Assessment::Failed => (BAD, "✗", "NOT as expected"),
            Assessment::Error if row.verdict().is_none() => (JUDGE_ERROR, "!", "not judged"),
            Assessment::Error => (JUDGE_ERROR, "!", "judge error"),
            Assessment::Skipped => (UNSURE, "-", "not run"),
        };
        let mut cells = vec![
            format!("{} {}", paint(style, mark), short_name(row)),
            escape_line(row.toolchain.as_deref().unwrap_or_default()),
        ];
        cells.extend(self.0.iter().map(|group| group_cell(row, &group.name)));
        if self.has_score() {
            cells.push(row.score().map(show_score).unwrap_or_default());
        }
        cells.push(paint(style, result_code(row)));
        cells.push(paint(if has_passed(row) { DIM } else { style }, description));
        cells
    }
}

/// Shows a solution's verdict in one group, with the score if that is partial.
fn group_cell(row: &Row, name: &str) -> String {
    match row.groups().iter().find(|group| group.name == name) {
        Some(group) if group.verdict != Verdict::Skipped => {
            let mut text = group.verdict.to_string();
            if group.score > 0.0 && group.score != group.max_score {
                text += &format!(" {}", show_score(group.score));
            }
            paint(verdict_style(group.verdict), text)
        }
        _ => paint(DIM, "-"),
    }
}

/// Returns `accepted/a.py` for a solution in its label's folder, and `reference a.py` for others.
fn short_name(row: &Row) -> String {
    let Some(label) = row.label() else { return escape_line(&row.submission) };
    let path = Path::new(&row.submission);
    let folder = path.ancestors().skip(1).find(|folder| folder.ends_with(&label.name));
    escape_line(&match folder.and_then(|folder| path.strip_prefix(folder).ok()) {
        Some(inside) => format!("{}/{}", label.name, inside.display()),
        None => format!("{} {}", label.name, path.file_name().unwrap_or_default().display()),
    })
}

/// Explains why a solution did not pass.
fn details(row: &Row) -> Vec<String> {
    let mismatch = missed_label(row);
    let mut details = Vec::from_iter(mismatch.as_deref().map(escape_line));
    if !row.message().is_empty() && mismatch.as_deref() != Some(row.message()) {
        details.push(escape_block(row.message()));
    }
    details.extend(case_to_blame(row).map(failure_in_full));
    details
}

/// Describes how close to the time limit the solutions come that are rightly accepted.
fn slowest_accepted(rows: &[&Row]) -> Option<String> {
    let accepted =
        rows.iter().filter(|row| row.verdict() == Some(Verdict::Accepted) && has_passed(row));
    let slowest_cases = accepted.filter_map(|&row| Some((row, row.slowest_case()?)));
    // Languages have different limits, so shares of the limit are compared.
    let share = |(row, case): &(&Row, &CaseResult)| case.cpu.div_duration_f64(row.limits.time);
    let (row, case) = slowest_cases.max_by(|a, b| share(a).total_cmp(&share(b)))?;
    Some(format!(
        "slowest accepted: {} of {} · {} · case {}",
        show_duration(case.cpu),
        show_duration(row.limits.time),
        short_name(row),
        escape_line(&case.name)
    ))
}
