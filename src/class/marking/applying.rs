//! Gives each student the entries that are about them, and counts their total again.
//!
//! An entry that the desk wrote names the version of the work that was marked. If that has changed, or
//! the entry no longer fits the rubric, the student has no total until the teacher has looked again. An
//! entry without a version was written by hand, so one that fits nothing is an error.

use std::collections::HashMap;

use super::entries::{Entry, Given, Marks};
use crate::class::policy::count_total;
use crate::class::sheets::messages::{quoted_list, warn_about};
use crate::class::sheets::refers_to;
use crate::model::{
    Class, CriterionResult, GradedStudent, LineComment, MarkDoubt, Marking, Note, Override,
};
use crate::text::Diagnostic;

/// What an entry is about in the assignment as it is now.
#[derive(Clone, Copy)]
pub(super) enum Subject {
    Criterion(usize),
    Problem(usize),
    Student,
}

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
            if graded.student.key != graded.work_key() {
                by_name.entry(&graded.student.key).or_default().push(index);
            }
        }

        let mut by_student = vec![Vec::new(); class.students.len()];
        let mut unknown = Vec::new();
        for entry in &self.entries {
            let students =
                by_name.entry(&entry.about).or_insert_with(|| only_student(&entry.about, class));
            let found = match subject_of(&entry.given, class) {
                Ok(_) if students.is_empty() => Err(("student", &entry.about)),
                found => found,
            };
            match found {
                Ok(subject) => {
                    students.iter().for_each(|&index| by_student[index].push((entry, subject)));
                }
                Err((kind, name)) if entry.work.is_none() => {
                    let title = format!("`{name}` names no {kind}, or more than one");
                    return Err(self.file.error(entry.span.clone(), title, hint_for(kind, class)));
                }
                Err((_, name)) if !unknown.contains(&name) => unknown.push(name),
                Err(_) => {}
            }
        }
        warn_about(
            warnings,
            "review.toml has marks for these, which are not graded now:",
            &unknown,
        );
        Ok(by_student)
    }
}

/// Returns the index of the student with this id or name, if there is exactly one.
fn only_student(name: &str, class: &Class) -> Vec<usize> {
    let mut found: Vec<_> = (0..class.students.len()).collect();
    found.retain(|&index| refers_to(name, &class.students[index].student));
    if found.len() == 1 { found } else { Vec::new() }
}

/// The error has the kind and the name of what the assignment lacks.
fn subject_of<'a>(given: &'a Given, class: &Class) -> Result<Subject, (&'static str, &'a String)> {
    match given {
        Given::Mark { criterion, .. } => {
            let index = class.rubric.iter().position(|known| known.id == *criterion);
            index.map(Subject::Criterion).ok_or(("criterion", criterion))
        }
        Given::Override { problem, .. } | Given::Comment { problem, .. } => {
            let index = class.problems.iter().position(|known| known.id == *problem);
            index.map(Subject::Problem).ok_or(("problem", problem))
        }
        Given::Note(_) => Ok(Subject::Student),
    }
}

fn hint_for(kind: &str, class: &Class) -> String {
    match kind {
        "criterion" => {
            format!("the rubric has {}", quoted_list(class.rubric.iter().map(|it| &it.id)))
        }
        "problem" => {
            format!("the problems are {}", quoted_list(class.problems.iter().map(|it| &it.id)))
        }
        _ => "use a key that --dry-run shows".to_owned(),
    }
}

impl Subject {
    /// Returns the version of the part of a student's work that this is about.
    pub fn version(self, graded: &GradedStudent, class: &Class) -> String {
        match self {
            Self::Criterion(index) => graded.version(class.rubric[index].problem),
            Self::Problem(index) => graded.version(Some(index)),
            Self::Student => graded.version(None),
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
    if let (Given::Mark { mark: Some(id), .. }, Subject::Criterion(index)) = (&entry.given, subject)
        && class.rubric[index].marks.iter().all(|mark| mark.id != *id)
    {
        return Some(MarkDoubt::RemovedMark);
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
            (Given::Comment { file, line, text, .. }, Subject::Problem(index)) => {
                graded.work[index].comments.push(LineComment { id, file, line, text });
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
