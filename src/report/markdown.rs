//! Writes Markdown for people: a table for each problem, then the first failure of each row. A row
//! (`model::Row`) is the result of one submission on one problem.
//!
//! Names, messages and excerpts are always set as code, so that they cannot become markup. Escaping
//! would not be enough, since sites such as GitHub turn plain addresses and `@names` into links.

use super::assessment::{Assessment, case_to_blame, has_passed, missed_label};
use super::grouping::group_by;
use super::verification::time_gap_lines;
use super::wording::{
    author, case_excerpts, counted, escape_block, escape_line, fraction, has_labels, headline,
    result_code, result_words, summary,
};
use crate::model::{Report, Row, Verdict};
use crate::units::show_duration;

pub fn render(report: &Report) -> String {
    // Each block after the title starts with the blank line that sets it apart.
    let mut text = format!("# Tribunal report\n\n{}", summary(report));
    text += &faults(report);

    if !report.errors.is_empty() {
        text += "\n\n## Broken problems";
    }
    for error in &report.errors {
        text += &format!("\n\n### {}", inline_code(&error.problem));
        text += &code_block("text", &error.message);
    }
    if !report.warnings.is_empty() {
        text += "\n\n## Warnings";
    }
    for warning in &report.warnings {
        text += &code_block("text", warning);
    }
    for (problem, rows) in group_by(&report.rows, |row| &row.problem) {
        let mut details = format!("\n\n{}", table(&rows));
        for notice in report.case_notices.iter().filter(|notice| notice.problem == *problem) {
            details += &code_block("text", &notice.origin.to_string());
        }
        let verified = report.verified.iter().find(|verified| verified.id == *problem);
        if let Some(gap) = verified.and_then(|verified| verified.time_gap.as_ref()) {
            details += &code_block("text", &time_gap_lines(gap).join("\n"));
        }
        details.extend(rows.iter().map(|row| failure_section(row)));

        text += &format!("\n\n## {}", inline_code(problem));
        // A pull request is about what has changed, so the rest is folded away.
        if report.baseline.is_some() && rows.iter().all(|row| has_passed(row)) {
            let count = counted(rows.len(), "solution");
            text += &format!(
                "\n\n<details><summary>{count} as expected</summary>{details}\n\n</details>"
            );
        } else {
            text += &details;
        }
    }
    text + "\n"
}

fn faults(report: &Report) -> String {
    let mut text = String::new();
    if let Some(name) = &report.baseline {
        let outcome = if report.faults.is_empty() {
            "There is no fault in what was compared with"
        } else {
            "This is compared with"
        };
        text += &format!("\n\n{outcome} {}.", inline_code(name));
    }
    if !report.faults.is_empty() {
        text += "\n\n## Faults\n\n| Problem | Kind | What was found |\n| --- | --- | --- |";
    }
    for fault in &report.faults {
        text += &format!(
            "\n| {} | {} | {} |",
            inline_code(&fault.problem),
            fault.kind.id(),
            inline_code(&fault.text)
        );
    }
    text
}

fn table(rows: &[&Row]) -> String {
    let is_labelled = has_labels(rows.iter().copied());
    let has_students = rows.iter().any(|row| row.student().is_some());
    let first_column = if has_students { "Student" } else { "Submission" };
    let label_columns = if is_labelled { " Label | As expected |" } else { "" };
    let label_rules = if is_labelled { " --- | --- |" } else { "" };
    let mut table = format!(
        "| {first_column} | Toolchain | Result | Score | Cases | Slowest | Memory |{label_columns}\n\
         | --- | --- | --- | ---: | ---: | ---: | ---: |{label_rules}"
    );

    for row in rows {
        table += &format!(
            "\n| {} | {} | {} | {} |",
            inline_code(&author(row)),
            inline_code(row.toolchain.as_deref().unwrap_or_default()),
            result_code(row),
            fraction(row.score(), row.max_score),
        );
        table += &match row.slowest_case() {
            Some(slowest) => format!(
                " {}/{} | {} | {} |",
                row.count(Verdict::Accepted),
                row.cases().len(),
                show_duration(slowest.cpu),
                row.peak_memory()
            ),
            None => "  |".repeat(3),
        };
        if is_labelled {
            let label = inline_code(row.label().map_or("", |label| &label.name));
            let as_expected = match Assessment::of(row) {
                Assessment::Passed => "yes",
                Assessment::Failed => "**no**",
                _ => "unknown",
            };
            table += &format!(" {label} | {as_expected} |");
        }
    }
    table
}

/// Explains why a row did not pass. It is empty if the row passed, or if there is nothing to add.
fn failure_section(row: &Row) -> String {
    let mut text = String::new();
    if has_passed(row) {
        return text;
    }
    if let Some(mismatch) = missed_label(row) {
        text += &format!("\n\n{}", inline_code(&mismatch));
    }
    if !row.message().is_empty() {
        text += &code_block("text", row.message());
    }
    if let Some(case) = case_to_blame(row) {
        text += &format!("\n\n{}", inline_code(&headline(case)));
        for (title, excerpt) in case_excerpts(case) {
            let language = if title == "diff" { "diff" } else { "text" };
            text += &format!("\n\n{title}:{}", code_block(language, &excerpt));
        }
    }
    if text.is_empty() {
        return text;
    }
    format!("\n\n### {}: {}{text}", inline_code(&author(row)), result_words(row))
}

/// Returns code that is safe in a heading or a table's cell.
fn inline_code(text: &str) -> String {
    let text = escape_line(text);
    if text.is_empty() {
        return text;
    }
    if !text.contains(['`', '|']) {
        return format!("`{text}`");
    }
    // Renderers disagree on escaped pipes inside code spans, but not on character references.
    let encode = |c: char| {
        if c.is_ascii_punctuation() { format!("&#{};", u32::from(c)) } else { c.to_string() }
    };
    format!("<code>{}</code>", String::from_iter(text.chars().map(encode)))
}

/// Returns a blank line and a code block, whose fence is longer than any run of backticks in it.
fn code_block(language: &str, text: &str) -> String {
    let text = escape_block(text);
    let longest_run = text.split(|c| c != '`').map(str::len).fold(2, usize::max);
    let fence = "`".repeat(longest_run + 1);
    format!("\n\n{fence}{language}\n{text}\n{fence}")
}
