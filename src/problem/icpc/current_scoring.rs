//! Sets how an ICPC package's groups are scored, by the rules of the format of 2025-09. Nothing is
//! run here: to "score" a group is to give it its points and the rule by which they are earned. A
//! group is *unbounded* if the package gives it no highest score.
//!
//! A failure never stops judging, and only `secret` earns points. In a scoring problem, a folder
//! under `secret` is a group only if it has a file of settings. The cases in other folders belong
//! to the group above them. A group may require only earlier groups, which rules out circles.

use serde_json::Value;

use super::groups::CURRENT_SCORING_KEYS;
use super::{Package, ScoredGroup, Settings, UnscoredGroup, yaml};
use crate::model::{CheckerScores, Combine, Group, JudgeSpec, PackageScoring, ScoreRule};
use crate::problem::{LoadError, Notes, Result};
use crate::units::show_score;

const LEGACY_KEYS: [&str; 5] = ["grading", "grader_flags", "accept_score", "reject_score", "range"];
/// What `secret` is worth unless it says otherwise.
const SECRET_SCORE: f64 = 100.0;
/// The words for `score_aggregation`, which says how a group's score follows from its members'.
const AGGREGATIONS: [(&str, Aggregation); 3] =
    [("pass-fail", Aggregation::PassFail), ("sum", Aggregation::Sum), ("min", Aggregation::Min)];

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// Scores the whole tree, and moves each case of `spec` into the group that it counts for.
pub fn score(
    package: &mut Package<'_>,
    root: UnscoredGroup,
    spec: &mut JudgeSpec,
) -> Result<ScoredGroup> {
    package.metadata.group_defaults.clone().finish(package.notes)?;
    let mut scorer = Scorer { spec, notes: package.notes, earlier_groups: Vec::new() };
    if package.metadata.kind.is_scoring {
        return scorer.score_root(root);
    }
    forbid_scores(&root)?;
    Ok(ScoredGroup::pass_fail(scorer.without_points(root)?))
}

fn forbid_scores(group: &UnscoredGroup) -> Result<()> {
    let text =
        "has no effect in a pass-fail problem; add `type: scoring` to problem.yaml, or remove it";
    group.settings.forbid(&CURRENT_SCORING_KEYS, text)?;
    group.subgroups.iter().try_for_each(forbid_scores)
}

/// What a group's settings say about its score, with the defaults filled in.
struct ScoreSettings {
    /// This is infinite for an unbounded group.
    max_score: f64,
    aggregation: Aggregation,
    requires: Vec<String>,
}

struct Scorer<'a> {
    spec: &'a mut JudgeSpec,
    notes: &'a mut Notes,
    /// The names of the groups that are scored already, which a later group may require.
    earlier_groups: Vec<String>,
}

impl Scorer<'_> {
    fn score_root(&mut self, unscored: UnscoredGroup) -> Result<ScoredGroup> {
        if let Some(&case) = unscored.cases.first() {
            let cause = "a scored case must lie in secret/";
            return Err(LoadError::invalid(&self.spec.cases[case].input, cause));
        }
        self.finish(unscored.settings)?;

        let mut root = Group::default();
        let mut is_unbounded = false;
        for subgroup in unscored.subgroups {
            if subgroup.name == "secret" {
                let may_be_unbounded = true;
                let secret = self.score(subgroup, &[], may_be_unbounded)?;
                is_unbounded = secret.is_unbounded;
                root.groups.push(secret.group);
            } else {
                self.earlier_groups.push(subgroup.name.clone());
                root.groups.push(self.without_points(subgroup)?);
            }
        }
        if is_unbounded {
            root.points = root.max_score();
            root.package_scoring = Some(PackageScoring::default());
        }
        Ok(ScoredGroup { group: root, is_unbounded })
    }

    /// Converts a group that earns nothing: the samples, or any group of a pass-fail problem.
    fn without_points(&mut self, unscored: UnscoredGroup) -> Result<Group> {
        let UnscoredGroup { name, cases, subgroups, settings } = unscored;
        self.finish(settings)?;
        let mut groups = Vec::new();
        for subgroup in subgroups {
            groups.push(self.without_points(subgroup)?);
        }
        let package_scoring = Some(PackageScoring::default());
        Ok(Group { name, cases, groups, package_scoring, ..Group::default() })
    }

    /// Scores `secret` or a group under it. The group also requires what its parent requires.
    fn score(
        &mut self,
        unscored: UnscoredGroup,
        parent_requires: &[String],
        may_be_unbounded: bool,
    ) -> Result<ScoredGroup> {
        let UnscoredGroup { name, mut cases, subgroups, mut settings } = unscored;
        let ScoreSettings { max_score, aggregation, mut requires } =
            self.read_settings(&mut settings, name == "secret")?;
        let is_unbounded = max_score.is_infinite();
        if is_unbounded && (!may_be_unbounded || aggregation == Aggregation::PassFail) {
            let text =
                "must be a number, unless `secret` is unbounded and this group has `sum` or `min`";
            return Err(settings.error("max_score", text));
        }
        requires.extend_from_slice(parent_requires);

        let mut groups = Vec::new();
        for subgroup in dissolve_plain_folders(subgroups, &mut cases) {
            groups.push(self.score(subgroup, &requires, is_unbounded)?.group);
        }
        if let Some(&case) = cases.first() {
            if !groups.is_empty() {
                let cause = format!(
                    "{name} has groups, so this case must lie in one with its own settings"
                );
                return Err(LoadError::invalid(&self.spec.cases[case].input, cause));
            }
            if is_unbounded && self.spec.check.checker.is_none() {
                let text =
                    "must be a number, since there is no output validator to write score.txt";
                return Err(settings.error("max_score", text));
            }
        }
        cases.sort_unstable();
        for &case in &cases {
            self.spec.cases[case].group = name.clone();
        }
        self.earlier_groups.push(name.clone());

        let mut group = Group { name, cases, groups, requires, ..Group::default() };
        let sum: f64 = group.groups.iter().map(Group::max_score).sum();
        let should_add_up =
            aggregation == Aggregation::Sum && !group.groups.is_empty() && !is_unbounded;
        if should_add_up && (sum - max_score).abs() > 1e-6 {
            let text = format!(
                "has groups that are worth {} together, not {}",
                show_score(sum),
                show_score(max_score)
            );
            self.notes.remark(&settings.path, text);
        }
        self.finish(settings)?;
        set_points(&mut group, aggregation, max_score);
        Ok(ScoredGroup { group, is_unbounded })
    }

    /// Takes the keys about the score out of `settings`. The format's draft versions have such keys
    /// under `scoring`.
    fn read_settings(&mut self, settings: &mut Settings, is_secret: bool) -> Result<ScoreSettings> {
        let mut draft = settings.section("scoring")?;
        let expected = "a number that is not negative, or `unbounded`";
        let max_score = settings
            .take_as("max_score", expected, parse_max_score)?
            .or(draft.take_as("score", expected, parse_max_score)?)
            .unwrap_or(if is_secret { SECRET_SCORE } else { f64::INFINITY });
        let aggregation = settings
            .choice("score_aggregation", &AGGREGATIONS)?
            .or(draft.choice("aggregation", &AGGREGATIONS)?)
            .unwrap_or(if is_secret { Aggregation::Sum } else { Aggregation::PassFail });

        let lists = [
            settings.words("require_pass")?,
            draft.words("require_pass")?,
            draft.words("require-pass")?,
        ];
        let mut requires = Vec::new();
        for name in lists.into_iter().flatten().flatten() {
            let spellings = [name.clone(), format!("secret/{name}")];
            match spellings.into_iter().find(|name| self.earlier_groups.contains(name)) {
                Some(name) => requires.push(name),
                // A package may have no samples.
                None if name == "sample" => {}
                None => {
                    let text = format!("must be names of earlier groups, which `{name}` is not");
                    return Err(settings.error("require_pass", text));
                }
            }
        }
        draft.finish(self.notes)?;
        Ok(ScoreSettings { max_score, aggregation, requires })
    }

    /// Does what [`Settings::finish`] does, after refusing the keys of the legacy format.
    fn finish(&mut self, settings: Settings) -> Result<()> {
        let text = "is only of the legacy format; use `max_score` and `score_aggregation`";
        settings.forbid(&LEGACY_KEYS, text)?;
        settings.finish(self.notes)
    }
}

fn parse_max_score(value: &Value) -> Option<f64> {
    let score = if value == "unbounded" { f64::INFINITY } else { yaml::number(value)? };
    (score >= 0.0).then_some(score)
}

/// Moves the cases of folders without settings into `cases`, and returns the true groups in order.
fn dissolve_plain_folders(
    folders: Vec<UnscoredGroup>,
    cases: &mut Vec<usize>,
) -> Vec<UnscoredGroup> {
    let mut groups = Vec::new();
    for folder in folders {
        if folder.settings.has_file {
            groups.push(folder);
        } else {
            cases.extend(folder.cases);
            groups.extend(dissolve_plain_folders(folder.subgroups, cases));
        }
    }
    groups
}

/// Sets a group's points and how they are earned. Its subgroups must be scored already.
fn set_points(group: &mut Group, aggregation: Aggregation, max_score: f64) {
    let is_unbounded = max_score.is_infinite();
    group.score_rule =
        if aggregation == Aggregation::Sum { ScoreRule::Each } else { ScoreRule::All };
    group.checker_scores = Some(match aggregation {
        Aggregation::PassFail => CheckerScores::Forbidden,
        _ if is_unbounded => CheckerScores::Required,
        _ => CheckerScores::Optional,
    });
    if group.groups.is_empty() && !is_unbounded {
        // The model's own rule scores a bounded group of cases.
        group.points = max_score;
        return;
    }

    let subgroup_scores = group.groups.iter().map(Group::max_score);
    let (combine, best) = match aggregation {
        Aggregation::PassFail => (Combine::AllOrNothing, max_score),
        Aggregation::Min => (Combine::Min, subgroup_scores.reduce(f64::min).unwrap_or(0.0)),
        Aggregation::Sum => (Combine::Sum, subgroup_scores.sum()),
    };
    // The model also adds up subgroups by itself, which is right if the sum needs no cap.
    if aggregation == Aggregation::Sum && !is_unbounded && best <= max_score {
        return;
    }
    group.points = best.min(max_score);
    group.package_scoring = Some(PackageScoring {
        combine,
        takes_checker_scores: is_unbounded,
        range: Some(0.0..=max_score),
        ..PackageScoring::default()
    });
}
