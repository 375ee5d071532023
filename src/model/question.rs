//! What `grade` asks the teacher instead of guessing.

use std::sync::Arc;

use super::SuppliedFile;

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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Answer {
    /// What the teacher says by choosing it.
    pub meaning: String,
    /// The lines to add at the end of review.toml.
    pub lines: String,
    /// Whether the lines are only a pattern, which the teacher must fill in.
    pub is_pattern: bool,
    /// The files that would count, for the teacher to look at.
    pub files: Vec<SuppliedFile>,
}

/// A question, with the keys of the students who wait for its answer.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenQuestion {
    pub question: Arc<Question>,
    pub students: Vec<String>,
}

/// An answer that was chosen on the desk, and can be taken back there.
pub struct GivenAnswer {
    pub id: String,
    pub lines: String,
}

impl Question {
    /// Returns a word that names this question, for as long as it and its answers stay the same.
    pub fn id(&self) -> String {
        let lines: Vec<_> = self.answers.iter().map(|answer| &*answer.lines).collect();
        blake3::hash((lines.concat() + &self.text).as_bytes()).to_hex()[..10].to_owned()
    }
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
