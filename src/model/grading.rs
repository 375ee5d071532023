//! How a group of a package combines its members' results, where shares of points cannot say it.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize};

use super::Verdict;

/// Scores a group from its members, cases and smaller groups alike.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PackageScoring {
    pub combine: Combine,
    /// The scores of the group's own cases.
    pub accepted_score: f64,
    pub rejected_score: f64,
    /// Whether a checker's score, of any size, takes the place of those two.
    pub takes_checker_scores: bool,
    /// Only the last member counts, for verdict and score. It is how samples are left out.
    pub counts_last_only: bool,
    /// Whether the group scores nothing unless it is accepted.
    pub needs_acceptance: bool,
    /// An accepted group's score outside this is a judge error.
    #[serde(deserialize_with = "read_range")]
    pub range: Option<RangeInclusive<f64>>,
}

/// JSON has no infinity, so a bound that is infinite has been written as `null`.
fn read_range<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<RangeInclusive<f64>>, D::Error> {
    let range = Option::<RangeInclusive<Option<f64>>>::deserialize(deserializer)?;
    Ok(range.map(|range| {
        range.start().unwrap_or(f64::NEG_INFINITY)..=range.end().unwrap_or(f64::INFINITY)
    }))
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Combine {
    #[default]
    Sum,
    Average,
    #[serde(rename = "Least")]
    Min,
    #[serde(rename = "Most")]
    Max,
    /// The group's points if it is accepted, and otherwise nothing.
    AllOrNothing,
    /// The problem's grader decides verdict and score, with these arguments.
    Program(Vec<String>),
}

/// What a checker's score counts on one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum CaseWorth {
    /// A part of this many points.
    Points(f64),
    /// Itself, whatever its size.
    Open,
    Nothing,
    /// Like `Points`, but only for an accepted output.
    Bounded(f64),
    /// Like `Open`, but an accepted output must have one, and no other may.
    Unbounded,
    /// There must be none.
    PassFail,
}

/// Whether a checker scores an accepted case. Under any of these, it must not score a rejected one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckerScores {
    Forbidden,
    Optional,
    Required,
}

/// What became of one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseOutcome {
    pub verdict: Verdict,
    /// The part of its worth that it earned.
    pub fraction: f64,
    /// A checker's score, where the worth is [open](CaseWorth::Open).
    pub points: Option<f64>,
}

impl CaseOutcome {
    /// All or nothing, as the verdict says.
    pub fn of(verdict: Verdict) -> Self {
        Self { verdict, fraction: f64::from(verdict == Verdict::Accepted), points: None }
    }
}

impl PackageScoring {
    pub(super) fn case_score(&self, mark: CaseOutcome) -> f64 {
        match (mark.verdict, mark.points) {
            (Verdict::Skipped, _) => 0.0,
            (_, Some(points)) if self.takes_checker_scores => points,
            (Verdict::Accepted, _) => self.accepted_score,
            _ => self.rejected_score,
        }
    }
}
