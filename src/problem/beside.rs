//! Finds the cases for a source file that is judged without naming a problem.
//!
//! The cases of several programs may share a folder. A case belongs to the program whose name
//! starts the case's name, or is the name of one of the case's folders. That program is the case's
//! *owner*. A program's name is the stem of its source, in lower case.

use std::fs;
use std::path::{Path, PathBuf};

use super::candidates::{Answers, Candidate};
use super::file_names::{self, Role};
use super::manifest::Manifest;
use super::{Folder, LoadError, Location, Notes, display_name, layout, load, native, pairing};
use crate::cache::Cache;
use crate::model::{Problem, ProblemError};

/// How far above a source's folder its problem may be, as for `solutions/accepted/x/main.c`.
const MAX_LEVELS_UP: usize = 3;

/// Returns the problem made of the cases beside `source`, or else the problem that it lies in.
/// If `source` is a folder, the cases in it are preferred to those beside it.
pub fn load_beside(source: &Path, cache: &Cache) -> Result<Problem, ProblemError> {
    let parent = layout::parent(source);
    let program = stem(source).to_lowercase();
    let location_at = |path| Location { id: stem(source), ..Location::at(path) };
    let fail = |error| location_at(parent).error(error);
    fs::metadata(source).map_err(|error| fail(LoadError::Unreadable(source.into(), error)))?;

    let searched = if source.is_dir() { vec![source, parent] } else { vec![parent] };
    for path in searched {
        let folder = Folder::read(path).map_err(fail)?;
        if layout::has_manifest(&folder) {
            return load(path, cache);
        }
        // `sum/` beside `sum.py` may be a whole problem, whose limits and checker then apply.
        if let Some(namesake) = folder.folders().find(|entry| entry.lower_name == program)
            && Folder::read(&namesake.path).is_ok_and(|folder| layout::has_manifest(&folder))
        {
            return load(&namesake.path, cache);
        }

        let candidates = pairing::collect(&folder, &|entry| {
            let is_namesake = entry.lower_name == program && entry.path != source;
            is_namesake || layout::is_case_folder(&entry.lower_name)
        });
        let mut notes = Notes::default();
        let candidates = select(candidates.map_err(fail)?, &program, &folder, &mut notes);
        if candidates.iter().any(Candidate::is_likely) {
            let location = location_at(path);
            let defaults = Manifest::read(&folder).map_err(fail)?;
            let problem = native::assemble(
                &location,
                &defaults,
                candidates,
                Answers::Required,
                None,
                &mut notes,
            );
            return Ok(location.add_notes(problem.map_err(fail)?, notes));
        }
    }
    match problem_above(parent) {
        Some(path) => load(&path, cache),
        None => Err(fail(LoadError::NoCasesBeside(source.to_owned()))),
    }
}

/// Finds the problem that `folder` lies in: one with settings, or one whose `solutions/` holds it.
fn problem_above(folder: &Path) -> Option<PathBuf> {
    let real_folder = folder.canonicalize().ok()?;
    let problem = real_folder.ancestors().skip(1).take(MAX_LEVELS_UP).find(|above| {
        let is_solution = real_folder.starts_with(above.join(layout::SOLUTIONS));
        Folder::read(above).is_ok_and(|above| {
            layout::has_manifest(&above) || (is_solution && layout::is_marked_as_problem(&above))
        })
    })?;
    // The path as the user wrote it reads better in messages, if it reaches this far up.
    let as_written =
        folder.ancestors().find(|path| path.canonicalize().is_ok_and(|real| real == problem));
    Some(as_written.unwrap_or(problem).to_owned())
}

fn stem(path: &Path) -> String {
    display_name(path.file_stem().unwrap_or(path.as_os_str()).as_encoded_bytes())
}

/// Returns the candidates that belong to `program`, whose name is in lower case.
fn select(
    candidates: Vec<Candidate>,
    program: &str,
    folder: &Folder,
    notes: &mut Notes,
) -> Vec<Candidate> {
    let programs = program_names(folder, program);
    let owners: Vec<_> = candidates.iter().map(|candidate| owner(candidate, &programs)).collect();
    // `sum_slow.py` has no cases of its own, and takes those of `sum.py`.
    let related_owners = owners.iter().flatten().filter(|owner| is_named_after(program, owner));
    let our_owner = related_owners.max_by_key(|owner| owner.len()).copied();
    let others_own_cases = owners.iter().any(|owner| owner.is_some() && *owner != our_owner);

    let mut selected = Vec::new();
    let mut doubtful = Vec::new();
    for (candidate, owner) in candidates.into_iter().zip(owners) {
        // A case without an owner is ours if no case has one. With a generic name, it is ours
        // unless both our program and another own cases.
        let is_ours = if owner.is_some() {
            owner == our_owner
        } else if is_generic(&candidate.name.to_lowercase()) {
            our_owner.is_none() || !others_own_cases
        } else {
            our_owner.is_none() && !others_own_cases
        };
        if is_ours {
            selected.push(candidate);
        } else if candidate.is_certain() && (owner.is_none() || claims(program, &candidate)) {
            doubtful.push(candidate);
        }
    }
    if let Some(first) = doubtful.first() {
        notes.warnings.push(format!(
            "left out {} of the cases, such as {}, as another program's; to use them all, name \
             their folder as the problem",
            doubtful.len(),
            first.path().display()
        ));
    }
    selected
}

/// Returns the lower-case names of the programs that may own cases in `folder`.
fn program_names(folder: &Folder, judged_program: &str) -> Vec<String> {
    let sources = folder.files().filter(|file| {
        let is_data = file.is_document() || file.lower_name.ends_with(".txt");
        !is_data && file_names::parse(file.name(), None).is_none()
    });
    let mut names: Vec<_> = sources.map(|file| stem(&file.path).to_lowercase()).collect();
    names.push(judged_program.to_owned());
    // `test.py` does not own `test1.in`, but `1000.py` does own `1000.in`.
    names.retain(|name| name.starts_with(char::is_numeric) || !is_generic(name));
    names
}

/// Returns the program with the longest name among those that claim the candidate. A candidate that
/// may be no case at all has no owner.
fn owner<'a>(candidate: &Candidate, programs: &'a [String]) -> Option<&'a String> {
    let claimants =
        programs.iter().filter(|name| candidate.is_certain() && claims(name, candidate));
    claimants.max_by_key(|name| name.len())
}

/// Whether the candidate is named after `program`, or lies in a folder with that name.
fn claims(program: &str, candidate: &Candidate) -> bool {
    candidate.folders.split('/').any(|folder| folder.to_lowercase() == program)
        || is_named_after(&candidate.name.to_lowercase(), program)
}

/// Whether `name` starts with `program` as a whole word or number. `a1` is named after `a`, and
/// `p1-2` after `p1`, but `ab` and `p10` are named after neither.
fn is_named_after(name: &str, program: &str) -> bool {
    let same_kind =
        if program.ends_with(char::is_numeric) { char::is_numeric } else { char::is_alphabetic };
    name.strip_prefix(program).is_some_and(|rest| !rest.starts_with(same_kind))
}

/// Whether a name such as `3` or `test3` could belong to any program.
fn is_generic(name: &str) -> bool {
    let word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_numbered = ["", "t", "case"].contains(&word) && word != name;
    is_numbered || layout::is_case_folder(word) || Role::of(word.as_bytes()).is_some()
}
