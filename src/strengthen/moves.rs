//! Finds whose scores the proposed cases would move, by judging the problem as it would be with them.

use std::fs;

use crate::judge::{Engine, Job, Observer};
use crate::model::{
    Case, JobResult, MovedScore, ProblemError, ProblemFormat, ProposedCase, SCORE_TOLERANCE,
};
use crate::prepare::make_cases;
use crate::problem::load_unfinished;
use crate::runner::PreparedProblem;

/// `before` has the result of each job. The jobs must reuse results, so that only new cases are run.
pub fn moved_scores(
    engine: &Engine,
    problem: &PreparedProblem,
    cases: &[ProposedCase],
    jobs: &[Job],
    before: &[JobResult],
    observer: Observer,
) -> Result<Vec<MovedScore>, ProblemError> {
    // No case can be saved into a package, so its scores never move.
    if cases.is_empty() || jobs.is_empty() || problem.info.format != ProblemFormat::Native {
        return Ok(Vec::new());
    }
    let builder = &engine.builder;
    let unwritten = |cause| problem.error(format!("cannot store a case in the cache: {cause}"));
    let folder = builder.cache.scratch().map_err(unwritten)?;
    let mut proposed = Vec::new();
    for (number, case) in cases.iter().enumerate() {
        let input = folder.path().join(format!("{number}.in"));
        let answer = input.with_extension("out");
        fs::write(&input, &case.input)
            .and_then(|()| fs::write(&answer, &case.answer))
            .map_err(unwritten)?;
        proposed.push(Case {
            name: format!("{}/proposed case {number}", case.group),
            input,
            answer,
            ..Case::default()
        });
    }

    let mut stronger = load_unfinished(&problem.info.path, proposed, &builder.cache)?;
    // Flags may have changed the limits.
    stronger.spec.run = problem.spec.run.clone();
    make_cases(builder, &mut stronger)?;
    let stronger = PreparedProblem::new(stronger, &builder.sandbox);
    let jobs = Vec::from_iter(jobs.iter().map(|job| Job { problem: &stronger, ..job.clone() }));

    let mut moves = Vec::new();
    for (old, new) in before.iter().zip(engine.judge(&jobs, observer)) {
        let has_moved = match (old.score(), new.score()) {
            (Some(before), Some(after)) => (before - after).abs() > SCORE_TOLERANCE,
            (before, after) => before != after,
        };
        if has_moved {
            moves.push(MovedScore {
                name: old.submission.clone(),
                before: old.score(),
                after: new.score(),
            });
        }
    }
    Ok(moves)
}
