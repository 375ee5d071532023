//! Finds problems and loads them, in place. Runs nothing.
//!
//! `discovery`, `naming` and `pairing` deal in folders and case files, whatever the package
//! format. `native` is the loader for folders with or without a `problem.toml`, and `icpc` for
//! ICPC packages. A problem loads whole or is an error, and a file that looks like a case is never
//! dropped without a word.

mod adding;
mod attachments;
mod beside;
mod discovery;
mod fault;
mod folder;
mod groups;
mod icpc;
mod layout;
mod manifest;
mod naming;
mod native;
mod pairing;
mod polygon;
mod solutions;
#[cfg(test)]
mod tests;
mod typing;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

pub use adding::add_case;
pub use beside::beside;

use crate::cache::Cache;
use crate::model::{Declaration, Pin, Problem, ProblemError};
use crate::text::{fold_name, suggest};
use discovery::Site;
use fault::Fault;
use layout::Origin;
use pairing::Answers;

/// Where a problem is looked up by its id.
const HOME: &str = "problems";

/// Every problem at or under `paths`, in the order of the paths and then in natural order.
/// Each problem that is broken, and each path that holds none, is an error in its place.
pub fn discover(paths: &[PathBuf], cache: &Cache) -> Vec<Result<Problem, ProblemError>> {
    let mut seen = HashSet::new();
    let mut is_new = |site: &Site| {
        seen.insert((site.id.clone(), site.folder.canonicalize().unwrap_or(site.folder.clone())))
    };
    let found = paths.iter().flat_map(|path| {
        // A lone word that names nothing is the default folder or a mistyped id.
        let is_unknown = path.components().count() == 1 && matches!(path.try_exists(), Ok(false));
        match is_unknown.then(|| locate(path)) {
            Some(_) if path == Path::new(HOME) => {
                vec![Err(Site::at(path).error(Fault::NoHome(path.clone())))]
            }
            Some(Err(error)) => vec![Err(error)],
            _ => discovery::sites(path, cache),
        }
    });
    found
        .filter(|site| site.as_ref().map_or(true, &mut is_new))
        .map(|site| load_site(&site?, cache))
        .collect()
}

/// The one problem at `path`: a folder, its file of settings or a zip.
pub fn load(path: &Path, cache: &Cache) -> Result<Problem, ProblemError> {
    load_site(&discovery::only_site(path, cache)?, cache)
}

fn load_site(site: &Site, cache: &Cache) -> Result<Problem, ProblemError> {
    match site.origin() {
        Origin::Icpc => icpc::load(site, cache),
        Origin::Polygon => polygon::load(site),
        Origin::Native => native::load(site, Answers::Required),
    }
}

/// Like [`load`], but an input may lack its answer. [`Case::answer`](crate::model::Case) is then
/// where the answer belongs, in a folder that may not exist yet.
pub fn load_unanswered(path: &Path, cache: &Cache) -> Result<Problem, ProblemError> {
    let site = discovery::only_site(path, cache)?;
    if site.origin() != Origin::Native {
        return Err(site.error(Fault::ReadOnly(site.path.clone())));
    }
    if site.is_packed() {
        return Err(site.error(Fault::Packed(site.path.clone())));
    }
    native::load(&site, Answers::Optional)
}

/// Writes pins into the settings of a problem that [`load_unanswered`] gave.
pub fn write_pins(problem: &Problem, pins: &[(&Declaration, Pin)]) -> Result<(), ProblemError> {
    let write = || {
        let folder = folder::Folder::read(&problem.info.path)?;
        let file = folder.only(&layout::MANIFESTS)?;
        let path =
            file.map_or(problem.info.path.join(layout::MANIFESTS[0]), |file| file.path.clone());
        manifest::write_pins(&path, pins).map_err(|error| Fault::Unpinnable(path, error))
    };
    write().map_err(|fault| Site::at(&problem.info.path).error(fault))
}

/// The path that a `PROBLEM` argument stands for: itself, or the problem with that id.
pub fn locate(name: &Path) -> Result<PathBuf, ProblemError> {
    locate_under(Path::new(HOME), name)
}

/// `name` if it exists, else the problem with that id, else `name` for [`discover`] to complain of.
pub fn path_or_id(name: PathBuf) -> PathBuf {
    locate(&name).unwrap_or(name)
}

fn locate_under(home: &Path, name: &Path) -> Result<PathBuf, ProblemError> {
    // `robot` is often also the user's executable, which must not hide the problem `robot`.
    let is_word = name.components().count() == 1 && name.file_name().is_some() && name != home;
    if name.is_dir() && is_word {
        // Nor must the folder of their sources.
        let by_id = with_id(home, name).ok().filter(|_| !discovery::holds_problems(name));
        return Ok(by_id.unwrap_or_else(|| name.to_owned()));
    }
    if name.is_dir() || (name.exists() && discovery::is_problem_file(name)) {
        return Ok(name.to_owned());
    }
    if name.components().count() > 1 && home.join(name).exists() && name.is_relative() {
        return Ok(home.join(name));
    }
    with_id(home, name)
}

fn with_id(home: &Path, name: &Path) -> Result<PathBuf, ProblemError> {
    let known = discovery::ids(home);
    let wanted = name.to_string_lossy();
    let wanted = wanted.trim_end_matches('/');
    let mut matches: Vec<_> = known.iter().filter(|(id, _)| id == wanted).collect();
    if matches.is_empty() {
        matches.extend(known.iter().filter(|(id, _)| {
            fold_name(id) == fold_name(wanted) || polygon::is_download_of(id, wanted)
        }));
    }
    let fault = match matches[..] {
        [(_, path)] => return Ok(path.clone()),
        [] if name.exists() => Fault::NotProblem(name.to_owned()),
        [] => Fault::UnknownId {
            name: wanted.to_owned(),
            home: home.to_owned(),
            nearest: suggest(wanted, known.iter().map(|(id, _)| id.as_str())).map(str::to_owned),
        },
        _ => Fault::SharedId(matches.iter().map(|(_, path)| path.clone()).collect()),
    };
    Err(Site::at(name).error(fault))
}

/// Turns into errors the problems that cannot be part of a grade or a scoreboard.
pub fn for_grading(
    problems: Vec<Result<Problem, ProblemError>>,
) -> Vec<Result<Problem, ProblemError>> {
    let check = |problem: Problem| {
        let (id, path) = (problem.info.id, problem.info.path);
        let message = format!(
            "{} has `objective: min`, which grades and scoreboards do not support, since they take a higher score as better; `judge` and `verify` take it",
            path.display()
        );
        Err(ProblemError { problem: id, path, message })
    };
    let all = reject_duplicate_ids(problems).into_iter();
    all.map(|problem| {
        problem.and_then(
            |problem| if problem.authoring.minimises { check(problem) } else { Ok(problem) },
        )
    })
    .collect()
}

/// Turns all problems that share an id into errors, for commands that match files to problems by
/// name. Ids are compared by [`fold`], as those names are, and broken problems count.
pub fn reject_duplicate_ids(
    problems: Vec<Result<Problem, ProblemError>>,
) -> Vec<Result<Problem, ProblemError>> {
    let mut paths: HashMap<String, Vec<PathBuf>> = HashMap::new();
    for problem in &problems {
        let (id, path) = match problem {
            Ok(problem) => (&problem.info.id, &problem.info.path),
            Err(error) => (&error.problem, &error.path),
        };
        paths.entry(fold_name(id)).or_default().push(path.clone());
    }
    let check = |problem: Problem| match paths.get(&fold_name(&problem.info.id)) {
        Some(paths) if paths.len() > 1 => {
            let site = Site { id: problem.info.id, ..Site::at(&problem.info.path) };
            Err(site.error(Fault::SharedId(paths.clone())))
        }
        _ => Ok(problem),
    };
    problems.into_iter().map(|problem| problem.and_then(check)).collect()
}
