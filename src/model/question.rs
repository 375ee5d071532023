//! What `grade` asks the teacher instead of guessing.

use std::sync::Arc;

/// A doubt that keeps a total or a gradebook's cell empty until the teacher settles it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Question {
    pub kind: QuestionKind,
    /// What is in doubt, in whole sentences. It holds students' names and files' names as they are.
    pub text: String,
    pub answers: Vec<Answer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum QuestionKind {
    /// Whether a decision still holds, although the work has changed.
    ChangedWork,
    /// Whose work a hand-in is.
    Owner,
    /// Whether a student really handed in nothing.
    Absence,
    /// Which attempts count.
    Attempts,
    /// Which file is the program for a problem.
    Program,
    Lateness,
    /// Whether to replace what the gradebook already has.
    Cell,
}

/// One way to settle a question.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Answer {
    /// What the teacher says by choosing it.
    pub meaning: String,
    /// The lines to add at the end of review.toml.
    pub lines: String,
}

/// A question, with the keys of the students who wait for its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenQuestion {
    pub question: Arc<Question>,
    pub students: Vec<String>,
}

impl QuestionKind {
    /// Returns the word by which reports name the kind.
    pub fn id(self) -> &'static str {
        match self {
            Self::Owner => "owner",
            Self::Absence => "absence",
            Self::Attempts => "attempts",
            Self::Program => "program",
            Self::Lateness => "lateness",
            Self::Cell => "cell",
            Self::ChangedWork => "changed-work",
        }
    }
}
