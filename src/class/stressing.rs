//! Looks for a small failing input for each submission. No score changes.

use std::time::Duration;

use crate::judge::{Engine, Job};
use crate::model::{Row, Verdict};
use crate::runner::PreparedProblem;
use crate::stress::attack_all;

/// Puts what is found into `rows`, one for each job, and returns warnings for the teacher.
pub fn attack(
    engine: &Engine,
    problems: &[PreparedProblem],
    jobs: &[Job<'_>],
    rows: &mut [Row],
    time: Duration,
) -> Vec<String> {
    let mut warnings = Vec::new();
    for problem in problems {
        let ran = |row: &Row| row.verdict() != Some(Verdict::JudgeError) && !row.cases().is_empty();
        let places: Vec<_> = (0..jobs.len())
            .filter(|&place| jobs[place].problem.info.id == problem.info.id && ran(&rows[place]))
            .collect();
        let build =
            |number: usize| engine.builder.build(jobs[places[number]].build_request()?).program;
        let found = attack_all(engine, problem, (places.len(), build), time, true).unwrap_or_else(
            |error| {
                warnings.push(format!("--stress passed over {}: {error}", problem.info.id));
                Vec::new()
            },
        );
        let mut causes = Vec::new();
        for (&place, finding) in places.iter().zip(found) {
            match finding {
                Ok(search) => {
                    rows[place].counterexample =
                        search.counterexample.map(|found| Box::new(found.result))
                }
                Err(error) => causes.push(format!("{}: {error}", rows[place].submission)),
            }
        }
        warnings.extend(causes.first().map(|cause| {
            format!(
                "--stress gave up on {} of the submissions to {}, first on {cause}",
                causes.len(),
                problem.info.id
            )
        }));
    }
    for row in rows.iter().filter(|row| row.verdict() == Some(Verdict::Accepted)) {
        warnings.extend(row.counterexample.as_ref().map(|case| {
            let input = case.evidence.as_ref().map_or("", |evidence| &evidence.input);
            format!(
                "{} is accepted, and keeps its grade, but gets {} on a new input:\n{input}",
                row.submission, case.verdict
            )
        }));
    }
    warnings
}
