//! Sorts the cases of a problem in Tribunal's own format into groups, which `points` then scores.
//!
//! A case's group is the first folder in its path, or `main` if it has none. Samples come first.
//! The other groups follow in the order of the `[groups]` tables, or in natural order without them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use toml_edit::Key;

use super::manifest::{GroupKeys, Manifest};
use super::points::{MAX_POINTS, TOTAL_POINTS, UnscoredGroup, add_scored};
use super::{LoadError, Result, display_name, layout, suggestion_or};
use crate::model::{Case, Problem};
use crate::text::natural_cmp;

const SAMPLE: &str = "sample";
pub const MAIN: &str = "main";

/// Says how to load a problem whose cases are still being found. It may have none yet, and so may any
/// of its groups.
#[derive(Default)]
pub struct Unfinished {
    /// Cases to load as if they were saved. Each is named by its group and its name, as in `small/5`.
    pub proposed: Vec<Case>,
}

/// A group whose position and points are not settled yet.
#[derive(Default)]
struct PendingGroup {
    name: String,
    cases: Vec<Case>,
    /// This is absent while the group is still to get its share of the remaining points.
    points: Option<f64>,
    /// The group's table in `problem.toml`, which is empty if it has none.
    keys: GroupKeys,
}

/// Gives `problem` its groups and its cases, of which there are two kinds. `cases` have files, and
/// are still named by their paths. The others are declared in the `[[cases]]` tables of `manifest`,
/// and their files are made later, with an answer if `declared_get_answers` is set.
pub fn add_cases(
    problem: &mut Problem,
    mut cases: Vec<Case>,
    manifest: &Manifest<'_>,
    declared_get_answers: bool,
    unfinished: Option<&Unfinished>,
) -> Result<()> {
    let declared_cases = manifest.declared_cases()?;
    if cases.is_empty() && declared_cases.is_empty() && unfinished.is_none() {
        return Err(LoadError::NoCases(problem.info.path.clone()));
    }
    // A new `cases/` is only for a problem without case files, as it would hide cases outside it.
    // Only declared cases are ever put there.
    let cases_entry =
        if declared_cases.is_empty() { None } else { manifest.folder.only(&[layout::CASES])? };
    let mut case_folder = match cases_entry {
        Some(entry) => entry.path.clone(),
        None if cases.is_empty() => manifest.folder.path.join(layout::CASES),
        None => manifest.folder.path.clone(),
    };
    case_folder.push(strip_containers(&mut cases));

    if let Some(unfinished) = unfinished {
        cases.extend_from_slice(&unfinished.proposed);
    }
    let mut groups = group_by_folder(cases)?;
    let mut without_files = Vec::new();
    for declared in declared_cases {
        if let Some(case) = declare(&mut groups, &declared.name, &case_folder) {
            case.pending.answer = declared_get_answers;
            without_files.push((declared, case.clone()));
        }
    }
    if unfinished.is_some() {
        for heading in manifest.keys.groups.keys() {
            let name = display_name(group_name(heading.get_ref()).as_bytes());
            if find_group(&groups, &name).is_none() {
                groups.push(PendingGroup { name, ..PendingGroup::default() });
            }
        }
    }
    add_groups(problem, groups, manifest)?;

    // A declaration comes last, since it may use the shape of its group.
    for (declared, case) in without_files {
        let declaration = manifest.declaration(&declared, &case, &problem.authoring)?;
        problem.authoring.declarations.push(declaration);
    }
    Ok(())
}

/// Removes from the cases' paths the folders, such as `tests/`, that hold every case and are no
/// group. Returns those folders.
fn strip_containers(cases: &mut [Case]) -> PathBuf {
    let mut containers = PathBuf::new();
    while let Some((folder, _)) = cases.first().and_then(|case| case.name.split_once('/')) {
        let prefix = format!("{folder}/");
        let holds_all = cases.iter().all(|case| case.name.starts_with(&prefix));
        if !holds_all || !layout::is_container(&folder.to_lowercase()) {
            break;
        }
        containers.push(folder);
        for case in cases.iter_mut() {
            case.name.drain(..prefix.len());
        }
    }
    containers
}

/// Gives each case its group and its final name, and returns the groups in natural order.
fn group_by_folder(cases: Vec<Case>) -> Result<Vec<PendingGroup>> {
    let mut cases_by_group: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut inputs_by_name = HashMap::new();
    for mut case in cases {
        let path = case.name.clone();
        let (group, name) = split_group(&path);
        put_in_group(&mut case, group, name);
        if let Some(other) = inputs_by_name.insert(case.name.clone(), case.input.clone()) {
            return Err(LoadError::ConflictingFiles(vec![other, case.input]));
        }
        cases_by_group.entry(case.group.clone()).or_default().push(case);
    }

    let mut groups = Vec::new();
    for (name, cases) in cases_by_group {
        groups.push(PendingGroup { name, cases, ..PendingGroup::default() });
    }
    groups.sort_by(|a, b| natural_cmp(&a.name, &b.name));
    Ok(groups)
}

/// Adds a case of `[[cases]]` where files at `path` under `folder` would put it, and returns it.
/// If such files exist, they stand for the case and nothing is added.
fn declare<'a>(
    groups: &'a mut Vec<PendingGroup>,
    path: &str,
    folder: &Path,
) -> Option<&'a mut Case> {
    let path = display_name(path.as_bytes());
    let (group_name, name) = split_group(&path);
    let group_index = find_group(groups, group_name).unwrap_or(groups.len());
    if group_index == groups.len() {
        groups.push(PendingGroup { name: group_name.to_owned(), ..PendingGroup::default() });
    }
    let PendingGroup { name: group, cases, .. } = &mut groups[group_index];

    let mut case = Case::default();
    put_in_group(&mut case, group, name);
    if cases.iter().any(|other| other.name.to_lowercase() == case.name.to_lowercase()) {
        return None;
    }
    // `main` needs a folder only where a deeper folder would otherwise be taken for the group.
    let is_loose = group == MAIN && !name.contains('/');
    let stem = if is_loose { folder.join(name) } else { folder.join(group).join(name) };
    case.input = stem.with_added_extension("in");
    case.answer = stem.with_added_extension("out");

    let next = cases.iter().position(|other| natural_cmp(&other.name, &case.name).is_gt());
    let index = next.unwrap_or(cases.len());
    cases.insert(index, case);
    cases.get_mut(index)
}

/// Splits the path of a case into the name of its group and the rest.
fn split_group(path: &str) -> (&str, &str) {
    let (folder, rest) = path.split_once('/').unwrap_or((MAIN, path));
    (group_name(folder), rest)
}

/// Returns the name of the group that a folder stands for. All spellings of `sample` are one group.
fn group_name(folder: &str) -> &str {
    if layout::is_sample(&folder.to_lowercase()) { SAMPLE } else { folder }
}

fn put_in_group(case: &mut Case, group: &str, name: &str) {
    case.name = if group == MAIN { name.to_owned() } else { format!("{group}/{name}") };
    case.group = group.to_owned();
    case.sample = group == SAMPLE;
}

/// Returns the index of the group with this name. Letter case matters only to settle a tie.
fn find_group(groups: &[PendingGroup], name: &str) -> Option<usize> {
    let exact = groups.iter().position(|group| group.name == name);
    exact.or_else(|| {
        groups.iter().position(|group| group.name.to_lowercase() == name.to_lowercase())
    })
}

/// Orders and scores the groups as `manifest` says, and moves them and their cases into `problem`.
fn add_groups(
    problem: &mut Problem,
    mut groups: Vec<PendingGroup>,
    manifest: &Manifest<'_>,
) -> Result<()> {
    groups.sort_by(|a, b| natural_cmp(&a.name, &b.name));
    groups = apply_tables(groups, manifest)?;
    // The sort is stable, so it only moves the samples to the front.
    groups.sort_by_key(|group| group.name != SAMPLE);
    if groups.len() > 1 && groups[0].name == SAMPLE {
        groups[0].points = Some(0.0);
    }
    let requirements = requirements(&groups, manifest)?;

    let Problem { spec, authoring, info } = problem;
    let mut unscored = Vec::new();
    for (group, requires) in groups.into_iter().zip(requirements) {
        if let Some(bounds) = &group.keys.bounds {
            let shape = manifest.narrow_shape(authoring.shape.as_ref(), bounds)?;
            authoring.group_shapes.insert(group.name.clone(), shape);
        }
        if let Some(args) = &group.keys.validator_args {
            if manifest.keys.validator.is_none() {
                let advice = "add `validator = ...` above the first table, or remove this";
                return manifest.refuse(args, "the problem has no validator", advice);
            }
            let args = manifest.arguments(&group.keys.validator_args)?;
            authoring.group_validator_args.insert(group.name.clone(), args);
        }
        let tests_span = group.keys.tests.as_ref().map(|tests| tests.span());
        manifest.forbid(
            tests_span,
            "the problem has no unit tests",
            "add [tests], or remove this",
        )?;
        unscored.push(UnscoredGroup {
            name: group.name,
            cases: group.cases,
            points: group.points,
            case_points: Vec::new(),
            score_rule: group.keys.scoring,
            requires,
        });
    }
    add_scored(spec, unscored, &manifest.checks()?)
        .map_err(|cause| LoadError::invalid(&info.path, cause))
}

/// Gives groups the order and the settings of their `[groups.NAME]` tables. If there is any such
/// table, then every group but the samples needs one. All groups start in `unlisted`, and each
/// leaves it when its table is found.
fn apply_tables(
    mut unlisted: Vec<PendingGroup>,
    manifest: &Manifest<'_>,
) -> Result<Vec<PendingGroup>> {
    let mut tables = Vec::from_iter(&manifest.keys.groups);
    tables.sort_by_key(|(heading, _)| heading.span().start);
    let Some((first_heading, _)) = tables.first() else { return Ok(unlisted) };
    let has_hidden_cases = unlisted.iter().any(|group| group.name != SAMPLE);

    let mut listed = Vec::new();
    for &(heading, keys) in &tables {
        let points = manifest.number(&keys.points, 0.0..=MAX_POINTS, "invalid points")?;
        let name = display_name(group_name(heading.get_ref()).as_bytes());
        let Some(index) = find_group(&unlisted, &name) else {
            let names = unlisted.iter().map(|group| group.name.as_str());
            let advice = format!("put its cases in cases/{name}/, or remove this table");
            let advice = suggestion_or(&name, names, &advice);
            return manifest.refuse(heading, format!("group `{name}` has no cases"), advice);
        };
        if name == SAMPLE && has_hidden_cases && points > Some(0.0) {
            let advice = "remove its points, or move the cases to another group";
            return manifest.refuse(heading, "samples are worth no points", advice);
        }
        listed.push(PendingGroup { points, keys: keys.clone(), ..unlisted.remove(index) });
    }

    if let Some(PendingGroup { name, cases, .. }) =
        unlisted.iter().find(|group| group.name != SAMPLE)
    {
        let title =
            format!("group `{name}`, which holds {}, is not listed", cases[0].input.display());
        let advice = format!(
            "add [groups.{}] with its points, like this one, or move its cases to a listed group",
            Key::new(name)
        );
        return manifest.refuse(first_heading, title, advice);
    }
    if given_points(&listed) >= TOTAL_POINTS {
        for (heading, keys) in tables {
            if keys.points.is_none() && group_name(heading.get_ref()) != SAMPLE {
                let advice = format!(
                    "the other groups leave none of the {TOTAL_POINTS}; add `points = ...`"
                );
                return manifest.refuse(
                    heading,
                    format!("group `{heading}` has no points"),
                    advice,
                );
            }
        }
    }
    listed.extend(unlisted);
    Ok(listed)
}

fn given_points(groups: &[PendingGroup]) -> f64 {
    groups.iter().filter_map(|group| group.points).sum()
}

/// Returns, for each group, the names of the groups that it requires. A circle is an error.
fn requirements(groups: &[PendingGroup], manifest: &Manifest<'_>) -> Result<Vec<Vec<String>>> {
    let names: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
    let mut edges = vec![Vec::new(); groups.len()];
    for (index, group) in groups.iter().enumerate() {
        for written in &manifest.list(&group.keys.requires)? {
            let name = display_name(group_name(written.get_ref()).as_bytes());
            let Some(required) = find_group(groups, &name) else {
                let advice = format!("the groups are {}", names.join(", "));
                let advice = suggestion_or(&name, names, &advice);
                return manifest.refuse(written, format!("unknown group `{name}`"), advice);
            };
            if required == index {
                let title = format!("group `{name}` requires itself");
                return manifest.refuse(written, title, "remove this");
            }
            if reachable(&edges, required).contains(&index) {
                let title = format!("groups `{}` and `{name}` require each other", group.name);
                let advice = "this closes a circle; remove one of its requirements";
                return manifest.refuse(written, title, advice);
            }
            if !edges[index].contains(&required) {
                edges[index].push(required);
            }
        }
    }
    let to_names = |indices: Vec<usize>| indices.iter().map(|&index| names[index].into()).collect();
    Ok(edges.into_iter().map(to_names).collect())
}

/// Returns the nodes that can be reached from `start`, where `edges` lists each node's successors.
fn reachable(edges: &[Vec<usize>], start: usize) -> HashSet<usize> {
    let mut reached = HashSet::new();
    let mut to_visit = vec![start];
    while let Some(node) = to_visit.pop() {
        if reached.insert(node) {
            to_visit.extend(&edges[node]);
        }
    }
    reached
}
