//! CSV for spreadsheets: a record per row, in which scores are numbers and nothing is a formula.

use std::io;

use super::outcome::{missed_label, offending_case};
use super::wording::{headline, line, status_name};
use crate::model::{Report, Row, Verdict};

const HEADER: [&str; 17] = [
    "student",
    "problem",
    "submission",
    "language",
    "status",
    "verdict",
    "score",
    "max_score",
    "cases_passed",
    "cases",
    "cpu_ms",
    "memory_kib",
    "label",
    "as_expected",
    "toolchain",
    "worker",
    "message",
];

pub fn writer() -> csv::Writer<Vec<u8>> {
    // Without the byte order mark, Excel reads the file in the system's legacy encoding.
    let start = "\u{FEFF}".as_bytes().to_vec();
    csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(start)
}

pub(super) fn render(report: &Report) -> io::Result<Vec<u8>> {
    let mut out = writer();
    out.write_record(HEADER)?;
    for row in &report.results {
        out.write_record(record(row))?;
    }
    out.into_inner().map_err(csv::IntoInnerError::into_error)
}

fn record(row: &Row) -> [String; HEADER.len()] {
    let slowest = row.slowest_case();
    let if_ran = |value: u64| optional(slowest.map(|_| value));
    [
        optional(row.student().as_deref().map(inert)),
        inert(&row.problem),
        inert(&row.submission),
        optional(row.language.as_deref().map(inert)),
        status_name(&row.outcome).to_owned(),
        optional(row.verdict()),
        // Adding zero turns the negative zero of an empty sum into a plain one.
        optional(row.score().map(|score| score + 0.0)),
        (row.max_score + 0.0).to_string(),
        if_ran(row.count(Verdict::Accepted) as u64),
        if_ran(row.cases().len() as u64),
        optional(slowest.map(|case| case.cpu.as_millis())),
        if_ran(row.peak_memory().as_kib()),
        optional(row.label().as_ref().map(|label| inert(&label.name))),
        optional(row.as_expected()),
        optional(row.toolchain.as_deref().map(inert)),
        optional(row.worker.as_deref().map(inert)),
        inert(&message(row)),
    ]
}

fn message(row: &Row) -> String {
    let case = || offending_case(row).or(row.deciding_case()).map(headline);
    // A compiler's log often opens with context, and the line that matters comes later.
    let error = row.message().lines().find(|line| line.to_lowercase().contains("error"));
    let gist = error.or(row.message().lines().next()).unwrap_or_default();
    missed_label(row).or_else(case).unwrap_or_else(|| gist.to_owned())
}

fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Puts an apostrophe before whatever a spreadsheet would evaluate. Where the list separator is a
/// semicolon, a cell also starts after each of those.
pub fn inert(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches([' ', '"']);
        let formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if formula { "'" } else { "" })
    };
    line(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}
