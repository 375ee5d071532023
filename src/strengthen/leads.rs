//! Lists the mutants that pass a suite of unit tests. No new test can be written for them, and many are
//! as right as the original, so they are only leads.

use std::io;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::mutants::for_each_mutant;
use crate::judge::{Engine, Job};
use crate::locking::lock;
use crate::model::{JobResult, Limits, Solution, Strengthening, Verdict};
use crate::runner::PreparedProblem;
use crate::text::natural_cmp;

/// A mutant often loops for ever, so a test gets only this long, and this many times the original's time.
const MIN_TIME: Duration = Duration::from_millis(500);
const TIME_FACTOR: u32 = 5;

/// `results` are those of the right `solutions`.
pub fn find(
    engine: &Engine,
    problem: &PreparedProblem,
    solutions: &[Solution],
    results: &[JobResult],
    seed: u64,
    deadline: Instant,
) -> io::Result<Strengthening> {
    let slowest = results.iter().filter_map(JobResult::slowest_case).map(|case| case.cpu).max();
    let limits = problem.spec.run.limits;
    let time = limits.time.min(MIN_TIME + TIME_FACTOR * slowest.unwrap_or_default());
    let limited = problem.with_limits(Limits { time, ..limits });

    let found = Mutex::new(Strengthening { seed, ..Strengthening::default() });
    let unfinished = for_each_mutant(engine, solutions, seed, deadline, |mutant| {
        let mut job = Job::of_solution(&limited, &mutant.solution);
        job.options.fail_fast = true;
        // The checks of style say nothing about the tests.
        job.options.selection =
            Some(problem.spec.cases.iter().map(|case| !case.is_check()).collect());
        let verdict = engine.judge(&[job], &|_event| ()).remove(0).verdict();

        let mut found = lock(&found);
        found.mutants.tried += usize::from(verdict != Some(Verdict::CompileError));
        if verdict == Some(Verdict::Accepted) {
            found.mutants.passing += 1;
            found.leads.push(mutant.name.clone());
        }
    })?;
    let mut found = std::mem::take(&mut *lock(&found));
    found.mutants.unfinished = unfinished;
    found.leads.sort_by(|a, b| natural_cmp(a, b));
    Ok(found)
}
