//! The reasons why a stress test cannot go on. None of them is the tested program's fault.

use crate::language::BuildError;
use crate::runner::RunError;

/// Why a problem cannot be stress-tested, or why one input cannot be tried.
///
/// `InvalidInput` and `InputTooLarge` concern only one input. A search counts them and goes on, so
/// it never returns them. In `NoInputs`, `OnlyFixedInputs`, `UnusableValidator`, `NoReference`, `CasesHaveFiles` and `ScoresInPoints`, the
/// string is the problem's path.
#[derive(Debug, thiserror::Error)]
pub enum StressError {
    /// The shape, a validator or the reference rules the input out, or it is a hidden case.
    #[error("{0}")]
    InvalidInput(String),
    #[error("the reference exceeds the time or memory limit")]
    InputTooLarge,
    #[error(
        "{0} has no way to make inputs; give its problem.toml a `shape`, a `generator` or a testlib `validator`"
    )]
    NoInputs(String),
    #[error(
        "{0} has no generator and no validator, so no inputs can be made; try your own with `tribunal run`"
    )]
    OnlyFixedInputs(String),
    #[error(
        "{0} has a validator that uses more of testlib than Tribunal can make inputs from; \
         give the problem a `shape` or a `generator`"
    )]
    UnusableValidator(String),
    #[error(
        "{0} has no reference or accepted solution to compare with; name one with --against SOLUTION"
    )]
    NoReference(String),
    #[error("{0} has cases with arguments or files of their own, which a new input would lack")]
    CasesHaveFiles(String),
    #[error(
        "{0} has a checker that scores in points, and a new input has no worth to hold those against; \
         have it score in fractions or percent"
    )]
    ScoresInPoints(String),
    #[error("the reference {0} cannot be built\n{1}")]
    ReferenceBuild(String, BuildError),
    #[error("no answers can come from {name}, since it gets {failure}\nmend it or the case")]
    UnsoundReference { name: String, failure: String },
    #[error(
        "the reference {name} fails on a generated input: {failure}\n{input}\n\
         mend it, or rule such inputs out with the shape or a validator"
    )]
    ReferenceFailed { name: String, failure: String, input: String },
    /// Holds the number of inputs that were passed over, and the reason for the last of them.
    #[error("no valid input came of {0} tries: {1}")]
    NoValidInput(u64, String),
    /// The problem's generator, validator or checker failed.
    #[error("{0}")]
    Tool(String),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Run(#[from] RunError),
    #[error("cannot hold an input in memory: {0}")]
    Io(#[from] std::io::Error),
}
