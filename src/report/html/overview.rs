//! The teacher's page, which shows the whole class first and each student's details on demand.
//!
//! Long lists and sources are cut, so that the page of a large class still opens quickly.

use askama::Template;
use rayon::prelude::*;

use super::attention::Attention;
use super::mistakes::{Mistake, shared_mistakes};
use super::pairs::PairView;
use super::statistics::{Distribution, pass_rates};
use super::student::StudentPanel;
use super::widgets::{Badge, Bar, StudentLink, points};
use super::work::{FailureDetails, MAX_PANEL_BYTES};
use crate::model::{AdviceGroup, Class, GradedStudent, Report};
use crate::report::advice::{group_summary, move_text, notable_groups};
use crate::report::class_files::feedback_file_names;
use crate::report::wording::{change_tags, counted, escape_line};

/// The bytes that the sources and failures of all students share.
const MAX_DETAIL_BYTES: usize = 16 << 20;
const MAX_PAIRS: usize = 100;
const MAX_MISTAKES: usize = 50;

#[derive(Template)]
#[template(path = "overview.html")]
pub struct Overview<'a> {
    title: &'a str,
    class: &'a Class,
    attention: Attention<'a>,
    distribution: Distribution,
    mistakes: Vec<Mistake<'a>>,
    pairs: Vec<PairView<'a>>,
}

impl<'a> Overview<'a> {
    pub fn new(title: &'a str, report: &Report, class: &'a Class) -> Self {
        let pairs = class.similar.iter().take(MAX_PAIRS);
        Self {
            title,
            class,
            attention: Attention::of_class(report, class),
            distribution: Distribution::new(class),
            mistakes: shared_mistakes(class),
            pairs: pairs.filter_map(|pair| PairView::new(pair, class)).collect(),
        }
    }

    fn handed_in_count(&self) -> usize {
        self.class.students.iter().filter(|graded| graded.has_handed_in()).count()
    }

    /// Returns what the scores in the column of the problem at `index` are out of. They are shown
    /// before weighting, so the weight is named too if it differs.
    fn column_note(&self, index: usize) -> String {
        let weight = &self.class.problems[index].weight;
        match self.class.students.iter().find_map(|graded| graded.rows().nth(index)) {
            Some(row) if row.max_score != *weight => {
                format!("of {}, worth {}", points(&row.max_score), points(weight))
            }
            _ => format!("of {}", points(weight)),
        }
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
    fn student_details(&self) -> Vec<String> {
        let class = self.class;
        let panel_count = class.students.len() * class.problems.len();
        let budget = (MAX_DETAIL_BYTES / panel_count.max(1)).min(MAX_PANEL_BYTES);

        let students = class.students.par_iter().zip(feedback_file_names(class));
        let details = students.map(|(graded, feedback_name)| {
            let panel = StudentPanel::for_teacher(class, graded, feedback_name, budget);
            panel.to_string().replace('<', "\x0C")
        });
        details.collect()
    }
}
