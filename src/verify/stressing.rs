//! Attacks the accepted solutions. One that fails on a new input has missed its label.

use std::time::Duration;

use crate::judge::Engine;
use crate::model::{Judgement, Problem, ProblemError, Solution, Submission};
use crate::stress::attack_all;

/// `tried` holds one problem's solutions and their rows.
pub fn attack(
    engine: &Engine,
    problem: &Problem,
    mut tried: Vec<(&Solution, &mut Judgement)>,
    time: Duration,
) -> Result<(), ProblemError> {
    // The reference is attacked too, which shows its crashes. A built-in one has its own tests.
    tried.retain(|(solution, row)| {
        let is_built_in = matches!(solution.submission, Submission::Builtin(_));
        solution.label.is_accepted() && row.as_expected == Some(true) && !is_built_in
    });
    let build = |place: usize| engine.builder.build_solution(problem, tried[place].0).program;
    let found = attack_all(engine, problem, (tried.len(), build), time, false)
        .and_then(|found| found.into_iter().collect::<Result<Vec<_>, _>>())
        .map_err(|error| ProblemError {
            problem: problem.id.clone(),
            path: problem.path.clone(),
            message: format!("{}: {error}", problem.path.display()),
        })?;
    for ((_, row), case) in tried.into_iter().zip(found) {
        (row.as_expected, row.counterexample) = (Some(case.is_none()), case.map(Box::new));
    }
    Ok(())
}
