//! JUnit XML for CI: a suite per row and a test per case.
//!
//! A row that did not pass always holds a test that did not, even when no case is to blame.

use std::io;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::outcome::{Outcome, missed_label, offends};
use super::wording::{author, block, excerpts, explained, line, result_code, result_words};
use crate::model::{CaseResult, ProblemError, Report, Row, Verdict};
use crate::units::show_score;

pub(super) fn render(report: &Report) -> io::Result<String> {
    let mut document = quick_junit::Report::new("tribunal");
    document.add_test_suites(report.errors.iter().map(broken_problem));
    document.add_test_suites(report.results.iter().map(suite));
    document.to_string().map_err(io::Error::other)
}

fn broken_problem(error: &ProblemError) -> TestSuite {
    let summary = line(error.message.lines().next().unwrap_or_default());
    let status = status(Outcome::Error, "broken problem", &summary, &error.message);
    let mut test = TestCase::new("problem", status);
    test.set_classname(line(&error.problem));
    let mut suite = TestSuite::new(line(&error.problem));
    suite.add_test_case(test);
    suite
}

fn suite(row: &Row) -> TestSuite {
    let name = format!("{}: {}", line(&row.problem), author(row));
    let mut suite = TestSuite::new(&name);
    suite.set_time(row.cases().iter().map(|case| case.wall).sum());
    let properties = [
        ("result", Some(result_code(row).to_owned())),
        ("score", row.score().map(show_score)),
        ("max_score", Some(show_score(row.max_score))),
        ("toolchain", row.toolchain.as_deref().map(line)),
        ("worker", row.worker.as_deref().map(line)),
        ("label", row.label().as_ref().map(|label| line(&label.name))),
    ];
    for (key, value) in properties {
        suite.add_properties(value.as_deref().map(|value| (key, value)));
    }
    for mut test in row.cases().iter().map(|case| case_test(row, case)).chain(row_test(row)) {
        test.set_classname(&name);
        suite.add_test_case(test);
    }
    suite
}

fn case_test(row: &Row, case: &CaseResult) -> TestCase {
    let outcome = match case.verdict {
        Verdict::JudgeError => Outcome::Error,
        Verdict::Skipped => Outcome::Skipped,
        _ if Outcome::of(row) != Outcome::Passed && offends(row, case) => Outcome::Failed,
        _ => Outcome::Passed,
    };
    let details: Vec<_> = (case.evidence.iter())
        .flat_map(|evidence| excerpts(case.verdict, evidence))
        .map(|(title, text)| format!("{title}:\n{text}"))
        .collect();
    let message = explained(case.verdict, &case.message);
    let status = status(outcome, case.verdict.code(), &message, &details.join("\n\n"));
    let mut test = TestCase::new(line(&case.name), status);
    test.set_time(case.wall);
    if outcome == Outcome::Passed && case.verdict.is_failure() {
        test.set_system_out(format!("allowed to fail: {message}"));
    }
    test
}

/// The test of the row as a whole: its label, or a result that no case accounts for.
fn row_test(row: &Row) -> Option<TestCase> {
    let outcome = Outcome::of(row);
    let name = match &row.label() {
        Some(_) => "label",
        None if outcome == Outcome::Passed && !row.cases().is_empty() => return None,
        None if row.deciding_case().is_some() => return None,
        None => "submission",
    };
    let message = missed_label(row).map_or(result_words(row).to_owned(), |reason| line(&reason));
    Some(TestCase::new(name, status(outcome, result_code(row), &message, row.message())))
}

fn status(outcome: Outcome, kind: &str, message: &str, details: &str) -> TestCaseStatus {
    let mut status = match outcome {
        Outcome::Passed => return TestCaseStatus::success(),
        Outcome::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Outcome::Skipped => TestCaseStatus::skipped(),
    };
    status.set_type(kind).set_message(message);
    if !details.is_empty() {
        // quick-junit drops tabs along with terminal escapes, which would hide a difference.
        status.set_description(block(details).replace('\t', "\\t"));
    }
    status
}
