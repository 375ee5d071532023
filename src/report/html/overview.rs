//! The teacher's page, which shows the whole class first and each student's details on demand.
//!
//! Long lists and sources are cut, so that the page of a large class still opens quickly.

use askama::Template;
use rayon::prelude::*;

use super::attention::Attention;
use super::mistakes::{Mistake, shared_mistakes};
use super::pairs::SimilarSection;
use super::statistics::{Distribution, pass_rates};
use super::student::StudentPanel;
use super::widgets::{Badge, Bar, StudentLink, points};
use super::work::{FailureDetails, MAX_PANEL_BYTES};
use crate::model::{AdviceGroup, Class, GradeChange, GradedStudent, ProblemError};
use crate::report::advice::{group_summary, move_text, notable_groups};
use crate::report::class_files::feedback_file_names;
use crate::report::wording::{change_tags, counted, escape_line};

pub const OVERVIEW_SCRIPT: &str = concat!(include_str!("dialog.js"), include_str!("overview.js"));
/// The bytes that the sources and failures of all students share.
const MAX_DETAIL_BYTES: usize = 16 << 20;
const MAX_MISTAKES: usize = 50;

#[derive(Template)]
#[template(path = "overview.html")]
pub struct Overview<'a> {
    title: &'a str,
    class: &'a Class,
    attention: Attention<'a>,
    distribution: Distribution,
    mistakes: Vec<Mistake<'a>>,
    similar: SimilarSection<'a>,
    details: Details,
}

/// Where each student's details are.
pub enum Details {
    InPage {
        links_feedback: bool,
    },
    /// Each student has a page at one of `addresses`. `top` is the markup of the desk's own sections.
    OnDesk {
        top: String,
        addresses: Vec<String>,
    },
}

pub fn class_title(class: &Class) -> String {
    escape_line(if class.title.is_empty() { "Grades" } else { &class.title })
}

impl<'a> Overview<'a> {
    pub fn new(
        title: &'a str,
        class: &'a Class,
        errors: &[ProblemError],
        warnings: &[String],
        details: Details,
    ) -> Self {
        // The desk shows the questions in a way of its own.
        let questions =
            if matches!(details, Details::InPage { .. }) { &class.questions[..] } else { &[] };
        Self {
            title,
            class,
            attention: Attention::of_class(class, questions, errors, warnings),
            distribution: Distribution::new(class),
            mistakes: shared_mistakes(class),
            similar: SimilarSection::new(&class.similar, Some(class)),
            details,
        }
    }

    fn handed_in_count(&self) -> usize {
        self.class.students.iter().filter(|graded| graded.has_handed_in()).count()
    }

    /// Says how many of the totals in the mean and the median belong to students who handed in nothing.
    fn absent_note(&self) -> String {
        let students = self.class.students.iter();
        match students.filter(|graded| graded.total.is_some() && !graded.has_handed_in()).count() {
            0 => String::new(),
            count => format!("with {count} who handed in nothing"),
        }
    }

    fn moves(&self) -> &'a [GradeChange] {
        let Class { grade_changes, earlier_grade_changes, .. } = self.class;
        if grade_changes.is_empty() { earlier_grade_changes } else { grade_changes }
    }

    /// Returns the words by which the filter finds a student's row.
    fn tags(&self, graded: &GradedStudent) -> String {
        let mut tags = change_tags(graded);
        tags.extend(graded.student.is_unlisted().then_some("unlisted"));
        tags.extend(graded.total.is_none().then_some("no-total"));
        tags.join(" ")
    }

    /// Returns the students of a group and those whose scores its setting would move, each with that
    /// move as text.
    fn students_of(&self, group: &AdviceGroup) -> Vec<(StudentLink<'a>, String)> {
        let with_move = |link: StudentLink<'a>| {
            let key = &link.graded.student.key;
            match group.moves.iter().find(|moved| moved.student == *key) {
                Some(moved) => Some((link, move_text(group, moved))),
                None => group.students.contains(key).then_some((link, String::new())),
            }
        };
        StudentLink::all(self.class).filter_map(with_move).collect()
    }

    fn total_bar(&self, graded: &GradedStudent) -> Bar {
        Bar::new(graded.total.unwrap_or(0.0), self.class.max_total)
    }

    /// Returns the markup of each student's details. A browser reads raw text much faster without
    /// `<` in it, so each `<` is replaced by a form feed, and overview.js reverses that. Users'
    /// text has no form feed, since its control characters are escaped.
    fn student_details(&self, links_feedback: bool) -> Vec<String> {
        let class = self.class;
        let panel_count = class.students.len() * class.problems.len();
        let budget = (MAX_DETAIL_BYTES / panel_count.max(1)).min(MAX_PANEL_BYTES);

        let students = class.students.par_iter().zip(feedback_file_names(class));
        let details = students.map(|(graded, feedback_name)| {
            let panel = StudentPanel::for_teacher(
                class,
                graded,
                links_feedback.then_some(feedback_name),
                budget,
            );
            panel.to_string().replace('<', "\x0C")
        });
        details.collect()
    }
}
