//! The small parts that several pages use. Whatever a part shows by colour, it also shows as text.

use askama::Template;

use crate::model::{Class, GradedStudent, Outcome, Row, Verdict};
use crate::report::wording::{escape_line, result_code, result_words, score_or_unknown};

/// A verdict's code, or the status of work that was not judged.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<abbr class="{{ tone }}" title="{{ description }}">{{ code }}</abbr>"#
)]
pub struct Badge {
    /// The CSS class that colours the badge.
    pub tone: &'static str,
    pub code: &'static str,
    /// The code spelt out, such as `wrong answer`.
    pub description: &'static str,
}

impl Badge {
    pub fn of_verdict(verdict: Verdict) -> Self {
        let tone = match verdict {
            Verdict::Accepted => "good",
            Verdict::JudgeError => "unsure",
            Verdict::Skipped => "absent",
            _ => "bad",
        };
        Self { tone, code: verdict.code(), description: verdict.description() }
    }

    pub fn of_row(row: &Row) -> Self {
        let tone = match &row.outcome {
            Outcome::Judged(judgement) => return Self::of_verdict(judgement.verdict),
            Outcome::Missing(_) => "absent",
            Outcome::Unreadable(_) | Outcome::Ambiguous(_) => "unsure",
        };
        Self { tone, code: result_code(row), description: result_words(row) }
    }
}

/// A share of a whole, drawn as SVG because the pages' policy forbids `style` attributes.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<svg class="bar" aria-hidden="true"><rect width="{{ self::points(percent) }}%" height="100%"/></svg>"#
)]
pub struct Bar {
    pub percent: f64,
}

impl Bar {
    pub fn new(part: f64, whole: f64) -> Self {
        let share = if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
        Self { percent: 100.0 * share }
    }
}

/// A student's name in the overview, which opens that student's details.
#[derive(Clone, Copy, Template)]
#[template(
    ext = "html",
    source = r#"<button class="link" data-open="student-{{ index }}">{{ self::escape_line(&graded.distinct_name()) }}</button>"#
)]
pub struct StudentLink<'a> {
    /// The student's index in the class.
    index: usize,
    pub graded: &'a GradedStudent,
}

impl<'a> StudentLink<'a> {
    /// Yields a link to each student of the class.
    pub fn all(class: &'a Class) -> impl Iterator<Item = Self> {
        class.students.iter().enumerate().map(|(index, graded)| Self { index, graded })
    }

    /// Returns a link to the student with this key, if the class has one.
    pub fn find(class: &'a Class, key: &str) -> Option<Self> {
        Self::all(class).find(|link| link.graded.student.key == key)
    }
}

/// Shows a number, or `?` if it is `None`. It takes a reference because templates pass fields by
/// reference.
pub fn points(value: &(impl Copy + Into<Option<f64>>)) -> String {
    score_or_unknown((*value).into())
}
