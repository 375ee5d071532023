//! The tree of groups into which a problem's cases are divided for scoring.
//!
//! This file has the tree and the questions that can be answered while a job is still running, such
//! as which cases no longer count. `tally` turns the outcomes of all cases into one verdict and one
//! score.
//!
//! Cases are named by their indices in the problem's spec. Several methods take `has_failed`, which
//! says whether the case at an index is known to have failed.

use serde::{Deserialize, Serialize};

use super::{CaseWorth, CheckerScores, Combine, PackageScoring};

/// A set of cases and smaller groups that is scored together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// The indices of the group's own cases, in rising order.
    pub cases: Vec<usize>,
    pub groups: Vec<Group>,
    /// What the group's own cases are worth together. Smaller groups add their points to that,
    /// except under `package_scoring`, where this is the highest score of the whole group.
    pub points: f64,
    /// Each case's part of `points`, in the order of `cases`. If it is empty, the parts are equal.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub case_points: Vec<f64>,
    /// The names of groups that must not fail, or this one is skipped. They form no circle.
    pub requires: Vec<String>,
    pub verdict_rule: VerdictRule,
    /// Whether one accepted member makes the group accepted, whatever `verdict_rule` says.
    pub accepts_any: bool,
    /// Whether the members after the first failed one are left out.
    pub stops_at_failure: bool,
    pub score_rule: ScoreRule,
    /// A package's own way of scoring, which replaces `score_rule`.
    #[serde(rename = "grading")]
    pub package_scoring: Option<PackageScoring>,
    /// This is set if the problem's format lays down whether a checker must score the group's own
    /// cases.
    pub checker_scores: Option<CheckerScores>,
}

/// How the verdicts of a group's members become the group's. A judge error anywhere always wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum VerdictRule {
    /// The group gets the first failure in case order.
    #[default]
    FirstFailure,
    /// The group gets the first of RE, MLE, TLE, OLE and WA that any member has.
    WorstFailure,
    AlwaysAccepted,
}

/// How a group's points are earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreRule {
    /// Each case earns its own part.
    #[default]
    Each,
    /// The group earns the part that its worst case does, so every case must pass.
    All,
}

impl Group {
    pub fn max_score(&self) -> f64 {
        if self.package_scoring.is_some() {
            return self.points;
        }
        self.groups.iter().fold(self.points, |sum, group| sum + group.max_score())
    }

    /// Finds this group, or one inside it, by name.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            return Some(self);
        }
        self.groups.iter().find_map(|group| group.find(name))
    }

    /// Returns how a checker's score is counted on the group's own cases.
    pub fn case_worth(&self) -> CaseWorth {
        let usual = match (&self.package_scoring, self.score_rule) {
            (Some(scoring), _) if scoring.takes_checker_scores => CaseWorth::Open,
            (Some(_), _) => CaseWorth::Nothing,
            (None, ScoreRule::Each) => {
                CaseWorth::Points(self.points / self.cases.len().max(1) as f64)
            }
            (None, ScoreRule::All) => CaseWorth::Points(self.points),
        };
        match (self.checker_scores, usual) {
            (Some(CheckerScores::Forbidden), _) => CaseWorth::PassFail,
            (Some(CheckerScores::Required), _) => CaseWorth::Unbounded,
            (Some(CheckerScores::Optional), CaseWorth::Points(points)) => {
                CaseWorth::Bounded(points)
            }
            _ => usual,
        }
    }

    /// Whether a case has failed in any group that the group `name` requires, directly or through
    /// others. All groups are looked up in this tree.
    pub fn is_blocked(&self, name: &str, has_failed: &impl Fn(usize) -> bool) -> bool {
        let Some(group) = self.find(name) else { return false };
        let mut to_visit: Vec<_> = group.requires.iter().collect();
        let mut visited = Vec::new();
        while let Some(name) = to_visit.pop() {
            let Some(required) = self.find(name) else { continue };
            if visited.contains(&&required.name) {
                continue;
            }
            if required.has_case(has_failed) {
                return true;
            }
            visited.push(&required.name);
            // A group has not passed if a part of it is blocked, whether or not that part has run.
            to_visit.extend(&required.requires);
            to_visit.extend(required.groups.iter().map(|inner| &inner.name));
        }
        false
    }

    /// Whether any group in this tree stops at its first failure.
    pub fn has_stops(&self) -> bool {
        self.stops_at_failure || self.groups.iter().any(Self::has_stops)
    }

    /// Whether the failures so far make it certain that a group stops before it reaches `case`.
    pub fn is_cut_off(&self, case: usize, has_failed: &impl Fn(usize) -> bool) -> bool {
        if self.stops_at_failure && self.cases.iter().any(|&own| own < case && has_failed(own)) {
            return true;
        }
        self.groups.iter().any(|group| {
            if group.has_case(&|other| other == case) {
                group.is_cut_off(case, has_failed)
            } else {
                self.stops_at_failure && group.first_case() < case && group.must_fail(has_failed)
            }
        })
    }

    /// Whether the group fails, whatever its remaining cases get.
    fn must_fail(&self, has_failed: &impl Fn(usize) -> bool) -> bool {
        let may_forgive = self.package_scoring.as_ref().is_some_and(|scoring| {
            scoring.counts_last_only || matches!(scoring.combine, Combine::Program(_))
        });
        if may_forgive || self.verdict_rule == VerdictRule::AlwaysAccepted {
            return false;
        }
        let of_cases = self.cases.iter().map(|&case| has_failed(case));
        let mut failures =
            of_cases.chain(self.groups.iter().map(|inner| inner.must_fail(has_failed)));
        if self.accepts_any { failures.all(|failed| failed) } else { failures.any(|failed| failed) }
    }

    /// Whether any case in this tree passes `test`.
    pub(super) fn has_case(&self, test: &impl Fn(usize) -> bool) -> bool {
        self.cases.iter().any(|&case| test(case))
            || self.groups.iter().any(|group| group.has_case(test))
    }

    /// Returns the lowest index of a case in this tree. A tree without cases comes after all others.
    pub(super) fn first_case(&self) -> usize {
        let firsts = self.groups.iter().map(Self::first_case).chain(self.cases.first().copied());
        firsts.min().unwrap_or(usize::MAX)
    }
}
