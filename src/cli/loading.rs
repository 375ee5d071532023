//! The opening steps of the commands that judge, which load problems from disk and prepare them
//! (make their cases and infer their limits).
//!
//! Each step prints its warnings and errors at once, before any long run, and also keeps them in
//! the command's report. A broken problem is left out, and the others go on.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, ensure};

use super::{RunFlags, console};
use crate::cache::Cache;
use crate::config::Config;
use crate::judge::{Engine, Job, Observer, Preparation, prepare_problems};
use crate::locking::lock;
use crate::model::{CaseNotice, Event, Problem, ProblemError, Report};
use crate::problem;
use crate::report::Progress;
use crate::runner::PreparedProblem;

type LoadResult = Result<Problem, ProblemError>;

/// Preparing a whole bank would take hours.
const MAX_GRADED_BANK_PROBLEMS: usize = 100;

/// What a command that works on many problems starts from.
pub struct LoadedProblems {
    pub config: Config,
    pub engine: Engine,
    /// The problems that are not broken, with the limit flags applied.
    pub problems: Vec<Problem>,
    pub report: Report,
}

/// The flag that says where ids are looked up.
#[derive(clap::Args)]
pub struct LookupFlag {
    /// The folder or bank in which ids are looked up
    #[arg(long = "problems", value_name = "PATH", default_value = "problems")]
    folder: PathBuf,
}

impl LookupFlag {
    /// Returns the path that a `PROBLEM` operand stands for.
    pub fn locate(&self, name: &Path) -> Result<PathBuf, ProblemError> {
        problem::locate_under(&self.folder, name)
    }

    /// Replaces each operand that is a problem's id by that problem's path. No operand stands for the
    /// whole folder.
    pub fn resolve(&self, operands: &[PathBuf]) -> Vec<PathBuf> {
        if operands.is_empty() {
            return vec![self.folder.clone()];
        }
        // A solved folder stays, since it brings its solutions to the problem.
        let resolve = |name: &PathBuf| match self.locate(name) {
            Ok(path) if !problem::is_solved_folder(name) => path,
            _ => name.clone(),
        };
        operands.iter().map(resolve).collect()
    }

    pub fn discover(&self, paths: &[PathBuf], cache: &Cache) -> Vec<LoadResult> {
        problem::discover_with_bank(paths, &self.folder, cache)
    }
}

/// Loads problems with `discover`, and reads the settings that apply to the path `first`.
pub fn load_all(
    flags: &RunFlags,
    first: &Path,
    discover: impl FnOnce(&Cache) -> Vec<LoadResult>,
) -> Result<LoadedProblems> {
    let config = flags.config(first)?;
    let cache = flags.cache()?;
    let (mut problems, report) = start_report(discover(&cache));
    flags.apply_limit_flags(&mut problems);
    Ok(LoadedProblems { engine: flags.engine(&config, cache)?, config, problems, report })
}

/// Loads the problems of an assignment, which are all those under `paths`.
pub fn load_for_grading(flags: &RunFlags, paths: &[PathBuf]) -> Result<LoadedProblems> {
    let discover = |cache: &Cache| problem::for_grading(problem::discover(paths, cache));
    let loaded = load_all(flags, &paths[0], discover)?;
    let count = loaded.problems.iter().filter(|it| it.authoring.pending_cases.is_some()).count();
    ensure!(
        count <= MAX_GRADED_BANK_PROBLEMS,
        "{count} problems of a bank would each count in the grade, and the limit is \
         {MAX_GRADED_BANK_PROBLEMS}; name the assignment's own, as in --problems \
         testcase-ac/testcase/boj/1726"
    );
    Ok(loaded)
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
        // A terminal shows every step. A log gets a line for each problem, so that it is not silent.
        let announced = Mutex::new(HashSet::new());
        let announce = |event: Event| {
            if let Event::Preparing { problem, .. } = event
                && !std::io::stderr().is_terminal()
                && lock(&announced).insert(problem.to_owned())
            {
                console::note(&format!("preparing the cases of {problem}"));
            }
            observer(event);
        };
        let preparation =
            engine.in_parallel(|| prepare_problems(engine, problems, &announce, judge));
        let warnings = preparation.problems.iter().flat_map(|problem| &problem.info.warnings);
        report.warnings.extend(warnings.filter(|warning| !known.contains(warning)).cloned());
        preparation
    });
    for note in &preparation.notices {
        console::note(note);
    }
    for Problem { info, .. } in preparation.problems.iter().map(Deref::deref) {
        if let Some(origin) = info.case_origin.clone() {
            let notice = CaseNotice { problem: info.id.clone(), origin };
            console::note(&notice.to_string());
            report.case_notices.push(notice);
        }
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
