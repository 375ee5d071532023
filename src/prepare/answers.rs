//! Makes the answers that a problem does not ship, and keeps them in the cache. They come from the
//! model solution, which is the reference or else the first solution that is labelled as right.
//!
//! An answer is keyed by the builds of the solution and the interactor, and by the digest of the
//! spec that they run under.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::error::{PrepareError, describe_failure};
use super::generator::{self, MADE_FILE};
use super::parallel::try_map;
use crate::cache::Key;
use crate::check::protocol::FeedbackFiles;
use crate::digest::Digester;
use crate::language::Builder;
use crate::model::{Case, Limits, Problem};
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools, file_error};
use crate::sandbox::host;

/// After this long, C's `time(0)` has certainly changed.
pub const CLOCK_TICK: Duration = Duration::from_millis(1020);

/// Makes each pending answer, and points its case at the file.
pub fn make_answers(builder: &Builder, problem: &mut Problem) -> Result<(), PrepareError> {
    if !problem.spec.cases.iter().any(|case| case.pending.answer) {
        return Ok(());
    }
    let answers = with_model_solution(builder, problem, |runner, name| {
        let spec = runner.tools.spec;
        let shared_key = shared_key(runner, name).map_err(file_error(&problem.info.path))?;
        let unanswered: Vec<_> = spec.cases.iter().filter(|case| case.pending.answer).collect();
        try_map(&unanswered, |case| {
            let digest = Digester::default().of(&spec.case_inputs(case));
            let digest = digest.map_err(file_error(&case.input))?;
            let key = Key::of("made answer").part(shared_key).part(digest.as_bytes()).finish();
            builder.cache.entry(key, |folder| write_answer(runner, name, case, folder))
        })
    })?;

    let unanswered = problem.spec.cases.iter_mut().filter(|case| case.pending.answer);
    for (case, folder) in unanswered.zip(answers) {
        case.answer = folder.join(MADE_FILE);
        case.pending.answer = false;
    }
    Ok(())
}

/// Fails if the model solution gives one of these cases another answer than the one that it made before.
pub fn check_steady(
    builder: &Builder,
    problem: &Problem,
    cases: &[&Case],
) -> Result<(), PrepareError> {
    let made = Vec::from_iter(cases.iter().copied().filter(|case| case.answer.exists()));
    // An interactor may write the time or other changing notes, and its answers are seldom read.
    if made.is_empty() || problem.spec.is_interactive() {
        return Ok(());
    }
    // A program that seeds its random numbers with the clock differs only in another second.
    let ages =
        made.iter().filter_map(|case| case.answer.metadata().ok()?.modified().ok()?.elapsed().ok());
    std::thread::sleep(CLOCK_TICK.saturating_sub(ages.max().unwrap_or_default()));

    with_model_solution(builder, problem, |runner, name| {
        try_map(&made, |case| {
            let folder = builder.cache.scratch()?;
            write_answer(runner, name, case, folder.path())?;
            let mut digester = Digester::default();
            if digester.of_file(&folder.path().join(MADE_FILE))?
                != digester.of_file(&case.answer)?
            {
                return Err(PrepareError::Unsteady {
                    case: case.name.clone(),
                    solution: name.to_owned(),
                });
            }
            Ok(())
        })
    })?;
    Ok(())
}

/// Calls `work` with a runner for the model solution under generous limits, and with its name.
fn with_model_solution<T>(
    builder: &Builder,
    problem: &Problem,
    work: impl FnOnce(&CaseRunner, &str) -> Result<T, PrepareError>,
) -> Result<T, PrepareError> {
    let solution = problem.authoring.model_solution().ok_or(PrepareError::NoSolution)?;
    let name = solution.display_name();
    let lenient = PreparedProblem::new(lenient(problem), &builder.sandbox);
    let (build, tools) = rayon::join(
        || builder.build_solution(&lenient, &solution),
        || ProblemTools::build(builder, &lenient),
    );
    let program = build.program.map_err(|error| PrepareError::Solution(name.clone(), error))?;
    work(&CaseRunner::new(&tools?, program), &name)
}

/// Returns the problem with generous limits, without scoring, and with no checker but an interactor.
fn lenient(problem: &Problem) -> Problem {
    let mut problem = problem.clone();
    let spec = &mut problem.spec;
    raise(&mut spec.run.limits);
    spec.scoring.grader = None;
    spec.check.answers_optional = true;
    if !spec.is_interactive() {
        spec.check.checker = None;
    }
    if let Some(interactor) = &mut spec.check.checker {
        interactor.result_checker = None;
        raise(&mut interactor.limits);
    }
    problem
}

/// Raises each limit to at least a generator's.
fn raise(limits: &mut Limits) {
    limits.time = limits.time.max(generator::LIMITS.time);
    limits.memory = limits.memory.max(generator::LIMITS.memory);
    limits.output = limits.output.max(generator::LIMITS.output);
}

/// Returns a key for the builds and settings that all answers of a problem depend on.
fn shared_key(runner: &CaseRunner<'_>, solution_name: &str) -> io::Result<Key> {
    let mut key = Key::of("model solution");
    match runner.program.identity() {
        Some(identity) => key.part(identity),
        // A built-in solver is part of this very binary.
        None => key.part(solution_name).part(host::own_binary_id()?),
    };
    for identity in runner.tools.identities().flatten() {
        key.part(identity);
    }
    key.part(Digester::default().of(&runner.tools.spec.without_cases())?.as_bytes());
    Ok(key.finish())
}

fn write_answer(
    runner: &CaseRunner<'_>,
    solution_name: &str,
    case: &Case,
    folder: &Path,
) -> Result<(), PrepareError> {
    let run = runner.solve(case, &mut FeedbackFiles::new())?;
    if let Some(failure) = run.failure {
        return Err(PrepareError::Answer {
            case: case.name.clone(),
            solution: solution_name.to_owned(),
            cause: describe_failure(&failure, &runner.program, &run.stderr),
        });
    }
    io::copy(&mut run.output.reader(), &mut File::create(folder.join(MADE_FILE))?)?;
    Ok(())
}
