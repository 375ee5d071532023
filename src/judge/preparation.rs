//! Turns loaded problems into prepared ones, which are ready to be judged.
//!
//! A problem first gets the cases that it describes but does not ship. If a package leaves its time
//! limit or its highest score open, its solutions are then run to infer them (see `inference`).

use std::collections::HashMap;
use std::path::PathBuf;

use rayon::iter::Either;
use rayon::prelude::*;

use super::inference::Inference;
use super::{Engine, Job, Observer};
use crate::model::{JobResult, Problem, ProblemError};
use crate::prepare::make_cases_announced;
use crate::runner::PreparedProblem;

/// Problems that are ready to be judged, with the errors of the others and the by-products of
/// inference.
#[derive(Debug, Default)]
pub struct Preparation {
    pub problems: Vec<PreparedProblem>,
    pub errors: Vec<ProblemError>,
    /// A sentence for the user about each value that was inferred.
    pub notices: Vec<String>,
    /// The results of solutions that ran for an inference, and that `verify` need not judge again.
    /// Each is found by its problem's path and its index among that problem's solutions.
    pub results: HashMap<(PathBuf, usize), JobResult>,
}

/// Prepares problems on the current rayon pool. `judge` is how the caller has jobs judged. It is
/// called at most once, with the solutions of all problems that need measuring.
pub fn prepare_problems(
    engine: &Engine,
    problems: Vec<Problem>,
    observer: Observer,
    judge: impl FnOnce(&[Job<'_>]) -> Vec<JobResult>,
) -> Preparation {
    let with_cases =
        |mut problem| match make_cases_announced(&engine.builder, &mut problem, observer) {
            Ok(()) => Either::Left(problem),
            Err(error) => Either::Right(error),
        };
    let (problems, errors): (Vec<_>, _) = problems.into_par_iter().partition_map(with_cases);
    let mut preparation = Preparation { errors, ..Preparation::default() };

    let inferences: Vec<_> =
        problems.iter().map(|problem| Inference::of(engine, problem)).collect();
    let jobs: Vec<_> = inferences.iter().flatten().flat_map(Inference::jobs).collect();
    let mut results = if jobs.is_empty() { Vec::new() } else { judge(&jobs) }.into_iter();

    for (mut problem, inference) in problems.into_iter().zip(inferences) {
        if let Some(inference) = inference {
            match inference.apply(engine, &mut results, &mut problem) {
                Ok(inferred) => {
                    preparation.notices.extend(inferred.notices);
                    for (solution, result) in inferred.results {
                        preparation.results.insert((problem.info.path.clone(), solution), result);
                    }
                }
                Err(error) => {
                    preparation.errors.push(error);
                    continue;
                }
            }
        }
        preparation.problems.push(PreparedProblem::new(problem, &engine.builder.sandbox));
    }
    preparation
}
