//! The teacher's page: the whole class first, and each student's details on demand.

use askama::Template;
use rayon::prelude::*;

use super::attention::Attention;
use super::marks::{Badge, Bar, Opener, points};
use super::mistakes::{self, Mistake};
use super::pairs::Pair;
use super::statistics::{Distribution, PassRates};
use super::student::{ROOM_ALONE, StudentPanel, name};
use crate::model::{
    AssignedProblem, Class, GradeChange, GradedStudent, Report, Row, TotalChangeKind,
};
use crate::report::class_files::feedback_file_names;
use crate::report::wording::{counted, line};
use crate::units::show_score;

/// The bytes that all sources and failures share, so that the page of a large class opens quickly.
const ROOM: usize = 16 << 20;
const MOST_PAIRS: usize = 100;
const MOST_MISTAKES: usize = 50;

#[derive(Template)]
#[template(path = "overview.html")]
pub(super) struct Overview {
    title: String,
    size: String,
    max_total: String,
    handed_in: usize,
    attention: Attention,
    /// Each problem's id and weight.
    columns: Vec<(String, String)>,
    rows: Vec<GridRow>,
    moves: Vec<Moved>,
    distribution: Distribution,
    rates: Vec<PassRates>,
    mistakes: Vec<Mistake>,
    mistakes_left_out: usize,
    pairs: Vec<Pair>,
    pairs_left_out: usize,
    /// Markup, one for each student.
    details: Vec<String>,
}

struct GridRow {
    student: Opener,
    /// What the filter matches beside the row's own text.
    ids: String,
    tags: Vec<&'static str>,
    cells: Vec<Option<(Badge, String)>>,
    total: String,
    bar: Bar,
}

struct Moved {
    /// Absent for one who is no longer in the class.
    student: Option<Opener>,
    key: String,
    before: String,
    after: String,
    reasons: Vec<String>,
}

impl Overview {
    pub fn new(report: &Report, class: &Class) -> Self {
        let opener = |(place, graded): (usize, &GradedStudent)| Opener {
            place,
            name: name(&graded.student),
        };
        let openers: Vec<_> = class.students.iter().enumerate().map(opener).collect();
        let students = || class.students.iter().zip(&openers);
        let rates = |task| {
            let rows: Vec<_> =
                class.students.iter().filter_map(|graded| row_for(graded, task)).collect();
            PassRates::new(task, &rows)
        };
        let mut mistakes =
            mistakes::shared(students().flat_map(|(graded, opener)| {
                graded.work.iter().map(move |work| (&work.row, opener))
            }));
        let mistakes_left_out = mistakes.len().saturating_sub(MOST_MISTAKES);
        mistakes.truncate(MOST_MISTAKES);
        let pairs = class.similar.iter().take(MOST_PAIRS);
        let column = |task: &AssignedProblem| (line(&task.id), worth(class, task));
        Self {
            title: super::title(class),
            size: format!(
                "{} · {}",
                counted(openers.len(), "student"),
                counted(class.problems.len(), "problem")
            ),
            max_total: show_score(class.max_total),
            handed_in: class.students.iter().filter(|graded| graded.has_handed_in()).count(),
            attention: Attention::of_class(report, class, &openers),
            columns: class.problems.iter().map(column).collect(),
            rows: students().map(|(graded, opener)| GridRow::new(class, graded, opener)).collect(),
            moves: class
                .grade_changes
                .iter()
                .map(|moved| Moved::new(moved, class, &openers))
                .collect(),
            distribution: Distribution::new(class),
            rates: class
                .problems
                .iter()
                .map(rates)
                .filter(|rates| !rates.cases.is_empty())
                .collect(),
            mistakes,
            mistakes_left_out,
            pairs: pairs.filter_map(|pair| Pair::new(pair, class, &openers)).collect(),
            pairs_left_out: class.similar.len().saturating_sub(MOST_PAIRS),
            details: details(class),
        }
    }
}

fn details(class: &Class) -> Vec<String> {
    let room = (ROOM / (class.students.len() * class.problems.len()).max(1)).min(ROOM_ALONE);
    let students = class.students.par_iter().zip(feedback_file_names(class));
    students
        .map(|(graded, name)| StudentPanel::for_teacher(class, graded, &name, room).to_string())
        // A browser reads raw text much faster without `<` in it. Visible text has no form feeds.
        .map(|markup| markup.replace('<', "\x0C"))
        .collect()
}

/// The cells hold scores before weighting, so the heading says what they are out of.
fn worth(class: &Class, task: &AssignedProblem) -> String {
    let row = class.students.iter().find_map(|graded| row_for(graded, task));
    let weight = show_score(task.weight);
    match row.filter(|row| row.max_score != task.weight) {
        Some(row) => format!("of {}, worth {weight}", show_score(row.max_score)),
        None => format!("of {weight}"),
    }
}

fn row_for<'a>(graded: &'a GradedStudent, task: &AssignedProblem) -> Option<&'a Row> {
    graded.work.iter().map(|work| &work.row).find(|row| row.problem == task.id)
}

impl GridRow {
    fn new(class: &Class, graded: &GradedStudent, opener: &Opener) -> Self {
        let changed = |kind| graded.changes.iter().any(|change| change.kind == kind);
        let tags = [
            ("late", changed(TotalChangeKind::Late)),
            ("adjusted", changed(TotalChangeKind::Adjustment)),
            ("not on the roster", graded.student.on_roster == Some(false)),
        ];
        let cell =
            |task| row_for(graded, task).map(|row| (Badge::of_row(row), points(row.score())));
        Self {
            student: opener.clone(),
            ids: line(&format!("{} {}", graded.student.key, graded.student.ids.join(" "))),
            tags: tags.into_iter().filter_map(|(tag, applies)| applies.then_some(tag)).collect(),
            cells: class.problems.iter().map(cell).collect(),
            total: points(graded.total),
            bar: Bar::new(graded.total.unwrap_or(0.0), class.max_total),
        }
    }
}

impl Moved {
    fn new(moved: &GradeChange, class: &Class, openers: &[Opener]) -> Self {
        let place = class.students.iter().position(|graded| graded.student.key == moved.student);
        Self {
            student: place.map(|place| openers[place].clone()),
            key: line(&moved.student),
            before: points(moved.before),
            after: points(moved.after),
            reasons: moved.reasons.iter().map(|reason| line(reason)).collect(),
        }
    }
}
