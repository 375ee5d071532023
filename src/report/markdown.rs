//! Markdown for people: a table per problem, then the first failure of each row that has one.
//!
//! Users' text appears only as code. Escaping is not enough, since forges turn plain addresses and
//! `@names` into links.

use super::grouping::grouped;
use super::outcome::{Outcome, missed_label, offending_case};
use super::wording::{
    author, block, excerpts, fraction, headline, line, result_code, result_words, summary,
};
use crate::model::{Report, Row, Verdict};
use crate::units::show_duration;

pub(super) fn render(report: &Report) -> String {
    let mut blocks = vec!["# Tribunal report".to_owned(), summary(report)];
    if !report.errors.is_empty() {
        blocks.push("## Broken problems".to_owned());
    }
    for error in &report.errors {
        blocks.extend([format!("### {}", code(&error.problem)), fenced("text", &error.message)]);
    }
    if !report.warnings.is_empty() {
        blocks.push("## Warnings".to_owned());
    }
    blocks.extend(report.warnings.iter().map(|warning| fenced("text", warning)));
    for (problem, rows) in grouped(&report.results, |row| &row.problem) {
        blocks.extend([format!("## {}", code(problem)), table(&rows)]);
        blocks.extend(rows.iter().flat_map(|row| failure(row)));
    }
    blocks.join("\n\n") + "\n"
}

fn table(rows: &[&Row]) -> String {
    let labelled = rows.iter().any(|row| row.label().is_some());
    let who = if rows.iter().any(|row| row.student().is_some()) { "Student" } else { "Submission" };
    let mut header = format!("| {who} | Toolchain | Result | Score | Cases | Slowest | Memory |");
    let mut rule = "| --- | --- | --- | ---: | ---: | ---: | ---: |".to_owned();
    if labelled {
        header += " Label | As expected |";
        rule += " --- | --- |";
    }
    let mut lines = vec![header, rule];
    for row in rows {
        let mut cells = vec![
            code(&author(row)),
            code(row.toolchain.as_deref().unwrap_or_default()),
            result_code(row).to_owned(),
            fraction(row.score(), row.max_score),
        ];
        cells.extend(row.slowest_case().map_or_else(Default::default, |slowest| {
            let passed = format!("{}/{}", row.count(Verdict::Accepted), row.cases().len());
            [passed, show_duration(slowest.cpu), row.peak_memory().to_string()]
        }));
        if labelled {
            cells.push(code(row.label().as_ref().map_or("", |label| &label.name)));
            let answer = match Outcome::of(row) {
                Outcome::Passed => "yes",
                Outcome::Failed => "**no**",
                Outcome::Error | Outcome::Skipped => "unknown",
            };
            cells.push(answer.to_owned());
        }
        lines.push(format!("| {} |", cells.join(" | ")));
    }
    lines.join("\n")
}

fn failure(row: &Row) -> Vec<String> {
    if Outcome::of(row) == Outcome::Passed {
        return Vec::new();
    }
    let mut blocks = Vec::from_iter(missed_label(row).map(|reason| code(&reason)));
    if !row.message().is_empty() {
        blocks.push(fenced("text", row.message()));
    }
    if let Some(case) = offending_case(row) {
        blocks.push(code(&headline(case)));
        for (title, text) in case.evidence.iter().flat_map(|e| excerpts(case.verdict, e)) {
            let language = if title == "diff" { "diff" } else { "text" };
            blocks.push(format!("{title}:\n\n{}", fenced(language, &text)));
        }
    }
    if !blocks.is_empty() {
        blocks.insert(0, format!("### {}: {}", code(&author(row)), result_words(row)));
    }
    blocks
}

/// Inline code that is safe in a heading or a table cell.
fn code(text: &str) -> String {
    let text = line(text);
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
    format!("<code>{}</code>", text.chars().map(encode).collect::<String>())
}

/// A code block whose fence is longer than any run of backticks inside it.
fn fenced(language: &str, text: &str) -> String {
    let text = block(text);
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}")
}
