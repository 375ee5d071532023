//! Reads earlier terms and known solutions, which a class is compared with but which are never judged.
//!
//! Every source counts by itself, under its path. So an archive may have any layout.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use crate::archive::{ArchiveLimits, extract, is_archive, is_os_metadata};
use crate::cache::Cache;
use crate::language::documents::is_notebook;
use crate::language::ignored::{has_ignored_name, is_environment};
use crate::language::{Catalog, read_sources};
use crate::model::Source;

/// A term's zip may hold a zip for each student, and that one more.
const MAX_NESTING: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("cannot read the archive {0}: {1}; give --archive a folder, a zip or a source")]
    Unreadable(PathBuf, String),
    #[error("the archive {0} holds no source; give --archive a folder, a zip or a source")]
    Empty(PathBuf),
}

struct Finder<'a> {
    catalog: &'a Catalog,
    cache: &'a Cache,
    /// The class's own download, which is not compared with itself.
    left_out: Option<PathBuf>,
    /// The name and the place of each source.
    found: Vec<(PathBuf, PathBuf)>,
    warnings: &'a mut Vec<String>,
}

/// Returns the sources under `roots`. The name of each starts with its root's own name.
pub fn read_archive(
    roots: &[PathBuf],
    download: &Path,
    catalog: &Catalog,
    cache: &Cache,
    warnings: &mut Vec<String>,
) -> Result<Vec<Source>, ArchiveError> {
    let left_out = download.canonicalize().ok();
    let mut finder = Finder { catalog, cache, left_out, found: Vec::new(), warnings };
    for root in roots {
        let unreadable = |cause| ArchiveError::Unreadable(root.clone(), cause);
        let path = root.canonicalize().map_err(|error| unreadable(error.to_string()))?;
        let count = finder.found.len();
        // Two terms may each have their submissions.zip, so the folder above is named too.
        let depth = if roots.len() > 1 { 2 } else { 1 };
        let name: PathBuf = path.iter().skip(path.iter().count().saturating_sub(depth)).collect();
        finder.add(&path, &name, 0).map_err(unreadable)?;
        if finder.found.len() == count {
            return Err(ArchiveError::Empty(root.clone()));
        }
    }
    let read = |(name, path): (PathBuf, PathBuf)| {
        let source = read_sources(&path, catalog).pop()?;
        // A notebook is read as a script, whose extension tells its language.
        let extension = Path::new(&source.name).extension().unwrap_or_default();
        Some(Source { name: name.with_extension(extension).display().to_string(), ..source })
    };
    Ok(finder.found.into_par_iter().filter_map(read).collect())
}

impl Finder<'_> {
    /// Adds the sources in a file, a folder or a packed archive that is to be called `name`.
    fn add(&mut self, path: &Path, name: &Path, nesting: usize) -> Result<(), String> {
        if self.left_out.as_deref() == Some(path) {
            return Ok(());
        }
        if path.is_dir() {
            return self.add_folder(path, name, nesting);
        }
        if is_archive(path) && nesting < MAX_NESTING {
            let folder = extract(path, ArchiveLimits::default(), self.cache);
            return self.add_folder(&folder.map_err(|error| error.to_string())?, name, nesting + 1);
        }
        if is_notebook(path) || self.catalog.all().iter().any(|language| language.is_code(path)) {
            self.found.push((name.to_owned(), path.to_owned()));
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, name: &Path, nesting: usize) -> Result<(), String> {
        let left_out = self.left_out.clone();
        let is_wanted = |entry: &DirEntry| {
            let is_ignored = has_ignored_name(entry.path())
                || is_os_metadata(entry.file_name().as_encoded_bytes())
                || (entry.file_type().is_dir() && is_environment(entry.path()));
            !is_ignored && left_out.as_deref() != Some(entry.path())
        };
        let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(is_wanted) {
            let entry = entry.map_err(|error| error.to_string())?;
            if entry.file_type().is_file() {
                let name = name.join(entry.path().strip_prefix(folder).unwrap_or(entry.path()));
                if let Err(cause) = self.add(entry.path(), &name, nesting) {
                    self.warnings.push(format!("{} is not compared: {cause}", name.display()));
                }
            }
        }
        Ok(())
    }
}
