//! Gives a problem in Tribunal's own format its groups, its checks and their points.
//!
//! What has no points of its own shares what is left of 100, in equal parts for each case.

use crate::model::{CHECK_PREFIX, Case, CaseKind, CheckRule, Group, JudgeSpec, ScoreRule};

/// What a problem is worth unless its groups say otherwise.
pub const TOTAL_POINTS: f64 = 100.0;
pub const MAX_POINTS: f64 = 1e6;

/// A group whose share of the points is not settled yet.
#[derive(Default)]
pub struct UnscoredGroup {
    pub name: String,
    pub cases: Vec<Case>,
    /// The points that are stated for the whole group.
    pub points: Option<f64>,
    /// The points that are stated for each case. It is empty if none are.
    pub case_points: Vec<Option<f64>>,
    pub score_rule: ScoreRule,
    pub requires: Vec<String>,
}

impl UnscoredGroup {
    fn of_check(rule: &CheckRule) -> Self {
        let name = format!("{CHECK_PREFIX}{}", rule.name);
        let kind = CaseKind::Check(rule.check.clone());
        let case =
            Case { name: name.clone(), group: name.clone(), sample: true, kind, ..Case::default() };
        Self { name, cases: vec![case], points: rule.points, ..Self::default() }
    }

    fn stated_points(&self) -> f64 {
        self.points.unwrap_or_else(|| {
            self.case_points.iter().flatten().fold(0.0, |sum, points| sum + points)
        })
    }

    /// Counts the cases that share what is left.
    fn sharing_cases(&self) -> usize {
        if self.points.is_some() {
            0
        } else {
            self.cases.len() - self.case_points.iter().flatten().count()
        }
    }
}

/// Moves the groups and the checks into `spec`. The error gives the cause and the remedy.
pub fn add_scored(
    spec: &mut JudgeSpec,
    mut groups: Vec<UnscoredGroup>,
    checks: &[CheckRule],
) -> Result<(), String> {
    let required = checks.iter().filter(|rule| rule.is_required);
    let required: Vec<_> = required.map(|rule| format!("{CHECK_PREFIX}{}", rule.name)).collect();
    groups.extend(checks.iter().map(UnscoredGroup::of_check));
    for group in &mut groups {
        if group.points != Some(0.0) && !required.contains(&group.name) {
            group.requires.extend_from_slice(&required);
        }
    }
    // A required check that has points of its own loses them if an earlier one fails, and so on.
    for (index, name) in required.iter().enumerate() {
        if let Some(group) =
            groups.iter_mut().find(|group| group.name == *name && group.points != Some(0.0))
        {
            group.requires.extend_from_slice(&required[..index]);
        }
    }

    let points_left = TOTAL_POINTS - groups.iter().map(UnscoredGroup::stated_points).sum::<f64>();
    let sharing_cases: usize = groups.iter().map(UnscoredGroup::sharing_cases).sum();
    let last_sharing = groups.iter().rposition(|group| group.sharing_cases() > 0);
    if let Some(last) = last_sharing
        && points_left <= 0.0
    {
        return Err(format!(
            "the stated points leave none of the {TOTAL_POINTS} for `{}`; give points to all of it, or lower the others",
            groups[last].name
        ));
    }

    let mut shared = 0.0;
    for (index, group) in groups.into_iter().enumerate() {
        let count = group.sharing_cases();
        let share = match count {
            0 => 0.0,
            // The last group takes the remainder, which keeps rounding errors out of the total.
            _ if Some(index) == last_sharing => points_left - shared,
            _ => points_left * count as f64 / sharing_cases as f64,
        };
        shared += share;
        let first_case = spec.cases.len();
        spec.scoring.root.groups.push(Group {
            cases: (first_case..first_case + group.cases.len()).collect(),
            points: group.stated_points() + share,
            case_points: group
                .case_points
                .iter()
                .map(|own| own.unwrap_or(share / count as f64))
                .collect(),
            name: group.name,
            requires: group.requires,
            score_rule: group.score_rule,
            ..Group::default()
        });
        spec.cases.extend(group.cases);
    }
    Ok(())
}
