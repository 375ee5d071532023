//! Writes Gradescope's results.json: one student's feedback, with a test for each problem.
//!
//! Gradescope adds up the tests if there is no overall score. So while the total is unknown, no
//! test has a score either, or a part of the total would pass for the whole.

use std::collections::HashSet;
use std::io;

use serde::Serialize;
use serde_json::Number;

use super::feedback::{UNKNOWN_TOTAL, explain_total, ignored_files};
use super::json_text::{json_document, json_number};
use super::student_result::{ProblemResult, feedback_for};
use super::wording::{escape_line, join_nonempty};
use crate::model::{Disclosure, Report, StudentView, Verdict};

/// The format of every text. Gradescope's other formats would read a program's output as markup.
const PLAIN_TEXT: &str = "text";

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

/// Returns the document, or an error unless the report is about exactly one student.
pub fn render(report: &Report) -> io::Result<String> {
    let Some(class) = &report.class else { return render_without_class(report) };
    let [graded] = &class.students[..] else { return Err(not_one_student(class.students.len())) };

    let feedback = feedback_for(class, graded);
    let output = join_nonempty("\n\n", [explain_total(&feedback), ignored_files(feedback.files)]);
    Ok(document(&feedback.problems, feedback.total, output))
}

/// Writes the result of `judge`, where no assignment sets weights or limits what is disclosed of
/// hidden cases.
fn render_without_class(report: &Report) -> io::Result<String> {
    let mut submissions = HashSet::new();
    let mut problems = Vec::new();
    for row in &report.rows {
        submissions.insert(&row.submission);
        problems.push(ProblemResult {
            title: &row.problem,
            weight: row.max_score,
            row: StudentView::new(row, Disclosure::default()),
            sources: &[],
            overridden: None,
            comments: &[],
        });
    }
    if submissions.len() > 1 {
        return Err(not_one_student(submissions.len()));
    }

    let is_complete = report.errors.is_empty() && !problems.is_empty();
    let total = if is_complete { problems.iter().map(ProblemResult::points).sum() } else { None };
    let output = if total.is_some() { "" } else { UNKNOWN_TOTAL };
    Ok(document(&problems, total, output.to_owned()))
}

fn document(problems: &[ProblemResult<StudentView>], total: Option<f64>, output: String) -> String {
    // Without a total, no score is given at all.
    let rounded = |points: f64| {
        if total.is_some() { json_number((points * 100.0).round() / 100.0) } else { None }
    };
    let tests = problems.iter().map(|problem| Test {
        name: if total.is_some() { escape_line(problem.title) } else { problem.heading() },
        name_format: PLAIN_TEXT,
        score: problem.points().and_then(rounded),
        max_score: rounded(problem.weight),
        status: if problem.row.verdict() == Some(Verdict::Accepted) { "passed" } else { "failed" },
        output: problem.body(),
        output_format: PLAIN_TEXT,
        visibility: "visible",
    });
    json_document(&Results {
        score: total.and_then(rounded),
        output,
        output_format: PLAIN_TEXT,
        test_output_format: PLAIN_TEXT,
        test_name_format: PLAIN_TEXT,
        stdout_visibility: "hidden",
        tests: tests.collect(),
    })
}

fn not_one_student(count: usize) -> io::Error {
    io::Error::other(format!(
        "Gradescope's results describe one student's work, and here there are {count}; grade a \
         folder that holds one student, or use --format json"
    ))
}
