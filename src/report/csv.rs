//! Writes CSV for spreadsheets, with a record for each row. A row (`model::Row`) is the result of
//! one submission on one problem.
//!
//! Scores are bare numbers, an unknown score is an empty cell, and no cell is a formula.

use super::assessment::{case_to_blame, missed_label};
use super::wording::{escape_line, headline, status_name};
use crate::model::{Report, Row, Verdict};

const HEADER: &str = "student,problem,submission,language,status,verdict,score,max_score,\
                      cases_passed,cases,cpu_ms,memory_kib,label,as_expected,toolchain,worker,\
                      message";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) fn render(report: &Report) -> Vec<u8> {
    table(HEADER.split(','), report.rows.iter().map(record))
}

/// Returns a writer of the kind of CSV that Excel opens correctly.
pub fn writer() -> csv::Writer<Vec<u8>> {
    // Without the byte-order mark, Excel reads the file in the system's legacy encoding.
    let byte_order_mark = "\u{FEFF}".into();
    csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(byte_order_mark)
}

/// Returns a whole CSV file. Every record must be as long as the header.
pub fn table(
    header: impl IntoIterator<Item: AsRef<[u8]>>,
    records: impl Iterator<Item = Vec<String>>,
) -> Vec<u8> {
    let mut out = writer();
    out.write_record(header).expect("writing to memory cannot fail");
    for record in records {
        out.write_record(record).expect("every record is as long as the header");
    }
    out.into_inner().expect("writing to memory cannot fail")
}

/// Returns a row's cells, in the order of `HEADER`.
fn record(row: &Row) -> Vec<String> {
    let slowest = row.slowest_case();
    let if_any_case_ran = |value: usize| text_or_empty(slowest.is_some().then_some(value));
    let escaped_or_empty = |text: Option<&str>| escape_formula(text.unwrap_or_default());
    vec![
        escaped_or_empty(row.student()),
        escape_formula(&row.problem),
        escape_formula(&row.submission),
        escaped_or_empty(row.language.as_deref()),
        status_name(&row.outcome).to_owned(),
        text_or_empty(row.verdict()),
        // Adding zero turns the negative zero of an empty sum into a plain one.
        text_or_empty(row.score().map(|score| score + 0.0)),
        (row.max_score + 0.0).to_string(),
        if_any_case_ran(row.count(Verdict::Accepted)),
        if_any_case_ran(row.cases().len()),
        text_or_empty(slowest.map(|case| case.cpu.as_millis())),
        if_any_case_ran(row.peak_memory().as_kib() as usize),
        escaped_or_empty(row.label().map(|label| &*label.name)),
        text_or_empty(row.as_expected()),
        escaped_or_empty(row.toolchain.as_deref()),
        escaped_or_empty(row.worker.as_deref()),
        escape_formula(&one_line_message(row)),
    ]
}

fn one_line_message(row: &Row) -> String {
    if let Some(mismatch) = missed_label(row) {
        return mismatch;
    }
    if let Some(case) = case_to_blame(row).or(row.deciding_case()) {
        return headline(case);
    }
    // A compiler's log often opens with context, and the line that matters comes later.
    let error = row.message().lines().find(|line| line.to_lowercase().contains("error"));
    text_or_empty(error.or(row.message().lines().next()))
}

pub fn text_or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Returns users' text as one line, with an apostrophe before whatever a spreadsheet would take for
/// a formula. That includes text after a semicolon, which separates cells in some locales.
pub fn escape_formula(text: &str) -> String {
    let mut cell = String::new();
    for part in escape_line(text).split_inclusive(';') {
        if part.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS) {
            cell.push('\'');
        }
        cell += part;
    }
    cell
}
