//! Why a case cannot be made.

use std::io;

use crate::exam::ExamError;
use crate::language::{BuildError, Program};
use crate::model::Failure;
use crate::sandbox::SandboxError;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot make the input of case {0}: {1}")]
    Input(String, String),
    #[error("`{0}` {1}")]
    Generator(String, String),
    #[error(
        "declared cases differ from their pins:\n  {0}\nundo the change, or accept it with: tribunal generate {1} --update"
    )]
    Drift(String, String),
    #[error("cannot make the answer of case {0}: the solution {1} {2}")]
    Answer(String, String, String),
    #[error(
        "answers are missing, and no solution that is labelled as right can make them; add one"
    )]
    NoSolution,
    #[error("answers are missing, and the solution {0} that makes them cannot be built\n{1}")]
    Solution(String, BuildError),
    #[error("cannot store a case: {0}; free some space, or set TRIBUNAL_CACHE to another folder")]
    Store(#[from] io::Error),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Exam(#[from] ExamError),
    #[error(transparent)]
    Sandbox(#[from] SandboxError),
}

pub fn failed(failure: &Failure, program: &Program<'_>, stderr: &[u8]) -> String {
    format!("failed: {}\n{}", failure.message, program.excerpt(stderr))
}
