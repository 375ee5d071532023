//! Writes JUnit XML for CI, with a suite for each row and a test for each case.
//!
//! A row (`model::Row`) is the result of one submission on one problem. The suite of a row that did
//! not pass always has a test that did not pass, even if no case is to blame.

use std::io;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::assessment::{Assessment, has_passed, is_unexpected, missed_label};
use super::wording::{
    author, case_excerpts, escape_block, escape_line, explained, join_nonempty, result_code,
    result_words,
};
use crate::model::{CaseResult, Fault, ProblemError, Report, Row, Verdict};
use crate::units::show_score;

pub fn render(report: &Report) -> io::Result<String> {
    let mut document = quick_junit::Report::new("tribunal");
    document.add_test_suites(report.errors.iter().map(broken_problem_suite));
    document.add_test_suites(report.faults.iter().map(fault_suite));
    document.add_test_suites(report.rows.iter().map(row_suite));
    document.to_string().map_err(io::Error::other)
}

fn broken_problem_suite(error: &ProblemError) -> TestSuite {
    let first_line = escape_line(error.message.lines().next().unwrap_or_default());
    let status = test_status(Assessment::Error, "broken problem", &first_line, &error.message);
    suite_of(&escape_line(&error.problem), [TestCase::new("problem", status)])
}

fn fault_suite(Fault { problem, kind, text }: &Fault) -> TestSuite {
    let status = test_status(Assessment::Failed, kind.id(), &escape_line(text), "");
    suite_of(&escape_line(problem), [TestCase::new(kind.id(), status)])
}

fn row_suite(row: &Row) -> TestSuite {
    let name = format!("{}: {}", escape_line(&row.problem), author(row));
    let case_tests = row.cases().iter().map(|case| case_test(row, case));
    let mut suite = suite_of(&name, case_tests.chain(whole_row_test(row)));
    suite.set_time(row.cases().iter().map(|case| case.wall).sum());

    for (key, value) in [
        ("result", Some(result_code(row).to_owned())),
        ("score", row.score().map(show_score)),
        ("max_score", Some(show_score(row.max_score))),
        ("toolchain", row.toolchain.as_deref().map(escape_line)),
        ("worker", row.worker.as_deref().map(escape_line)),
        ("label", row.label().map(|label| escape_line(&label.name))),
    ] {
        if let Some(value) = value {
            suite.add_property((key, &*value));
        }
    }
    suite
}

fn suite_of(name: &str, tests: impl IntoIterator<Item = TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(name);
    for mut test in tests {
        test.set_classname(name);
        suite.add_test_case(test);
    }
    suite
}

fn case_test(row: &Row, case: &CaseResult) -> TestCase {
    let assessment = match case.verdict {
        Verdict::JudgeError => Assessment::Error,
        Verdict::Skipped => Assessment::Skipped,
        _ if !has_passed(row) && is_unexpected(row, case) => Assessment::Failed,
        _ => Assessment::Passed,
    };
    let message = explained(case.verdict, &case.message);
    let excerpts = case_excerpts(case).into_iter().map(|(title, text)| format!("{title}:\n{text}"));
    let details = join_nonempty("\n\n", excerpts);

    let status = test_status(assessment, case.verdict.code(), &message, &details);
    let mut test = TestCase::new(escape_line(&case.name), status);
    test.set_time(case.wall);
    if assessment == Assessment::Passed && case.verdict.is_failure() {
        test.set_system_out(format!("allowed to fail: {message}"));
    }
    test
}

/// Returns a test of the row's label, or of a result that no case accounts for.
fn whole_row_test(row: &Row) -> Option<TestCase> {
    let cases_tell_result =
        row.deciding_case().is_some() || (has_passed(row) && !row.cases().is_empty());
    let name = match row.label() {
        Some(_) => "label",
        None if cases_tell_result => return None,
        None => "submission",
    };
    let message = escape_line(missed_label(row).as_deref().unwrap_or(result_words(row)));
    let status = test_status(Assessment::of(row), result_code(row), &message, row.message());
    Some(TestCase::new(name, status))
}

fn test_status(assessment: Assessment, kind: &str, message: &str, details: &str) -> TestCaseStatus {
    let mut status = match assessment {
        Assessment::Passed => return TestCaseStatus::success(),
        Assessment::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Assessment::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        Assessment::Skipped => TestCaseStatus::skipped(),
    };
    status.set_type(kind).set_message(message);
    if !details.is_empty() {
        // quick-junit drops tabs along with terminal escapes, which would hide a difference.
        status.set_description(escape_block(details).replace('\t', "\\t"));
    }
    status
}
