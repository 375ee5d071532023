//! The entry points that turn paths into loaded problems, whatever their format.
//!
//! `discovery.rs` finds the folders, `layout.rs` recognises the format of each, and that format's
//! loader reads it. Every error leaves here as a [`ProblemError`] that is safe to print.

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::candidates::Answers;
use super::groups::Unfinished;
use super::layout::{self, Format};
use super::lookup::{PROBLEMS_FOLDER, locate};
use super::solved::SolvedFolders;
use super::{
    Folder, LoadError, Location, Notes, bank, discovery, icpc, native, polygon, solved, testlib,
};
use crate::cache::Cache;
use crate::model::{Case, Problem, ProblemError, ProblemFormat};
use crate::text::fold_name;

type LoadResult = Result<Problem, ProblemError>;

/// Loads every problem at or under `paths`, in the order of the paths and then in natural order.
/// A broken problem, or a path that holds none, is an error at its position in the list. A problem
/// that several paths lead to is loaded once.
pub fn discover(paths: &[PathBuf], cache: &Cache) -> Vec<LoadResult> {
    discover_with_bank(paths, Path::new(PROBLEMS_FOLDER), cache)
}

/// Works like [`discover`]. A solved folder whose problem is not under `paths` gets it from `bank`.
pub fn discover_with_bank(paths: &[PathBuf], bank: &Path, cache: &Cache) -> Vec<LoadResult> {
    let mut found = Vec::new();
    for path in paths {
        match missing_name_error(path) {
            Some(error) => found.push(Err(error)),
            None => found.extend(discovery::find_all(path, cache)),
        }
    }
    let mut folders_by_id = HashMap::<_, Vec<PathBuf>>::new();
    found.retain(|result| {
        let Ok(Location { id, folder, .. }) = result else { return true };
        // Resolving a path is slow, so it is done only for an id that comes twice.
        let real = |path: &PathBuf| path.canonicalize().unwrap_or(path.clone());
        let earlier = folders_by_id.entry(id.clone()).or_default();
        let is_new = earlier.iter().all(|other| real(other) != real(folder));
        earlier.push(folder.clone());
        is_new
    });

    let in_bank = LazyCell::new(|| {
        let locations =
            discovery::paths_under(bank).into_iter().map(|it| Location::of_problem(&it));
        let unsolved = locations.filter(|location| !location.is_solved);
        HashMap::<_, _>::from_iter(unsolved.map(|location| (location.id.clone(), location)))
    });
    let solved = SolvedFolders::take_from(&mut found, |id| in_bank.get(id).cloned());
    let load = |found: Result<Location, ProblemError>| {
        let mut problem = load_from(&found?, Answers::Required, None, cache)?;
        solved.add_to(&mut problem);
        Ok(problem)
    };
    found.into_par_iter().map(load).collect()
}

/// Returns a helpful error if `path` is a bare name that does not exist. Such a name is either the
/// default folder of problems or a mistyped id.
fn missing_name_error(path: &Path) -> Option<ProblemError> {
    if path.components().count() != 1 || path.try_exists().ok()? {
        return None;
    }
    if path == Path::new(PROBLEMS_FOLDER) {
        return Some(Location::at(path).error(LoadError::NoProblemsFolder(path.to_owned())));
    }
    locate(path).err()
}

/// Loads the one problem at `path`, which is a folder, its file of settings or a zip.
pub fn load(path: &Path, cache: &Cache) -> LoadResult {
    load_from(&discovery::find_one(path, cache)?, Answers::Required, None, cache)
}

/// Loads a problem whose cases are still being found, so it may have none, and so may its groups. It
/// also gets the `proposed` cases, each of which is named by its group and its name.
pub fn load_unfinished(path: &Path, proposed: Vec<Case>, cache: &Cache) -> LoadResult {
    let location = discovery::find_one(path, cache)?;
    load_from(&location, Answers::Required, Some(&Unfinished { proposed }), cache)
}

/// Fails for a problem that Tribunal cannot write to, which is a package or a zip.
pub fn check_writable(path: &Path, cache: &Cache) -> Result<(), ProblemError> {
    let location = discovery::find_one(path, cache)?;
    if layout::is_package(&location.folder) {
        return Err(location.error(LoadError::ReadOnlyPackage(location.path.clone())));
    }
    if location.archive.is_some() {
        return Err(location.error(LoadError::ReadOnlyArchive(location.path.clone())));
    }
    Ok(())
}

/// Loads a problem so that answers can be written into it, which rules out packages and zips.
///
/// An input may lack its answer. [`Case::answer`](crate::model::Case) is then where the answer
/// belongs, in a folder that may not exist yet.
pub fn load_unanswered(path: &Path, cache: &Cache) -> LoadResult {
    check_writable(path, cache)?;
    load_from(&discovery::find_one(path, cache)?, Answers::Optional, None, cache)
}

fn load_from(
    location: &Location,
    answers: Answers,
    unfinished: Option<&Unfinished>,
    cache: &Cache,
) -> LoadResult {
    let mut notes = Notes::default();
    let problem = Folder::read(&location.folder).and_then(|folder| match layout::format(&folder) {
        Format::Native => native::load(location, &folder, answers, unfinished, &mut notes),
        Format::Icpc => icpc::load(location, &folder, cache, &mut notes),
        Format::Polygon => polygon::load(location, &folder, &mut notes),
        Format::Bank => bank::load(location, &folder),
        Format::Solved => solved::load(location, &folder, cache),
    });
    let mut problem = problem.map_err(|error| location.error(error))?;
    if problem.info.format != ProblemFormat::Bank {
        testlib::supply(&mut problem, &location.folder);
    }
    Ok(location.add_notes(problem, notes))
}

/// Turns into errors the problems that cannot be part of a grade or a scoreboard.
///
/// Students' files are matched to problems by name, so no two may share an id. Ids are compared by
/// [`fold_name`], as the files' names are, and the ids of broken problems count too. A problem in
/// which a lower score is better is refused as well.
pub fn for_grading(problems: Vec<LoadResult>) -> Vec<LoadResult> {
    let mut paths_by_id: HashMap<_, Vec<_>> = HashMap::new();
    for problem in &problems {
        let (id, path) = match problem {
            Ok(problem) => (&problem.info.id, &problem.info.path),
            Err(error) => (&error.problem, &error.path),
        };
        paths_by_id.entry(fold_name(id)).or_default().push(path.clone());
    }

    let check = |problem: Problem| {
        let paths = &paths_by_id[&fold_name(&problem.info.id)];
        let error = if paths.len() > 1 {
            LoadError::SharedId(paths.clone())
        } else if problem.authoring.minimises {
            LoadError::Minimises(problem.info.path.clone())
        } else {
            return Ok(problem);
        };
        Err(Location { id: problem.info.id, ..Location::at(&problem.info.path) }.error(error))
    };
    problems.into_iter().map(|problem| problem.and_then(check)).collect()
}
