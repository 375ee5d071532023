//! The tree of groups, and the rules that turn case verdicts into one verdict and a score.

use serde::{Deserialize, Serialize};

use super::{CaseOutcome, CaseWorth, CheckerScores, Combine, PackageScoring, Verdict};
use crate::units::show_score;

/// Scores are sums of decimals, so they may pass a bound by this much.
const SLACK: f64 = 1e-6;

/// A set of cases and smaller groups that is scored together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub name: String,
    /// Indices into the problem's cases, in case order.
    pub cases: Vec<usize>,
    pub groups: Vec<Group>,
    /// What the group's own cases are worth together. Smaller groups add theirs, except under a
    /// `grading`, where this is the most for the whole group.
    pub points: f64,
    /// The names of groups that must not fail, or this one is skipped. There are no circles.
    pub requires: Vec<String>,
    pub verdict_rule: VerdictRule,
    /// Accepted as soon as one member is, whatever the rule says.
    pub accepts_any: bool,
    /// The members after the first that fails do not count.
    pub stops_at_failure: bool,
    pub score_rule: ScoreRule,
    /// Takes the place of `score_rule`.
    #[serde(rename = "grading")]
    pub package_scoring: Option<PackageScoring>,
    /// Set where the format makes a missing or needless score on the group's own cases a judge error.
    pub checker_scores: Option<CheckerScores>,
}

/// How the members' verdicts become the group's. A judge error anywhere always wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum VerdictRule {
    /// The first failure in case order.
    #[default]
    FirstFailure,
    /// The first of RE, MLE, TLE, OLE and WA that any member has.
    WorstFailure,
    AlwaysAccepted,
}

/// How a group's points are earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoreRule {
    /// Each case earns an equal share.
    #[default]
    Each,
    /// The group earns what its worst case does, so every case must pass.
    All,
}

/// The verdict and score of one group.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    pub max_score: f64,
}

/// A whole tree, scored.
#[derive(Clone, Debug, PartialEq)]
pub struct Tally {
    pub verdict: Verdict,
    pub score: f64,
    /// Every group that has cases of its own, in case order.
    pub groups: Vec<GroupResult>,
    /// Each case's part of its group's score. Absent for one that comes after a stop.
    pub case_scores: Vec<Option<f64>>,
    /// Why the verdict is a judge error that no case has.
    pub fault: Option<String>,
}

/// Runs the problem's grader with these arguments on the members' results.
pub type Grader<'a> = &'a dyn Fn(&[String], &[(Verdict, f64)]) -> Result<(Verdict, f64), String>;

enum Member<'a> {
    Case(usize),
    Group(&'a Group),
}

impl Group {
    pub fn max_score(&self) -> f64 {
        let parts = self.groups.iter().filter(|_| self.package_scoring.is_none());
        parts.fold(self.points, |sum, group| sum + group.max_score())
    }

    /// This group or one inside it, by name.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            Some(self)
        } else {
            self.groups.iter().find_map(|group| group.find(name))
        }
    }

    /// What a checker's score counts on the group's own cases.
    pub fn case_worth(&self) -> CaseWorth {
        let usual = match (&self.package_scoring, self.score_rule) {
            (Some(grading), _) if grading.takes_checker_scores => CaseWorth::Open,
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

    /// Whether a group in this tree that the group `name` requires, directly or not, has a failed case.
    pub fn is_blocked(&self, name: &str, has_failed: &impl Fn(usize) -> bool) -> bool {
        let requirements =
            |name: &str| self.find(name).into_iter().flat_map(|group| &group.requires);
        let mut required: Vec<_> = requirements(name).collect();
        let mut seen = 0;
        while let Some(&name) = required.get(seen) {
            let further: Vec<_> =
                requirements(name).filter(|name| !required.contains(name)).collect();
            required.extend(further);
            seen += 1;
        }
        required.iter().filter_map(|name| self.find(name)).any(|group| group.has_case(has_failed))
    }

    /// Whether the failures so far make it certain that a stop comes before `case`.
    pub fn is_cut_off(&self, case: usize, has_failed: &impl Fn(usize) -> bool) -> bool {
        let is_wanted = |other| other == case;
        let holder = self.groups.iter().find(|group| group.has_case(&is_wanted));
        let is_earlier = |group: &&Self| !group.has_case(&is_wanted) && group.first_case() < case;
        let has_stopped = || {
            self.cases.iter().any(|&own| own < case && has_failed(own))
                || self.groups.iter().filter(is_earlier).any(|group| group.must_fail(has_failed))
        };
        (self.stops_at_failure && has_stopped())
            || holder.is_some_and(|group| group.is_cut_off(case, has_failed))
    }

    pub fn has_stops(&self) -> bool {
        self.stops_at_failure || self.groups.iter().any(Self::has_stops)
    }

    /// Whether the group fails, whatever its other cases get.
    fn must_fail(&self, has_failed: &impl Fn(usize) -> bool) -> bool {
        let is_forgiving = |grading: &PackageScoring| {
            grading.counts_last_only || matches!(grading.combine, Combine::Program(_))
        };
        let own = self.cases.iter().map(|&case| has_failed(case));
        let mut failures = own.chain(self.groups.iter().map(|group| group.must_fail(has_failed)));
        self.verdict_rule != VerdictRule::AlwaysAccepted
            && !self.package_scoring.as_ref().is_some_and(is_forgiving)
            && if self.accepts_any {
                failures.all(|failed| failed)
            } else {
                failures.any(|failed| failed)
            }
    }

    fn has_case(&self, test: &impl Fn(usize) -> bool) -> bool {
        self.cases.iter().any(|&case| test(case))
            || self.groups.iter().any(|group| group.has_case(test))
    }

    fn first_case(&self) -> usize {
        let firsts = self.groups.iter().map(Self::first_case).chain(self.cases.first().copied());
        firsts.min().unwrap_or(usize::MAX)
    }

    /// In case order.
    fn members(&self) -> Vec<Member<'_>> {
        let cases = self.cases.iter().map(|&case| (case, Member::Case(case)));
        let groups = self.groups.iter().map(|group| (group.first_case(), Member::Group(group)));
        let mut members: Vec<_> = cases.chain(groups).collect();
        members.sort_by_key(|(first, _)| *first);
        members.into_iter().map(|(_, member)| member).collect()
    }

    /// Scores the tree from a mark for each case.
    pub fn tally(&self, marks: &[CaseOutcome], grader: Grader<'_>) -> Tally {
        let mut tally = Tally {
            verdict: Verdict::Skipped,
            score: 0.0,
            groups: Vec::new(),
            case_scores: vec![None; marks.len()],
            fault: None,
        };
        (tally.verdict, tally.score) = self.add_to(&mut tally, marks, grader);
        tally
    }

    fn add_to(
        &self,
        tally: &mut Tally,
        marks: &[CaseOutcome],
        grader: Grader<'_>,
    ) -> (Verdict, f64) {
        let place = tally.groups.len();
        let (mut results, mut own, mut has_stopped) = (Vec::new(), Vec::new(), false);
        for member in self.members() {
            let result = match member {
                Member::Group(group) if has_stopped => {
                    group.skip(tally);
                    continue;
                }
                Member::Case(_) if has_stopped => continue,
                Member::Group(group) => group.add_to(tally, marks, grader),
                Member::Case(case) => {
                    own.push(case);
                    let score = self
                        .package_scoring
                        .as_ref()
                        .map_or(0.0, |rule| rule.case_score(marks[case]));
                    tally.case_scores[case] = Some(score);
                    (marks[case].verdict, score)
                }
            };
            has_stopped = self.stops_at_failure && result.0.is_failure();
            results.push(result);
        }
        let (whole, listed) = match &self.package_scoring {
            Some(grading) => {
                let has =
                    |test: fn(Verdict) -> bool| self.has_case(&|case| test(marks[case].verdict));
                // Cases that were left out, with no failure to explain it, might have failed.
                let is_settled =
                    || !has(|verdict| verdict == Verdict::Skipped) || has(Verdict::is_failure);
                let graded =
                    self.grade(grading, &results, is_settled, grader).unwrap_or_else(|fault| {
                        tally.fault.get_or_insert(fault);
                        (Verdict::JudgeError, 0.0)
                    });
                (graded, graded)
            }
            None => {
                let score = self.share(&own, marks, &mut tally.case_scores);
                let verdict = self.verdict(results.iter().map(|(verdict, _)| *verdict));
                let whole = results.iter().fold(score, |sum, (_, earned)| sum + earned);
                (
                    (verdict, whole),
                    (self.verdict(own.iter().map(|&case| marks[case].verdict)), score),
                )
            }
        };
        if !self.cases.is_empty() {
            tally.groups.insert(place, self.result(listed));
        }
        whole
    }

    fn result(&self, (verdict, score): (Verdict, f64)) -> GroupResult {
        GroupResult { name: self.name.clone(), verdict, score, max_score: self.points }
    }

    fn skip(&self, tally: &mut Tally) {
        tally.groups.extend((!self.cases.is_empty()).then(|| self.result((Verdict::Skipped, 0.0))));
        self.groups.iter().for_each(|group| group.skip(tally));
    }

    /// Divides the points among the group's own cases, and returns what those that count earn.
    fn share(&self, counted: &[usize], marks: &[CaseOutcome], scores: &mut [Option<f64>]) -> f64 {
        if counted.is_empty() {
            return 0.0;
        }
        let count = self.cases.len() as f64;
        let worst = counted.iter().map(|&case| marks[case].fraction).fold(1.0, f64::min);
        let mut earned = 0.0;
        for &case in counted {
            let fraction = match self.score_rule {
                ScoreRule::Each => marks[case].fraction,
                ScoreRule::All => worst,
            };
            scores[case] = Some(self.points * fraction / count);
            earned += fraction;
        }
        // Multiplying first keeps whole results whole, and full marks are never rounded.
        if earned == count { self.points } else { self.points * earned / count }
    }

    fn grade(
        &self,
        grading: &PackageScoring,
        results: &[(Verdict, f64)],
        is_settled: impl Fn() -> bool,
        grader: Grader<'_>,
    ) -> Result<(Verdict, f64), String> {
        let has_error = results.iter().any(|(verdict, _)| *verdict == Verdict::JudgeError);
        let counted =
            &results[if grading.counts_last_only { results.len().saturating_sub(1) } else { 0 }..];
        let scores = || counted.iter().map(|(_, score)| *score);
        let verdict = self.verdict(counted.iter().map(|(verdict, _)| *verdict));
        let (verdict, score) = match &grading.combine {
            _ if has_error => (Verdict::JudgeError, 0.0),
            _ if verdict == Verdict::Skipped => (verdict, 0.0),
            Combine::Sum => (verdict, scores().sum()),
            Combine::Average => (verdict, scores().sum::<f64>() / counted.len() as f64),
            Combine::Min => (verdict, scores().fold(f64::INFINITY, f64::min)),
            Combine::Max => (verdict, scores().fold(f64::NEG_INFINITY, f64::max)),
            Combine::AllOrNothing => (
                verdict,
                if verdict == Verdict::Accepted && is_settled() { self.points } else { 0.0 },
            ),
            Combine::Program(arguments) => {
                let ran =
                    counted.iter().copied().filter(|(verdict, _)| *verdict != Verdict::Skipped);
                grader(arguments, &ran.collect::<Vec<_>>())?
            }
        };
        if grading.needs_acceptance && verdict != Verdict::Accepted {
            return Ok((verdict, 0.0));
        }
        let is_whole =
            verdict == Verdict::Accepted && results.iter().all(|(v, _)| *v != Verdict::Skipped);
        if let Some(range) = grading.range.as_ref().filter(|_| is_whole)
            && !(range.start() - SLACK..=range.end() + SLACK).contains(&score)
        {
            let [score, least, most] = [score, *range.start(), *range.end()].map(show_score);
            let name = if self.name.is_empty() { "the problem" } else { &self.name };
            return Err(format!("{name} scores {score}, outside its range of {least} to {most}"));
        }
        Ok((verdict, if (score - self.points).abs() < SLACK { self.points } else { score }))
    }

    fn verdict(&self, verdicts: impl Iterator<Item = Verdict> + Clone) -> Verdict {
        use Verdict::*;
        let has = |wanted| verdicts.clone().any(|verdict| verdict == wanted);
        let first = verdicts.clone().find(|verdict| verdict.is_failure());
        let by_gravity = [RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];
        match (first, self.verdict_rule) {
            _ if has(JudgeError) => JudgeError,
            (None, _) if !has(Accepted) => Skipped,
            (None, _) | (_, VerdictRule::AlwaysAccepted) => Accepted,
            _ if self.accepts_any && has(Accepted) => Accepted,
            (Some(first), VerdictRule::FirstFailure) => first,
            (Some(first), VerdictRule::WorstFailure) => {
                by_gravity.into_iter().find(|&v| has(v)).unwrap_or(first)
            }
        }
    }
}

#[cfg(test)]
mod tests;
