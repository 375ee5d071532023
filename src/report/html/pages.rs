//! Puts each kind of page into the frame that makes it a whole HTML document.
//!
//! The frame's content security policy lets only the page's own style and script run.

use askama::Template;

use super::attention::Attention;
use super::overview::Overview;
use super::run::RunPage;
use super::student::StudentPanel;
use crate::model::{Class, Disclosure, GradedStudent, Report, StudentView};
use crate::report::student_result::feedback_for;
use crate::report::wording::escape_line;

/// The style sheet of every page.
pub const STYLE: &str = include_str!("style.css");

#[derive(Template)]
#[template(path = "frame.html")]
struct Frame<'a> {
    title: &'a str,
    nonce: &'a str,
    script: Option<&'a str>,
    body: String,
}

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage<'a> {
    title: &'a str,
    student: StudentPanel<'a, StudentView>,
}

/// Returns the teacher's overview if the report has a class, or else the page of `judge` or
/// `verify`.
pub fn page(report: &Report) -> String {
    let Some(class) = &report.class else {
        let attention = Attention::of_run(report);
        return in_frame("Tribunal report", RunPage { report, attention }, None);
    };
    let title = &class_title(class);
    in_frame(title, Overview::new(title, report, class), Some(include_str!("overview.js")))
}

/// Returns one student's page, which has nothing that is meant for staff.
pub fn feedback(class: &Class, graded: &GradedStudent) -> String {
    let hides_cases = class.problems.iter().zip(graded.rows()).any(|(problem, row)| {
        class.disclosure_of(problem) < Disclosure::Full
            && row.cases().iter().any(|case| !case.sample)
    });
    let student = StudentPanel::for_student(feedback_for(class, graded), hides_cases);
    let title = &class_title(class);
    in_frame(&format!("{title}: feedback"), FeedbackPage { title, student }, None)
}

fn class_title(class: &Class) -> String {
    escape_line(if class.title.is_empty() { "Grades" } else { &class.title })
}

fn in_frame(title: &str, body: impl Template, script: Option<&str>) -> String {
    let body = body.to_string();
    // The nonce is the body's hash, so no text in the body can contain it, and equal results still
    // give equal bytes.
    let nonce = &blake3::hash(body.as_bytes()).to_hex()[..32];
    format!("{}\n", Frame { title, nonce, script, body })
}
