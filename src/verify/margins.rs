//! Warns of solutions that are close to the time limit, whose verdicts another machine may change.

use crate::judge::{Engine, Job};
use crate::model::{JobResult, Row, Solution, Verdict};
use crate::runner::PreparedProblem;
use crate::units::{MAX_DURATION, show_duration};

/// Where a format has no rule, an accepted run may take this part of the limit.
const THIN_MARGIN: f64 = 0.8;

/// One solution with its result.
pub type Tried<'a> = (&'a PreparedProblem, &'a Solution, &'a Row);

pub fn warnings(engine: &Engine, tried: &[Tried<'_>]) -> Vec<String> {
    let expected: Vec<_> =
        tried.iter().copied().filter(|(.., row)| row.as_expected() == Some(true)).collect();
    let by_problem = expected.chunk_by(|a, b| std::ptr::eq(a.0, b.0));
    let mut warnings: Vec<_> = by_problem.flat_map(barely_fast).collect();
    warnings.extend(barely_slow(engine, &expected));
    warnings
}

fn barely_fast(tried: &[Tried<'_>]) -> Vec<String> {
    let Some(timing) = tried[0].0.authoring.time_limit_rules else {
        let accepted = tried.iter().filter(|(_, solution, _)| solution.label.is_accepted());
        return accepted.filter_map(|(.., row)| thin_margin(row)).collect();
    };
    let slowest = |&(_, solution, row): &Tried<'_>| {
        let cpu = solution
            .timed_cases
            .iter()
            .filter_map(|&case| row.cases().get(case))
            .map(|case| case.cpu)
            .max()?;
        (cpu.as_secs_f64() * timing.factor > row.limits.time.as_secs_f64())
            .then(|| (cpu, row.limits.time, row.submission.clone()))
    };
    let close: Vec<_> = tried.iter().filter_map(slowest).collect();
    let warning = close.iter().max().map(|(cpu, limit, name)| {
        let ([cpu, limit], factor) = ([*cpu, *limit].map(show_duration), timing.factor);
        let others = if close.len() > 1 { format!(", and so are {} more", close.len() - 1) } else { String::new() };
        format!("{name} is close to the time limit{others}: it takes {cpu} of {limit}, and the package asks for a limit of {factor} times its time")
    });
    Vec::from_iter(warning)
}

fn thin_margin(row: &Row) -> Option<String> {
    let slowest = row.slowest_case()?;
    (slowest.cpu > row.limits.time.mul_f64(THIN_MARGIN)).then(|| {
        format!(
            "{} comes close to the time limit of {}; raise the limit, or a slower machine will fail it",
            row.submission,
            show_duration(row.limits.time)
        )
    })
}

/// A solution may have been stopped at a case that was only just too slow. So where no case
/// showed the whole margin, those that were skipped are run with it.
fn barely_slow(engine: &Engine, tried: &[Tried<'_>]) -> Vec<String> {
    let mut doubtful = Vec::new();
    for &(problem, solution, row) in
        tried.iter().filter(|(_, solution, _)| solution.must_exceed_time)
    {
        let Some(timing) = problem.authoring.time_limit_rules else { continue };
        let mut roomy = problem.spec.run.limits;
        roomy.time = roomy.time.mul_f64(timing.margin).min(MAX_DURATION);
        let mut slow =
            row.cases().iter().filter(|case| case.verdict == Verdict::TimeLimit).peekable();
        // One that was stopped under the limit was idle, and more time would not help it.
        if slow.peek().is_some()
            && slow.all(|case| row.limits.time < case.cpu && case.cpu < roomy.time)
        {
            let skipped: Vec<_> =
                row.cases().iter().map(|case| case.verdict == Verdict::Skipped).collect();
            doubtful.push((problem.with_limits(roomy), solution, skipped));
        }
    }
    let jobs = doubtful.iter().map(|(problem, solution, skipped)| {
        let mut job = Job::of_solution(problem, solution);
        job.options.selection = Some(skipped.clone());
        job
    });
    let rows = engine.judge(&jobs.collect::<Vec<_>>(), &|_| ());
    let warning = |row: &JobResult| {
        let roomy = show_duration(row.limits.time);
        format!(
            "{} is close to the time limit: it is too slow, but would not be with {roomy}, so a faster machine may pass it",
            row.submission
        )
    };
    rows.iter().filter(|row| row.count(Verdict::TimeLimit) == 0).map(warning).collect()
}
