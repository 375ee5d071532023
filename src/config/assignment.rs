//! The keys of an `[assignments.NAME]` table in `tribunal.toml`, which sets how a class is graded.
//!
//! A key that may be written in several ways, such as a time, stays a plain TOML `Value` here, and
//! the `class` module interprets it. Values keep their spans so that errors can point at them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::model::Disclosure;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct AssignmentTable {
    /// The heading of the reports.
    pub title: Option<String>,
    /// The points for full marks, by problem id.
    pub weights: BTreeMap<Spanned<String>, Spanned<f64>>,
    pub deadline: Option<Spanned<Value>>,
    /// The IANA zone of the course system's clock, and of times written here without an offset.
    pub time_zone: Option<Spanned<String>>,
    pub late: LateTable,
    pub attempt: Option<AttemptRule>,
    /// A new deadline, or a length of time to add to the deadline, by student.
    pub extensions: BTreeMap<Spanned<String>, Spanned<Value>>,
    pub adjustments: Vec<AdjustmentTable>,
    /// How much of a hidden case a student sees.
    pub feedback: Option<Disclosure>,
    /// The starter code that the similarity check discounts, relative to the folder of this file.
    pub starter: Vec<Spanned<PathBuf>>,
    /// The name of the gradebook's column for this assignment.
    pub column: Option<String>,
    /// The grade that full marks earn in that column, where the gradebook does not say.
    pub out_of: Option<Spanned<f64>>,
    /// Whether an adjustment may take a grade above the column's maximum.
    pub above_maximum: bool,
    /// The criteria that are marked by hand, by their ids.
    pub rubric: BTreeMap<Spanned<String>, CriterionTable>,
}

/// One criterion of the rubric.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CriterionTable {
    pub title: Option<String>,
    pub points: Spanned<f64>,
    /// The points before any mark. The default is all of them.
    pub start: Option<Spanned<f64>>,
    /// The id of the one problem that it is about.
    pub problem: Option<Spanned<String>>,
    #[serde(default)]
    pub marks: BTreeMap<Spanned<String>, MarkTable>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct MarkTable {
    pub text: String,
    #[serde(default)]
    pub points: f64,
}

/// The penalties for late work.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LateTable {
    /// The penalty for each day that has begun since the deadline.
    pub per_day: Option<Spanned<Value>>,
    /// The penalty for each hour that has begun since the deadline.
    pub per_hour: Option<Spanned<Value>>,
    /// A penalty that is taken once, on top of the others.
    pub flat: Option<Spanned<Value>>,
    /// The most that all penalties take together.
    pub cap: Option<Spanned<Value>>,
    /// The length of time after the deadline in which work still counts as on time.
    pub grace: Option<Spanned<Value>>,
    /// The time, or the length of time after the deadline, after which work earns nothing.
    pub cutoff: Option<Spanned<Value>>,
}

/// The rule for which of a student's attempts counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AttemptRule {
    #[default]
    Last,
    /// The last attempt that was on time counts, or the first if all were late.
    LastOnTime,
    First,
    /// The attempt with the most points after penalties counts.
    Best,
}

impl AttemptRule {
    /// The default for work from `serve`, where students go on trying after they have solved a problem.
    pub const FOR_SERVER: Self = Self::Best;
}

/// Points that the teacher adds to one student's total, with a reason that the student reads.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AdjustmentTable {
    pub student: Spanned<String>,
    pub points: Spanned<f64>,
    pub reason: Spanned<String>,
}
