//! The small marks that every page uses. Each says in text what its colour says.

use askama::Template;

use crate::model::{Row, Verdict};
use crate::report::wording::{result_code, result_words};
use crate::units::show_score;

/// A verdict's code, or the status of what was not judged.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<abbr class="{{ tone }}" title="{{ words }}">{{ code }}</abbr>"#
)]
pub struct Badge {
    pub tone: &'static str,
    pub code: &'static str,
    pub words: &'static str,
}

impl Badge {
    pub fn of_verdict(verdict: Verdict) -> Self {
        let tone = match verdict {
            Verdict::Accepted => "good",
            Verdict::JudgeError => "unsure",
            Verdict::Skipped => "absent",
            _ => "bad",
        };
        Self { tone, code: verdict.code(), words: verdict.description() }
    }

    pub fn of_row(row: &Row) -> Self {
        let unjudged = if matches!(row.outcome, crate::model::Outcome::Missing(_)) {
            "absent"
        } else {
            "unsure"
        };
        let tone = row.verdict().map_or(unjudged, |verdict| Self::of_verdict(verdict).tone);
        Self { tone, code: result_code(row), words: result_words(row) }
    }
}

/// A share of a whole, drawn beside its number. The pages' policy forbids `style` attributes.
#[derive(Template)]
#[template(
    ext = "html",
    source = r#"<svg class="bar" aria-hidden="true"><rect width="{{ percent }}%" height="100%"/></svg>"#
)]
pub(super) struct Bar {
    pub percent: String,
}

impl Bar {
    pub fn new(part: f64, whole: f64) -> Self {
        let share = if whole > 0.0 { (part / whole).clamp(0.0, 1.0) } else { 0.0 };
        Self { percent: show_score(100.0 * share) }
    }
}

/// A student's name, which opens their details in the overview.
#[derive(Clone, Template)]
#[template(
    ext = "html",
    source = r#"<button class="link" data-open="student-{{ place }}">{{ name }}</button>"#
)]
pub(super) struct Opener {
    /// In the class's list of students.
    pub place: usize,
    pub name: String,
}

/// A score, or `?` where it is unknown.
pub(super) fn points(score: Option<f64>) -> String {
    score.map_or_else(|| "?".to_owned(), show_score)
}
