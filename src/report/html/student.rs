//! All of one student's result, as the teacher sees it or as the student does.

use std::path::Path;

use askama::Template;

use super::marks::points;
use super::work::WorkPanel;
use crate::model::{
    Class, Disclosure, FileUse, GradedStudent, Row, Student, TotalChangeKind, Work,
};
use crate::report::wording::{fraction, line};
use crate::units::show_score;

/// The bytes of sources and failures for each problem on a page of its own.
pub(super) const ROOM_ALONE: usize = 512 << 10;
const MOST_FILES: usize = 100;

#[derive(Template)]
#[template(path = "student.html")]
pub(super) struct StudentPanel {
    name: String,
    facts: Vec<String>,
    /// A relative address.
    feedback: Option<String>,
    total: String,
    max_total: String,
    notes: Vec<&'static str>,
    /// What the total is made of: a title, a reason and points.
    sum: Vec<(String, String, String)>,
    work: Vec<WorkPanel>,
    files: Files,
}

/// Files, each with what became of it.
#[derive(Template)]
#[template(path = "files.html")]
pub(super) struct Files {
    pub count: usize,
    shown: Vec<(String, String)>,
}

impl StudentPanel {
    /// `room` is in bytes, for each problem.
    pub fn for_teacher(
        class: &Class,
        graded: &GradedStudent,
        feedback_name: &str,
        room: usize,
    ) -> Self {
        let panel = |work: &Work| {
            let mut panel = work_panel(class, &work.row, work, room);
            let path = &work.row.submission;
            panel.facts.extend((!path.is_empty()).then(|| line(path)));
            panel
        };
        let work = graded.work.iter().map(panel).collect();
        let mut panel = Self::new(class, graded, work, Files::new(&graded.files, |path| path));
        panel.facts.extend(graded.student.ids.iter().map(|id| line(id)));
        if graded.student.on_roster == Some(false) {
            panel.notes.push("This student is not on the roster.");
        }
        panel.feedback = Some(feedback_name.to_owned());
        panel
    }

    pub fn for_student(class: &Class, graded: &GradedStudent) -> Self {
        let panel = |work: &Work| {
            let hidden = class.disclosure_of(&work.row.problem);
            work_panel(class, &crate::model::StudentView::new(&work.row, hidden), work, ROOM_ALONE)
        };
        let work = graded.work.iter().map(panel).collect();
        let mut panel =
            Self::new(class, graded, work, Files::new(&graded.files, without_folders_of_staff));
        let hides_some = |Work { row, .. }: &Work| {
            class.disclosure_of(&row.problem) < Disclosure::Full
                && row.cases().iter().any(|case| !case.sample)
        };
        if graded.work.iter().any(hides_some) {
            panel.notes.push("Sample cases are shown in full. The other cases are hidden, so you see less of them.");
        }
        panel
    }

    fn new(class: &Class, graded: &GradedStudent, work: Vec<WorkPanel>, files: Files) -> Self {
        let unknown =
            "The total is not known yet, because some work has no score. It is not a zero.";
        Self {
            name: name(&graded.student),
            facts: Vec::from_iter(graded.attempt.map(|attempt| format!("Attempt: {attempt}"))),
            feedback: None,
            total: points(graded.total),
            max_total: show_score(class.max_total),
            notes: Vec::from_iter(graded.total.is_none().then_some(unknown)),
            sum: sum(graded),
            work,
            files,
        }
    }
}

pub(super) fn name(student: &Student) -> String {
    line(if student.name.is_empty() { &student.key } else { &student.name })
}

fn work_panel(class: &Class, row: &Row, work: &Work, room: usize) -> WorkPanel {
    let task = class.problems.iter().find(|task| task.id == row.problem);
    let title = task.map(|task| &task.title).filter(|title| !title.is_empty());
    let mut panel = WorkPanel::new(title.unwrap_or(&row.problem), row, &work.sources, room);
    if let Some(task) = task.filter(|task| task.weight != row.max_score) {
        let share = fraction(row.points(task.weight), task.weight);
        panel.facts.insert(0, format!("counts as {share} in the total"));
    }
    panel
}

fn sum(graded: &GradedStudent) -> Vec<(String, String, String)> {
    if graded.changes.is_empty() {
        return Vec::new();
    }
    let mut sum = vec![("Subtotal".to_owned(), String::new(), points(graded.subtotal))];
    sum.extend(graded.changes.iter().map(|change| {
        let title = match change.kind {
            TotalChangeKind::Late => "Late",
            TotalChangeKind::Adjustment => "Adjustment",
        };
        let sign = if change.points > 0.0 { "+" } else { "" };
        (title.to_owned(), line(&change.reason), format!("{sign}{}", show_score(change.points)))
    }));
    sum
}

fn without_folders_of_staff(path: &Path) -> &Path {
    if path.is_absolute() { Path::new(path.file_name().unwrap_or_default()) } else { path }
}

impl Files {
    pub fn new(files: &[FileUse], shown_path: fn(&Path) -> &Path) -> Self {
        let describe = |file: &FileUse| {
            let fate = match &file.ignored {
                Some(reason) => format!("ignored: {reason}"),
                None => format!("judged for {}", file.used_for.join(", ")),
            };
            (line(&shown_path(&file.path).to_string_lossy()), line(&fate))
        };
        Self { count: files.len(), shown: files.iter().take(MOST_FILES).map(describe).collect() }
    }
}
