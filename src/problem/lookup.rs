//! Turns a `PROBLEM` argument, which is a path or a problem's id, into a path.
//!
//! Ids are looked up under `problems/` in the current folder. Nothing is loaded or unpacked.

use std::path::{Path, PathBuf};

use super::{LoadError, Location, discovery, layout, polygon, suggestion_or};
use crate::model::ProblemError;
use crate::text::fold_name;

/// The folder in which ids are looked up.
pub const PROBLEMS_FOLDER: &str = "problems";

/// Returns the path that a `PROBLEM` argument stands for: itself, or the problem with that id.
pub fn locate(name: &Path) -> Result<PathBuf, ProblemError> {
    locate_under(Path::new(PROBLEMS_FOLDER), name)
}

/// Like [`locate`], but returns `name` itself on failure, for `discover` to report.
pub fn path_or_id(name: PathBuf) -> PathBuf {
    locate(&name).unwrap_or(name)
}

pub fn is_solved_folder(path: &Path) -> bool {
    Location::of_problem(path).is_solved
}

/// Like [`locate`], with ids looked up under `folder`.
///
/// `robot` is often also the name of the user's executable, or of the folder with their sources.
/// Neither of those hides the problem `robot`. A solved folder stands for the problem with its id.
pub fn locate_under(folder: &Path, name: &Path) -> Result<PathBuf, ProblemError> {
    let is_one_part = name.components().count() <= 1;
    if name.is_dir() {
        let may_be_id = is_one_part && name.file_name().is_some() && name != folder;
        if may_be_id
            && let Ok(problem) = find_by_id(folder, name)
            && discovery::paths_under(name).is_empty()
        {
            return Ok(problem);
        }
        let location = Location::of_problem(name);
        if location.is_solved
            && let Ok(problem) = find_by_id(folder, location.id.as_ref())
        {
            return Ok(problem);
        }
        return Ok(name.to_owned());
    }
    if name.exists() && layout::is_problem_file(name) {
        return Ok(name.to_owned());
    }
    if !is_one_part && name.is_relative() && folder.join(name).exists() {
        return Ok(folder.join(name));
    }
    find_by_id(folder, name)
}

/// Finds the problem whose id is `name`. If none has exactly that id, letter case, separators and
/// the revision in the name of a Polygon download are ignored.
fn find_by_id(folder: &Path, name: &Path) -> Result<PathBuf, ProblemError> {
    let paths = discovery::paths_under(folder);
    let problems: Vec<_> = paths
        .iter()
        .filter(|path| *path != folder)
        .map(|path| Location::of_problem(path))
        .collect();
    let id = name.to_string_lossy().trim_end_matches('/').to_owned();

    let mut matches: Vec<_> = problems.iter().filter(|problem| problem.id == id).collect();
    if matches.is_empty() {
        matches.extend(problems.iter().filter(|problem| {
            fold_name(&problem.id) == fold_name(&id) || polygon::is_download_of(&problem.id, &id)
        }));
    }
    // Solved folders only add to a problem that has their id, and several may have one id.
    matches.sort_by_key(|problem| problem.is_solved);
    matches.dedup_by(|later, _| later.is_solved);
    let error = match matches[..] {
        [problem] => return Ok(problem.path.clone()),
        [] if name.exists() => LoadError::NotProblem(name.to_owned()),
        [] => {
            let ids = problems.iter().map(|problem| problem.id.as_str());
            let advice = suggestion_or(&id, ids, "`tribunal list` shows the problems");
            LoadError::UnknownId { id, folder: folder.to_owned(), advice }
        }
        _ => LoadError::SharedId(matches.iter().map(|problem| problem.path.clone()).collect()),
    };
    Err(Location::at(name).error(error))
}
