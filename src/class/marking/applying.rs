//! Gives each student the entries that are about them, and counts their total again.
//!
//! An entry that the desk wrote names the version of the work that was marked. If that has changed, or
//! the entry no longer fits the rubric, the student has no total until the teacher has looked again. An
//! entry without a version was written by hand, so one that fits nothing is an error.

use std::collections::HashMap;

use super::entries::{Entry, Given, Marks};
use crate::class::policy::count_total;
use crate::class::review::quote;
use crate::class::sheets::messages::{quoted_list, warn_about};
use crate::class::sheets::refers_to;
use crate::model::{
    Class, Criterion, CriterionResult, GradedStudent, LineComment, MarkDoubt, Marking, Note,
    Override, Work,
};
use crate::text::Diagnostic;

/// What an entry is about in the assignment as it is now.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Criterion(usize),
    Problem(usize),
    Student,
    /// The entry is an override that may be the student's, under a name that is not graded now.
    Stray,
}

/// A name in an entry that the assignment lacks.
enum Unknown<'a> {
    Student(&'a String),
    Problem(&'a String),
    Criterion(&'a String),
    Mark(&'a String, &'a Criterion),
}

/// A comment remembers this many characters of its line.
const MAX_CODE_CHARS: usize = 120;

impl Marks {
    /// Replaces all marking in the class. Returns warnings about the entries that apply to nothing.
    pub fn apply(&self, class: &mut Class) -> Result<Vec<String>, Diagnostic> {
        let mut warnings = Vec::new();
        let by_student = self.by_student(class, &mut warnings)?;
        let mut students = std::mem::take(&mut class.students);
        for (graded, entries) in students.iter_mut().zip(by_student) {
            mark_student(graded, &entries, class);
            count_total(graded, &class.problems, class.has_broken_problem);
        }
        class.students = students;
        Ok(warnings)
    }

    /// Returns the entries of each of the class's students.
    pub(super) fn by_student(
        &self,
        class: &Class,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Vec<(&Entry, Subject)>>, Diagnostic> {
        let mut by_name: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, graded) in class.students.iter().enumerate() {
            by_name.entry(graded.work_key()).or_default().push(index);
        }

        let mut by_student = vec![Vec::new(); class.students.len()];
        let mut unknown_names = Vec::new();
        for entry in &self.entries {
            let students =
                by_name.entry(&entry.about).or_insert_with(|| only_student(&entry.about, class));
            let students = self.with_group(entry, students, class)?;
            let found = match subject_of(entry, class) {
                Ok(_) if students.is_empty() => Err(Unknown::Student(&entry.about)),
                found => found,
            };
            let (students, subject) = match found {
                Ok(subject) => (students, subject),
                Err(unknown) if entry.work.is_none() => {
                    let hint = unknown.hint(class);
                    return Err(self.file.error(entry.span.clone(), unknown.title(), hint));
                }
                Err(unknown) => {
                    if !unknown_names.contains(&unknown.name()) {
                        unknown_names.push(unknown.name());
                    }
                    (possible_owners(entry, students, class), Subject::Stray)
                }
            };
            for index in students {
                by_student[index].push((entry, subject));
            }
        }
        warn_about(
            warnings,
            "review.toml has marks for these, which are not graded now:",
            &unknown_names,
        );
        Ok(by_student)
    }

    /// Returns all who share an entry that names these students. A group has one feedback, so only a
    /// note can be about one member. The desk wrote such an entry before the group was known.
    fn with_group(
        &self,
        entry: &Entry,
        students: &[usize],
        class: &Class,
    ) -> Result<Vec<usize>, Diagnostic> {
        let [only] = *students else { return Ok(students.to_vec()) };
        let graded = &class.students[only];
        if graded.group.is_none() || matches!(entry.given, Given::Note(_)) {
            return Ok(vec![only]);
        }
        let key = graded.work_key();
        let mut members = Vec::from_iter(0..class.students.len());
        members.retain(|&index| class.students[index].work_key() == key);
        if members.len() > 1 && entry.work.is_none() {
            let title = format!("`{}` shares the marks of a group", entry.about);
            let hint = format!("write `about = {}`, or give one member an adjustment", quote(key));
            return Err(self.file.error(entry.span.clone(), title, hint));
        }
        Ok(members)
    }
}

/// Returns the students whose total may lack an entry that applies to nothing. Only an override can be
/// missed unnoticed. If its student is unknown, it may belong to anybody with the same work.
fn possible_owners(entry: &Entry, named: Vec<usize>, class: &Class) -> Vec<usize> {
    if !matches!(entry.given, Given::Override { .. }) {
        return Vec::new();
    }
    if !named.is_empty() {
        return named;
    }
    let is_same =
        |work: &Work| !work.version.is_empty() && entry.work.as_ref() == Some(&work.version);
    let everybody = 0..class.students.len();
    everybody.filter(|&index| class.students[index].work.iter().any(is_same)).collect()
}

/// Returns the index of the student with this id or name, if there is exactly one.
fn only_student(name: &str, class: &Class) -> Vec<usize> {
    let mut found: Vec<_> = (0..class.students.len()).collect();
    found.retain(|&index| refers_to(name, &class.students[index].student));
    if found.len() == 1 { found } else { Vec::new() }
}

fn subject_of<'a>(entry: &'a Entry, class: &'a Class) -> Result<Subject, Unknown<'a>> {
    match &entry.given {
        Given::Mark { criterion, mark } => {
            let index = class.rubric.iter().position(|known| known.id == *criterion);
            let index = index.ok_or(Unknown::Criterion(criterion))?;
            let criterion = &class.rubric[index];
            match mark {
                Some(mark) if entry.work.is_none() && !criterion.has_mark(mark) => {
                    Err(Unknown::Mark(mark, criterion))
                }
                _ => Ok(Subject::Criterion(index)),
            }
        }
        Given::Override { problem, .. } | Given::Comment { problem, .. } => {
            let index = class.problems.iter().position(|known| known.id == *problem);
            index.map(Subject::Problem).ok_or(Unknown::Problem(problem))
        }
        Given::Note(_) => Ok(Subject::Student),
    }
}

impl<'a> Unknown<'a> {
    fn name(&self) -> &'a String {
        let (Self::Student(name)
        | Self::Problem(name)
        | Self::Criterion(name)
        | Self::Mark(name, _)) = *self;
        name
    }

    fn title(&self) -> String {
        let kind = match self {
            Self::Student(_) => "student, or more than one",
            Self::Problem(_) => "problem",
            Self::Criterion(_) => "criterion",
            Self::Mark(..) => "mark",
        };
        format!("`{}` names no {kind}", self.name())
    }

    fn hint(&self, class: &Class) -> String {
        match self {
            Self::Student(_) => "use a key that --dry-run shows".to_owned(),
            Self::Problem(_) => {
                format!("the problems are {}", quoted_list(class.problems.iter().map(|it| &it.id)))
            }
            Self::Criterion(_) => {
                format!("the rubric has {}", quoted_list(class.rubric.iter().map(|it| &it.id)))
            }
            Self::Mark(_, criterion) => {
                format!("its marks are {}", quoted_list(criterion.marks.iter().map(|it| &it.id)))
            }
        }
    }
}

impl Subject {
    /// Returns the version of the part of a student's work that this is about.
    pub fn version(self, graded: &GradedStudent, class: &Class) -> String {
        match self {
            Self::Criterion(index) => graded.version(class.rubric[index].problem),
            Self::Problem(index) => graded.version(Some(index)),
            Self::Student | Self::Stray => graded.version(None),
        }
    }
}

/// Returns why an entry may no longer hold for a student.
pub(super) fn doubt_about(
    entry: &Entry,
    subject: Subject,
    graded: &GradedStudent,
    class: &Class,
) -> Option<MarkDoubt> {
    match (&entry.given, subject) {
        (_, Subject::Stray) => return Some(MarkDoubt::StrayOverride),
        (Given::Mark { mark: Some(id), .. }, Subject::Criterion(index))
            if !class.rubric[index].has_mark(id) =>
        {
            return Some(MarkDoubt::RemovedMark);
        }
        (Given::Override { of: Some(of), .. }, Subject::Problem(index))
            if *of != graded.work[index].row.max_score =>
        {
            return Some(MarkDoubt::ChangedMaximum);
        }
        _ => {}
    }
    let is_changed = !matches!(subject, Subject::Student)
        && entry.work.as_ref().is_some_and(|work| *work != subject.version(graded, class));
    is_changed.then_some(MarkDoubt::ChangedSource)
}

fn mark_student(graded: &mut GradedStudent, entries: &[(&Entry, Subject)], class: &Class) {
    let mut marking = Marking::default();
    for work in &mut graded.work {
        work.overridden = None;
        work.comments.clear();
    }
    for &(entry, subject) in entries {
        let mut doubts = Vec::from_iter(doubt_about(entry, subject, graded, class));
        let id = entry.id.clone();
        match (entry.given.clone(), subject) {
            (Given::Override { score, reason, .. }, Subject::Problem(index)) => {
                let work = &mut graded.work[index];
                let earlier = work.overridden.replace(Override { score, reason });
                if earlier.is_some_and(|earlier| earlier.score != score) {
                    doubts.push(MarkDoubt::TwoOverrides);
                }
                if score > work.row.max_score {
                    doubts.push(MarkDoubt::OverrideAboveMaximum);
                }
            }
            (Given::Comment { file, line, code, text, .. }, Subject::Problem(index)) => {
                let work = &mut graded.work[index];
                let line = code.map_or(Some(line), |code| find_line(work, &file, line, &code));
                work.comments.push(LineComment { id, file, line, text });
            }
            (Given::Note(text), _) => marking.notes.push(Note { id, text }),
            _ => {}
        }
        doubts.retain(|doubt| !marking.doubts.contains(doubt));
        marking.doubts.extend(doubts);
    }
    for index in 0..class.rubric.len() {
        marking.criteria.push(criterion_result(index, entries, graded, class));
    }
    graded.marking = marking;
}

/// Returns what a comment remembers of each line of a file.
pub(super) fn line_starts(work: &Work, file: &str) -> Vec<String> {
    let source = work.sources.iter().find(|source| source.name == file);
    let lines = source.map_or("", |source| &source.text).lines();
    lines.map(|line| line.trim().chars().take(MAX_CODE_CHARS).collect()).collect()
}

/// Returns the line that has `code` now: the one that had it, or else the only one that has.
fn find_line(work: &Work, file: &str, line: u32, code: &str) -> Option<u32> {
    let numbered = (1..).zip(line_starts(work, file));
    let found: Vec<u32> = numbered.filter(|(_, start)| start == code).map(|(at, _)| at).collect();
    match found[..] {
        [only] => Some(only),
        _ => found.contains(&line).then_some(line),
    }
}

fn criterion_result(
    index: usize,
    entries: &[(&Entry, Subject)],
    graded: &GradedStudent,
    class: &Class,
) -> CriterionResult {
    let criterion = &class.rubric[index];
    let mut given_ids = Vec::new();
    for (entry, _) in entries {
        if let Given::Mark { criterion: id, mark } = &entry.given
            && *id == criterion.id
        {
            given_ids.push(mark.as_ref());
        }
    }
    let mut marks = criterion.marks.clone();
    marks.retain(|mark| given_ids.contains(&Some(&mark.id)));

    let is_marked = !given_ids.is_empty();
    let has_work = match criterion.problem {
        Some(problem) => graded.work[problem].is_handed_in(),
        None => graded.has_handed_in(),
    };
    let points = match (is_marked, has_work) {
        (true, _) => Some(criterion.points_with(&marks)),
        (false, true) => None,
        (false, false) => Some(0.0),
    };
    CriterionResult { is_marked, marks, points }
}
