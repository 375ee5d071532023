//! Sorts cases into groups, orders the groups and gives them their points.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use toml::Spanned;

use super::fault::Fault;
use super::layout;
use super::manifest::{Listing, Manifest, Member};
use super::pairing::{Pair, shown};
use crate::model::{Case, Group, PendingFiles, ScoreRule};
use crate::text::{natural_cmp, suggest};

const SAMPLE: &str = "sample";
const MAIN: &str = "main";
/// What a problem is worth unless its groups say otherwise.
const TOTAL: f64 = 100.0;

/// A group before its cases have their places.
struct Draft {
    name: String,
    cases: Vec<Case>,
    points: Option<f64>,
    scoring: ScoreRule,
    requires: Vec<Spanned<String>>,
}

impl Draft {
    fn new(name: String, cases: Vec<Case>) -> Self {
        Self { name, cases, points: None, scoring: ScoreRule::Each, requires: Vec::new() }
    }
}

/// The cases that the settings declare.
pub struct Declared<'a> {
    pub members: Vec<Member>,
    /// The folder in which case files are looked for.
    pub home: &'a Path,
    /// Whether they get answers.
    pub answered: bool,
}

pub struct Arranged {
    /// In case order.
    pub cases: Vec<Case>,
    pub root: Group,
    /// The declared cases that no file stands for, each with its place in `cases`.
    pub unwritten: Vec<(Member, usize)>,
}

pub fn arrange(
    pairs: Vec<Pair>,
    declared: Declared<'_>,
    manifest: &Manifest,
) -> Result<Arranged, Fault> {
    let wrappers = wrappers(&pairs);
    let home = declared.home.join(wrappers.iter().collect::<PathBuf>());
    let mut drafts = draft(pairs, wrappers.len())?;
    let add = |member: Member| {
        declare(&mut drafts, &member.name, &home, declared.answered).map(|name| (member, name))
    };
    let unwritten: Vec<_> = declared.members.into_iter().filter_map(add).collect();
    drafts.sort_by(|a, b| natural_cmp(&a.name, &b.name));
    let listings = manifest.listings()?;
    if !listings.is_empty() {
        drafts = apply(drafts, &listings, manifest)?;
    }
    drafts.sort_by_key(|draft| draft.name != SAMPLE);
    if let [sample, _, ..] = &mut drafts[..]
        && sample.name == SAMPLE
    {
        sample.points = Some(0.0);
    }
    share_points(&mut drafts);
    let requirements = requirements(&drafts, manifest)?;

    let (mut cases, mut root) = (Vec::new(), Group::default());
    for (draft, requires) in drafts.into_iter().zip(requirements) {
        root.groups.push(Group {
            name: draft.name,
            cases: (cases.len()..cases.len() + draft.cases.len()).collect(),
            points: draft.points.unwrap_or_default(),
            requires,
            score_rule: draft.scoring,
            ..Group::default()
        });
        cases.extend(draft.cases);
    }
    let place = |(member, name)| Some((member, cases.iter().position(|case| case.name == name)?));
    let unwritten = unwritten.into_iter().filter_map(place).collect();
    Ok(Arranged { cases, root, unwritten })
}

/// Adds a declared case as its files under `home` would, and returns its name, unless it is there.
fn declare(drafts: &mut Vec<Draft>, written: &str, home: &Path, answered: bool) -> Option<String> {
    let written = shown(written.as_bytes());
    let (group, rest) = written.split_once('/').unwrap_or((MAIN, &written));
    let at = position(drafts, group_name(group)).unwrap_or_else(|| {
        drafts.push(Draft::new(group_name(group).to_owned(), Vec::new()));
        drafts.len() - 1
    });
    let Draft { name: group, cases, .. } = &mut drafts[at];
    let name = if group == MAIN { rest.to_owned() } else { format!("{group}/{rest}") };
    if cases.iter().any(|case| case.name.to_lowercase() == name.to_lowercase()) {
        return None;
    }
    let stem =
        if group == MAIN && !rest.contains('/') { rest.into() } else { format!("{group}/{rest}") };
    let case = Case {
        name: name.clone(),
        group: group.clone(),
        sample: group == SAMPLE,
        input: home.join(format!("{stem}.in")),
        answer: home.join(format!("{stem}.out")),
        pending: PendingFiles { input: None, answer: answered },
        ..Case::default()
    };
    let next = cases.iter().position(|case| natural_cmp(&case.name, &name).is_gt());
    cases.insert(next.unwrap_or(cases.len()), case);
    Some(name)
}

/// Whether `written`, in the settings, can stand for this group.
pub fn is_named(group: &str, written: &str) -> bool {
    group.to_lowercase() == shown(group_name(written).as_bytes()).to_lowercase()
}

fn group_name(folder: &str) -> &str {
    if layout::is_sample(&folder.to_lowercase()) { SAMPLE } else { folder }
}

/// Folders such as `tests/` that hold every case, and are no group.
fn wrappers(pairs: &[Pair]) -> Vec<String> {
    let is_wrapper = |depth: &usize| {
        let folder = pairs.first().and_then(|pair| pair.trail.get(*depth));
        folder.is_some_and(|folder| layout::is_container(&folder.to_lowercase()))
            && pairs.iter().all(|pair| pair.trail.get(*depth) == folder)
    };
    (0..).take_while(is_wrapper).map(|depth| pairs[0].trail[depth].clone()).collect()
}

/// One draft for each first folder of a trail, in natural order.
fn draft(pairs: Vec<Pair>, wrappers: usize) -> Result<Vec<Draft>, Fault> {
    let mut groups: HashMap<String, Vec<Case>> = HashMap::new();
    let mut inputs = HashMap::new();
    for Pair { trail, name, input, answer, attachments } in pairs {
        let mut folders = trail.iter().skip(wrappers).map(String::as_str);
        let group = folders.next().map_or(MAIN, group_name);
        let parts = Some(group).filter(|group| *group != MAIN).into_iter().chain(folders);
        let name = parts.chain([name.as_str()]).collect::<Vec<_>>().join("/");
        if let Some(rival) = inputs.insert(name.clone(), input.clone()) {
            return Err(Fault::Rivals(vec![rival, input]));
        }
        let case = Case {
            name,
            group: group.to_owned(),
            sample: group == SAMPLE,
            input,
            answer,
            args: attachments.args,
            files: attachments.files,
            ..Case::default()
        };
        groups.entry(case.group.clone()).or_default().push(case);
    }
    let new = |(name, cases)| Draft::new(name, cases);
    let mut drafts: Vec<_> = groups.into_iter().map(new).collect();
    drafts.sort_by(|a, b| natural_cmp(&a.name, &b.name));
    Ok(drafts)
}

/// Gives drafts the order and settings of `[groups]`, which must list every hidden one.
fn apply(
    mut unlisted: Vec<Draft>,
    listings: &[Listing],
    manifest: &Manifest,
) -> Result<Vec<Draft>, Fault> {
    let refuse = |listing: &Listing, title: String, label: String| {
        Err(manifest.file.error(listing.span.clone(), title, label).into())
    };
    let has_hidden = unlisted.iter().any(|draft| draft.name != SAMPLE);
    let mut drafts = Vec::new();
    for listing in listings {
        let name = shown(group_name(&listing.name).as_bytes());
        let Some(at) = position(&unlisted, &name) else {
            let label = match suggest(&name, unlisted.iter().map(|draft| draft.name.as_str())) {
                Some(known) => format!("did you mean `{known}`?"),
                None => format!("put its cases in cases/{name}/, or remove this table"),
            };
            return refuse(listing, format!("group `{name}` has no cases"), label);
        };
        if name == SAMPLE && has_hidden && listing.points.is_some_and(|points| points > 0.0) {
            let label = "remove its points, or move the cases to another group";
            return refuse(listing, "samples are worth no points".into(), label.into());
        }
        drafts.push(Draft {
            points: listing.points,
            scoring: listing.scoring,
            requires: listing.requires.clone(),
            ..unlisted.remove(at)
        });
    }
    if let Some(Draft { name, cases, .. }) = unlisted.iter().find(|draft| draft.name != SAMPLE) {
        let title =
            format!("group `{name}`, which holds {}, is not listed", cases[0].input.display());
        let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let key = if is_bare { name.clone() } else { format!("{name:?}") };
        return refuse(
            &listings[0],
            title,
            format!("add [groups.{key}] with its points, like this one"),
        );
    }
    let given: f64 = listings.iter().filter_map(|listing| listing.points).sum();
    let is_open =
        |listing: &&Listing| listing.points.is_none() && group_name(&listing.name) != SAMPLE;
    if let Some(listing) = listings.iter().find(is_open).filter(|_| given >= TOTAL) {
        let label = format!("the other groups leave none of the {TOTAL}; add `points = ...`");
        return refuse(listing, format!("group `{}` has no points", listing.name), label);
    }
    drafts.extend(unlisted);
    Ok(drafts)
}

fn position(drafts: &[Draft], name: &str) -> Option<usize> {
    let exact = drafts.iter().position(|draft| draft.name == name);
    exact.or_else(|| drafts.iter().position(|d| d.name.to_lowercase() == name.to_lowercase()))
}

/// The groups that each draft requires, by their true names. None leads back to itself.
fn requirements(drafts: &[Draft], manifest: &Manifest) -> Result<Vec<Vec<String>>, Fault> {
    let mut edges = vec![Vec::new(); drafts.len()];
    for (from, draft) in drafts.iter().enumerate() {
        for written in &draft.requires {
            let refuse = |title: String, label: &str| {
                Err(manifest.file.error(written.span(), title, label).into())
            };
            let name = shown(group_name(written.get_ref()).as_bytes());
            let Some(to) = position(drafts, &name) else {
                let names: Vec<_> = drafts.iter().map(|draft| draft.name.as_str()).collect();
                let label = match suggest(&name, names.iter().copied()) {
                    Some(known) => format!("did you mean `{known}`?"),
                    None => format!("the groups are {}", names.join(", ")),
                };
                return refuse(format!("unknown group `{name}`"), &label);
            };
            if to == from {
                return refuse(format!("group `{name}` requires itself"), "remove this");
            }
            if reaches(&edges, to, from) {
                let title = format!("groups `{}` and `{name}` require each other", draft.name);
                return refuse(title, "this closes a circle; remove one of its requirements");
            }
            if !edges[from].contains(&to) {
                edges[from].push(to);
            }
        }
    }
    let names =
        |required: &Vec<usize>| required.iter().map(|&to| drafts[to].name.clone()).collect();
    Ok(edges.iter().map(names).collect())
}

fn reaches(edges: &[Vec<usize>], start: usize, goal: usize) -> bool {
    let (mut seen, mut open) = (vec![false; edges.len()], vec![start]);
    while let Some(at) = open.pop() {
        if !std::mem::replace(&mut seen[at], true) {
            open.extend(&edges[at]);
        }
    }
    seen[goal]
}

/// Shares what is left of the total equally among the cases of groups that have no points yet.
fn share_points(drafts: &mut [Draft]) {
    let left = TOTAL - drafts.iter().filter_map(|draft| draft.points).sum::<f64>();
    let mut open: Vec<_> = drafts.iter_mut().filter(|draft| draft.points.is_none()).collect();
    let count: usize = open.iter().map(|draft| draft.cases.len()).sum();
    let Some(last) = open.pop() else { return };
    let mut shared = 0.0;
    for draft in open {
        let points = left * draft.cases.len() as f64 / count as f64;
        draft.points = Some(points);
        shared += points;
    }
    // Taking the remainder keeps rounding out of the total.
    last.points = Some(left - shared);
}
