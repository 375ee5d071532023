//! A class's download, as intake found it. Nothing has been judged.

use std::path::PathBuf;

use jiff::civil::DateTime;

use super::{CourseSystem, FileUse, Student};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Download {
    pub system: CourseSystem,
    /// In a stable order.
    pub hand_ins: Vec<HandIn>,
    /// Files that belong to no student.
    pub unowned_files: Vec<FileUse>,
}

/// All that one student handed in.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HandIn {
    pub student: Student,
    /// Oldest first. Empty for a student who is only on the roster.
    pub attempts: Vec<Attempt>,
    /// The path that the course system expects for this student in a zip of feedback.
    pub feedback_name: Option<String>,
}

/// The files that a student handed in at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attempt {
    /// By the course system's clock, whose time zone it does not tell.
    pub time: Option<DateTime>,
    /// Set where the course system says that it was late, but not by how much.
    pub marked_late: bool,
    /// What the course system has granted its student.
    pub extension: Option<Extension>,
    /// One for each problem, unless it is set aside.
    pub work: Vec<MatchedWork>,
    pub files: Vec<FileUse>,
    /// Whether another attempt counts instead. Like `penalty`, it is set for a dry run.
    pub is_set_aside: bool,
    pub penalty: Option<Penalty>,
}

/// A later deadline for one student.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    /// By the course system's clock.
    Until(DateTime),
    /// Its date is written in a form that is not read.
    Unreadable,
}

/// What being late costs an attempt, which may be nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Penalty {
    /// Of the points earned.
    pub percent: f64,
    /// The student sees this.
    pub reason: String,
}

/// What an attempt holds for one problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MatchedWork {
    One {
        /// A source or a folder, with files under their real names. It may lie in the cache.
        path: PathBuf,
        /// Where it lies in the download.
        shown: String,
        /// The source or class where it starts, if another of its files could be taken for that.
        entry: Option<String>,
    },
    /// With what to tell the student.
    Nothing(String),
    Ambiguous(String),
    Unreadable(String),
}
