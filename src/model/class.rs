//! A graded class. Gradebooks, pages and feedback are functions of these types.
//!
//! "The download" is all that the class handed in, as its course system exports it.
//!
//! Each student has one [`Work`] for each of the class's problems, in the same order. Nothing here
//! is serialised: the JSON reports and the out folder spell out formats of their own.

use std::fmt;
use std::path::PathBuf;

use jiff::civil::DateTime;

use super::{
    Advice, Criterion, Disclosure, LineComment, Marking, OpenQuestion, Outcome, Override, Row,
    Similarity, Source,
};

/// Everything that `grade` found about one assignment.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    /// The assignment's title.
    pub title: String,
    pub system: CourseSystem,
    pub problems: Vec<AssignedProblem>,
    /// Whether any other problem could not be loaded, which makes every total unknown.
    pub has_broken_problem: bool,
    pub rubric: Vec<Criterion>,
    /// The students, in the natural order of their keys.
    pub students: Vec<GradedStudent>,
    /// The files of the download that belong to no student.
    pub unowned_files: Vec<FileUse>,
    /// What the teacher must settle before every student has a total, and every cell its grade.
    pub questions: Vec<OpenQuestion>,
    /// The total that full marks on every problem and criterion earn.
    pub max_total: f64,
    /// The assignment's limit on what students see of hidden cases.
    pub disclosure: Option<Disclosure>,
    pub similar: Similarity,
    /// The students who got the same advice on a problem.
    pub advice_groups: Vec<AdviceGroup>,
    /// The ids of the problems on which students fail, and are shown no case that says why.
    pub needing_sample: Vec<String>,
    /// The grades that changed since the last time that this class was graded.
    pub grade_changes: Vec<GradeChange>,
    /// If none did, those of the last run in which any did.
    pub earlier_grade_changes: Vec<GradeChange>,
}

impl Class {
    /// Returns whether nothing is left to ask, and every student has a total or is to have none.
    pub fn is_settled(&self) -> bool {
        self.questions.is_empty()
            && self
                .students
                .iter()
                .all(|graded| graded.total.is_some() || graded.no_total.is_some())
    }

    /// Returns what students see of a problem's hidden cases.
    pub fn disclosure_of(&self, problem: &AssignedProblem) -> Disclosure {
        Disclosure::stricter(problem.disclosure, self.disclosure).unwrap_or_default()
    }
}

/// The system that a download, a roster or a gradebook comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CourseSystem {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    /// No system: each student has a folder, checkout, archive or file.
    #[default]
    Plain,
}

/// A problem's part in an assignment.
#[derive(Clone, Debug, PartialEq)]
pub struct AssignedProblem {
    pub id: String,
    pub title: String,
    /// The points that full marks on this problem add to the total.
    pub weight: f64,
    /// The problem's own limit on what students see of hidden cases.
    pub disclosure: Option<Disclosure>,
}

/// Who a student is, according to the download and the roster.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Student {
    /// The name by which reports refer to the student. It is unique in the class, and the same on
    /// every run.
    pub key: String,
    /// The student's real name. It may be empty.
    pub name: String,
    /// The course system's id first, then logins, student numbers and addresses.
    pub ids: Vec<String>,
    /// Whether a roster or gradebook lists the student. It is `None` if neither was given.
    pub on_roster: Option<bool>,
}

impl Student {
    /// Returns the real name, or the key if no name is known.
    pub fn display_name(&self) -> &str {
        if self.name.is_empty() { &self.key } else { &self.name }
    }

    /// Returns whether there is a roster, and it lacks this student.
    pub fn is_unlisted(&self) -> bool {
        self.on_roster == Some(false)
    }
}

/// One student's result.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GradedStudent {
    pub student: Student,
    /// The group whose work this is.
    pub group: Option<GroupWork>,
    /// The attempt that counts, if the download has several or gives a time.
    pub attempt: Option<CountedAttempt>,
    /// The work on each of the class's problems, in their order.
    pub work: Vec<Work>,
    /// Every file that the student handed in.
    pub files: Vec<FileUse>,
    /// The path that the course system expects for this student in a zip of feedback.
    pub feedback_name: Option<String>,
    /// Whether another student of the class has the same name.
    pub has_namesake: bool,
    pub timing: Timing,
    pub marking: Marking,
    /// The weighted sum of the scores, plus the rubric's points. Like `total`, it is unknown if any score is.
    pub subtotal: Option<f64>,
    /// The late penalty and the teacher's adjustments, in the order in which they were applied.
    pub changes: Vec<TotalChange>,
    pub total: Option<f64>,
    /// Why there is no total, if the reason is not among the results or the marks.
    pub no_total: Option<&'static str>,
}

/// When the attempt that counts came, as far as that matters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timing {
    /// What being late costs, which may be nothing. It is `None` unless the attempt is known to be late.
    pub penalty: Option<Penalty>,
    /// Whether the attempt may be late, and the cost is not known.
    pub is_unknown: bool,
    /// The student's own deadline, as text, if they have an extension.
    pub extension: Option<String>,
}

/// What being late costs an attempt, which may be nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Penalty {
    /// The percentage of the earned points that is lost.
    pub percent: f64,
    /// The explanation that the student reads.
    pub reason: String,
}

/// The work that several students share.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupWork {
    pub name: String,
    /// The work's key in the download, which tells apart two groups of one name.
    pub key: String,
}

impl GradedStudent {
    /// Takes the total away, with the penalty that was computed from it.
    pub fn withhold_total(&mut self, reason: &'static str) {
        self.changes.retain(|change| change.kind != TotalChangeKind::Late);
        self.subtotal = None;
        self.total = None;
        self.no_total = Some(reason);
    }

    /// Yields the row for each of the class's problems, in their order.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.work.iter().map(|work| &work.row)
    }

    /// Yields the rows without a score that the teacher is not asked about, such as judge errors.
    pub fn unasked_rows(&self) -> impl Iterator<Item = &Row> {
        let unscored = self.work.iter().filter(|work| work.score().is_none());
        unscored.map(|work| &work.row).filter(|row| row.judgement().is_some())
    }

    /// Returns the name to show to staff, who must be able to tell namesakes apart.
    pub fn distinct_name(&self) -> String {
        let name = self.student.display_name();
        if self.has_namesake { format!("{name} ({})", self.student.key) } else { name.to_owned() }
    }

    /// Returns the name under which review.toml has the marks of this work. A group's members share it.
    pub fn work_key(&self) -> &str {
        self.group.as_ref().map_or(&self.student.key, |group| &group.key)
    }

    /// Returns a word that stands for the student in an address, and does not give their name away.
    pub fn anonymous_id(&self) -> String {
        short_hash(&self.student.key)
    }

    /// Returns a short hash of the work on the problem at this index, or on all problems. Teachers keep
    /// these in review.toml, so the way in which it is made must not change.
    pub fn version(&self, problem: Option<usize>) -> String {
        if let Some(index) = problem {
            return self.work[index].version.clone();
        }
        let mut versions: Vec<_> = self.work.iter().map(|work| &*work.version).collect();
        versions.sort_unstable();
        short_hash(&versions.concat())
    }

    pub fn has_change(&self, kind: TotalChangeKind) -> bool {
        self.changes.iter().any(|change| change.kind == kind)
    }

    /// Returns whether the student handed in anything. That includes work that left no file, such
    /// as text typed into the course system.
    pub fn has_handed_in(&self) -> bool {
        !self.files.is_empty() || self.work.iter().any(Work::is_handed_in)
    }
}

/// Which of a student's attempts counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CountedAttempt {
    /// The attempt's number, where the oldest is 1.
    pub number: usize,
    /// The number of attempts that the student made.
    pub of: usize,
    pub time: Option<DateTime>,
}

/// Writes `2 of 3, 2026-03-06 21:40:00`, without `1 of 1` and without an unknown time.
impl fmt::Display for CountedAttempt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut parts = Vec::new();
        if self.of > 1 {
            parts.push(format!("{} of {}", self.number, self.of));
        }
        if let Some(time) = self.time {
            parts.push(format!("{} {}", time.date(), time.time()));
        }
        out.write_str(&parts.join(", "))
    }
}

/// One student's work on one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub row: Row,
    /// The text files that were judged.
    pub sources: Vec<Source>,
    /// A short hash of what was handed in, which shows whether a mark was given to this very work. It
    /// is empty if nothing was.
    pub version: String,
    pub overridden: Option<Override>,
    pub comments: Vec<LineComment>,
}

fn short_hash(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_hex()[..12].to_owned()
}

impl Work {
    pub fn new(row: Row, sources: Vec<Source>) -> Self {
        let texts: Vec<_> = sources.iter().map(|source| source.text.replace('\r', "")).collect();
        let version = if texts.is_empty() { String::new() } else { short_hash(&texts.join("\0")) };
        Self { row, sources, version, overridden: None, comments: Vec::new() }
    }

    /// Returns the score that counts: the teacher's, or else the one from judging.
    pub fn score(&self) -> Option<f64> {
        self.overridden.as_ref().map(|it| it.score).or(self.row.score())
    }

    /// Returns what that score adds to a total in which full marks are worth `weight`.
    pub fn points(&self, weight: f64) -> Option<f64> {
        Some(self.row.weighted(self.score()?, weight))
    }

    pub fn is_handed_in(&self) -> bool {
        !matches!(self.row.outcome, Outcome::Missing(_))
    }
}

/// What became of one file of the download.
#[derive(Clone, Debug, PartialEq)]
pub struct FileUse {
    /// The file's path in the download, through any archives.
    pub path: PathBuf,
    /// The ids of the problems that the file was judged for.
    pub used_for: Vec<String>,
    /// The reason why the file was judged for no problem, if it was not.
    pub ignored: Option<String>,
}

impl FileUse {
    /// The reason for ignoring the text file that Blackboard adds to each attempt.
    pub const RECEIPT: &str = "Blackboard's receipt";

    /// Returns whether the student handed the file in, as opposed to the course system adding it.
    pub fn is_handed_in(&self) -> bool {
        self.ignored.as_deref() != Some(Self::RECEIPT)
    }

    pub fn mark_ignored(&mut self, reason: &str) {
        self.used_for.clear();
        self.ignored = Some(reason.to_owned());
    }
}

/// Points that are added to a total, or taken from it.
#[derive(Clone, Debug, PartialEq)]
pub struct TotalChange {
    pub kind: TotalChangeKind,
    pub points: f64,
    /// The explanation that the student reads.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TotalChangeKind {
    Late,
    /// A change that the teacher wrote in tribunal.toml.
    Adjustment,
}

/// The students who fail one problem for the same reason.
#[derive(Clone, Debug, PartialEq)]
pub struct AdviceGroup {
    pub problem: String,
    /// Their advice, without what differs between them.
    pub advice: Advice,
    /// Their keys.
    pub students: Vec<String>,
    /// The setting of problem.toml that would tolerate the cause.
    pub setting: Option<&'static str>,
    /// The scores on this problem that the setting would raise, whoever they belong to.
    pub moves: Vec<ScoreMove>,
}

/// What a setting would do to one student's score on one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct ScoreMove {
    pub student: String,
    pub before: f64,
    pub after: f64,
    /// Whether `after` is full marks.
    pub is_full: bool,
}

/// A student whose total, or whose score on some problem, differs from that of the last run.
#[derive(Clone, Debug, PartialEq)]
pub struct GradeChange {
    /// The student's key.
    pub student: String,
    /// The total in the last run.
    pub before: Option<f64>,
    /// The total in this run.
    pub after: Option<f64>,
    pub reasons: Vec<String>,
}
