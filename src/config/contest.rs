//! The keys of the `[serve]` and `[contests.NAME]` tables in `tribunal.toml`, which the server
//! reads.
//!
//! A key that may be written in several ways, such as a time, stays a plain TOML `Value` here, and
//! the `web` module interprets it. Values keep their spans so that errors can point at them.

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::model::Disclosure;

/// The settings of the whole site.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ServeTable {
    pub title: Option<String>,
    /// How much of a hidden case a student sees.
    pub feedback: Option<Disclosure>,
}

/// The settings of one contest.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ContestTable {
    pub title: Option<String>,
    /// The ids of the problems, which are lettered from A in this order.
    pub problems: Vec<Spanned<String>>,
    pub start: Option<Spanned<Value>>,
    /// The time at which the contest ends. A contest has either this or a `duration`.
    pub end: Option<Spanned<Value>>,
    pub duration: Option<Spanned<Value>>,
    /// The IANA zone of times that are written without an offset.
    pub time_zone: Option<Spanned<String>>,
    pub scoring: Scoring,
    /// The time that each rejected submission adds under ICPC scoring.
    pub penalty: Option<Spanned<Value>>,
    /// How long before the end the scoreboard freezes.
    pub freeze: Option<Spanned<Value>>,
    /// The most that a student sees of a hidden case while the contest runs.
    pub feedback: Disclosure,
}

/// The way in which a contest ranks its contestants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scoring {
    /// More solved problems rank higher. Ties go to the lower time, which includes penalties.
    #[default]
    #[serde(alias = "ICPC")]
    Icpc,
    /// The sum of the best score on each problem decides.
    Points,
}
