//! Takes the score away from work that is near a time limit which was only inferred.
//!
//! Such a limit comes from measurements, so another run or another machine may well infer half of it,
//! or twice it. A score stands only if it would be the same under both.

use crate::judge::{Engine, Job, Observer};
use crate::model::{JobResult, Limits, Outcome, Verdict};
use crate::runner::PreparedProblem;
use crate::units::show_duration;

const MARGIN: u32 = 2;

/// `results` are those of `jobs`, in the same order.
pub fn withhold_near_limit(
    engine: &Engine,
    problems: &[PreparedProblem],
    jobs: &[Job],
    results: &mut [JobResult],
    observer: Observer,
) {
    for problem in problems.iter().filter(|problem| problem.authoring.has_inferred_time_limit) {
        let limits = problem.spec.run.limits;
        let relaxed = problem.with_limits(Limits { time: limits.time * MARGIN, ..limits });
        let mut too_slow = Vec::new();
        let mut retries = Vec::new();
        for (job, result) in
            jobs.iter().zip(&mut *results).filter(|(_, result)| result.problem == problem.info.id)
        {
            let passed = result.cases().iter().filter(|case| case.verdict == Verdict::Accepted);
            if passed
                .map(|case| case.cpu)
                .max()
                .is_some_and(|slowest| slowest * MARGIN > limits.time)
            {
                withhold(result);
            } else if result.count(Verdict::TimeLimit) > 0 {
                let mut retry = Job { problem: &relaxed, ..job.clone() };
                retry.options.gives_advice = false;
                retries.push(retry);
                too_slow.push(result);
            }
        }
        for (result, retried) in too_slow.into_iter().zip(engine.judge(&retries, observer)) {
            if retried.score() != result.score() {
                withhold(result);
            }
        }
    }
}

fn withhold(result: &mut JobResult) {
    let message = format!(
        "its time is near the limit of {}, which was only inferred; there is no score until the teacher \
         states a limit, with --time-limit or in the package",
        show_duration(result.limits.time)
    );
    result.outcome = Outcome::without_cases(Verdict::Skipped, message);
}
