//! One student's result, gathered for the reports that are about one student.
//!
//! Everything that is written to a student (feedback files and pages, Gradescope's results and a
//! gradebook's comments) takes a [`Feedback`]. Its result rows are `StudentView`s, which lack what
//! students may not see, and it holds no reference to the class. So code that is given a `Feedback`
//! cannot reach an unfiltered row, a private note or another student.

use std::ops::Deref;

use crate::model::{
    AssignedProblem, Class, CountedAttempt, Criterion, FileUse, GradedStudent, LineComment, Mark,
    Override, Row, Source, StudentView, TotalChange,
};

/// All that a student may see of their result.
pub type Feedback<'a> = StudentResult<'a, StudentView>;

/// A student's result, with rows of type `R`: `&Row` for staff, and `StudentView` for the student.
/// The fields mean what those of `GradedStudent` do.
pub struct StudentResult<'a, R> {
    pub assignment_title: &'a str,
    pub name: &'a str,
    pub attempt: Option<CountedAttempt>,
    pub problems: Vec<ProblemResult<'a, R>>,
    pub rubric: Vec<RubricPart<'a>>,
    pub files: &'a [FileUse],
    pub subtotal: Option<f64>,
    pub changes: &'a [TotalChange],
    pub total: Option<f64>,
    pub max_total: f64,
}

/// A student's work on one problem.
pub struct ProblemResult<'a, R> {
    pub title: &'a str,
    /// The points that full marks on this problem add to the total.
    pub weight: f64,
    pub row: R,
    pub sources: &'a [Source],
    pub overridden: Option<&'a Override>,
    pub comments: &'a [LineComment],
}

/// What a student has on one criterion.
pub struct RubricPart<'a> {
    pub criterion: &'a Criterion,
    pub marks: &'a [Mark],
    pub points: Option<f64>,
}

impl<R: Deref<Target = Row>> ProblemResult<'_, R> {
    /// Returns the score that counts, before weighting.
    pub fn score(&self) -> Option<f64> {
        self.overridden.map(|given| given.score).or(self.row.score())
    }

    /// Returns what this problem adds to the total.
    pub fn points(&self) -> Option<f64> {
        Some(self.row.weighted(self.score()?, self.weight))
    }
}

impl<'a, R> StudentResult<'a, R> {
    /// Gathers a student's result, and passes each row through `view`.
    pub fn new(
        class: &'a Class,
        graded: &'a GradedStudent,
        view: impl Fn(&'a Row, &AssignedProblem) -> R,
    ) -> Self {
        let problems =
            class.problems.iter().zip(&graded.work).map(|(problem, work)| ProblemResult {
                title: &problem.title,
                weight: problem.weight,
                row: view(&work.row, problem),
                sources: &work.sources,
                overridden: work.overridden.as_ref(),
                comments: &work.comments,
            });
        let rubric =
            class.rubric.iter().zip(&graded.marking.criteria).map(|(criterion, result)| {
                RubricPart { criterion, marks: &result.marks, points: result.points }
            });
        Self {
            assignment_title: &class.title,
            name: graded.student.display_name(),
            attempt: graded.attempt,
            problems: problems.collect(),
            rubric: rubric.collect(),
            files: &graded.files,
            subtotal: graded.subtotal,
            changes: &graded.changes,
            total: graded.total,
            max_total: class.max_total,
        }
    }
}

/// Returns as much of a student's result as the assignment and its problems disclose. Marks that are
/// in doubt are left out, until the teacher has looked at them again.
pub fn feedback_for<'a>(class: &'a Class, graded: &'a GradedStudent) -> Feedback<'a> {
    let view = |row, problem: &AssignedProblem| StudentView::new(row, class.disclosure_of(problem));
    let mut feedback = Feedback::new(class, graded, view);
    if !graded.marking.doubts.is_empty() {
        for problem in &mut feedback.problems {
            problem.overridden = None;
            problem.comments = &[];
        }
        for part in &mut feedback.rubric {
            part.marks = &[];
            part.points = None;
        }
    }
    feedback
}
