//! Proves that a problem's reference and labelled solutions get the verdicts they should.

use crate::judge::{Engine, Job, Observer};
use crate::model::{Judgement, Label, Problem, Report, Status, Submission, Verdict};
use crate::units::show_duration;

const REFERENCE: &str = "reference";
/// An accepted run that takes more of the limit than this would fail on a slower machine.
const THIN_MARGIN: f64 = 0.8;

/// Judges every solution of `problems`, adding the rows and warnings to `report`.
pub fn verify(engine: &Engine, problems: &[Problem], report: &mut Report, observer: Observer<'_>) {
    let mut labels = Vec::new();
    let mut jobs = Vec::new();
    for problem in problems {
        let expected = expectations(problem);
        if expected.is_empty() {
            report.warnings.push(format!(
                "{} has nothing to verify; set `reference` in its problem.toml, or put a solution in solutions/accepted/",
                problem.path.display()
            ));
        }
        for (submission, label) in expected {
            jobs.push(Job { optional: true, ..Job::new(problem, submission) });
            labels.push(label);
        }
    }
    for (mut row, label) in engine.judge(&jobs, observer).into_iter().zip(labels) {
        row.as_expected = (row.verdict != Some(Verdict::Skipped))
            .then(|| row.status == Status::Judged && label.mismatch(&row).is_none());
        if label.is_accepted() {
            report.warnings.extend(thin_margin(&row));
        }
        row.label = Some(label);
        report.results.push(row);
    }
}

/// Whether every solution that ran got its label, and enough ran for that to mean something.
pub fn passed(report: &Report, strict: bool) -> bool {
    let rows = || report.results.iter();
    let is_reference =
        |row: &Judgement| row.label.as_ref().is_some_and(|label| label.name == REFERENCE);
    let may_be_skipped = |row| !strict && !is_reference(row);
    rows().any(|row| row.as_expected.is_some())
        && rows().all(|row| row.as_expected.unwrap_or_else(|| may_be_skipped(row)))
        && (!strict || report.warnings.is_empty())
}

fn expectations(problem: &Problem) -> Vec<(Submission, Label)> {
    let reference = problem
        .reference
        .iter()
        .map(|r| (r.clone(), Label::expecting(REFERENCE, Verdict::Accepted)));
    let others = problem.solutions.iter().filter(|solution| {
        !(solution.label.is_accepted() && problem.reference.as_ref() == Some(&solution.submission))
    });
    reference
        .chain(others.map(|solution| (solution.submission.clone(), solution.label.clone())))
        .collect()
}

fn thin_margin(row: &Judgement) -> Option<String> {
    let slowest = row.slowest_case().filter(|_| row.verdict == Some(Verdict::Accepted))?;
    (slowest.cpu > row.limits.time.mul_f64(THIN_MARGIN)).then(|| {
        format!(
            "{} comes close to the time limit of {}; raise the limit, or a slower machine will fail it",
            row.submission,
            show_duration(row.limits.time)
        )
    })
}
