//! Runs a program on a case's input, the same way for judging and for making answers.

use std::io::{self, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use crate::language::{Program, Run};
use crate::model::{Case, Failure, Mode, Problem};
use crate::sandbox::{Ends, Facts, SandboxError, sealed_file};
use crate::text::open_case;

/// A run whose output has not been checked.
#[derive(Clone, Debug)]
pub struct Trial {
    pub facts: Facts,
    pub failure: Option<Failure>,
    pub output: Vec<u8>,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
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

pub fn run_case(
    program: &Program<'_>,
    problem: &Problem,
    case: &Case,
) -> Result<Trial, TrialError> {
    let stdin = sealed_file(open_case_file(problem, &case.input)?);
    let stdin = stdin.map_err(|error| TrialError::File(case.input.clone(), error))?;
    let (mut output, mut stderr) = (Vec::new(), Ends::default());
    let Run { facts, failure } = program.run(
        &problem.limits,
        problem.any_exit_code,
        stdin.as_fd(),
        &mut output,
        &mut stderr,
    )?;
    let stderr = stderr.into_bytes();
    let failure =
        failure.map(|failure| program.diagnose(failure, &facts, &problem.limits, &stderr));
    Ok(Trial { facts, failure, output, stderr })
}
