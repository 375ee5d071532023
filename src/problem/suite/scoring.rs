//! Makes a case of each test that a suite has, with its name, group, points and visibility.
//!
//! A test is in the first `[groups.NAME]` that names it. Any other is in `sample` if it is public and
//! has no points, and otherwise in `tests`. Once any test states its own points, as Gradescope's do,
//! those that state none are worth none.

use std::collections::{HashMap, HashSet};

use globset::{Glob, GlobMatcher};

use crate::model::{
    Case, CaseKind, ListedTest, Problem, ScoreRule, Test, TestRules, file_of_test,
    without_parameters,
};
use crate::problem::points::{UnscoredGroup, add_scored};
use crate::text::visible_line;

const PUBLIC_GROUP: &str = "sample";
const OTHER_GROUP: &str = "tests";

/// Gives a problem with a suite its cases. The error gives the cause and the remedy.
pub fn add_tests(
    problem: &mut Problem,
    tests: Vec<ListedTest>,
    rules: &TestRules,
) -> Result<(), String> {
    let mut ids = HashSet::new();
    if let Some(repeated) = tests.iter().find(|test| !ids.insert(&test.id)) {
        return Err(format!("two tests are called `{}`; rename one", repeated.id));
    }
    let is_public = visibility(&tests, rules)?;
    let points = stated_points(&tests, rules)?;
    let names = case_names(&tests, &is_public);

    let named = |name: &str| UnscoredGroup { name: name.to_owned(), ..UnscoredGroup::default() };
    let mut groups = vec![UnscoredGroup { points: Some(0.0), ..named(PUBLIC_GROUP) }];
    let mut group_of = HashMap::new();
    for group in &rules.groups {
        for test in matching_any(&group.patterns, &tests)? {
            group_of.entry(test).or_insert(groups.len());
        }
        groups.push(UnscoredGroup {
            points: group.points,
            score_rule: group.score_rule,
            requires: group.requires.clone(),
            ..named(&group.name)
        });
    }
    groups.push(named(OTHER_GROUP));

    let has_hidden = is_public.contains(&false);
    let suite = problem.spec.build.suite.as_mut().expect("the problem has a suite");
    for (index, (test, name)) in tests.into_iter().zip(names).enumerate() {
        let is_sample = is_public[index] && has_hidden && points[index].is_none();
        let usual = if is_sample { 0 } else { groups.len() - 1 };
        let group = &mut groups[group_of.get(&index).copied().unwrap_or(usual)];
        let kind = match test.command {
            Some(command) => CaseKind::Command(command),
            None => {
                suite.tests.push(Test {
                    id: test.id.clone(),
                    is_public: is_public[index],
                    bodies: test.bodies,
                });
                CaseKind::Test(test.id)
            }
        };
        let sample = is_public[index];
        group.cases.push(Case { name, group: group.name.clone(), sample, kind, ..Case::default() });
        group.case_points.push(points[index]);
    }

    let stated = &groups[1..=rules.groups.len()];
    if let Some(empty) = stated.iter().find(|group| group.cases.is_empty()) {
        return Err(format!(
            "every test of group `{}` belongs to an earlier group; put it first",
            empty.name
        ));
    }
    groups.retain(|group| !group.cases.is_empty());
    groups.iter_mut().try_for_each(settle_case_points)?;
    add_scored(&mut problem.spec, groups, &rules.checks)
}

/// Leaves points either with a group or with its tests.
fn settle_case_points(group: &mut UnscoredGroup) -> Result<(), String> {
    if group.case_points.iter().all(Option::is_none) {
        group.case_points.clear();
    } else if group.points.is_some() {
        return Err(format!(
            "group `{}` has points, and so have tests in it; remove the group's",
            group.name
        ));
    } else if group.score_rule == ScoreRule::All {
        group.points = group.case_points.drain(..).sum();
        if group.points.is_none() {
            return Err(format!(
                "group `{}` is scored as a whole, and only some of its tests have points; give them to the group instead",
                group.name
            ));
        }
    }
    Ok(())
}

/// Returns whether each test is public. The problem's patterns, if it has any, overrule the tests.
fn visibility(tests: &[ListedTest], rules: &TestRules) -> Result<Vec<bool>, String> {
    if rules.public.is_empty() {
        return Ok(tests
            .iter()
            .map(|test| test.is_public.unwrap_or(rules.is_public_by_default))
            .collect());
    }
    let chosen = matching_any(&rules.public, tests)?;
    Ok((0..tests.len()).map(|index| chosen.contains(&index)).collect())
}

/// Returns each test's points. A test that several patterns match belongs to the first.
fn stated_points(tests: &[ListedTest], rules: &TestRules) -> Result<Vec<Option<f64>>, String> {
    let is_weighted = tests.iter().any(|test| test.points.is_some() && test.command.is_none());
    let mut points: Vec<_> =
        tests.iter().map(|test| test.points.or(is_weighted.then_some(0.0))).collect();
    let mut taken = HashSet::new();
    for (pattern, shared) in &rules.points {
        let mut chosen = matching(pattern, tests)?;
        chosen.retain(|&index| taken.insert(index));
        if chosen.is_empty() {
            return Err(format!(
                "every test that `{pattern}` matches has points from an earlier pattern; put it first"
            ));
        }
        for &index in &chosen {
            points[index] = Some(shared / chosen.len() as f64);
        }
    }
    Ok(points)
}

fn matching_any(patterns: &[String], tests: &[ListedTest]) -> Result<HashSet<usize>, String> {
    let lists = patterns.iter().map(|pattern| matching(pattern, tests));
    Ok(lists.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// Returns the indices of the tests whose id, or a run of its parts, matches a pattern. Only `*` has a
/// meaning in it, since names hold brackets.
fn matching(pattern: &str, tests: &[ListedTest]) -> Result<Vec<usize>, String> {
    let escaped: Vec<_> = pattern.split('*').map(globset::escape).collect();
    let glob = Glob::new(&escaped.join("*")).map_err(|error| error.to_string())?.compile_matcher();
    let found: Vec<_> =
        (0..tests.len()).filter(|&index| is_match(&glob, &tests[index].id)).collect();
    if found.is_empty() {
        return Err(format!(
            "no test matches `{pattern}`; the tests have names such as `{}`",
            tests[0].id
        ));
    }
    Ok(found)
}

fn is_match(glob: &GlobMatcher, id: &str) -> bool {
    let from_file_name = &id[file_of_test(id).rfind('/').map_or(0, |slash| slash + 1)..];
    [id, without_parameters(id), from_file_name].into_iter().any(|id| {
        let parts: Vec<_> = id.split("::").collect();
        (1..=parts.len())
            .flat_map(|length| parts.windows(length))
            .any(|run| glob.is_match(run.join("::")))
    })
}

/// Names each test by its id, without the file where that leaves no doubt. A hidden test's parameters
/// are its data, and so may a generated name be. A number takes their place.
fn case_names(tests: &[ListedTest], is_public: &[bool]) -> Vec<String> {
    let mut counts = HashMap::new();
    let mut full_names = Vec::new();
    for (test, &is_public) in tests.iter().zip(is_public) {
        let mut base = without_parameters(&test.id);
        if test.has_generated_name && !is_public {
            base = file_of_test(&test.id);
        }
        let count = counts.entry(base).or_insert(0);
        *count += 1;
        let hides_parameters = !is_public && base != test.id && test.command.is_none();
        full_names.push(if hides_parameters {
            format!("{base}[{count}]")
        } else {
            test.id.clone()
        });
    }
    let short = |name: &'_ str| name.split_once("::").map_or(name, |(_, rest)| rest).to_owned();
    let are_distinct =
        full_names.iter().map(|name| short(name)).collect::<HashSet<_>>().len() == tests.len();
    let names = full_names.into_iter().map(|name| if are_distinct { short(&name) } else { name });
    names.map(|name| visible_line(name.as_bytes())).collect()
}
