//! Turns the outcomes of a problem's cases into one verdict and one score, by its tree of groups.
//!
//! A group's members are its own cases and its smaller groups, in case order. A group either shares
//! its points among its own cases, or combines its members' scores by a package's rule.

use super::{CaseOutcome, Combine, Group, PackageScoring, ScoreRule, Verdict, VerdictRule};
use crate::units::show_score;

/// Scores are sums of decimals, so they may miss a bound by this much.
pub const SCORE_TOLERANCE: f64 = 1e-6;

/// The verdict and the score of a case or a group.
type Scored = (Verdict, f64);

/// Runs the problem's grader with these arguments on the results of a group's members.
pub type Grader<'a> = &'a dyn Fn(&[String], &[Scored]) -> Result<Scored, String>;

/// The verdict and the score of one group, as reports list it.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: f64,
    /// The rule that cost the group its points, if its failed cases alone do not explain that.
    pub note: String,
}

/// A whole tree of groups, scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub verdict: Verdict,
    pub score: f64,
    /// Every group that has cases of its own, in case order.
    pub groups: Vec<GroupResult>,
    /// Each case's part of its group's score. A case has none if its group stopped at an earlier
    /// failure.
    pub case_scores: Vec<Option<f64>>,
    /// The reason for a judge error that comes from scoring, and not from a case.
    pub error: Option<String>,
}

/// Walks the tree and fills in a [`Tally`].
struct Scorer<'a> {
    outcomes: &'a [CaseOutcome],
    grader: Grader<'a>,
    tally: Tally,
}

enum Member<'a> {
    Case(usize),
    Group(&'a Group),
}

impl Group {
    /// Scores this tree, given an outcome for each case of the problem.
    pub fn tally(&self, outcomes: &[CaseOutcome], grader: Grader<'_>) -> Tally {
        let tally = Tally {
            verdict: Verdict::Skipped,
            score: 0.0,
            groups: Vec::new(),
            case_scores: vec![None; outcomes.len()],
            error: None,
        };
        let mut scorer = Scorer { outcomes, grader, tally };
        let (verdict, score) = scorer.score(self);
        Tally { verdict, score, ..scorer.tally }
    }
}

/// Names the rule by which a group with this verdict has lost its points. The note depends on nothing
/// but the verdict, so it tells a student nothing about single cases.
fn note_on_rule(group: &Group, verdict: Verdict) -> String {
    let is_all_or_nothing = match &group.package_scoring {
        Some(scoring) => scoring.combine == Combine::AllOrNothing || scoring.needs_acceptance,
        None => group.score_rule == ScoreRule::All,
    };
    let has_failed = verdict.is_failure() && verdict != Verdict::JudgeError;
    if has_failed && is_all_or_nothing && group.points > 0.0 && group.cases.len() > 1 {
        "it scores only if every case passes".to_owned()
    } else {
        String::new()
    }
}

impl Scorer<'_> {
    /// Scores a group with all that is inside it, and adds their results to `tally.groups`.
    fn score(&mut self, group: &Group) -> Scored {
        // The group is listed before its smaller groups, although it is scored after them.
        let position = self.tally.groups.len();
        let mut results = Vec::new();
        let mut counted_cases = Vec::new();
        let mut has_stopped = false;
        for member in members(group) {
            let result = match member {
                Member::Group(inner) if has_stopped => {
                    self.skip(inner);
                    continue;
                }
                Member::Case(_) if has_stopped => continue,
                Member::Group(inner) => self.score(inner),
                Member::Case(case) => {
                    // Without package scoring, the score stays zero until `share_points` sets it.
                    let outcome = self.outcomes[case];
                    let score = group
                        .package_scoring
                        .as_ref()
                        .map_or(0.0, |scoring| scoring.score(outcome));
                    self.tally.case_scores[case] = Some(score);
                    counted_cases.push(case);
                    (outcome.verdict, score)
                }
            };
            let (verdict, _) = result;
            has_stopped = group.stops_at_failure && verdict.is_failure();
            results.push(result);
        }

        if let Some(scoring) = &group.package_scoring {
            let scored = self.combine(group, scoring, &results).unwrap_or_else(|error| {
                self.tally.error.get_or_insert(error);
                (Verdict::JudgeError, 0.0)
            });
            self.list(position, group, scored);
            return scored;
        }
        // A group without package scoring is listed with the result of its own cases alone, since
        // its smaller groups are listed too.
        let own_score = self.share_points(group, &counted_cases);
        let own_verdicts = counted_cases.iter().map(|&case| self.outcomes[case].verdict);
        self.list(position, group, (group_verdict(group, own_verdicts), own_score));
        let verdict = group_verdict(group, results.iter().map(|&(verdict, _)| verdict));
        (verdict, results.iter().fold(own_score, |sum, (_, score)| sum + score))
    }

    /// Lists a group, and those inside it, as skipped.
    fn skip(&mut self, group: &Group) {
        self.list(self.tally.groups.len(), group, (Verdict::Skipped, 0.0));
        for inner in &group.groups {
            self.skip(inner);
        }
    }

    /// Inserts a group's result into `tally.groups`, unless the group has no cases of its own.
    fn list(&mut self, position: usize, group: &Group, (verdict, score): Scored) {
        if !group.cases.is_empty() {
            let name = group.name.clone();
            let note = note_on_rule(group, verdict);
            let result = GroupResult { name, verdict, score, max_score: group.points, note };
            self.tally.groups.insert(position, result);
        }
    }

    /// Returns what the cases of a group earn, where each has points of its own.
    fn add_case_points(&mut self, group: &Group) -> f64 {
        let mut lost = 0.0;
        for (&case, points) in group.cases.iter().zip(&group.case_points) {
            let earned = points * self.outcomes[case].fraction;
            self.tally.case_scores[case] = Some(earned);
            lost += points - earned;
        }
        // Rounding must leave full marks and zero exact.
        if group.points - lost < SCORE_TOLERANCE { 0.0 } else { group.points - lost }
    }

    /// Divides a group's points among its own cases, and returns what the counted ones earn.
    fn share_points(&mut self, group: &Group, counted: &[usize]) -> f64 {
        if counted.is_empty() {
            return 0.0;
        }
        if !group.case_points.is_empty() {
            return self.add_case_points(group);
        }
        let case_count = group.cases.len() as f64;
        let worst = counted.iter().map(|&case| self.outcomes[case].fraction).fold(1.0, f64::min);
        let mut earned = 0.0;
        for &case in counted {
            let fraction = match group.score_rule {
                ScoreRule::Each => self.outcomes[case].fraction,
                ScoreRule::All => worst,
            };
            self.tally.case_scores[case] = Some(group.points * fraction / case_count);
            earned += fraction;
        }
        // Full marks are never rounded, and multiplying first keeps whole scores whole.
        if earned == case_count { group.points } else { group.points * earned / case_count }
    }

    /// Combines the results of a group's members by a package's rule.
    fn combine(
        &self,
        group: &Group,
        scoring: &PackageScoring,
        results: &[Scored],
    ) -> Result<Scored, String> {
        let has = |wanted| results.iter().any(|&(verdict, _)| verdict == wanted);
        let first_counted =
            if scoring.counts_last_only { results.len().saturating_sub(1) } else { 0 };
        let counted = &results[first_counted..];
        let scores = counted.iter().map(|&(_, score)| score);
        let verdict = group_verdict(group, counted.iter().map(|&(verdict, _)| verdict));
        let (verdict, score) = match &scoring.combine {
            _ if has(Verdict::JudgeError) => (Verdict::JudgeError, 0.0),
            _ if verdict == Verdict::Skipped => (verdict, 0.0),
            Combine::Sum => (verdict, scores.sum()),
            Combine::Average => (verdict, scores.sum::<f64>() / counted.len() as f64),
            Combine::Min => (verdict, scores.fold(f64::INFINITY, f64::min)),
            Combine::Max => (verdict, scores.fold(f64::NEG_INFINITY, f64::max)),
            Combine::AllOrNothing if verdict == Verdict::Accepted && self.is_settled(group) => {
                (verdict, group.points)
            }
            Combine::AllOrNothing => (verdict, 0.0),
            Combine::Program(arguments) => {
                let mut ran = counted.to_vec();
                ran.retain(|&(verdict, _)| verdict != Verdict::Skipped);
                (self.grader)(arguments, &ran)?
            }
        };

        if verdict != Verdict::Accepted && scoring.needs_acceptance {
            return Ok((verdict, 0.0));
        }
        if verdict == Verdict::Accepted && !has(Verdict::Skipped) {
            check_range(group, scoring, score)?;
        }
        let is_full = (score - group.points).abs() < SCORE_TOLERANCE;
        Ok((verdict, if is_full { group.points } else { score }))
    }

    /// Whether all of a group's cases ran, or else one failed. Cases that were skipped for another
    /// reason, as by `--case`, might have failed.
    fn is_settled(&self, group: &Group) -> bool {
        !group.has_case(&|case| self.outcomes[case].verdict == Verdict::Skipped)
            || group.has_case(&|case| self.outcomes[case].verdict.is_failure())
    }
}

/// Returns a group's own cases and its smaller groups, in case order.
fn members(group: &Group) -> Vec<Member<'_>> {
    let cases = group.cases.iter().copied().map(Member::Case);
    let mut members: Vec<_> = cases.chain(group.groups.iter().map(Member::Group)).collect();
    members.sort_by_key(|member| match member {
        Member::Case(case) => *case,
        Member::Group(inner) => inner.first_case(),
    });
    members
}

/// Returns the verdict of a group whose members have these verdicts.
fn group_verdict(group: &Group, verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
    use Verdict::*;
    const WORST_FIRST: [Verdict; 5] =
        [RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];

    let has = |wanted| verdicts.clone().any(|verdict| verdict == wanted);
    if has(JudgeError) {
        return JudgeError;
    }
    let Some(first_failure) = verdicts.clone().find(|verdict| verdict.is_failure()) else {
        return if has(Accepted) { Accepted } else { Skipped };
    };
    match group.verdict_rule {
        _ if group.accepts_any && has(Accepted) => Accepted,
        VerdictRule::AlwaysAccepted => Accepted,
        VerdictRule::FirstFailure => first_failure,
        VerdictRule::WorstFailure => {
            WORST_FIRST.into_iter().find(|&verdict| has(verdict)).unwrap_or(first_failure)
        }
    }
}

/// Fails if `score` is outside the range that the package allows for the group.
fn check_range(group: &Group, scoring: &PackageScoring, score: f64) -> Result<(), String> {
    let Some(range) = &scoring.range else { return Ok(()) };
    if (range.start() - SCORE_TOLERANCE..=range.end() + SCORE_TOLERANCE).contains(&score) {
        return Ok(());
    }
    Err(format!(
        "{} scores {}, outside its range of {} to {}",
        if group.name.is_empty() { "the problem" } else { &group.name },
        show_score(score),
        show_score(*range.start()),
        show_score(*range.end())
    ))
}

#[cfg(test)]
mod tests;
