//! The page of `judge` and `verify`: a table of the rows, and then each row in full.
//!
//! A row (`model::Row`) is the result of one submission on one problem.

use askama::Template;

use super::attention::Attention;
use super::widgets::{Badge, points};
use super::work::{MAX_PANEL_BYTES, WorkPanel};
use crate::model::{Report, Row};
use crate::report::assessment::{Assessment, missed_label};
use crate::report::wording::{author, escape_line, has_labels, summary};

#[derive(Template)]
#[template(path = "run.html")]
pub struct RunPage<'a> {
    pub report: &'a Report,
    pub attention: Attention<'a>,
}

fn work_panel(row: &Row) -> WorkPanel {
    let mut panel = WorkPanel::new(&author(row), row, &[], MAX_PANEL_BYTES);
    panel.facts.insert(0, escape_line(&row.problem));
    if let Some(label) = row.label() {
        panel.facts.push(format!("labelled {}", escape_line(&label.name)));
    }
    panel
}
