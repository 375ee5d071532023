//! Decides which folders and zips under a path are problems, without loading any.
//!
//! A folder that is marked as a problem (see `layout.rs`) owns everything under it. Any other
//! folder with case files is a problem too, unless it has a name such as `tests` or `sample`: its
//! files then belong to the folder above. An unreadable folder is reported, as it may hold
//! problems.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::attachments::is_attachment;
use super::candidates::Candidate;
use super::files::is_hidden;
use super::layout::{self, is_zip, lower_name, parent};
use super::location::UnpackedZip;
use super::{Folder, LoadError, Location, bank, pairing};
use crate::archive::{self, ArchiveLimits};
use crate::cache::Cache;
use crate::model::ProblemError;
use crate::text::natural_cmp;

type FindResult = Result<Location, ProblemError>;
type FoundByPath = BTreeMap<PathBuf, Found>;

/// What a search found at a path.
enum Found {
    MarkedProblem,
    CaseFiles,
    Zip,
    Unreadable(LoadError),
}

/// Returns the problems at or under `path`, with zips unpacked. If there are none, the list holds
/// one error, so it is never empty.
pub fn find_all(path: &Path, cache: &Cache) -> Vec<FindResult> {
    let fail = |error| vec![Err(Location::at(path).error(error))];
    let locations = match fs::metadata(path) {
        Err(error) => fail(LoadError::Unreadable(path.to_owned(), error)),
        Ok(metadata) if metadata.is_dir() => find_in_folder(path, cache),
        Ok(_) if is_zip(path) => find_in_zip(path, cache),
        Ok(_) if layout::is_problem_file(path) => vec![Ok(Location::at(parent(path)))],
        Ok(_) => fail(LoadError::NotProblem(path.to_owned())),
    };
    if locations.is_empty() { fail(LoadError::NoProblem(path.to_owned())) } else { locations }
}

/// Returns the problem at `path`, or else the only one under it.
pub fn find_one(path: &Path, cache: &Cache) -> FindResult {
    let mut locations = find_all(path, cache);
    let path_of = |found: &FindResult| match found {
        Ok(location) => location.path.clone(),
        Err(error) => error.path.clone(),
    };
    let paths: Vec<_> = locations.iter().map(path_of).collect();
    // A problem at `path` itself comes first in the list, and wins over any under it.
    if paths.len() == 1 || paths[0] == path {
        return locations.swap_remove(0);
    }
    Err(Location::at(path).error(LoadError::SeveralProblems(path.to_owned(), paths)))
}

/// Returns the path of whatever may be a problem at or under `root`. No zip is opened.
pub fn paths_under(root: &Path) -> Vec<PathBuf> {
    search(root).into_iter().map(|(path, _)| path).collect()
}

fn find_in_folder(root: &Path, cache: &Cache) -> Vec<FindResult> {
    let mut locations = Vec::new();
    for (path, found) in search(root) {
        match found {
            Found::Zip => locations.extend(find_in_zip(&path, cache)),
            Found::Unreadable(error) => locations.push(Err(Location::at(&path).error(error))),
            _ => locations.push(Ok(Location::of_problem(&path))),
        }
    }
    locations
}

/// Unpacks a zip and finds its problems. A problem that is alone in it is named after the zip.
fn find_in_zip(zip: &Path, cache: &Cache) -> Vec<FindResult> {
    let mut whole_zip = Location::at(zip);
    let root = match archive::extract(zip, ArchiveLimits::default(), cache) {
        Ok(root) => root,
        Err(error) => return vec![Err(whole_zip.error(LoadError::BadArchive(zip.into(), error)))],
    };
    whole_zip.archive = Some(UnpackedZip { zip: zip.to_owned(), folder: root.clone() });
    let contents = search(&root);
    let has_several = contents.len() > 1;

    let mut locations = Vec::new();
    for (folder, found) in contents {
        let mut location = Location { folder: folder.clone(), ..whole_zip.clone() };
        if has_several && folder != root {
            Location { id: location.id, is_solved: location.is_solved, .. } =
                Location::of_problem(&folder);
            location.path.push(folder.strip_prefix(&root).unwrap_or(&folder));
        }
        locations.push(match found {
            Found::Zip => Err(location.error(LoadError::NestedArchive(folder))),
            Found::Unreadable(error) => Err(location.error(error)),
            _ => Ok(location),
        });
    }
    locations
}

/// Returns everything under `root` that is or may be a problem, in natural order.
fn search(root: &Path) -> Vec<(PathBuf, Found)> {
    let mut results = Vec::from_iter(merge_case_folders(root, walk(root)));
    // The first parts in which two paths differ decide their order.
    results.sort_by(|(a, _), (b, _)| match a.iter().zip(b).find(|(a, b)| a != b) {
        Some((a, b)) => natural_cmp(&a.to_string_lossy(), &b.to_string_lossy()),
        None => a.cmp(b),
    });
    results
}

/// Visits the folders under `root`, following links, and records what each of them holds.
fn walk(root: &Path) -> FoundByPath {
    let real_root = root.canonicalize().unwrap_or_default();
    let mut results = BTreeMap::new();
    // Folders such as `in/` and `1.files/` are parts of their parent's cases.
    let mut parts_of_cases = HashSet::new();
    let mut visited = HashSet::new();
    // A bank's checkout also holds the code and the tests of its website.
    let mut checkouts = HashSet::new();

    let mut walker = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(step) = walker.next() {
        let entry = match step {
            Ok(entry) if entry.file_type().is_dir() => entry,
            Ok(_) => continue,
            Err(error) => {
                record_walk_error(root, error, &mut results);
                continue;
            }
        };
        let path = entry.path().to_owned();
        let name = entry.file_name();
        let real_path = path.canonicalize().unwrap_or(path.clone());
        let is_ignored = entry.depth() > 0
            && (is_hidden(name.as_encoded_bytes())
                || name == "node_modules"
                || path.join("CACHEDIR.TAG").exists()
                || real_root.starts_with(&real_path)
                || (name != bank::ROOT && checkouts.contains(parent(&path))));
        if is_ignored || parts_of_cases.contains(&path) {
            walker.skip_current_dir();
            continue;
        }
        // A link with a name of its own is visited again, since the name gives it another id.
        let bank_id = entry.path_is_symlink().then(|| bank::id_of(&path)).flatten();
        let is_first_visit = visited.insert((real_path, name.to_owned(), bank_id));
        if !is_first_visit {
            walker.skip_current_dir();
            continue;
        }

        match Folder::read(&path) {
            Ok(folder) if layout::is_marked_as_problem(&folder) => {
                results.insert(path, Found::MarkedProblem);
                walker.skip_current_dir();
            }
            Ok(folder) if is_bank_checkout(&folder) => _ = checkouts.insert(path),
            Ok(folder) if pairing::has_cases(&folder) && !is_contest(&folder) => {
                let attachments = folder.folders().filter(|entry| is_attachment(entry));
                let parts = attachments.chain(pairing::role_folders(&folder));
                parts_of_cases.extend(parts.map(|part| part.path.clone()));
                results.insert(path, Found::CaseFiles);
            }
            Ok(folder) => {
                let zips = folder.files().filter(|file| is_zip(&file.path));
                results.extend(zips.map(|zip| (zip.path.clone(), Found::Zip)));
            }
            Err(error) => {
                results.insert(path, Found::Unreadable(error));
                walker.skip_current_dir();
            }
        }
    }
    results
}

fn is_bank_checkout(folder: &Folder) -> bool {
    let Ok(roots) = folder.read_subfolders(&[bank::ROOT]) else { return false };
    folder.has_any(&["third_party"])
        && roots.iter().flat_map(Folder::folders).any(|entry| bank::is_collection(&entry.path))
}

/// Records a path that the walk could not read, unless it is hidden or will be reported anyway.
fn record_walk_error(root: &Path, error: walkdir::Error, results: &mut FoundByPath) {
    let path = error.path().unwrap_or(root).to_owned();
    let is_known = results.contains_key(&path) || results.contains_key(parent(&path));
    if is_known || is_hidden(lower_name(&path).as_bytes()) {
        return;
    }
    // A link that loops has no I/O error, and leads to nothing new.
    if let Some(error) = error.into_io_error() {
        results.insert(path.clone(), Found::Unreadable(LoadError::Unreadable(path, error)));
    }
}

/// Whether a folder holds packages and no whole case. A `contest.yaml.in` in it is then no input.
fn is_contest(folder: &Folder) -> bool {
    folder.folders().any(|entry| layout::is_package(&entry.path))
        && pairing::collect_own(folder)
            .is_ok_and(|candidates| !candidates.iter().any(Candidate::is_paired))
}

/// Replaces `sum/tests` and `sum/sample` with `sum`. Where such a folder lies beside other
/// problems, as `problems/test` may, it stays a problem of its own.
fn merge_case_folders(root: &Path, results: FoundByPath) -> FoundByPath {
    // A collection is a folder that has problems under it, and no case files of its own.
    let mut collections = HashSet::new();
    for (path, found) in &results {
        let problem = match found {
            Found::Zip => continue,
            Found::CaseFiles => owner_of_cases(root, path, &HashSet::new()),
            _ => path.clone(),
        };
        collections.extend(problem.ancestors().skip(1).map(Path::to_owned));
    }
    collections.retain(|folder| !matches!(results.get(folder), Some(Found::CaseFiles)));

    let mut merged = BTreeMap::new();
    for (mut path, found) in results {
        if let Found::CaseFiles = found {
            path = owner_of_cases(root, &path, &collections);
        }
        merged.entry(path).or_insert(found);
    }
    merged
}

/// Returns the problem that the case files in `folder` belong to. It climbs out of folders with
/// names such as `tests`, but never above `root` or into one of the `collections`.
fn owner_of_cases(root: &Path, folder: &Path, collections: &HashSet<PathBuf>) -> PathBuf {
    let mut owner = folder;
    for ancestor in folder.ancestors().take_while(|ancestor| *ancestor != root) {
        let above = parent(ancestor);
        if layout::is_case_folder(&lower_name(ancestor)) && !collections.contains(above) {
            owner = above;
        } else if ancestor != folder {
            // Only the innermost folder may have any name, as the group in `tests/easy` does.
            break;
        }
    }
    owner.to_owned()
}
