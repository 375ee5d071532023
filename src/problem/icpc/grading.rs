//! Groups by the legacy rules: each folder is one, and inherits its `testdata.yaml` key by key.

use std::ops::RangeInclusive;

use super::cases::Outline;
use super::metadata::{Metadata, Version};
use super::yaml::{self, Settings, Value};
use crate::model::{Combine, Group, PackageScoring, VerdictRule};
use crate::problem::fault::Fault;

/// What a pass-fail problem is worth.
const FULL_MARKS: f64 = 100.0;
/// Those of a group in 2025-09.
pub const SCORING_KEYS: [&str; 3] = ["max_score", "score_aggregation", "require_pass"];

/// What decides the scores, besides the groups' own settings.
#[derive(Clone, Copy)]
pub struct Scheme<'a> {
    pub metadata: &'a Metadata,
    pub has_checker: bool,
    pub has_grader: bool,
    /// DOMjudge gives `accept_score` once for a whole group, and nothing for samples.
    pub is_domjudge: bool,
}

#[derive(Clone, Debug)]
struct Rules {
    breaks: bool,
    is_custom: bool,
    flags: Vec<String>,
    accept_score: f64,
    reject_score: f64,
    range: Option<RangeInclusive<f64>>,
}

impl Rules {
    fn with(&self, settings: &mut Settings) -> Result<Self, Fault> {
        // The last three are older words.
        let on_reject = [
            ("break", true),
            ("continue", false),
            ("first_error", true),
            ("worst_error", false),
            ("grade", false),
        ];
        let range = |value: &Value| match &yaml::words(value)?[..] {
            [least, most] => Some(yaml::parse_number(least)?..=yaml::parse_number(most)?)
                .filter(|range| !range.is_empty()),
            _ => None,
        };
        let grading = [("default", false), ("custom", true)];
        Ok(Self {
            breaks: settings.choice("on_reject", &on_reject)?.unwrap_or(self.breaks),
            is_custom: settings.choice("grading", &grading)?.unwrap_or(self.is_custom),
            flags: settings.words("grader_flags")?.unwrap_or_else(|| self.flags.clone()),
            accept_score: settings.number("accept_score")?.unwrap_or(self.accept_score),
            reject_score: settings.number("reject_score")?.unwrap_or(self.reject_score),
            range: settings
                .read_as("range", "two numbers, the lower first", range)?
                .or(self.range.clone()),
        })
    }
}

/// The tree, and whether the best score is unknown.
pub fn root(
    outline: Outline,
    scheme: Scheme<'_>,
    remarks: &mut Vec<String>,
) -> Result<(Group, bool), Fault> {
    let usual = Rules {
        breaks: true,
        is_custom: false,
        flags: Vec::new(),
        accept_score: if scheme.is_domjudge { 0.0 } else { 1.0 },
        reject_score: 0.0,
        range: None,
    };
    let mut shared = scheme.metadata.grading.clone();
    let rules = usual.with(&mut shared)?;
    shared.finish(remarks)?;
    let (mut root, is_open) = group(outline, &rules, scheme, remarks)?;
    root.package_scoring.get_or_insert_default().needs_acceptance = !scheme.is_domjudge;
    Ok(if scheme.metadata.kind.is_scoring { (root, is_open) } else { (pass_or_fail(root), false) })
}

/// Makes a tree without points the whole of a pass-fail problem.
pub fn pass_or_fail(mut root: Group) -> Group {
    root.points = FULL_MARKS;
    root.package_scoring.get_or_insert_default().combine = Combine::AllOrNothing;
    root
}

fn group(
    Outline { name, cases, inner, mut settings, .. }: Outline,
    above: &Rules,
    scheme: Scheme<'_>,
    remarks: &mut Vec<String>,
) -> Result<(Group, bool), Fault> {
    let Metadata { kind, minimises, version, .. } = scheme.metadata;
    let (has_own_range, has_own_score) = (settings.has("range"), settings.has("accept_score"));
    let rules = above.with(&mut settings)?;
    let mut group = Group { name, cases, stops_at_failure: rules.breaks, ..Group::default() };
    let mut grading = combination(&mut group, &rules, &settings, scheme)?;
    let why = "is not of the legacy format; add `problem_format_version: 2025-09` to problem.yaml";
    settings.forbid(&SCORING_KEYS, why)?;
    settings.finish(remarks)?;

    let is_unscored = !kind.is_scoring || (scheme.is_domjudge && group.name.starts_with("sample"));
    let may_score = scheme.has_checker
        && (kind.gives_scores || scheme.is_domjudge || *version != Version::Legacy);
    let mut bests = vec![(rules.accept_score, may_score); group.cases.len()];
    for outline in inner {
        let (inner, is_open) = self::group(outline, &rules, scheme, remarks)?;
        bests.push((inner.points, is_open));
        group.groups.push(inner);
    }
    if is_unscored {
        return Ok((Group { package_scoring: Some(grading), ..group }, false));
    }
    if scheme.is_domjudge && has_own_score && group.groups.is_empty() && !kind.gives_scores {
        let grading = Some(PackageScoring { combine: Combine::AllOrNothing, ..grading });
        return Ok((
            Group { package_scoring: grading, points: rules.accept_score, ..group },
            false,
        ));
    }

    let counted =
        &bests[if grading.counts_last_only { bests.len().saturating_sub(1) } else { 0 }..];
    let scores = || counted.iter().map(|(score, _)| *score);
    let is_open = rules.is_custom || counted.iter().any(|(_, is_open)| *is_open);
    let all_accepted = match grading.combine {
        Combine::Average => scores().sum::<f64>() / counted.len().max(1) as f64,
        Combine::Min => scores().reduce(f64::min).unwrap_or(0.0),
        Combine::Max => scores().reduce(f64::max).unwrap_or(0.0),
        _ => scores().sum(),
    };
    // An inherited range is as wide as the parent's, and says less than a score that is certain.
    let bound = (rules.range.as_ref().filter(|_| has_own_range || is_open))
        .map(|range| if *minimises { *range.start() } else { *range.end() })
        .filter(|bound| bound.is_finite());
    grading.accepted_score = rules.accept_score;
    grading.rejected_score = rules.reject_score;
    grading.takes_checker_scores = scheme.has_checker;
    grading.range = rules.range;
    let group =
        Group { points: bound.unwrap_or(all_accepted), package_scoring: Some(grading), ..group };
    Ok((group, is_open && bound.is_none()))
}

/// Reads the grader's flags into the group's verdict rule, and into a grading without scores.
fn combination(
    group: &mut Group,
    rules: &Rules,
    settings: &Settings,
    scheme: Scheme<'_>,
) -> Result<PackageScoring, Fault> {
    let mut grading = PackageScoring::default();
    // DOMjudge ranks all failures alike.
    group.verdict_rule =
        if scheme.is_domjudge { VerdictRule::FirstFailure } else { VerdictRule::WorstFailure };
    if rules.is_custom {
        if !scheme.metadata.kind.is_scoring {
            return Err(settings.unsupported("a custom grader in a pass-fail problem"));
        }
        if !scheme.has_grader {
            return Err(settings.invalid("grading", "`default`, since graders/ has no program"));
        }
        return Ok(PackageScoring { combine: Combine::Program(rules.flags.clone()), ..grading });
    }
    for flag in &rules.flags {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstFailure,
            "first_error" => group.verdict_rule = VerdictRule::FirstFailure,
            "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccepted,
            "accept_if_any_accepted" => group.accepts_any = true,
            "sum" => grading.combine = Combine::Sum,
            "avg" => grading.combine = Combine::Average,
            "min" => grading.combine = Combine::Min,
            "max" => grading.combine = Combine::Max,
            "ignore_sample" => grading.counts_last_only = group.name.is_empty(),
            other => return Err(settings.unsupported(format!("the grader flag `{other}`"))),
        }
    }
    Ok(grading)
}
