//! Gradescope's results.json: one student's feedback, with a test for each problem.
//!
//! Gradescope adds up the tests where there is no overall score. So while the total is unknown no
//! test has a score either, lest a part pass for the whole.

use std::collections::HashSet;
use std::io;

use serde::Serialize;
use serde_json::Number;

use super::feedback::{self, Part};
use super::json_text::{document, number};
use crate::model::Report;

/// Gradescope's other formats render what a program printed as markup.
const TEXT: &str = "text";

#[derive(Serialize)]
struct Results {
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    output: String,
    output_format: &'static str,
    test_output_format: &'static str,
    test_name_format: &'static str,
    stdout_visibility: &'static str,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    name_format: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_score: Option<Number>,
    status: &'static str,
    output: String,
    output_format: &'static str,
    visibility: &'static str,
}

pub(super) fn render(report: &Report) -> io::Result<String> {
    let (parts, total, output): (Vec<_>, _, _) = match &report.class {
        Some(class) => {
            let [graded] = class.students.as_slice() else {
                return Err(not_one(class.students.len()));
            };
            let parts = graded.work.iter().map(|work| Part::new(&work.row, class)).collect();
            let output = vec![feedback::total(class, graded), feedback::ignored_files(graded)];
            (parts, graded.total, feedback::paragraphs(output))
        }
        None => {
            let authors: HashSet<_> = report.results.iter().map(|row| &row.submission).collect();
            if authors.len() > 1 {
                return Err(not_one(authors.len()));
            }
            let parts: Vec<_> = report.results.iter().map(Part::alone).collect();
            let is_whole = report.errors.is_empty() && !parts.is_empty();
            let total = parts.iter().map(Part::points).sum::<Option<f64>>().filter(|_| is_whole);
            (parts, total, if total.is_some() { "" } else { feedback::NO_TOTAL }.to_owned())
        }
    };
    let shown = |points: f64| total.and(number((points * 100.0).round() / 100.0));
    let test = |part: &Part| Test {
        name: if total.is_some() { part.title.clone() } else { part.heading() },
        name_format: TEXT,
        score: part.points().and_then(shown),
        max_score: shown(part.weight),
        status: if part.is_accepted() { "passed" } else { "failed" },
        output: part.body(),
        output_format: TEXT,
        visibility: "visible",
    };
    Ok(document(&Results {
        score: total.and_then(shown),
        output,
        output_format: TEXT,
        test_output_format: TEXT,
        test_name_format: TEXT,
        stdout_visibility: "hidden",
        tests: parts.iter().map(test).collect(),
    }))
}

fn not_one(count: usize) -> io::Error {
    io::Error::other(format!(
        "Gradescope's results describe one student's work, and here there are {count}; grade a folder that holds one student, or use --format json"
    ))
}
