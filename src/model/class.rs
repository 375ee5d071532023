//! A graded class. Gradebooks, pages and feedback are functions of these types.

use std::fmt;
use std::path::PathBuf;

use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use super::{Disclosure, Outcome, Row};

/// Everything that `grade` found, beyond the rows of the report.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    pub title: String,
    pub system: CourseSystem,
    pub problems: Vec<AssignedProblem>,
    /// In a stable order.
    pub students: Vec<GradedStudent>,
    /// Files of the download that belong to no student.
    pub unowned_files: Vec<FileUse>,
    /// What a perfect set of submissions earns.
    pub max_total: f64,
    /// The assignment's bound on what students see.
    pub disclosure: Option<Disclosure>,
    /// The most similar pairs first.
    pub similar: Vec<SimilarPair>,
    /// What changed since the last time that this class was graded.
    pub grade_changes: Vec<GradeChange>,
}

/// Where a download comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CourseSystem {
    Canvas,
    Moodle,
    Blackboard,
    /// A folder, checkout, archive or file for each student.
    #[default]
    Plain,
}

/// A problem's part in an assignment.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct AssignedProblem {
    pub id: String,
    pub title: String,
    /// What full marks on it add to the total.
    pub weight: f64,
    /// The problem's own bound on what students see.
    #[serde(skip)]
    pub feedback: Option<Disclosure>,
}

impl Class {
    /// What students see of a problem's hidden cases.
    pub fn disclosure_of(&self, problem: &str) -> Disclosure {
        let own =
            self.problems.iter().find(|task| task.id == problem).and_then(|task| task.feedback);
        Disclosure::stricter(own, self.disclosure).unwrap_or_default()
    }
}

/// Who a student is, as far as the download and the roster tell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Student {
    /// Unique in the class and the same on every run. It is the `student` of the report's rows.
    pub key: String,
    pub name: String,
    /// The course system's id first, then logins, student numbers and addresses.
    pub ids: Vec<String>,
    /// Unknown without a roster or gradebook.
    pub on_roster: Option<bool>,
}

/// One student's result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GradedStudent {
    pub student: Student,
    /// The attempt that counts, where the download has several or gives a time.
    pub attempt: Option<CountedAttempt>,
    /// One for each problem.
    pub work: Vec<Work>,
    /// Every file that the student handed in.
    pub files: Vec<FileUse>,
    /// The path that the course system expects for this student in a zip of feedback.
    pub feedback_name: Option<String>,
    /// The weighted sum of the scores. Like `total`, it is unknown if any score is.
    pub subtotal: Option<f64>,
    /// Late penalties and manual adjustments, in the order applied.
    pub changes: Vec<TotalChange>,
    pub total: Option<f64>,
}

impl GradedStudent {
    /// Also true of work that left no file, such as text typed into the course system.
    pub fn has_handed_in(&self) -> bool {
        !self.files.is_empty() || self.work.iter().any(Work::is_handed_in)
    }
}

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CountedAttempt {
    /// From 1, oldest first.
    pub number: usize,
    pub of: usize,
    pub time: Option<DateTime>,
}

/// `2 of 3, 2026-03-06 21:40:00`, or whichever part of that tells something.
impl fmt::Display for CountedAttempt {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = (self.of > 1).then(|| format!("{} of {}", self.number, self.of));
        let time = self.time.map(|time| format!("{} {}", time.date(), time.time()));
        out.write_str(&Vec::from_iter(place.into_iter().chain(time)).join(", "))
    }
}

/// One student's work on one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub row: Row,
    /// The text files that were judged.
    pub sources: Vec<Source>,
}

impl Work {
    pub fn is_handed_in(&self) -> bool {
        !matches!(self.row.outcome, Outcome::Missing(_))
    }
}

/// A source file, decoded. It is raw text, which a report makes safe.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// In order, without overlaps. Space between them belongs to none.
    pub tokens: Vec<Token>,
}

/// A range of bytes in a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub start: u32,
    pub end: u32,
    pub kind: TokenKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    Keyword,
    Name,
    Number,
    Text,
    Comment,
    Symbol,
}

/// What became of one file of the download.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FileUse {
    /// Its path in the download, through any archives.
    pub path: PathBuf,
    /// The problems that it was judged for.
    pub used_for: Vec<String>,
    /// Why not, if it was judged for none.
    pub ignored: Option<String>,
}

impl FileUse {
    /// Why the text that Blackboard adds to each attempt is ignored.
    pub const RECEIPT: &str = "Blackboard's receipt";

    /// Whether its student put it there.
    pub fn is_handed_in(&self) -> bool {
        self.ignored.as_deref() != Some(Self::RECEIPT)
    }
}

/// Points added to a total, or taken from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TotalChange {
    pub kind: TotalChangeKind,
    pub points: f64,
    /// The student sees this.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TotalChangeKind {
    Late,
    Adjustment,
}

/// Two submissions that have much in common: a lead for a person to read, never a penalty.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SimilarPair {
    pub problem: String,
    /// Their keys.
    pub students: [String; 2],
    /// From 0 to 1.
    pub similarity: f64,
    pub passages: Vec<[Passage; 2]>,
}

/// Lines of one of a submission's sources, counted from 1, both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Passage {
    pub source: usize,
    pub first_line: u32,
    pub last_line: u32,
}

/// A total or a score that differs from last time.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GradeChange {
    pub student: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub reasons: Vec<String>,
}
