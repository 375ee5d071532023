//! Groups by the rules of 2025-09, under which a failure never stops judging.
//!
//! In a scoring problem, a folder under `secret` is a group only if it has settings. The cases in
//! other folders belong to the group above.

use super::cases::Outline;
use super::grading::{SCORING_KEYS, pass_or_fail};
use super::yaml::{self, Settings, Value};
use crate::model::{Case, CheckerScores, Combine, Group, PackageScoring, ScoreRule};
use crate::problem::fault::Fault;
use crate::units::show_score;

const LEGACY_KEYS: [&str; 5] = ["grading", "grader_flags", "accept_score", "reject_score", "range"];
const SECRET_SCORE: f64 = 100.0;

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

/// What a group's own settings say of its score.
struct Terms {
    most: Option<f64>,
    aggregation: Option<Aggregation>,
    requires: Vec<String>,
}

/// The tree, and whether the best score is unknown.
pub fn root(
    outline: Outline,
    is_scoring: bool,
    has_checker: bool,
    cases: &mut [Case],
    remarks: &mut Vec<String>,
) -> Result<(Group, bool), Fault> {
    if !is_scoring {
        refuse_scores(&outline)?;
        return Ok((pass_or_fail(unscored(outline, remarks)?), false));
    }
    let Outline { cases: loose, inner, settings, .. } = outline;
    if let Some(&case) = loose.first() {
        let cause = "a scored case must lie in secret/".to_owned();
        return Err(Fault::Package(cases[case].input.clone(), cause));
    }
    finish(settings, remarks)?;
    let mut scorer = Scorer { has_checker, cases, remarks, done: Vec::new() };
    let (mut root, mut is_open) = (Group::default(), false);
    for outline in inner {
        if outline.name == "secret" {
            let (secret, is_unbounded) = scorer.group(outline, &[], true)?;
            is_open = is_unbounded;
            root.groups.push(secret);
        } else {
            scorer.done.push(outline.name.clone());
            root.groups.push(unscored(outline, scorer.remarks)?);
        }
    }
    if is_open {
        root.points = root.max_score();
        root.package_scoring = Some(PackageScoring::default());
    }
    Ok((root, is_open))
}

fn refuse_scores(outline: &Outline) -> Result<(), Fault> {
    let why =
        "has no effect in a pass-fail problem; add `type: scoring` to problem.yaml, or remove it";
    outline.settings.forbid(&SCORING_KEYS, why)?;
    outline.inner.iter().try_for_each(refuse_scores)
}

fn unscored(outline: Outline, remarks: &mut Vec<String>) -> Result<Group, Fault> {
    let Outline { name, cases, inner, settings, .. } = outline;
    finish(settings, remarks)?;
    let groups =
        inner.into_iter().map(|inner| unscored(inner, remarks)).collect::<Result<_, _>>()?;
    Ok(Group {
        name,
        cases,
        groups,
        package_scoring: Some(PackageScoring::default()),
        ..Group::default()
    })
}

fn finish(settings: Settings, remarks: &mut Vec<String>) -> Result<(), Fault> {
    let why = "is only of the legacy format; use `max_score` and `score_aggregation`";
    settings.forbid(&LEGACY_KEYS, why)?;
    settings.finish(remarks)
}

struct Scorer<'a> {
    has_checker: bool,
    cases: &'a mut [Case],
    remarks: &'a mut Vec<String>,
    /// The groups that may be required, which rules out circles.
    done: Vec<String>,
}

impl Scorer<'_> {
    fn group(
        &mut self,
        outline: Outline,
        inherited: &[String],
        may_be_open: bool,
    ) -> Result<(Group, bool), Fault> {
        let Outline { name, mut cases, inner, mut settings, .. } = outline;
        let is_secret = name == "secret";
        let Terms { most, aggregation, mut requires } = self.read(&mut settings)?;
        let most = most.unwrap_or(if is_secret { SECRET_SCORE } else { f64::INFINITY });
        let aggregation =
            aggregation.unwrap_or(if is_secret { Aggregation::Sum } else { Aggregation::PassFail });
        let is_open = most.is_infinite();
        if is_open && (!may_be_open || aggregation == Aggregation::PassFail) {
            let expected =
                "a number, unless `secret` is unbounded and this group has `sum` or `min`";
            return Err(settings.invalid("max_score", expected));
        }
        requires.extend_from_slice(inherited);

        let (mut groups, mut pending) = (Vec::new(), inner);
        pending.reverse();
        while let Some(outline) = pending.pop() {
            if outline.has_file {
                groups.push(self.group(outline, &requires, is_open)?.0);
            } else {
                cases.extend(outline.cases);
                pending.extend(outline.inner.into_iter().rev());
            }
        }
        if let Some(&case) = cases.first().filter(|_| !groups.is_empty()) {
            let cause =
                format!("{name} has groups, so this case must lie in one with its own settings");
            return Err(Fault::Package(self.cases[case].input.clone(), cause));
        }
        if is_open && !cases.is_empty() && !self.has_checker {
            let expected = "a number, since there is no output validator to write score.txt";
            return Err(settings.invalid("max_score", expected));
        }
        cases.sort_unstable();
        cases.iter().for_each(|&case| self.cases[case].group.clone_from(&name));
        self.done.push(name.clone());

        let parts = || groups.iter().map(Group::max_score);
        let (sum, least) = (parts().sum::<f64>(), parts().reduce(f64::min).unwrap_or(0.0));
        let graded = |combine| PackageScoring {
            combine,
            takes_checker_scores: is_open,
            range: Some(0.0..=most),
            ..PackageScoring::default()
        };
        let (points, grading) = match aggregation {
            _ if groups.is_empty() && !is_open => (most, None),
            Aggregation::PassFail => (most, Some(graded(Combine::AllOrNothing))),
            Aggregation::Min => (least.min(most), Some(graded(Combine::Min))),
            Aggregation::Sum if is_open || sum > most => {
                (sum.min(most), Some(graded(Combine::Sum)))
            }
            Aggregation::Sum => (0.0, None),
        };
        if aggregation == Aggregation::Sum
            && !groups.is_empty()
            && !is_open
            && (sum - most).abs() > 1e-6
        {
            let (path, sum, most) = (settings.path.display(), show_score(sum), show_score(most));
            self.remarks
                .push(format!("{path} has groups that are worth {sum} together, not {most}"));
        }
        finish(settings, self.remarks)?;
        let score_rule =
            if aggregation == Aggregation::Sum { ScoreRule::Each } else { ScoreRule::All };
        let checker_scores = Some(match aggregation {
            Aggregation::PassFail => CheckerScores::Forbidden,
            _ if is_open => CheckerScores::Required,
            _ => CheckerScores::Optional,
        });
        let group = Group {
            name,
            cases,
            groups,
            points,
            requires,
            score_rule,
            package_scoring: grading,
            checker_scores,
            ..Group::default()
        };
        Ok((group, is_open))
    }

    /// Drafts have the same three settings under `scoring`.
    fn read(&mut self, settings: &mut Settings) -> Result<Terms, Fault> {
        let mut draft = settings.section("scoring")?;
        let score = |settings: &mut Settings, key| {
            settings.read_as(
                key,
                "a number that is not negative, or `unbounded`",
                |value: &Value| {
                    let most =
                        if value == "unbounded" { f64::INFINITY } else { yaml::number(value)? };
                    (most >= 0.0).then_some(most)
                },
            )
        };
        let ways = [
            ("pass-fail", Aggregation::PassFail),
            ("sum", Aggregation::Sum),
            ("min", Aggregation::Min),
        ];
        let most = score(settings, "max_score")?.or(score(&mut draft, "score")?);
        let way =
            settings.choice("score_aggregation", &ways)?.or(draft.choice("aggregation", &ways)?);
        let required = [
            settings.words("require_pass")?,
            draft.words("require_pass")?,
            draft.words("require-pass")?,
        ];
        let mut requires = Vec::new();
        for name in required.into_iter().flatten().flatten() {
            let names = [name.clone(), format!("secret/{name}")];
            match names.into_iter().find(|name| self.done.contains(name)) {
                Some(name) => requires.push(name),
                None if name == "sample" => {}
                None => {
                    let expected = format!("names of earlier groups, which `{name}` is not");
                    return Err(settings.invalid("require_pass", &expected));
                }
            }
        }
        draft.finish(self.remarks)?;
        Ok(Terms { most, aggregation: way, requires })
    }
}
