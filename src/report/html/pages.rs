//! The pages that are written to files.

use askama::Template;

use super::attention::Attention;
use super::frame::Frame;
use super::overview::{Details, OVERVIEW_SCRIPT, Overview, class_title};
use super::pairs::SimilarSection;
use super::run::RunPage;
use super::student::StudentPanel;
use crate::model::{Class, Disclosure, GradedStudent, Report, Similarity, StudentView};
use crate::report::student_result::feedback_for;

#[derive(Template)]
#[template(path = "feedback.html")]
struct FeedbackPage<'a> {
    title: &'a str,
    student: StudentPanel<'a, StudentView>,
}

#[derive(Template)]
#[template(ext = "html", source = r#"<main>{{ section|safe }}</main>{% include "dialog.html" %}"#)]
struct SimilarityPage<'a> {
    section: SimilarSection<'a>,
}

/// Returns the teacher's overview if the report has a class, or else the page of `judge` or
/// `verify`.
pub fn page(report: &Report) -> String {
    let Some(class) = &report.class else {
        let attention = Attention::of_run(report);
        return Frame::new("Tribunal report", RunPage { report, attention }.to_string()).page();
    };
    overview(report, class, Details::InPage { links_feedback: false })
}

/// Returns the overview for an out folder, where the students' pages lie beside it.
pub fn index(report: &Report, class: &Class) -> String {
    overview(report, class, Details::InPage { links_feedback: true })
}

fn overview(report: &Report, class: &Class, details: Details) -> String {
    let title = &class_title(class);
    let body = Overview::new(title, class, &report.errors, &report.warnings, details).to_string();
    Frame { script: Some(OVERVIEW_SCRIPT), ..Frame::new(title, body) }.page()
}

pub fn similarity_page(found: &Similarity) -> String {
    let body = SimilarityPage { section: SimilarSection::new(found, None) }.to_string();
    Frame { script: Some(include_str!("dialog.js")), ..Frame::new("Similar submissions", body) }
        .page()
}

/// Returns one student's page, which has nothing that is meant for staff.
pub fn feedback(class: &Class, graded: &GradedStudent) -> String {
    let hides_cases = class.problems.iter().zip(graded.rows()).any(|(problem, row)| {
        class.disclosure_of(problem) < Disclosure::Full
            && row.cases().iter().any(|case| !case.sample)
    });
    let student = StudentPanel::for_student(feedback_for(class, graded), hides_cases);
    let title = &class_title(class);
    Frame::new(&format!("{title}: feedback"), FeedbackPage { title, student }.to_string()).page()
}
