//! Turns the points and groups of a Polygon package's tests into the tree that scores them.
//!
//! A problem without points is pass-fail. No group stops at a failure, since a solution's tag, such
//! as `wrong-answer`, makes a claim about every test. Each of Polygon's tests is one case.

use std::collections::HashSet;

use super::Element;
use crate::model::{Case, Combine, Group, JudgeSpec, PackageScoring, ScoreRule};
use crate::problem::Result;
use crate::problem::gives_own_points;

/// What a pass-fail problem is worth.
const FULL_MARKS: f64 = 100.0;
const MAX_GROUPS: usize = 500;

/// Returns the root group. Each case of `spec` ends up naming the smallest group that holds it.
pub fn arrange(testset: Element<'_>, spec: &mut JudgeSpec) -> Result<Group> {
    let mut case_points = vec![0.0; spec.cases.len()];
    let mut any_has_points = false;
    for (index, test) in testset.all("tests/test").enumerate() {
        if let Some(points) = test.points()? {
            case_points[index] = points;
            any_has_points = true;
        }
    }

    let mut groups: Vec<Group> = Vec::new();
    for (index, case) in spec.cases.iter().enumerate() {
        if let Some(group) = groups.iter_mut().find(|group| group.name == case.group) {
            group.cases.push(index);
        } else if groups.len() < MAX_GROUPS {
            groups.push(Group { name: case.group.clone(), cases: vec![index], ..Group::default() });
        } else {
            return Err(testset.error(format!("there are over {MAX_GROUPS} groups; merge some")));
        }
    }
    let names: HashSet<_> = groups.iter().map(|group| group.name.clone()).collect();
    for group in &mut groups {
        group.points = group.cases.iter().map(|&case| case_points[case]).sum();
        if let Some(element) =
            testset.all("groups/group").find(|element| element.has("name", &group.name))
        {
            apply_settings(element, &names, group)?;
        }
    }
    refuse_circles(testset, &groups)?;

    if groups.iter().any(|group| group.points > 0.0) {
        for group in &mut groups {
            split_by_points(group, &case_points, &mut spec.cases);
        }
        return Ok(Group { groups, ..Group::default() });
    }
    if any_has_points && spec.check.checker.as_ref().is_some_and(gives_own_points) {
        return Err(testset.unsupported("a checker's points on tests that have no `points`"));
    }
    Ok(pass_fail(groups))
}

/// Applies a `<group>` element. `names` are those of the groups that have tests.
fn apply_settings(element: Element<'_>, names: &HashSet<String>, group: &mut Group) -> Result<()> {
    match element.attribute("points-policy") {
        Some("complete-group") => {
            group.score_rule = ScoreRule::All;
            group.points = element.points()?.filter(|points| *points > 0.0).unwrap_or(group.points);
        }
        Some("each-test") | None => {}
        Some(other) => return Err(element.unsupported(format!("points-policy=\"{other}\""))),
    }
    for dependency in element.all("dependencies/dependency") {
        let name = dependency.required_attribute("group")?.to_owned();
        // A group without tests cannot fail.
        if names.contains(&name) && !group.requires.contains(&name) {
            group.requires.push(name);
        }
    }
    Ok(())
}

/// Refuses groups that require each other. A group is done once every group that it requires is
/// done, so a group is left waiting only if there is a circle.
fn refuse_circles(testset: Element<'_>, groups: &[Group]) -> Result<()> {
    let mut waiting = Vec::from_iter(groups);
    let mut done = HashSet::new();
    while let Some(index) =
        waiting.iter().position(|group| group.requires.iter().all(|name| done.contains(name)))
    {
        done.insert(&waiting.remove(index).name);
    }
    let Some(Group { name, .. }) = waiting.first() else { return Ok(()) };
    Err(testset.error(format!("the dependencies of group `{name}` form a circle; remove one")))
}

/// A group's cases earn equal shares of its points. So where tests have different points, each run
/// of tests with equal points becomes a subgroup, named by their numbers.
fn split_by_points(group: &mut Group, case_points: &[f64], cases: &mut [Case]) {
    let runs: Vec<_> = group.cases.chunk_by(|&a, &b| case_points[a] == case_points[b]).collect();
    if group.score_rule == ScoreRule::All || runs.len() == 1 {
        return;
    }
    for run in runs {
        let mut name = format!("{}/{}", group.name, run[0] + 1);
        if let [_, .., last] = run {
            name += &format!("-{}", last + 1);
        }
        for &case in run {
            cases[case].group = name.clone();
        }
        group.groups.push(Group {
            name,
            cases: run.to_vec(),
            points: run.iter().map(|&case| case_points[case]).sum(),
            requires: group.requires.clone(),
            ..Group::default()
        });
    }
    group.cases.clear();
    group.points = 0.0;
}

/// Returns a root that earns full marks if all of `groups` pass, and otherwise nothing.
fn pass_fail(mut groups: Vec<Group>) -> Group {
    let package_scoring =
        Some(PackageScoring { combine: Combine::AllOrNothing, ..PackageScoring::default() });
    // A lone group shows the problem's score as its own.
    if let [only] = &mut groups[..] {
        only.points = FULL_MARKS;
        only.package_scoring = package_scoring.clone();
    }
    Group { groups, points: FULL_MARKS, package_scoring, ..Group::default() }
}
