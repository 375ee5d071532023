//! The step of `grade --stress` that looks for a small failing input for each submission.
//!
//! A failing input is only shown. No verdict or score changes.

use std::time::Duration;

use crate::judge::{Engine, Job};
use crate::model::{Verdict, Work};
use crate::runner::PreparedProblem;
use crate::stress::search_all;

/// Searches for up to `time` for each job, and stores any failing input in the job's result row.
/// `judged` has the work for each job, in order. Returns warnings for the teacher.
pub fn find_counterexamples(
    engine: &Engine,
    problems: &[PreparedProblem],
    jobs: &[Job],
    judged: &mut [Work],
    time: Duration,
) -> Vec<String> {
    let mut warnings = Vec::new();
    for problem in problems {
        let id = &problem.info.id;
        let mut runnable = Vec::new();
        for (job, Work { row, .. }) in jobs.iter().zip(&mut *judged) {
            let has_run = row.verdict() != Some(Verdict::JudgeError) && !row.cases().is_empty();
            if row.problem == *id && has_run {
                runnable.push((job, row));
            }
        }

        let build = |index: usize| {
            let (job, _) = runnable[index];
            engine.builder.build(job.build_request()?).program
        };
        // Students see the failing input, so it must not be that of a hidden case.
        let avoids_hidden = true;
        let searches = match search_all(engine, problem, runnable.len(), build, time, avoids_hidden)
        {
            Ok(searches) => searches,
            Err(error) => {
                warnings.push(format!("--stress passed over {id}: {error}"));
                continue;
            }
        };

        let mut errors = Vec::new();
        for ((_, row), search) in runnable.into_iter().zip(searches) {
            match search {
                Ok(search) => {
                    if let Some(found) = &search.counterexample
                        && row.verdict() == Some(Verdict::Accepted)
                    {
                        warnings.push(format!(
                            "{} is accepted, and keeps its grade, but gets {} against {} on a new input:\n{}",
                            row.submission, found.result.verdict, search.reference,
                            found.result.evidence.as_ref().map_or("", |evidence| &evidence.input)
                        ));
                    }
                    row.counterexample = search.counterexample.map(|found| found.result.into());
                }
                Err(error) => errors.push(format!("{}: {error}", row.submission)),
            }
        }
        if let Some(first) = errors.first() {
            warnings.push(format!(
                "--stress gave up on {} of the submissions to {id}, first on {first}",
                errors.len()
            ));
        }
    }
    warnings
}
