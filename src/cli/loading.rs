//! The opening steps of the commands that judge, which load problems from disk and prepare them
//! (make their cases and infer their limits).
//!
//! Each step prints its warnings and errors at once, before any long run, and also keeps them in
//! the command's report. A broken problem is left out, and the others go on.

use std::path::PathBuf;

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;

use super::{RunFlags, console};
use crate::config::Config;
use crate::judge::{Engine, Job, Observer, Preparation, prepare_problems};
use crate::model::{Problem, ProblemError, Report};
use crate::problem;
use crate::report::Progress;
use crate::runner::PreparedProblem;

type LoadResult = Result<Problem, ProblemError>;

/// What a command that works on many problems starts from.
pub struct LoadedProblems {
    pub config: Config,
    pub engine: Engine,
    /// The problems that are not broken, with the limit flags applied.
    pub problems: Vec<Problem>,
    pub report: Report,
}

/// Loads every problem under `paths`, with the settings that apply to the first path.
/// `reject_unusable` lets a command turn problems that it cannot use into errors.
pub fn load_all(
    flags: &RunFlags,
    paths: &[PathBuf],
    reject_unusable: fn(Vec<LoadResult>) -> Vec<LoadResult>,
) -> Result<LoadedProblems> {
    let config = flags.config(&paths[0])?;
    let cache = flags.cache()?;
    let (mut problems, report) = start_report(reject_unusable(problem::discover(paths, &cache)));
    flags.apply_limit_flags(&mut problems);
    Ok(LoadedProblems { engine: flags.engine(&config, cache)?, config, problems, report })
}

/// Takes one problem through all the steps. If it is broken, only the report is returned.
pub fn prepare_one(
    flags: &RunFlags,
    engine: &Engine,
    loaded: LoadResult,
) -> (Option<PreparedProblem>, Report) {
    let (mut problems, mut report) = start_report(vec![loaded]);
    flags.apply_limit_flags(&mut problems);
    let prepared = prepare(engine, problems, &mut report).problems.pop();
    (prepared, report)
}

/// Replaces each argument that is a problem's id by that problem's path.
pub fn resolve_ids(arguments: &[PathBuf]) -> Vec<PathBuf> {
    arguments.iter().cloned().map(problem::path_or_id).collect()
}

/// Starts a report with the warnings and errors of loading, and returns the problems that loaded.
pub fn start_report(loaded: Vec<LoadResult>) -> (Vec<Problem>, Report) {
    let mut problems = Vec::new();
    let mut report = Report::default();
    for result in loaded {
        match result {
            Ok(problem) => {
                for warning in &problem.info.warnings {
                    console::warn(warning);
                    report.warnings.push(warning.clone());
                }
                problems.push(problem);
            }
            Err(error) => {
                console::error(&error.message);
                report.errors.push(error);
            }
        }
    }
    (problems, report)
}

/// Makes the cases and infers the limits that the problems leave open.
pub fn prepare(engine: &Engine, problems: Vec<Problem>, report: &mut Report) -> Preparation {
    let known: Vec<_> = problems.iter().flat_map(|it| it.info.warnings.clone()).collect();
    let mut preparation = with_progress(report, |report, observer| {
        let judge = |jobs: &[Job<'_>]| engine.judge(jobs, observer);
        let preparation = engine.in_parallel(|| prepare_problems(engine, problems, judge));
        let warnings = preparation.problems.iter().flat_map(|problem| &problem.info.warnings);
        report.warnings.extend(warnings.filter(|warning| !known.contains(warning)).cloned());
        preparation
    });
    for note in &preparation.notices {
        console::note(note);
    }
    for error in preparation.errors.drain(..) {
        console::error(&error.message);
        report.errors.push(error);
    }
    preparation
}

/// Runs `work` under a progress line, and then prints the warnings and errors that it added.
pub fn with_progress<T>(report: &mut Report, work: impl FnOnce(&mut Report, Observer) -> T) -> T {
    let printed_warnings = report.warnings.len();
    let printed_errors = report.errors.len();

    let has_colour = AutoStream::choice(&std::io::stderr()) != ColorChoice::Never;
    let progress = Progress::new(has_colour);
    let outcome = work(report, &|event| progress.handle(event));
    progress.finish();

    for warning in &report.warnings[printed_warnings..] {
        console::warn(warning);
    }
    for error in &report.errors[printed_errors..] {
        console::error(&error.message);
    }
    outcome
}
