//! Decides which folders are problems, without loading any.
//!
//! A declared problem owns everything under it. Otherwise a folder with case files is a problem,
//! unless a name such as `tests` or `sample` says that they belong to the folder above.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::fault::Fault;
use super::folder::{Folder, is_hidden};
use super::{attachments, layout, pairing};
use crate::archive::{self, ArchiveLimits};
use crate::cache::Cache;
use crate::model::ProblemError;
use crate::text::{natural_cmp, visible};

/// Where a problem is.
#[derive(Clone, Debug)]
pub struct Site {
    pub id: String,
    /// As the user knows it.
    pub path: PathBuf,
    /// Where its files are: in the cache, if it came from a zip.
    pub folder: PathBuf,
    /// The zip that it came from, and where that is unpacked.
    pub archive: Option<(PathBuf, PathBuf)>,
}

impl Site {
    pub fn at(path: &Path) -> Self {
        // `.` and `..` have no name of their own.
        let named = path.file_name().map_or(path.canonicalize().ok(), |_| None);
        let named = named.as_deref().unwrap_or(path);
        let name = if is_archive(path) { named.file_stem() } else { named.file_name() };
        let id = pairing::shown(name.unwrap_or(path.as_os_str()).as_encoded_bytes());
        Self { id, path: path.to_owned(), folder: path.to_owned(), archive: None }
    }

    /// A folder that cannot be read is left to the native loader, which says so.
    pub fn origin(&self) -> layout::Origin {
        Folder::read(&self.folder).map_or(layout::Origin::Native, |folder| layout::origin(&folder))
    }

    pub fn is_packed(&self) -> bool {
        self.archive.is_some()
    }

    pub fn error(&self, fault: Fault) -> ProblemError {
        let message = self.present(&fault.to_string());
        ProblemError { problem: self.id.clone(), path: self.path.clone(), message }
    }

    /// Makes a message safe to print, with paths in the zip in place of paths in the cache.
    pub fn present(&self, message: &str) -> String {
        let restored = self.archive.as_ref().map(|(zip, unpacked)| {
            message.replace(&*unpacked.to_string_lossy(), &zip.to_string_lossy())
        });
        visible(restored.as_deref().unwrap_or(message).as_bytes())
    }
}

/// What the walk found at a path.
enum Find {
    Declared,
    Cases,
    Zip,
    Broken(Fault),
}

/// Whether a file's name lets it stand for a problem.
pub fn is_problem_file(path: &Path) -> bool {
    is_zip(path) || layout::names_problem(&key(path))
}

/// A `.kpp` file is a zip of an ICPC package.
fn is_zip(path: &Path) -> bool {
    archive::is_zip(path) || key(path).ends_with(".kpp")
}

fn is_archive(path: &Path) -> bool {
    is_zip(path) && !path.is_dir()
}

fn key(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The problems at or under `path`. There is at least one entry.
pub fn sites(path: &Path, cache: &Cache) -> Vec<Result<Site, ProblemError>> {
    let refuse = |fault| vec![Err(Site::at(path).error(fault))];
    let found = match fs::metadata(path) {
        Err(error) => return refuse(Fault::Unreadable(path.to_owned(), error)),
        Ok(metadata) if metadata.is_dir() => {
            let open = |(path, find): (PathBuf, Find)| match find {
                Find::Declared | Find::Cases => vec![Ok(Site::at(&path))],
                Find::Zip => unpack(&path, cache),
                Find::Broken(fault) => vec![Err(Site::at(&path).error(fault))],
            };
            survey(path).into_iter().flat_map(open).collect()
        }
        Ok(_) if is_zip(path) => unpack(path, cache),
        Ok(_) if is_problem_file(path) => vec![Ok(Site::at(parent(path)))],
        Ok(_) => return refuse(Fault::NotProblem(path.to_owned())),
    };
    if found.is_empty() { refuse(Fault::NoProblem(path.to_owned())) } else { found }
}

/// The problem at `path`, or the only one under it.
pub fn only_site(path: &Path, cache: &Cache) -> Result<Site, ProblemError> {
    let mut sites = sites(path, cache);
    let place = |site: &Result<Site, ProblemError>| match site {
        Ok(site) => site.path.clone(),
        Err(error) => error.path.clone(),
    };
    if sites.len() == 1 || place(&sites[0]) == path {
        return sites.swap_remove(0);
    }
    let fault = Fault::SeveralProblems(path.to_owned(), sites.iter().map(place).collect());
    Err(Site::at(path).error(fault))
}

/// The id and path of whatever may be a problem under `home`. No zip is opened.
pub fn ids(home: &Path) -> Vec<(String, PathBuf)> {
    let found = survey(home).into_iter().filter(|(path, _)| path != home);
    found.map(|(path, _)| (Site::at(&path).id, path)).collect()
}

/// Whether anything at or under `folder` may be a problem.
pub fn holds_problems(folder: &Path) -> bool {
    !walk(folder).is_empty()
}

fn unpack(zip: &Path, cache: &Cache) -> Vec<Result<Site, ProblemError>> {
    let whole = Site::at(zip);
    let root = match archive::extract(zip, ArchiveLimits::default(), cache) {
        Ok(root) => root,
        Err(error) => return vec![Err(whole.error(Fault::Archive(zip.to_owned(), error)))],
    };
    let found = survey(&root);
    let is_alone = found.len() == 1;
    let open = |(folder, find): (PathBuf, Find)| {
        let inner = folder.strip_prefix(&root).unwrap_or(&folder);
        let (id, path) = if is_alone || folder == root {
            (whole.id.clone(), zip.to_owned())
        } else {
            (Site::at(&folder).id, zip.join(inner))
        };
        let archive = Some((zip.to_owned(), root.clone()));
        let site = Site { id, path, folder: folder.clone(), archive };
        match find {
            Find::Declared | Find::Cases => Ok(site),
            Find::Zip => Err(site.error(Fault::NestedArchive(folder))),
            Find::Broken(fault) => Err(site.error(fault)),
        }
    };
    found.into_iter().map(open).collect()
}

/// Everything under `root` that is or may be a problem, in natural order.
fn survey(root: &Path) -> Vec<(PathBuf, Find)> {
    let mut found = lift_case_folders(root, walk(root));
    found.sort_by(|(a, _), (b, _)| {
        let parts = a.iter().zip(b).find(|(a, b)| a != b);
        let order = parts.map(|(a, b)| natural_cmp(&a.to_string_lossy(), &b.to_string_lossy()));
        order.unwrap_or(std::cmp::Ordering::Equal).then_with(|| a.cmp(b))
    });
    found
}

fn walk(root: &Path) -> Vec<(PathBuf, Find)> {
    let real_root = root.canonicalize().unwrap_or_default();
    let mut found = Vec::new();
    let mut sides = HashSet::new();
    let mut visited = HashSet::new();
    let mut walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    while let Some(step) = walk.next() {
        let entry = match step {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(root).to_owned();
                // A link that loops has no I/O error, and leads to nothing new.
                let is_reported = is_hidden(key(&path).as_bytes())
                    || found.iter().any(|(known, _)| *known == path || known == parent(&path));
                if let Some(error) = error.into_io_error().filter(|_| !is_reported) {
                    found.push((path.clone(), Find::Broken(Fault::Unreadable(path, error))));
                }
                continue;
            }
        };
        if !entry.file_type().is_dir() {
            continue;
        }
        let (path, name) = (entry.path(), entry.file_name());
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let is_foreign = entry.depth() > 0
            && (is_hidden(name.as_encoded_bytes())
                || name == "node_modules"
                || path.join("CACHEDIR.TAG").exists()
                || real_root.starts_with(&real));
        if is_foreign || sides.contains(path) || !visited.insert((real, name.to_owned())) {
            walk.skip_current_dir();
            continue;
        }
        match Folder::read(path) {
            Ok(folder) if layout::is_declared(&folder) => {
                found.push((folder.path, Find::Declared));
                walk.skip_current_dir();
            }
            Ok(folder) if pairing::has_cases(&folder) && !is_contest(&folder) => {
                sides.extend(pairing::sides(&folder).iter().map(|(_, side)| side.path.clone()));
                let attached = folder.entries.iter().filter(|e| attachments::is_attachment(e));
                sides.extend(attached.map(|entry| entry.path.clone()));
                found.push((folder.path, Find::Cases));
            }
            Ok(folder) => {
                let zips = folder.files().filter(|file| is_zip(&file.path));
                found.extend(zips.map(|zip| (zip.path.clone(), Find::Zip)));
            }
            Err(fault) => {
                found.push((path.to_owned(), Find::Broken(fault)));
                walk.skip_current_dir();
            }
        }
    }
    found
}

/// Whether a folder holds packages and no whole case, so that `contest.yaml.in` is no input.
fn is_contest(folder: &Folder) -> bool {
    folder.folders().any(|entry| Site::at(&entry.path).origin() != layout::Origin::Native)
        && pairing::gather(folder, &|_| false)
            .is_ok_and(|slots| !slots.iter().any(pairing::Slot::is_paired))
}

/// Replaces `sum/tests` and `sum/sample` with `sum`. Beside other problems, as in
/// `problems/test`, such a folder is a problem like them.
fn lift_case_folders(root: &Path, found: Vec<(PathBuf, Find)>) -> Vec<(PathBuf, Find)> {
    let climb = |path: &Path, find: &Find, may_enter: &dyn Fn(&Path) -> bool| {
        let mut owner = path;
        if matches!(find, Find::Cases) {
            // One folder of any name may come first, as the group in `tests/easy`.
            for step in path.ancestors().take_while(|step| *step != root) {
                if layout::is_case_folder(&key(step)) && may_enter(parent(step)) {
                    owner = parent(step);
                } else if step != path {
                    break;
                }
            }
        }
        owner.to_owned()
    };
    let mut shelves = HashSet::new();
    for (path, find) in found.iter().filter(|(_, find)| !matches!(find, Find::Zip)) {
        shelves.extend(climb(path, find, &|_| true).ancestors().skip(1).map(Path::to_owned));
    }
    for (path, _) in found.iter().filter(|(_, find)| matches!(find, Find::Cases)) {
        shelves.remove(path);
    }
    let mut seen = HashSet::new();
    let lift = |(path, find): (PathBuf, Find)| {
        let owner = climb(&path, &find, &|above| !shelves.contains(above));
        seen.insert(owner.clone()).then_some((owner, find))
    };
    found.into_iter().filter_map(lift).collect()
}
