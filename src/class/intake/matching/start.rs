//! Finds which of an attempt's sources may be the program for one problem, and has
//! `language::choose_start` choose among them.
//!
//! The candidates are the sources in a folder that is named after the problem. Without such a folder
//! they are the sources that are so named, and the *unclaimed* sources that may use those. A file is
//! unclaimed if it is named after no problem (see `claims`). If only one problem is graded, every
//! unclaimed source is a candidate.

use std::collections::BTreeMap;
use std::path::Path;

use super::attempt_file::{AttemptFile, Files, files_where};
use crate::class::intake::context::IntakeContext;
use crate::config::EntryKind;
use crate::language::{Outline, choose_start, named_files, narrow};
use crate::model::{BuildSpec, MatchedWork, PerLanguage};

const MAX_NAMES_IN_MESSAGE: usize = 6;

/// Where the program for one problem starts.
pub struct Start<'a> {
    /// The source. There are several only if the problem's own settings will choose among them.
    pub sources: Files<'a>,
    /// All files of the folder that is named after the problem, if there is one.
    pub folder: Option<Files<'a>>,
}

/// Returns `None` if no source is a candidate. The error is the result to report if the submission
/// is ambiguous or unreadable.
pub fn find_start<'a>(
    problem: usize,
    files: &Files<'a>,
    context: &IntakeContext,
) -> Result<Option<Start<'a>>, MatchedWork> {
    let build = &context.problems[problem].spec.build;
    let groups = named_groups(problem, files)?;
    let folder = groups.iter().find(|(_, group)| group[0].is_in_named_folder());
    let sources = match folder {
        Some((_, folder)) if groups.iter().all(|(_, other)| are_copies(folder, other)) => {
            files_where(folder, |file| file.is_source())
        }
        Some(_) => return Err(ambiguous_between(groups.iter().map(|(path, _)| *path))),
        None => {
            let named: Files = groups.iter().map(|(_, group)| group[0]).collect();
            let mut unclaimed = files_where(files, |file| {
                file.claim.is_none() && file.is_source() && file.item.is_readable()
            });
            // The problem's `rename` is for a library, which the student's own trials may use.
            if !named.is_empty() && build.rename.is_some() {
                unclaimed.clear();
            } else if context.problems.len() > 1 {
                unclaimed = possible_users(&named, unclaimed);
            }
            [named, unclaimed].concat()
        }
    };
    let folder = folder.map(|(_, folder)| folder.clone());
    if sources.len() <= 1 {
        return Ok((!sources.is_empty()).then_some(Start { sources, folder }));
    }

    let candidates: Vec<_> = sources.iter().filter_map(|file| file.as_candidate(problem)).collect();
    let chosen = choose_start(&candidates, build.function.as_ref());
    let chosen: Files =
        chosen.map_or_else(|tied| tied, |one| vec![one]).iter().map(|&at| sources[at]).collect();
    if chosen.len() > 1 && (chosen[0].is_named_after(problem) || !settles_start(build, context)) {
        return Err(ambiguous_between(chosen.iter().map(|file| &*file.item.shown_path)));
    }
    Ok(Some(Start { sources: chosen, folder }))
}

/// Returns the start that the teacher has chosen by its `path`.
pub fn stated_start<'a>(path: &str, files: &Files<'a>) -> Result<Start<'a>, MatchedWork> {
    let sources = files_where(files, |file| file.item.is_called(path) && file.is_source());
    let [source] = sources[..] else {
        return Err(MatchedWork::Ambiguous(format!(
            "the teacher chose {path}, which is not one source here"
        )));
    };
    let named_folder = if source.is_in_named_folder() { source.claim.as_ref() } else { None };
    let folder = named_folder
        .map(|claim| files_where(files, |file| file.name.starts_with(claim.named_path)));
    Ok(Start { sources, folder })
}

/// Groups the files that are named after the problem by the file or folder that bears the name.
/// A group without a source is left out, and so is a test or a backup beside another group. The
/// error is the result to report if a source, or a file that bears the name itself, is unreadable.
fn named_groups<'a>(
    problem: usize,
    files: &Files<'a>,
) -> Result<Vec<(&'a Path, Files<'a>)>, MatchedWork> {
    let mut groups: BTreeMap<_, Files> = BTreeMap::new();
    for &file in files {
        if let Some(claim) = &file.claim
            && claim.problems.contains(&problem)
        {
            if !file.item.is_readable() && (file.is_source() || file.name == claim.named_path) {
                return Err(file.unreadable_result());
            }
            groups.entry(claim.named_path).or_default().push(file);
        }
    }
    let mut groups = Vec::from_iter(groups);
    groups.retain(|(_, group)| group.iter().any(|file| file.is_source()));
    // Loose sources are left for `choose_start`, since a test may be the only one with a `main`.
    if groups.iter().any(|(_, group)| group[0].is_in_named_folder()) {
        narrow(&mut groups, |(_, group)| !group.iter().all(|file| file.is_test_or_backup(problem)));
    }
    Ok(groups)
}

/// Returns the unclaimed sources that may be the program around a library among `named`.
fn possible_users<'a>(named: &Files<'a>, mut unclaimed: Files<'a>) -> Files<'a> {
    let outline = |file: &'a AttemptFile<'a>| Some(Outline::of(file.contents(), file.language?));
    let pairs = |user: &'a AttemptFile<'a>| {
        let pairs =
            named.iter().filter_map(move |library| Some([outline(user)?, outline(library)?]));
        pairs.filter(|[user, library]| user.language.is_code(library.name) && !library.has_main)
    };
    let names_library =
        |user: &&'a AttemptFile<'a>| pairs(user).any(|pair| named_files(&pair, &[0])[1]);
    // Where sources are compiled together, one can use another without naming it.
    unclaimed.retain(|user| {
        names_library(user)
            || pairs(user).any(|[user, _]| user.language.entry_kind() != EntryKind::File)
    });
    narrow(&mut unclaimed, names_library);
    unclaimed
}

/// Returns whether a problem's build settings may decide where programs start.
fn settles_start(build: &BuildSpec, context: &IntakeContext) -> bool {
    let mut supplied_files = build.files.by_id.values().flatten().chain(&build.files.all);
    build.entry != PerLanguage::default()
        || !build.command.is_empty()
        || supplied_files.any(|file| context.is_source(&file.name))
}

/// Returns whether it makes no difference which of two groups of files is judged.
fn are_copies(first: &Files, second: &Files) -> bool {
    let is_copy = |(a, b): (&&AttemptFile, &&AttemptFile)| {
        a.index == b.index
            || (a.name.extension() == b.name.extension()
                && a.item.is_readable()
                && a.contents().contents == b.contents().contents)
    };
    first.len() == second.len() && first.iter().zip(second).all(is_copy)
}

/// Returns the result for a problem whose submission could be any of `paths`.
fn ambiguous_between<'a>(paths: impl Iterator<Item = &'a Path>) -> MatchedWork {
    let names: Vec<_> = paths.take(MAX_NAMES_IN_MESSAGE).map(Path::to_string_lossy).collect();
    MatchedWork::Ambiguous(format!("{} could each be the submission", names.join(" and ")))
}
