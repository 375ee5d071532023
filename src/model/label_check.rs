//! Compares the result of a solution with its [`Label`], and says how they differ.

use std::ops::RangeInclusive;

use super::{CaseExpectation, CaseResult, JobResult, Label, SCORE_TOLERANCE, Verdict};
use crate::units::show_score;

impl Label {
    /// Describes the first way in which a result departs from this label, if it does.
    /// `counterexample` is a generated input on which the solution was found to fail.
    pub fn mismatch(
        &self,
        result: &JobResult,
        counterexample: Option<&CaseResult>,
    ) -> Option<String> {
        // A message quotes the first of these lists that is not empty.
        let lists = [&self.required, &self.overall, &self.permitted];
        let quoted = lists.into_iter().find(|list| !list.is_empty()).unwrap_or(&self.permitted);
        let expected = any_of(quoted);

        let mut ran = result.cases().iter().filter(|case| case.verdict != Verdict::Skipped);
        if let Some(case) = ran.clone().find(|case| !self.permitted.contains(&case.verdict)) {
            return Some(format!("expected {expected}, but {} got {}", case.name, case.verdict));
        }

        let verdict = result.verdict().unwrap_or(Verdict::Skipped);
        let has_required = self.required.is_empty()
            || self.required.contains(&verdict)
            || ran.any(|case| self.required.contains(&case.verdict));
        let has_overall = self.overall.is_empty() || self.overall.contains(&verdict);
        // A verdict such as CE belongs to no case, so the check of `permitted` above cannot see it.
        let is_listed = lists.iter().any(|list| list.contains(&verdict));
        if !(has_required && has_overall && is_listed) {
            return Some(format!("expected {expected}, but got {verdict}"));
        }

        if let Some(case) = counterexample {
            return Some(format!(
                "expected {expected}, but a generated input got {}",
                case.verdict
            ));
        }
        if self.is_partial && result.score() == Some(result.max_score) {
            return Some("expected a part of the points, but got all".to_owned());
        }
        if let (Some(range), Some(score)) = (&self.score, result.score())
            && let Some(mismatch) = score_mismatch(range, score)
        {
            return Some(mismatch);
        }
        self.case_expectations.iter().find_map(|expectation| expectation.mismatch(result))
    }
}

impl CaseExpectation {
    fn mismatch(&self, result: &JobResult) -> Option<String> {
        let ran = || {
            let named = result.cases().iter().filter(|case| self.cases.contains(&case.name));
            named.filter(|case| case.verdict != Verdict::Skipped)
        };
        let scope =
            if self.scope.is_empty() { String::new() } else { format!(" on {}", self.scope) };

        if let Some(case) = ran().find(|case| !self.permitted.contains(&case.verdict)) {
            let expected = any_of(&self.permitted);
            return Some(format!(
                "expected {expected}{scope}, but {} got {}",
                case.name, case.verdict
            ));
        }
        if !self.required.is_empty() && !ran().any(|case| self.required.contains(&case.verdict)) {
            let expected = any_of(&self.required);
            return Some(format!("expected {expected}{scope}, but no case got that"));
        }
        if let Some(text) = &self.message
            && !ran().any(|case| case.message.contains(text))
        {
            return Some(format!("expected the checker to say `{text}`{scope}, but it did not"));
        }
        self.scores.iter().find_map(|(name, range)| group_score_mismatch(result, name, range))
    }
}

fn group_score_mismatch(
    result: &JobResult,
    name: &str,
    range: &RangeInclusive<f64>,
) -> Option<String> {
    match result.groups().iter().find(|group| group.name == name) {
        Some(group) => Some(format!("in {name}, {}", score_mismatch(range, group.score)?)),
        // An ICPC package's `secret` group holds all the points, so its score is the solution's.
        None if name == "secret" => None,
        None => {
            Some(format!("the score of {name} cannot be checked, since it has no cases of its own"))
        }
    }
}

fn score_mismatch(range: &RangeInclusive<f64>, score: f64) -> Option<String> {
    if (range.start() - SCORE_TOLERANCE..=range.end() + SCORE_TOLERANCE).contains(&score) {
        return None;
    }
    let min = show_score(*range.start());
    let max = show_score(*range.end());
    let expected = if min == max { format!("of {min}") } else { format!("from {min} to {max}") };
    Some(format!("expected a score {expected}, but got {}", show_score(score)))
}

/// Writes verdicts as in `WA or TLE`.
fn any_of(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}
