//! The page of `judge` and `verify`: a table of the rows, then each row in full.

use askama::Template;

use super::attention::Attention;
use super::marks::Badge;
use super::student::ROOM_ALONE;
use super::work::WorkPanel;
use crate::model::{Report, Row};
use crate::report::outcome::{Outcome, missed_label};
use crate::report::wording::{author, fraction, line, summary};

#[derive(Template)]
#[template(path = "run.html")]
pub(super) struct Run {
    summary: String,
    attention: Attention,
    is_labelled: bool,
    rows: Vec<TableRow>,
}

struct TableRow {
    problem: String,
    author: String,
    badge: Badge,
    score: String,
    label: String,
    /// A tone and a word.
    as_expected: (&'static str, &'static str),
    missed: String,
    panel: WorkPanel,
}

impl Run {
    pub fn new(report: &Report) -> Self {
        Self {
            summary: summary(report),
            attention: Attention::of_run(report),
            is_labelled: report.results.iter().any(|row| row.label().is_some()),
            rows: report.results.iter().map(TableRow::new).collect(),
        }
    }
}

impl TableRow {
    fn new(row: &Row) -> Self {
        let label = row.label().map(|label| line(&label.name));
        let mut panel = WorkPanel::new(&author(row), row, &[], ROOM_ALONE);
        panel.facts.insert(0, line(&row.problem));
        panel.facts.extend(label.iter().map(|label| format!("labelled {label}")));
        Self {
            problem: line(&row.problem),
            author: author(row),
            badge: Badge::of_row(row),
            score: fraction(row.score(), row.max_score),
            label: label.unwrap_or_default(),
            as_expected: match Outcome::of(row) {
                Outcome::Passed => ("good", "yes"),
                Outcome::Failed => ("bad", "no"),
                Outcome::Error | Outcome::Skipped => ("unsure", "unknown"),
            },
            missed: line(&missed_label(row).unwrap_or_default()),
            panel,
        }
    }
}
