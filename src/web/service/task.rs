//! The work that waits in the queue, and the programs that users hand in.

use std::sync::Arc;

use super::{Code, ProgressKey, ServedProblem};

/// Code, with the ids of its problem and its language.
pub struct SubmittedCode {
    pub problem: String,
    pub language: String,
    pub code: Code,
}

pub enum Task {
    /// The id of a pending submission, which is read from the database when its turn comes.
    Submission(i64),
    Run(Box<RunRequest>),
}

/// A request to try a program without submitting it.
pub struct RunRequest {
    pub key: ProgressKey,
    /// The problem as it was when the run was asked for.
    pub problem: Arc<ServedProblem>,
    pub program: SubmittedCode,
    pub input: RunInput,
    /// This is false for a student in a contest, for whose inputs the reference solution must give
    /// no answers.
    pub may_use_reference: bool,
    /// Whether staff asked for the run. Only they may read why an input is not valid.
    pub is_for_staff: bool,
}

/// What a run gives to the program.
pub enum RunInput {
    Samples,
    /// An input that the user typed.
    Own(String),
    /// Generated inputs, until the program fails on one. It holds the id of the program's submission.
    Search(i64),
}
