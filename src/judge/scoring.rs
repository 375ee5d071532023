//! Makes a job's outcome from the results of its cases.
//!
//! With several threads, a case may have run although a failure elsewhere keeps it from counting.
//! Its result is dropped here, so that the outcome is the same for any number of threads.

use super::{Author, JobOptions};
use crate::language::ran_like_python_2;
use crate::model::{CaseResult, JudgeSpec, Judgement, Outcome, Verdict};
use crate::runner::CaseRunner;

/// Scores a job. `results` has an element for each case of the problem, which is `None` if the case
/// was not run.
pub fn outcome(
    runner: &CaseRunner<'_>,
    options: &JobOptions,
    results: Vec<Option<CaseResult>>,
) -> Outcome {
    let spec = runner.tools.spec;
    let mut cases = counted_results(spec, options.fail_fast, results);
    if options.author == Author::PackageSetter && cases.iter().any(failed_as_python_2) {
        return Outcome::without_cases(Verdict::Skipped, "it is Python 2".to_owned());
    }

    let outcomes: Vec<_> = cases.iter().map(CaseResult::outcome).collect();
    let grader = |arguments: &_, results: &_| runner.tools.grade(arguments, results);
    let mut tally = spec.scoring.root.tally(&outcomes, &grader);
    for (index, score) in tally.case_scores.into_iter().enumerate() {
        match score {
            Some(score) => cases[index].score = score,
            // The case comes after a failure at which its group stops.
            None => cases[index] = CaseResult::skipped(&spec.cases[index]),
        }
    }
    let root = &spec.scoring.root;
    for group in &mut tally.groups {
        if root.is_blocked(&group.name, &|case| outcomes[case].verdict.is_failure()) {
            let required = root.find(&group.name).map(|group| group.requires.join(" and "));
            group.note = format!("it is not run unless {} passes", required.unwrap_or_default());
        }
    }
    Outcome::Judged(Judgement {
        verdict: tally.verdict,
        earned: tally.score,
        message: tally.error.unwrap_or_default(),
        warnings: runner.program.warnings().to_owned(),
        advice: Vec::new(),
        groups: tally.groups,
        cases,
    })
}

/// Returns a function that says whether the case at an index has run and failed.
pub fn has_failed(results: &[Option<CaseResult>]) -> impl Fn(usize) -> bool {
    |case| results[case].as_ref().is_some_and(|result| result.verdict.is_failure())
}

/// Returns a result for every case, in which a case that does not count is marked as skipped.
fn counted_results(
    spec: &JudgeSpec,
    fail_fast: bool,
    mut results: Vec<Option<CaseResult>>,
) -> Vec<CaseResult> {
    let first_failure = (0..results.len()).position(has_failed(&results));
    if fail_fast && let Some(first_failure) = first_failure {
        results[first_failure + 1..].fill(None);
    }
    let mut counted = Vec::new();
    for (case, result) in spec.cases.iter().zip(&results) {
        let skipped = CaseResult::skipped(case);
        counted.push(if spec.scoring.root.is_blocked(&case.group, &has_failed(&results)) {
            CaseResult { message: "a group that it requires failed".to_owned(), ..skipped }
        } else {
            result.clone().unwrap_or(skipped)
        });
    }
    counted
}

fn failed_as_python_2(case: &CaseResult) -> bool {
    case.evidence.as_ref().is_some_and(|evidence| ran_like_python_2(&evidence.stderr))
}
