//! Turns tests' points and groups into the tree that scores them.
//!
//! A problem without points is pass-fail. Nothing stops at a failure, since a solution's tag
//! speaks of every test.

use std::collections::HashSet;
use std::fs;

use super::descriptor::{Element, Outcome};
use super::{TESTSET, cases};
use crate::model::{Case, Combine, Group, PackageScoring, Problem, ScoreRule, ScoreUnit};

const PASS_MARK: f64 = 100.0;
const MAX_GROUPS: usize = 500;

/// Also gives each case the name of the smallest group that holds it.
pub fn arrange(testset: Element<'_>, problem: &mut Problem) -> Outcome<()> {
    let written =
        cases::tests(testset)?.into_iter().map(|test| test.map_or(Ok(None), Element::points));
    let written = written.collect::<Outcome<Vec<_>>>()?;
    let points: Vec<_> = written.iter().map(|points| points.unwrap_or_default()).collect();

    let mut groups: Vec<Group> = Vec::new();
    for (index, case) in problem.spec.cases.iter_mut().enumerate() {
        if case.group.is_empty() {
            case.group = TESTSET.to_owned();
        }
        match groups.iter_mut().find(|group| group.name == case.group) {
            Some(group) => group.cases.push(index),
            None => groups.push(Group {
                name: case.group.clone(),
                cases: vec![index],
                ..Group::default()
            }),
        }
        if groups.len() > MAX_GROUPS {
            return Err(testset.fault(&format!("there are over {MAX_GROUPS} groups; merge some")));
        }
    }
    let names: HashSet<_> = groups.iter().map(|group| group.name.clone()).collect();
    for group in &mut groups {
        group.points = group.cases.iter().map(|&case| points[case]).sum();
        let declared = testset.all("groups/group").find(|it| it.get("name") == Some(&group.name));
        if let Some(declared) = declared {
            apply(declared, &names, group)?;
        }
    }
    refuse_circles(testset, &groups)?;

    problem.spec.scoring.root = if groups.iter().any(|group| group.points > 0.0) {
        groups.iter_mut().for_each(|group| split(group, &points, &mut problem.spec.cases));
        Group { groups, ..Group::default() }
    } else if written.iter().any(Option::is_some) && gives_own_points(problem) {
        return Err(testset.unsupported("a checker's points on tests that have no `points`"));
    } else {
        pass_fail(groups)
    };
    Ok(())
}

fn apply(declared: Element<'_>, names: &HashSet<String>, group: &mut Group) -> Outcome<()> {
    match declared.get("points-policy") {
        Some("complete-group") => {
            group.score_rule = ScoreRule::All;
            group.points = declared.points()?.filter(|own| *own > 0.0).unwrap_or(group.points);
        }
        Some("each-test") | None => {}
        Some(other) => return Err(declared.unsupported(&format!("points-policy=\"{other}\""))),
    }
    for dependency in declared.all("dependencies/dependency") {
        let name = dependency.need("group")?.to_owned();
        // A group without tests cannot fail.
        if names.contains(&name) && !group.requires.contains(&name) {
            group.requires.push(name);
        }
    }
    Ok(())
}

fn refuse_circles(testset: Element<'_>, groups: &[Group]) -> Outcome<()> {
    let mut waiting: Vec<_> = groups.iter().collect();
    let mut settled = HashSet::new();
    while let Some(place) =
        waiting.iter().position(|group| group.requires.iter().all(|name| settled.contains(name)))
    {
        settled.insert(&waiting.remove(place).name);
    }
    waiting.first().map_or(Ok(()), |Group { name, .. }| {
        Err(testset.fault(&format!("the dependencies of group `{name}` form a circle; remove one")))
    })
}

/// A group's cases earn equal shares, so each stretch of tests with equal points gets its own.
fn split(group: &mut Group, points: &[f64], cases: &mut [Case]) {
    let stretches: Vec<_> = group.cases.chunk_by(|&a, &b| points[a] == points[b]).collect();
    if group.score_rule == ScoreRule::All || stretches.len() == 1 {
        return;
    }
    for stretch in stretches {
        let name = match stretch {
            [first, .., last] => format!("{}/{}-{}", group.name, first + 1, last + 1),
            _ => format!("{}/{}", group.name, stretch[0] + 1),
        };
        stretch.iter().for_each(|&case| cases[case].group.clone_from(&name));
        group.groups.push(Group {
            name,
            cases: stretch.to_vec(),
            points: stretch.iter().map(|&case| points[case]).sum(),
            requires: group.requires.clone(),
            ..Group::default()
        });
    }
    (group.cases, group.points) = (Vec::new(), 0.0);
}

fn pass_fail(mut groups: Vec<Group>) -> Group {
    let grading =
        Some(PackageScoring { combine: Combine::AllOrNothing, ..PackageScoring::default() });
    if let [only] = &mut groups[..] {
        (only.points, only.package_scoring) = (PASS_MARK, grading.clone());
    }
    Group { groups, points: PASS_MARK, package_scoring: grading, ..Group::default() }
}

/// Whether a checker calls testlib's `quitp` with a score that is no part of anything.
fn gives_own_points(problem: &Problem) -> bool {
    let checker =
        problem.spec.check.checker.iter().filter(|it| it.score_unit == Some(ScoreUnit::Points));
    let tools = checker.flat_map(|checker| checker.tools());
    let mut sources = tools.filter_map(|tool| fs::read(&tool.path).ok());
    sources.any(|source| memchr::memmem::find(&source, b"quitp").is_some())
}
