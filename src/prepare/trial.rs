//! Runs a program on a case's input, the same way for judging and for making answers.

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use crate::language::Program;
use crate::model::{Case, Failure, Mode, Problem, Rerun};
use crate::sandbox::{Ends, Facts, Launch, Sandbox, SandboxError, Spool, Streams, sealed_file};
use crate::text::open_case;

/// A run whose output has not been checked.
#[derive(Debug)]
pub struct Trial {
    pub facts: Facts,
    pub failure: Option<Failure>,
    pub output: Spool,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
    pub rerun: Option<Rerun>,
}

/// A fault that is not the program's.
#[derive(Debug, thiserror::Error)]
pub enum TrialError {
    #[error("cannot use {}: {}", .0.display(), .1)]
    File(PathBuf, io::Error),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

/// Opens an input or answer as if it had been saved cleanly, unless every byte counts.
pub fn open_case_file(problem: &Problem, path: &Path) -> Result<impl Read + use<>, TrialError> {
    let raw = problem.comparison.mode == Mode::Exact;
    open_case(path, raw).map_err(|error| TrialError::File(path.to_owned(), error))
}

/// Runs the case, and runs it again alone if other work may have changed the verdict.
pub fn run_case(
    program: &Program<'_>,
    problem: &Problem,
    case: &Case,
) -> Result<Trial, TrialError> {
    let sandbox = program.sandbox();
    let first = sandbox.together(|| run_once(program, problem, case, false))?;
    let Some(rerun) = Rerun::needed(&first.facts, &problem.limits) else { return Ok(first) };
    let second = sandbox.alone(|| run_once(program, problem, case, true))?;
    // Interference only ever adds time, so the faster of two whole runs is the truer.
    let keeps_first = rerun == Rerun::NearLimit
        && first.facts.cpu <= problem.limits.time
        && (second.facts.cpu > first.facts.cpu || second.facts.stop.is_some());
    Ok(Trial { rerun: Some(rerun), ..if keeps_first { first } else { second } })
}

fn run_once(
    program: &Program<'_>,
    problem: &Problem,
    case: &Case,
    patient: bool,
) -> Result<Trial, TrialError> {
    let limits = &problem.limits;
    let stdin = sealed_file(open_case_file(problem, &case.input)?);
    let stdin = stdin.map_err(|error| TrialError::File(case.input.clone(), error))?;
    let (mut output, mut stderr) = (Spool::default(), Ends::default());
    let (setup, launch) = program.invocation(limits);
    let streams = Streams {
        stdin: stdin.as_fd(),
        stdout: &mut output,
        stderr: Some(&mut stderr),
        output_limit: limits.output,
    };
    let facts = program.sandbox().lease(&setup)?.run(&Launch { patient, ..launch }, streams)?;
    let stderr = stderr.into_bytes();
    let failure = Failure::of_run(&facts, limits, problem.any_exit_code);
    let failure = failure.map(|failure| program.diagnose(failure, &facts, limits, &stderr));
    Ok(Trial { facts, failure, output, stderr, rerun: None })
}

/// Keeps a problem's files from every program, even where they lie under a system folder.
pub fn conceal(sandbox: &Sandbox, problem: &Problem) {
    let files = problem.cases.iter().flat_map(|case| [case.input.as_path(), &case.answer]);
    let places: BTreeSet<_> =
        files.flat_map(|file| if file.is_symlink() { Some(file) } else { file.parent() }).collect();
    sandbox.hide(places.into_iter().chain([problem.path.as_path()]));
}
