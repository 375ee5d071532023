//! Chooses the files of one attempt that make up the submission for one problem.
//!
//! The choice begins with a folder that is named after the problem, or else a source that is so
//! named, or else, if only one problem is graded, any source that is named after no problem. The
//! files that these depend on are then added. A file is unclaimed if it is named after no problem
//! (see `claims`).

use std::collections::BTreeMap;
use std::path::Path;

use super::attempt_file::{AttemptFile, DOCUMENT_EXTENSIONS, files_where};
use super::dependencies::{depends_on, find_dependencies};
use super::staging::EntryPoint;
use super::start::{ambiguous_between, are_copies, find_start};
use crate::class::intake::context::IntakeContext;
use crate::class::intake::file_names::has_extension;
use crate::class::intake::item::ItemState;
use crate::model::{BuildSpec, MatchedWork, PerLanguage};

type Files<'a> = Vec<&'a AttemptFile<'a>>;

/// The files chosen for one problem.
#[derive(Default)]
pub struct Selection<'a> {
    /// The files in the attempt's order, each once. It is empty if nothing was found.
    pub files: Files<'a>,
    /// The file where the program starts, unless that is left to the builder.
    start: Option<&'a AttemptFile<'a>>,
    /// Whether the choice began with a folder that is named after the problem.
    is_folder: bool,
}

/// Chooses the files for the problem at index `problem`. The error is the result to report if the
/// submission is ambiguous or unreadable.
pub fn select<'a>(
    problem: usize,
    files: &'a [AttemptFile<'a>],
    context: &IntakeContext,
) -> Result<Selection<'a>, MatchedWork> {
    if let Some(file) = files.iter().find(|file| matches!(file.item.state, ItemState::Refused(_))) {
        return Err(file.unreadable_result());
    }
    let candidates: Files = files.iter().filter(|file| file.item.may_be_work()).collect();
    let unclaimed =
        files_where(&candidates, |file| file.claim.is_none() && file.item.is_readable());

    let mut selection = select_by_name(problem, &candidates, &unclaimed, context)?;
    if selection.files.is_empty() {
        return Ok(selection);
    }

    // A problem's own build command may use any file, so it gets every file that could be meant.
    if !context.problems[problem].spec.build.command.is_empty() && !selection.is_folder {
        selection.add(files_where(&candidates, |file| {
            file.may_belong_to(problem)
                && file.item.is_readable()
                && !has_extension(file.name, &DOCUMENT_EXTENSIONS)
        }));
    }

    let dependencies = find_dependencies(&selection.files, &candidates, problem);
    // The builder finds a folder's start itself, unless it could now pick a file from outside.
    if selection.is_folder && dependencies.iter().any(|file| file.can_start()) {
        let sources = files_where(&selection.files, |file| file.is_source());
        selection.start = find_start(sources).unwrap_or(None);
    }
    selection.add(dependencies);

    if let Some(file) = selection.files.iter().find(|file| !file.item.is_readable()) {
        return Err(file.unreadable_result());
    }
    selection.add_build_files(&unclaimed);
    Ok(selection)
}

/// Makes the first choice, from names. `unclaimed` holds the readable files that are named after
/// no problem.
fn select_by_name<'a>(
    problem: usize,
    candidates: &Files<'a>,
    unclaimed: &Files<'a>,
    context: &IntakeContext,
) -> Result<Selection<'a>, MatchedWork> {
    let groups = named_groups(problem, candidates)?;
    let is_only_problem = context.problems.len() == 1;
    let mut selection = Selection::default();

    // A group is a folder if the path that bears the name is not the path of its first file.
    if let Some((_, folder)) = groups.iter().find(|(path, files)| files[0].name != **path) {
        let is_copy_of_folder = |other: &Files| {
            other.len() == folder.len() && folder.iter().zip(other).all(|(a, b)| are_copies(a, b))
        };
        if !groups.values().all(is_copy_of_folder) {
            return Err(ambiguous_between(groups.keys().copied()));
        }
        // Two sources inside the folder, such as `sum.py` and `sum (1).py`, are ambiguous too. Only
        // that error is wanted from this call.
        find_start(files_where(folder, |file| file.is_source() && file.is_named_after(problem)))?;
        selection.is_folder = true;
        selection.add(files_where(folder, |file| file.item.is_readable()));
    } else if let Some(named) = find_start(groups.into_values().flatten().collect())? {
        selection.add([named]);
        selection.start = Some(named);
        // A problem that tests a function supplies the program around it.
        if context.problems[problem].spec.build.function.is_none()
            && let Some(driver) = find_driver(named, unclaimed, is_only_problem)
        {
            selection.start = Some(driver);
        }
    } else if is_only_problem {
        selection.start = find_start(files_where(unclaimed, |file| file.is_source()))?;
    }
    selection.add(selection.start);
    Ok(selection)
}

/// Groups the files that are named after the problem by the file or folder that bears the name.
/// A group without a source is left out. The error is the result to report if a source, or a file
/// that bears the name itself, is unreadable.
fn named_groups<'a>(
    problem: usize,
    candidates: &Files<'a>,
) -> Result<BTreeMap<&'a Path, Files<'a>>, MatchedWork> {
    let mut groups: BTreeMap<_, Files> = BTreeMap::new();
    for &file in candidates {
        if let Some(claim) = file.claim
            && claim.problem == problem
        {
            if !file.item.is_readable() && (file.is_source() || file.name == claim.named_path) {
                return Err(file.unreadable_result());
            }
            groups.entry(claim.named_path).or_default().push(file);
        }
    }
    groups.retain(|_, files| files.iter().any(|file| file.is_source()));
    Ok(groups)
}

/// If the source that is `named` after the problem is only a library, returns the one unclaimed
/// program that uses it.
fn find_driver<'a>(
    named: &AttemptFile,
    unclaimed: &Files<'a>,
    is_only_problem: bool,
) -> Option<&'a AttemptFile<'a>> {
    let drivers = files_where(unclaimed, |file| {
        // A script runs without a `main`, so only a clear sign makes it a mere library.
        let may_drive = named.is_linked() || (file.is_named_main() && is_only_problem);
        file.is_source()
            && may_drive
            && !file.is_auxiliary()
            && !named.has_main()
            && depends_on(file, named)
    });
    if let [driver] = drivers[..] { Some(driver) } else { None }
}

impl<'a> Selection<'a> {
    fn add(&mut self, files: impl IntoIterator<Item = &'a AttemptFile<'a>>) {
        self.files.extend(files);
        self.files.sort_by_key(|file| file.index);
        self.files.dedup();
    }

    /// Adds the build files, such as a Makefile, that lie beside a chosen file. A lone source needs
    /// none, except in JavaScript and Go, where `package.json` and `go.mod` change its meaning.
    fn add_build_files(&mut self, unclaimed: &Files<'a>) {
        if let [only] = self.files[..]
            && !has_extension(only.name, &["js", "go"])
        {
            return;
        }
        self.add(files_where(unclaimed, |file| {
            file.is_build_file()
                && self.files.iter().any(|chosen| chosen.name.parent() == file.name.parent())
        }));
    }

    /// Returns where the builder must start the program. Returns `None` if only one file can start
    /// it, or if the problem's `build` settles the start.
    pub fn entry_point(
        &self,
        build: &BuildSpec,
        context: &IntakeContext,
    ) -> Option<EntryPoint<'a>> {
        let start = self.start.filter(|start| start.can_start())?;

        let mut supplied_files = build.files.by_id.values().flatten().chain(&build.files.all);
        let is_settled_by_problem = build.entry != PerLanguage::default()
            || !build.command.is_empty()
            || build.function.is_some()
            || supplied_files.any(|file| context.is_source(&file.name));
        let has_other_start = self.files.iter().any(|&file| file != start && file.can_start());

        if is_settled_by_problem || !has_other_start {
            None
        } else if start.is_jvm() {
            Some(EntryPoint::Class(start.main_class()))
        } else {
            Some(EntryPoint::File(start.name))
        }
    }
}
