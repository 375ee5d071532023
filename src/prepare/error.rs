//! The reasons why a case's input or answer cannot be made.

use std::io;

use crate::language::{BuildError, Program};
use crate::model::Failure;
use crate::runner::RunError;
use crate::sandbox::SandboxError;

#[derive(Debug, thiserror::Error)]
pub enum PrepareError {
    #[error("cannot make the input of case {case}: {cause}")]
    Input { case: String, cause: String },
    #[error("`{command}` {cause}")]
    Generator { command: String, cause: String },
    #[error(
        "declared cases differ from their pins:\n  {changes}\n\
         undo the change, or accept it with: tribunal generate {problem} --update"
    )]
    Drift { changes: String, problem: String },
    #[error("cannot make the answer of case {case}: the solution {solution} {cause}")]
    Answer { case: String, solution: String, cause: String },
    #[error(
        "two runs of the reference {solution} differ on case {case}, so its answer cannot be pinned; \
         look for an unset variable, or for random numbers without a fixed seed"
    )]
    Unsteady { case: String, solution: String },
    #[error(
        "answers are missing, and no solution that is labelled as right can make them; add one"
    )]
    NoSolution,
    #[error("answers are missing, and the solution {0} that makes them cannot be built\n{1}")]
    Solution(String, BuildError),
    #[error("it cannot be judged reliably, since no right solution passes its samples here; {0}")]
    NoSolutionPasses(String),
    #[error(
        "it cannot be judged reliably, since half of its inputs or more are unsound; for one, {0}"
    )]
    UnsoundInputs(String),
    #[error("{0}")]
    Suite(String),
    #[error("cannot store a case: {0}; free some space, or set TRIBUNAL_CACHE to another folder")]
    Store(#[from] io::Error),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

/// Says how a program failed, in words that follow its name, with an excerpt of its error output.
pub fn describe_failure(failure: &Failure, program: &Program<'_>, stderr: &[u8]) -> String {
    format!("failed: {}\n{}", failure.message, program.stderr_excerpt(stderr))
}
