//! The tree of groups, and the rules that turn case verdicts into one verdict and a score.

use serde::{Deserialize, Serialize};

use super::Verdict;

/// A set of cases and smaller groups that is scored together.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Group {
    pub name: String,
    /// Indices into the problem's cases, in case order.
    pub cases: Vec<usize>,
    pub groups: Vec<Group>,
    /// What the group's own cases are worth together. Smaller groups add theirs.
    pub points: f64,
    /// The names of groups that must not fail, or this one is skipped. There are no circles.
    pub requires: Vec<String>,
    pub verdict_rule: VerdictRule,
    pub score_rule: ScoreRule,
}

/// How the members' verdicts become the group's. A judge error anywhere always wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VerdictRule {
    /// The first failure in case order.
    #[default]
    FirstFailure,
    /// Accepted as soon as one member is.
    AnyAccepted,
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Each case's part of the score.
    pub case_scores: Vec<f64>,
}

impl Group {
    pub fn max_score(&self) -> f64 {
        self.groups.iter().fold(self.points, |sum, group| sum + group.max_score())
    }

    /// This group or one inside it, by name.
    pub fn find(&self, name: &str) -> Option<&Self> {
        if self.name == name {
            Some(self)
        } else {
            self.groups.iter().find_map(|group| group.find(name))
        }
    }

    /// The most that one of the group's own cases can be scored.
    pub fn case_worth(&self) -> f64 {
        match self.score_rule {
            ScoreRule::Each => self.points / self.cases.len().max(1) as f64,
            ScoreRule::All => self.points,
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

    fn has_case(&self, test: &impl Fn(usize) -> bool) -> bool {
        self.cases.iter().any(|&case| test(case))
            || self.groups.iter().any(|group| group.has_case(test))
    }

    /// Scores the tree from each case's verdict and the fraction of its worth that it earned.
    pub fn tally(&self, cases: &[(Verdict, f64)]) -> Tally {
        let mut tally = Tally {
            verdict: Verdict::Skipped,
            score: 0.0,
            groups: Vec::new(),
            case_scores: vec![0.0; cases.len()],
        };
        (tally.verdict, tally.score) = self.add_to(&mut tally, cases);
        tally
    }

    fn add_to(&self, tally: &mut Tally, cases: &[(Verdict, f64)]) -> (Verdict, f64) {
        let mut verdicts: Vec<_> = self.cases.iter().map(|&case| cases[case].0).collect();
        let mut score = 0.0;
        if !self.cases.is_empty() {
            let count = self.cases.len() as f64;
            let worst = self.cases.iter().map(|&case| cases[case].1).fold(1.0, f64::min);
            let mut earned = 0.0;
            for &case in &self.cases {
                let fraction = match self.score_rule {
                    ScoreRule::Each => cases[case].1,
                    ScoreRule::All => worst,
                };
                tally.case_scores[case] = self.points * fraction / count;
                earned += fraction;
            }
            // Multiplying first keeps whole results whole, and full marks are never rounded.
            score = if earned == count { self.points } else { self.points * earned / count };
            tally.groups.push(GroupResult {
                name: self.name.clone(),
                verdict: self.verdict_rule.apply(&verdicts),
                score,
                max_score: self.points,
            });
        }
        for group in &self.groups {
            let (verdict, earned) = group.add_to(tally, cases);
            verdicts.push(verdict);
            score += earned;
        }
        (self.verdict_rule.apply(&verdicts), score)
    }
}

impl VerdictRule {
    fn apply(self, verdicts: &[Verdict]) -> Verdict {
        let accepted = verdicts.contains(&Verdict::Accepted);
        let failure = verdicts.iter().copied().find(|verdict| verdict.is_failure());
        match failure {
            _ if verdicts.contains(&Verdict::JudgeError) => Verdict::JudgeError,
            _ if accepted && self == Self::AnyAccepted => Verdict::Accepted,
            Some(failure) => failure,
            None if accepted => Verdict::Accepted,
            None => Verdict::Skipped,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    fn tally(rule: ScoreRule, verdicts: [Verdict; 4]) -> Tally {
        let group = |cases: &[usize], points| Group {
            cases: cases.to_vec(),
            points,
            score_rule: rule,
            ..Group::default()
        };
        let groups = vec![group(&[0], 10.0), group(&[1, 2, 3], 90.0)];
        let root = Group { groups, ..Group::default() };
        root.tally(&verdicts.map(|verdict| (verdict, f64::from(verdict == Accepted))))
    }

    #[test]
    fn each_shares_points_and_all_needs_every_case() {
        let verdicts = [Accepted, Accepted, WrongAnswer, TimeLimit];
        let each = tally(ScoreRule::Each, verdicts);
        assert_eq!((each.verdict, each.score), (WrongAnswer, 40.0));
        assert_eq!(each.case_scores, [10.0, 30.0, 0.0, 0.0]);
        assert_eq!(tally(ScoreRule::All, verdicts).case_scores, [10.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn a_judge_error_outranks_an_earlier_failure() {
        let verdicts = [WrongAnswer, Accepted, Skipped, JudgeError];
        assert_eq!(tally(ScoreRule::Each, verdicts).verdict, JudgeError);
    }

    #[test]
    fn any_accepted_forgives_other_failures() {
        assert_eq!(VerdictRule::AnyAccepted.apply(&[WrongAnswer, Accepted]), Accepted);
        assert_eq!(VerdictRule::AnyAccepted.apply(&[WrongAnswer, TimeLimit]), WrongAnswer);
    }
}
