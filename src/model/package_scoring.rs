//! The ways of scoring that problem packages have beyond equal shares of a group's points, and how
//! a checker's own score is counted under each. `tally` applies them.

use std::ops::RangeInclusive;

use serde::{Deserialize, Deserializer, Serialize};

use super::Verdict;

/// Scores a group from the scores of its members, which are its cases and its smaller groups.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PackageScoring {
    pub combine: Combine,
    /// The score of one of the group's own cases if it is accepted.
    pub accepted_score: f64,
    /// The score of one of the group's own cases if it fails.
    pub rejected_score: f64,
    /// Whether a checker's score, of any size, replaces `accepted_score` and `rejected_score`.
    pub takes_checker_scores: bool,
    /// Whether only the last member counts, for verdict and score. That is how samples are left out.
    pub counts_last_only: bool,
    /// Whether the group scores nothing unless it is accepted.
    pub needs_acceptance: bool,
    /// It is a judge error if an accepted group's score is outside this range.
    #[serde(deserialize_with = "read_range")]
    pub range: Option<RangeInclusive<f64>>,
}

/// How the scores of a group's members become the group's.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Combine {
    #[default]
    Sum,
    Average,
    #[serde(rename = "Least")]
    Min,
    #[serde(rename = "Most")]
    Max,
    /// The group gets its points if it is accepted, and otherwise nothing.
    AllOrNothing,
    /// The problem's grader, run with these arguments, decides the verdict and the score.
    Program(Vec<String>),
}

/// How a checker's score is counted on one case.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum CaseWorth {
    /// The score earns a part of this many points.
    Points(f64),
    /// The score counts as it is, whatever its size.
    Open,
    /// The score is ignored.
    Nothing,
    /// This is like `Points`, but only an accepted output may have a score.
    Bounded(f64),
    /// This is like `Open`, but an accepted output must have a score, and no other may.
    Unbounded,
    /// No output may have a score.
    PassFail,
}

/// Whether a checker must give a score to an output that it accepts. Under each of these, it must
/// not give one to an output that it rejects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CheckerScores {
    Forbidden,
    Optional,
    Required,
}

/// The fields of a case's result that scoring reads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseOutcome {
    pub verdict: Verdict,
    /// The part of the case's worth that was earned, from 0 to 1.
    pub fraction: f64,
    /// The checker's score, where scores have no bound (see [`CaseWorth::Open`]).
    pub points: Option<f64>,
}

impl CaseOutcome {
    /// Makes an outcome that earns all or nothing, as the verdict says.
    #[cfg(test)]
    pub fn of(verdict: Verdict) -> Self {
        Self { verdict, fraction: f64::from(verdict == Verdict::Accepted), points: None }
    }
}

impl PackageScoring {
    /// Returns the score of one of the group's own cases.
    pub(super) fn score(&self, outcome: CaseOutcome) -> f64 {
        match (outcome.verdict, outcome.points) {
            (Verdict::Skipped, _) => 0.0,
            (_, Some(points)) if self.takes_checker_scores => points,
            (Verdict::Accepted, _) => self.accepted_score,
            _ => self.rejected_score,
        }
    }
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
