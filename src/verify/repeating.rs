//! `verify --repeat` judges every solution again and again, and finds the results that vary.

use super::solutions::JudgedProblem;
use crate::judge::{Engine, Job, Observer};
use crate::model::{CaseResult, Fault, FaultKind, JobResult, SCORE_TOLERANCE, Verdict};
use crate::units::show_score;

/// `count` includes the run that has been made.
pub fn check(
    engine: &Engine,
    problems: &[JudgedProblem],
    count: usize,
    observer: Observer,
) -> Vec<Fault> {
    let mut steady = Vec::new();
    for judged in problems {
        let ran = judged.solutions.iter().filter(|(_, row)| !row.cases().is_empty());
        steady.extend(ran.map(|(solution, row)| (Job::of_solution(judged.problem, solution), row)));
    }
    let mut faults = Vec::new();
    for number in 2..=count {
        let jobs = Vec::from_iter(steady.iter().map(|(job, _)| job.clone()));
        let mut results = engine.judge(&jobs, observer).into_iter();
        steady.retain(|(_, first)| {
            let Some(change) = results.next().and_then(|later| difference(first, &later)) else {
                return true;
            };
            let text = format!("runs 1 and {number} of {} differ: {change}", first.submission);
            faults.push(Fault { problem: first.problem.clone(), kind: FaultKind::Varies, text });
            false
        });
    }
    faults
}

fn difference(first: &JobResult, later: &JobResult) -> Option<String> {
    let has_run =
        |case: &CaseResult| !matches!(case.verdict, Verdict::Skipped | Verdict::JudgeError);
    first.cases().iter().zip(later.cases()).find_map(|(old, new)| {
        if !has_run(old) || !has_run(new) {
            None
        } else if old.verdict != new.verdict {
            Some(format!("case {} gets {}, and then {}", old.name, old.verdict, new.verdict))
        } else if (old.score - new.score).abs() > SCORE_TOLERANCE
            && (old.fraction, old.points) != (new.fraction, new.points)
        {
            Some(format!(
                "case {} scores {}, and then {}",
                old.name,
                show_score(old.score),
                show_score(new.score)
            ))
        } else {
            None
        }
    })
}
