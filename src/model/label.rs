//! What a solution is expected to get, and whether it did.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::{CaseResult, JobResult, Verdict};
use crate::units::show_score;

/// The result that a solution's author expects.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    pub name: String,
    /// Every case that runs gets one of these.
    pub permitted: Vec<Verdict>,
    /// At least one case gets one of these, unless there are none.
    pub required: Vec<Verdict>,
    /// The submission's own verdict is one of these, unless there are none.
    pub overall: Vec<Verdict>,
    pub score: Option<RangeInclusive<f64>>,
    /// Whether it must fall short of full marks.
    pub is_partial: bool,
    pub case_expectations: Vec<CaseExpectation>,
}

/// What a label asks of some of the cases.
#[derive(Clone, Debug, PartialEq)]
pub struct CaseExpectation {
    /// How the author named them, such as `secret/group2`. Empty for all.
    pub scope: String,
    pub cases: BTreeSet<String>,
    pub permitted: Vec<Verdict>,
    pub required: Vec<Verdict>,
    /// The scores of groups, by name.
    pub scores: Vec<(String, RangeInclusive<f64>)>,
    /// Words that the checker says of at least one.
    pub message: Option<String>,
}

impl Label {
    /// The folders under `solutions/`, with the verdict that each stands for.
    pub const FOLDERS: [(&str, Verdict); 7] = [
        ("accepted", Verdict::Accepted),
        ("wrong_answer", Verdict::WrongAnswer),
        ("time_limit_exceeded", Verdict::TimeLimit),
        ("memory_limit_exceeded", Verdict::MemoryLimit),
        ("output_limit_exceeded", Verdict::OutputLimit),
        ("run_time_error", Verdict::RuntimeError),
        ("compile_error", Verdict::CompileError),
    ];

    /// Expects only that it compiles.
    pub fn anything(name: &str) -> Self {
        let is_of_a_run =
            |verdict: &Verdict| !matches!(verdict, Verdict::CompileError | Verdict::JudgeError);
        Self {
            name: name.to_owned(),
            permitted: Verdict::FINAL.into_iter().filter(is_of_a_run).collect(),
            required: Vec::new(),
            overall: Vec::new(),
            score: None,
            is_partial: false,
            case_expectations: Vec::new(),
        }
    }

    /// Expects `verdict` on some case, and no other kind of failure on any.
    pub fn expecting(name: &str, verdict: Verdict) -> Self {
        let mut permitted = vec![Verdict::Accepted, verdict];
        permitted.dedup();
        Self { permitted, required: vec![verdict], ..Self::anything(name) }
    }

    /// Whether it stands for a right solution.
    pub fn is_accepted(&self) -> bool {
        !self.is_partial && [&self.permitted, &self.overall].contains(&&vec![Verdict::Accepted])
    }

    /// Says how a judgement departs from this label, if it does.
    pub fn mismatch(
        &self,
        result: &JobResult,
        counterexample: Option<&CaseResult>,
    ) -> Option<String> {
        let overall = result.verdict().unwrap_or(Verdict::Skipped);
        let ran = || result.cases().iter().filter(|case| case.verdict != Verdict::Skipped);
        let lists = [&self.required, &self.overall, &self.permitted];
        let wanted =
            either(lists.into_iter().find(|list| !list.is_empty()).unwrap_or(&self.permitted));
        if let Some(case) = ran().find(|case| !self.permitted.contains(&case.verdict)) {
            return Some(format!("expected {wanted}, but {} got {}", case.name, case.verdict));
        }
        let all = || ran().map(|case| case.verdict).chain([overall]);
        let is_met = (self.required.is_empty()
            || all().any(|verdict| self.required.contains(&verdict)))
            && (self.overall.is_empty() || self.overall.contains(&overall))
            && lists.iter().any(|list| list.contains(&overall));
        if !is_met {
            return Some(format!("expected {wanted}, but got {overall}"));
        }
        if let Some(case) = counterexample {
            return Some(format!("expected {wanted}, but a generated input got {}", case.verdict));
        }
        if self.is_partial && result.score() == Some(result.max_score) {
            return Some("expected a part of the points, but got all".to_owned());
        }
        let missed = self
            .score
            .as_ref()
            .zip(result.score())
            .and_then(|(range, score)| outside(range, score));
        missed.or_else(|| self.case_expectations.iter().find_map(|demand| demand.mismatch(result)))
    }
}

impl CaseExpectation {
    fn mismatch(&self, result: &JobResult) -> Option<String> {
        let counts = |case: &&CaseResult| {
            case.verdict != Verdict::Skipped && self.cases.contains(&case.name)
        };
        let ran = || result.cases().iter().filter(counts);
        let scope =
            if self.scope.is_empty() { String::new() } else { format!(" on {}", self.scope) };
        if let Some(case) = ran().find(|case| !self.permitted.contains(&case.verdict)) {
            return Some(format!(
                "expected {}{scope}, but {} got {}",
                either(&self.permitted),
                case.name,
                case.verdict
            ));
        }
        if !self.required.is_empty() && !ran().any(|case| self.required.contains(&case.verdict)) {
            return Some(format!(
                "expected {}{scope}, but no case got that",
                either(&self.required)
            ));
        }
        if let Some(words) =
            self.message.as_ref().filter(|words| !ran().any(|case| case.message.contains(*words)))
        {
            return Some(format!("expected the checker to say `{words}`{scope}, but it did not"));
        }
        self.scores.iter().find_map(|(name, range)| {
            let Some(group) = result.groups().iter().find(|group| group.name == *name) else {
                return (name != "secret").then(|| {
                    format!(
                        "the score of {name} cannot be checked, since it has no cases of its own"
                    )
                });
            };
            Some(format!("in {name}, {}", outside(range, group.score)?))
        })
    }
}

fn either(verdicts: &[Verdict]) -> String {
    verdicts.iter().map(|verdict| verdict.code()).collect::<Vec<_>>().join(" or ")
}

fn outside(range: &RangeInclusive<f64>, score: f64) -> Option<String> {
    let is_inside = (range.start() - 1e-6..=range.end() + 1e-6).contains(&score);
    let [least, most, score] = [*range.start(), *range.end(), score].map(show_score);
    let wanted =
        if least == most { format!("of {least}") } else { format!("from {least} to {most}") };
    (!is_inside).then(|| format!("expected a score {wanted}, but got {score}"))
}
