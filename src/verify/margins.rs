//! Warns of solutions that are close to the time limit, whose verdicts another machine may change.
//!
//! Only solutions that got what their labels expect are looked at. The others already fail.

use super::solutions::JudgedProblem;
use crate::judge::{Engine, Job};
use crate::model::{Row, TimeLimitRules, Verdict};
use crate::units::{MAX_DURATION, show_duration};

/// In a problem without rules for its time limit, an accepted run may use this share of the limit.
const MAX_SHARE_OF_LIMIT: f64 = 0.8;

/// Returns the warnings about solutions that are barely fast enough, and then about those that
/// are barely too slow. Finding the latter may take further runs.
pub fn warnings(engine: &Engine, problems: &[JudgedProblem]) -> Vec<String> {
    let mut warnings = Vec::new();
    for judged in problems {
        if let Some(rules) = judged.problem.authoring.time_limit_rules {
            if let Some(warning) = too_slow_for_rules(judged, rules) {
                warnings.push(warning);
            }
        } else {
            let accepted =
                judged.as_expected().filter(|(solution, _)| solution.label.is_accepted());
            warnings.extend(accepted.filter_map(|(_, row)| barely_fast_enough(row)));
        }
    }
    warnings.extend(barely_too_slow(engine, problems));
    warnings
}

/// Names the slowest of the solutions whose time, multiplied by the package's factor, exceeds the
/// time limit.
fn too_slow_for_rules(judged: &JudgedProblem, rules: TimeLimitRules) -> Option<String> {
    let mut close = Vec::new();
    for (solution, row) in judged.as_expected() {
        let timed_cases = solution.timed_cases.iter().filter_map(|&index| row.cases().get(index));
        if let Some(cpu) = timed_cases.map(|case| case.cpu).max()
            && cpu.as_secs_f64() * rules.factor > row.limits.time.as_secs_f64()
        {
            close.push((cpu, row.limits.time, &row.submission));
        }
    }
    let &(cpu, limit, name) = close.iter().max()?;
    let others = match close.len() - 1 {
        0 => String::new(),
        count => format!(", and so are {count} more"),
    };
    Some(format!(
        "{name} is close to the time limit{others}: it takes {} of {}, and the package asks for a limit of {} times its time",
        show_duration(cpu),
        show_duration(limit),
        rules.factor
    ))
}

/// Warns if a solution's slowest case uses more than [`MAX_SHARE_OF_LIMIT`] of the time limit.
fn barely_fast_enough(row: &Row) -> Option<String> {
    let limit = row.limits.time;
    (row.slowest_case()?.cpu > limit.mul_f64(MAX_SHARE_OF_LIMIT)).then(|| {
        format!(
            "{} comes close to the time limit of {}; raise the limit, or a slower machine will fail it",
            row.submission,
            show_duration(limit)
        )
    })
}

/// Warns of each solution that must exceed the time limit by its problem's margin, and does not.
///
/// Judging may have stopped at a case that was only just too slow. So if no case showed the whole
/// margin, the skipped cases are run with the limit raised by that margin.
fn barely_too_slow(engine: &Engine, problems: &[JudgedProblem]) -> Vec<String> {
    let mut reruns = Vec::new();
    for judged in problems {
        let margin = judged.problem.authoring.time_margin();
        let mut raised = judged.problem.spec.run.limits;
        raised.time = raised.time.mul_f64(margin).min(MAX_DURATION);
        for (solution, row) in judged.as_expected() {
            let mut timeouts = row.cases().iter().filter(|case| case.verdict == Verdict::TimeLimit);
            // A run that was stopped under the limit was idle, and more time would not help it.
            if solution.must_exceed_time
                && row.count(Verdict::TimeLimit) > 0
                && timeouts.all(|case| {
                    row.limits.time < case.cpu && case.cpu < row.limits.time.mul_f64(margin)
                })
            {
                reruns.push((judged.problem.with_limits(raised), solution, row));
            }
        }
    }

    let mut jobs = Vec::new();
    for (problem, solution, row) in &reruns {
        let mut job = Job::of_solution(problem, solution);
        let skipped = row.cases().iter().map(|case| case.verdict == Verdict::Skipped);
        job.options.selection = Some(skipped.collect());
        jobs.push(job);
    }

    let mut warnings = Vec::new();
    for ((.., row), result) in reruns.iter().zip(engine.judge(&jobs, &|_event| ())) {
        if result.count(Verdict::TimeLimit) == 0 {
            warnings.push(format!(
                "{} is close to the time limit: it takes {} of {}, and would pass with {}, so a faster machine may pass it",
                result.submission,
                show_duration(row.slowest_case().map(|case| case.cpu).unwrap_or_default()),
                show_duration(row.limits.time),
                show_duration(result.limits.time)
            ));
        }
    }
    warnings
}
