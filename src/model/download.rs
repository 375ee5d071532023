//! A class's download, which is the course system's export of all that was handed in.
//! `class::intake` reads from it who handed in which files for which problem. Nothing in it has
//! been judged yet.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};

use super::{
    CourseSystem, FileUse, Outcome, Penalty, Question, SourceRoles, Student, SuppliedFile,
};

/// Everything that a class handed in for one assignment.
#[derive(Debug, Default, PartialEq)]
pub struct Download {
    pub system: CourseSystem,
    /// Whether it is the data of `serve`, where each submission is a whole program for a known problem.
    pub is_from_server: bool,
    /// One hand-in for each student, in the natural order of their keys.
    pub hand_ins: Vec<HandIn>,
    /// The files that belong to no student.
    pub unowned_files: Vec<FileUse>,
}

/// All that one student handed in. Each member of a group has a copy of the group's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HandIn {
    pub student: Student,
    /// The attempts, oldest first. A student who is only on the roster has none.
    pub attempts: Vec<Attempt>,
    /// The path that the course system expects for this work in a zip of feedback. If it ends in
    /// `.zip`, the feedback must be packed as a zip.
    pub feedback_name: Option<String>,
    /// The names that the work has in the download, by which review.toml refers to it. There are
    /// several if the teacher has joined hand-ins, and none if nothing was handed in.
    pub download_keys: Vec<String>,
    /// Where its files can be read, which is how a change to them is noticed.
    pub disk_paths: Vec<PathBuf>,
    /// Whether it lies in a course system's download under a name that the system did not give it.
    pub is_stray: bool,
    pub group: Option<StudentGroup>,
    /// The student's index among those that the roster and the gradebook list.
    pub listed_at: Option<usize>,
    /// Whether the course system's sheet says that the student submitted something.
    pub sheet_shows_submission: bool,
    /// Whether the work has changed since one of the teacher's decisions about it.
    pub has_changed_since_decision: bool,
    /// Whether the teacher enters this student's grade, so that their work raises no question.
    pub is_graded_by_hand: bool,
    /// What the teacher is asked about this student.
    pub questions: Vec<Arc<Question>>,
    /// The reason that the student reads, if they can have no total whatever their work earns.
    pub no_total: Option<&'static str>,
}

/// The group whose work a hand-in is.
#[derive(Clone, Debug, PartialEq)]
pub struct StudentGroup {
    pub name: String,
    /// Whether the course system knows the group, and so treats its members as one.
    pub is_in_course_system: bool,
}

impl HandIn {
    /// Leaves the student without a total until `question` is answered.
    pub fn hold_for(&mut self, question: Arc<Question>) {
        self.questions.push(question);
        self.no_total.get_or_insert("the teacher has yet to say what was handed in");
    }
}

/// The files that a student handed in at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attempt {
    /// The time by the course system's clock, whose time zone is not in the download.
    pub time: Option<DateTime>,
    /// The same time, if it is known beyond doubt even in an hour that the clocks show twice.
    pub exact_time: Option<Timestamp>,
    /// Whether the course system says that the attempt was late, without saying by how much.
    pub marked_late: bool,
    /// Whether the course system would have said so, and has not.
    pub marked_on_time: bool,
    /// The extension that the course system has granted the student.
    pub extension: Option<Extension>,
    /// How long after the assignment's deadline the attempt came, if the teacher has said so.
    pub stated_delay: Option<SignedDuration>,
    /// Whether the teacher has said that this attempt counts.
    pub is_chosen: bool,
    /// What was found for each problem, in order. It is empty if the attempt is set aside.
    pub work: Vec<MatchedWork>,
    /// The indices of the problems whose submission was preferred to another version of it.
    pub with_other_version: Vec<usize>,
    pub files: Vec<FileUse>,
    /// The files that can be read, each with its path in the download as its name.
    pub readable_files: Vec<SuppliedFile>,
    /// Whether another attempt counts instead. Only a dry run sets this.
    pub is_set_aside: bool,
    /// The cost of being late. Only a dry run sets this.
    pub penalty: Option<Penalty>,
}

/// A later deadline for one student.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extension {
    /// The new deadline, by the course system's clock.
    Until(DateTime),
    /// There is an extension, but its date is in a form that Tribunal cannot read.
    Unreadable,
}

/// The submission that an attempt has for one problem. Each variant without a submission holds the
/// reason, which the student reads.
#[derive(Clone, Debug, PartialEq)]
pub enum MatchedWork {
    /// There is exactly one submission.
    Found {
        /// A source or a folder, with files under their real names. It may lie in the cache.
        path: PathBuf,
        /// The submission's path in the download, by which reports name it.
        shown: String,
        roles: Box<SourceRoles>,
        /// The files in `path` that seem to be this program's, which reports show and compare. It is
        /// empty if `path` is one source.
        program_files: Vec<PathBuf>,
        /// The id of the language that the student chose, if they were asked for one.
        language: Option<String>,
    },
    Missing(String),
    Ambiguous(String),
    Unreadable(String),
}

impl MatchedWork {
    /// Returns the outcome if there is no submission to judge.
    pub fn unjudged_outcome(&self) -> Option<Outcome> {
        match self.clone() {
            Self::Found { .. } => None,
            Self::Missing(reason) => Some(Outcome::Missing(reason)),
            Self::Ambiguous(reason) => Some(Outcome::Ambiguous(reason)),
            Self::Unreadable(reason) => Some(Outcome::Unreadable(reason)),
        }
    }
}
