//! Attacks the accepted solutions. One that fails on a new input has missed its label.

use std::time::Duration;

use crate::judge::Engine;
use crate::model::{ProblemError, Row, SearchResult, Solution, Submission};
use crate::runner::PreparedProblem;
use crate::stress::attack_all;

/// `tried` holds one problem's solutions and their rows. Returns each search, with its solution's name.
pub fn attack(
    engine: &Engine,
    problem: &PreparedProblem,
    mut tried: Vec<(&Solution, &mut Row)>,
    time: Duration,
) -> Result<Vec<(String, SearchResult)>, ProblemError> {
    // The reference is attacked too, which shows its crashes. A built-in one has its own tests.
    tried.retain(|(solution, row)| {
        let is_built_in = matches!(solution.submission, Submission::Builtin(_));
        solution.label.is_accepted() && row.as_expected() == Some(true) && !is_built_in
    });
    let build = |place: usize| engine.builder.build_solution(problem, tried[place].0).program;
    let found = attack_all(engine, problem, (tried.len(), build), time, false)
        .and_then(|found| found.into_iter().collect::<Result<Vec<_>, _>>())
        .map_err(|error| ProblemError {
            problem: problem.info.id.clone(),
            path: problem.info.path.clone(),
            message: format!("{}: {error}", problem.info.path.display()),
        })?;
    let mut searches = Vec::new();
    for ((_, row), search) in tried.into_iter().zip(found) {
        let case = search.counterexample.as_ref().map(|found| Box::new(found.result.clone()));
        row.counterexample = case;
        searches.push((row.submission.clone(), search));
    }
    Ok(searches)
}
