//! The steps that make a problem's missing inputs and answers, in their order.
//!
//! Each step keeps the files that it made in the cache, and points the cases at them. A failure is
//! never cached.

use super::error::PrepareError;
use super::{answers, declared, generated, pins, recipe, suite};
use crate::language::Builder;
use crate::model::{Case, Event, PendingFiles, Problem, ProblemError};
use crate::runner::hide_files;
use crate::text::visible;

/// Makes the files that the problem's cases lack, on the current rayon pool. The cases that
/// problem.toml declares must match their pins, which are the hashes recorded there (see `pins`).
pub fn make_cases(builder: &Builder, problem: &mut Problem) -> Result<(), ProblemError> {
    make_cases_announced(builder, problem, &|_| {})
}

/// Works like [`make_cases`], and tells `observer` of the steps that take long.
pub fn make_cases_announced(
    builder: &Builder,
    problem: &mut Problem,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<(), ProblemError> {
    make_files(builder, problem, observer)?;
    let Err(drift) = pins::check(problem) else { return Ok(()) };
    // A reference that varies breaks its pins too, and needs another remedy.
    let declared = Vec::from_iter(problem.declared().map(|(_, index)| &problem.spec.cases[index]));
    check_answers_steady(builder, problem, &declared)?;
    Err(problem_error(problem, &drift))
}

/// Fails if a second run of the reference gives one of these made cases another answer.
pub fn check_answers_steady(
    builder: &Builder,
    problem: &Problem,
    cases: &[&Case],
) -> Result<(), ProblemError> {
    answers::check_steady(builder, problem, cases).map_err(|error| problem_error(problem, &error))
}

/// Works like [`make_cases`], but lets declared cases differ from their pins.
pub fn make_cases_ignoring_pins(
    builder: &Builder,
    problem: &mut Problem,
) -> Result<(), ProblemError> {
    make_files(builder, problem, &|_| {})
}

fn make_files(
    builder: &Builder,
    problem: &mut Problem,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<(), ProblemError> {
    if let Some(recipe) = problem.authoring.pending_cases.take() {
        return recipe::make_cases(builder, problem, &recipe, observer)
            .map_err(|error| problem_error(problem, &error));
    }
    if let Some(rules) = problem.authoring.pending_tests.take() {
        return suite::list_tests(builder, problem, rules)
            .map_err(|error| problem_error(problem, &error));
    }
    let has_all_files =
        problem.spec.cases.iter().all(|case| case.pending == PendingFiles::default());
    if has_all_files && problem.authoring.declarations.is_empty() {
        return Ok(());
    }
    hide_files(problem, &builder.sandbox);
    generated::make_inputs(builder, problem)
        .and_then(|()| declared::make_inputs(builder, problem))
        .and_then(|()| answers::make_answers(builder, problem))
        .map_err(|error| problem_error(problem, &error))
}

fn problem_error(problem: &Problem, error: &PrepareError) -> ProblemError {
    let message = format!("{}: {error}", problem.info.path.display());
    problem.error(visible(message.trim_end().as_bytes()))
}
