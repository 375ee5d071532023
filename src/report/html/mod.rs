//! Pages for a browser: the teacher's overview, a student's feedback, and a run of `judge` or
//! `verify`.
//!
//! Each page is one file that loads nothing. Users' text is made visible and then escaped, so it
//! never holds `<`. That lets the overview keep finished markup inside inert `script` elements,
//! which cost the browser almost nothing until one is opened.

mod attention;
mod listing;
mod marks;
mod mistakes;
mod overview;
mod pairs;
mod run;
mod statistics;
mod student;
#[cfg(test)]
mod tests;
mod work;

use askama::Template;

use super::wording::line;
use crate::model::{Class, GradedStudent, Report};
pub use listing::Listing;
pub use marks::Badge;
pub use work::{Excerpt, WorkPanel, is_measured};

pub const STYLE: &str = include_str!("style.css");

/// The teacher's overview where the report has a class, else the page of `judge` or `verify`.
pub fn page(report: &Report) -> String {
    match &report.class {
        Some(class) => {
            let body = overview::Overview::new(report, class);
            framed(title(class), &body, Some(include_str!("overview.js")))
        }
        None => framed("Tribunal report".to_owned(), &run::Run::new(report), None),
    }
}

/// One student's page, with nothing that is meant for staff.
pub fn feedback(class: &Class, graded: &GradedStudent) -> String {
    let body = Feedback {
        title: title(class),
        student: student::StudentPanel::for_student(class, graded),
    };
    framed(format!("{}: feedback", body.title), &body, None)
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct Feedback {
    title: String,
    student: student::StudentPanel,
}

#[derive(Template)]
#[template(path = "frame.html")]
struct Frame {
    title: String,
    nonce: String,
    style: &'static str,
    script: Option<&'static str>,
    body: String,
}

fn title(class: &Class) -> String {
    if class.title.is_empty() { "Grades".to_owned() } else { line(&class.title) }
}

fn framed(title: String, body: &impl Template, script: Option<&'static str>) -> String {
    let body = body.to_string();
    // No text in the page can know the page's own hash, and equal results still give equal bytes.
    let nonce = blake3::hash(body.as_bytes()).to_hex()[..32].to_owned();
    format!("{}\n", Frame { title, nonce, style: STYLE, script, body })
}
