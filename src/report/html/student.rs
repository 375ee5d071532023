//! Shows all of one student's result, either in the teacher's overview or on the student's page.
//!
//! The student's panel is made from a `Feedback` alone (see `report::student_result`), so it cannot
//! show what is meant for staff.

use std::ops::Deref;

use askama::Template;

use super::widgets::points;
use super::work::{MAX_PANEL_BYTES, WorkPanel};
use crate::model::{Class, FileUse, GradedStudent, Row, StudentView};
use crate::report::student_result::{Feedback, StudentResult};
use crate::report::wording::{
    change_title, escape_block, escape_line, fraction, signed, signed_points,
};

const MAX_LISTED_FILES: usize = 100;

/// One student's total, work and files. `R` is the type of the rows, as in `StudentResult`.
#[derive(Template)]
#[template(path = "student.html")]
pub struct StudentPanel<'a, R> {
    result: StudentResult<'a, R>,
    /// Short facts to show below the student's name.
    facts: Vec<String>,
    /// A sentence to show below the total.
    note: Option<&'a str>,
    /// The name of the student's own page without its extension. Only the teacher's panel has it.
    feedback_name: Option<String>,
    /// Only the teacher's panel has these.
    private_notes: Vec<String>,
    work: Vec<WorkPanel>,
    files: FileTable<'a>,
}

impl<'a> StudentPanel<'a, &'a Row> {
    /// `budget` is the number of bytes for the sources and failures of each problem.
    pub fn for_teacher(
        class: &'a Class,
        graded: &'a GradedStudent,
        feedback_name: Option<String>,
        budget: usize,
    ) -> Self {
        let mut panel = Self::new(StudentResult::new(class, graded, |row, _| row), budget);
        panel.feedback_name = feedback_name;
        panel.private_notes =
            graded.marking.notes.iter().map(|note| escape_block(&note.text)).collect();
        panel.facts.extend(graded.student.ids.iter().map(|id| escape_line(id)));
        if graded.student.is_unlisted() {
            panel.note = Some("This student is not on the roster.");
        }
        for (work, row) in panel.work.iter_mut().zip(graded.rows()) {
            if !row.submission.is_empty() {
                work.facts.push(escape_line(&row.submission));
            }
        }
        panel
    }
}

impl<'a> StudentPanel<'a, StudentView> {
    /// `hides_cases` is whether the feedback leaves out anything about a hidden case.
    pub fn for_student(feedback: Feedback<'a>, hides_cases: bool) -> Self {
        let mut panel = Self::new(feedback, MAX_PANEL_BYTES);
        panel.files.hides_absolute_paths = true;
        if hides_cases {
            panel.note = Some(
                "Sample cases are shown in full. The other cases are hidden, so you see less of \
                 them.",
            );
        }
        panel
    }
}

impl<'a, R: Deref<Target = Row>> StudentPanel<'a, R> {
    fn new(result: StudentResult<'a, R>, budget: usize) -> Self {
        let mut work = Vec::new();
        for problem in &result.problems {
            let row = &problem.row;
            let title = if problem.title.is_empty() { &row.problem } else { problem.title };
            let mut panel =
                WorkPanel::with_comments(title, row, problem.sources, problem.comments, budget)
                    .overridden_by(problem.overridden, row);
            if problem.weight != row.max_score {
                let share = fraction(problem.points(), problem.weight);
                panel.facts.insert(0, format!("counts as {share} in the total"));
            }
            work.push(panel);
        }
        Self {
            facts: Vec::from_iter(result.attempt.map(|attempt| format!("Attempt: {attempt}"))),
            note: None,
            feedback_name: None,
            private_notes: Vec::new(),
            work,
            files: FileTable::new(result.files),
            result,
        }
    }
}

/// A table of files, each with what became of it.
#[derive(Template)]
#[template(path = "files.html")]
pub struct FileTable<'a> {
    files: &'a [FileUse],
    /// Whether to cut an absolute path down to the file's name, since it names the staff's folders.
    hides_absolute_paths: bool,
}

impl<'a> FileTable<'a> {
    pub fn new(files: &'a [FileUse]) -> Self {
        Self { files, hides_absolute_paths: false }
    }

    fn shown_path(&self, FileUse { path, .. }: &FileUse) -> String {
        if self.hides_absolute_paths && path.is_absolute() {
            return escape_line(&path.file_name().unwrap_or_default().to_string_lossy());
        }
        escape_line(&path.to_string_lossy())
    }
}
