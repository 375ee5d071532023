//! Sets how an ICPC package's groups are scored, by the rules of the legacy format. Nothing is run
//! here: to "score" a group is to give it its points and the rule by which they are earned.
//!
//! Each folder under `data/` is a group, and inherits the keys of `testdata.yaml` one by one from
//! the folder above. DOMjudge reads the same files differently: it gives `accept_score` once for a
//! whole group, and nothing for samples. A package is taken to be DOMjudge's if its solutions have
//! the tag `@EXPECTED_SCORE@`.

use std::ops::RangeInclusive;

use serde_json::Value;

use super::groups::CURRENT_SCORING_KEYS;
use super::{Metadata, Package, ScoredGroup, Settings, UnscoredGroup, Version, yaml};
use crate::model::{Combine, Group, JudgeSpec, VerdictRule};
use crate::problem::{Notes, Result};

/// The words for `on_reject`, and whether each stops at a failure. The last three are older.
const ON_REJECT: [(&str, bool); 5] = [
    ("break", true),
    ("continue", false),
    ("first_error", true),
    ("worst_error", false),
    ("grade", false),
];

/// Scores the whole tree. `spec` must have its checker and its grader.
pub fn score(
    package: &mut Package<'_>,
    root: UnscoredGroup,
    spec: &JudgeSpec,
    has_score_tags: bool,
) -> Result<ScoredGroup> {
    let Package { metadata, notes, location, .. } = package;
    let is_domjudge = metadata.kind.is_scoring && has_score_tags;
    if is_domjudge {
        notes.warn(
            &location.path,
            "has solutions with @EXPECTED_SCORE@, so it is scored as by DOMjudge: `accept_score` \
             counts once for a group, and samples count nothing",
        );
    }
    let accept_score = if is_domjudge { 0.0 } else { 1.0 };
    let defaults = Rules { stops_at_failure: true, accept_score, ..Rules::default() };
    let mut settings = metadata.group_defaults.clone();
    let rules = defaults.overridden_by(&mut settings)?;
    settings.finish(notes)?;

    let mut root = Scorer { metadata, spec, is_domjudge, notes }.score(root, &rules)?;
    root.group.package_scoring.get_or_insert_default().needs_acceptance = !is_domjudge;
    Ok(if metadata.kind.is_scoring { root } else { ScoredGroup::pass_fail(root.group) })
}

/// The settings that a group passes on to its subgroups.
#[derive(Default)]
struct Rules {
    stops_at_failure: bool,
    uses_grader: bool,
    grader_flags: Vec<String>,
    accept_score: f64,
    reject_score: f64,
    /// The scores that the group may get.
    range: Option<RangeInclusive<f64>>,
}

impl Rules {
    /// Takes the rules out of `settings`, and inherits the others from `self`.
    fn overridden_by(&self, settings: &mut Settings) -> Result<Self> {
        let uses_grader_by_grading = [("default", false), ("custom", true)];
        let finite = || f64::MIN..=f64::MAX;
        let parse_range = |value: &Value| {
            let [min, max] = &yaml::words(value)?[..] else { return None };
            let range = yaml::parse_number(min)?..=yaml::parse_number(max)?;
            (!range.is_empty()).then_some(range)
        };
        Ok(Self {
            stops_at_failure: settings
                .choice("on_reject", &ON_REJECT)?
                .unwrap_or(self.stops_at_failure),
            uses_grader: settings
                .choice("grading", &uses_grader_by_grading)?
                .unwrap_or(self.uses_grader),
            grader_flags: settings.words("grader_flags")?.unwrap_or(self.grader_flags.clone()),
            accept_score: settings
                .number("accept_score", "a number", finite())?
                .unwrap_or(self.accept_score),
            reject_score: settings
                .number("reject_score", "a number", finite())?
                .unwrap_or(self.reject_score),
            range: settings
                .take_as("range", "two numbers, the lower first", parse_range)?
                .or(self.range.clone()),
        })
    }
}

struct Scorer<'a> {
    metadata: &'a Metadata,
    spec: &'a JudgeSpec,
    is_domjudge: bool,
    notes: &'a mut Notes,
}

impl Scorer<'_> {
    /// Scores a group and its subgroups. A group's `points` become the best score that it can get.
    fn score(&mut self, unscored: UnscoredGroup, inherited: &Rules) -> Result<ScoredGroup> {
        let UnscoredGroup { name, cases, subgroups, mut settings } = unscored;
        let Metadata { kind, minimises, version, .. } = self.metadata;
        let has_own_range = settings.has("range");
        let has_own_score = settings.has("accept_score");
        let rules = inherited.overridden_by(&mut settings)?;
        let mut group =
            Group { name, cases, stops_at_failure: rules.stops_at_failure, ..Group::default() };
        self.apply_grader_flags(&mut group, &rules, &settings)?;
        let text =
            "is not of the legacy format; add `problem_format_version: 2025-09` to problem.yaml";
        settings.forbid(&CURRENT_SCORING_KEYS, text)?;
        settings.finish(self.notes)?;

        let has_checker = self.spec.check.checker.is_some();
        let checker_may_score = has_checker
            && (kind.checker_gives_scores || self.is_domjudge || *version != Version::Legacy);
        // These two lists have one item for each case, and then one for each subgroup.
        let mut best_scores = vec![rules.accept_score; group.cases.len()];
        let mut are_unbounded = vec![checker_may_score; group.cases.len()];
        for subgroup in subgroups {
            let scored = self.score(subgroup, &rules)?;
            best_scores.push(scored.group.points);
            are_unbounded.push(scored.is_unbounded);
            group.groups.push(scored.group);
        }

        if !kind.is_scoring || (self.is_domjudge && group.name.starts_with("sample")) {
            return Ok(ScoredGroup::bounded(group));
        }
        let scoring = group.package_scoring.get_or_insert_default();
        if self.is_domjudge
            && has_own_score
            && group.groups.is_empty()
            && !kind.checker_gives_scores
        {
            scoring.combine = Combine::AllOrNothing;
            group.points = rules.accept_score;
            return Ok(ScoredGroup::bounded(group));
        }

        let first_counted =
            if scoring.counts_last_only { best_scores.len().saturating_sub(1) } else { 0 };
        group.points = combine(&scoring.combine, &best_scores[first_counted..]);
        let mut is_unbounded = rules.uses_grader || are_unbounded[first_counted..].contains(&true);
        // An inherited range is as wide as the parent's, so it gives the best score only where the
        // members' scores do not.
        if let Some(range) = &rules.range
            && (has_own_range || is_unbounded)
        {
            let best = if *minimises { range.start() } else { range.end() };
            if best.is_finite() {
                group.points = *best;
                is_unbounded = false;
            }
        }
        scoring.accepted_score = rules.accept_score;
        scoring.rejected_score = rules.reject_score;
        scoring.takes_checker_scores = has_checker;
        scoring.range = rules.range;
        Ok(ScoredGroup { group, is_unbounded })
    }

    /// Sets how a group combines the verdicts and the scores of its members.
    fn apply_grader_flags(
        &self,
        group: &mut Group,
        rules: &Rules,
        settings: &Settings,
    ) -> Result<()> {
        let scoring = group.package_scoring.get_or_insert_default();
        // DOMjudge ranks all failures alike.
        group.verdict_rule =
            if self.is_domjudge { VerdictRule::FirstFailure } else { VerdictRule::WorstFailure };
        if rules.uses_grader {
            if !self.metadata.kind.is_scoring {
                return Err(settings.unsupported("a custom grader in a pass-fail problem"));
            }
            if self.spec.scoring.grader.is_none() {
                return Err(
                    settings.error("grading", "must be `default`, since graders/ has no program")
                );
            }
            scoring.combine = Combine::Program(rules.grader_flags.clone());
            return Ok(());
        }
        for flag in &rules.grader_flags {
            match flag.as_str() {
                "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstFailure,
                "first_error" => group.verdict_rule = VerdictRule::FirstFailure,
                "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccepted,
                "accept_if_any_accepted" => group.accepts_any = true,
                "sum" => scoring.combine = Combine::Sum,
                "avg" => scoring.combine = Combine::Average,
                "min" => scoring.combine = Combine::Min,
                "max" => scoring.combine = Combine::Max,
                // Only the root holds the samples, and `secret` is its last member.
                "ignore_sample" => scoring.counts_last_only = group.name.is_empty(),
                other => return Err(settings.unsupported(format!("the grader flag `{other}`"))),
            }
        }
        Ok(())
    }
}

/// Returns a group's score when its members have `scores`. A grader is assumed to add them up.
fn combine(rule: &Combine, scores: &[f64]) -> f64 {
    let count = scores.len().max(1) as f64;
    let scores = scores.iter().copied();
    match rule {
        Combine::Average => scores.sum::<f64>() / count,
        Combine::Min => scores.reduce(f64::min).unwrap_or(0.0),
        Combine::Max => scores.reduce(f64::max).unwrap_or(0.0),
        _ => scores.sum(),
    }
}
