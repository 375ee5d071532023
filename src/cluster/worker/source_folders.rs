//! A pool of folders for submissions that arrive inside their job's message.
//!
//! Such sources come whole with every job, so caching them would save nothing. Making and removing
//! folders is most of what a small job costs a worker, so one folder serves job after job. No file
//! of one job is left in it for the next.

use std::path::Path;
use std::sync::Mutex;
use std::{fs, io};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::cache::Cache;
use crate::locking::lock;

/// The folders that no job is using.
#[derive(Default)]
pub struct SourceFolders(Mutex<Vec<TempDir>>);

impl SourceFolders {
    /// Returns a folder that holds no files. If it is dropped and not put back, it is removed.
    pub fn take(&self, cache: &Cache) -> io::Result<TempDir> {
        let unused = lock(&self.0).pop();
        match unused {
            Some(folder) if folder.path().exists() => Ok(folder),
            _ => cache.scratch(),
        }
    }

    /// Keeps a folder for another job, unless it cannot be emptied.
    pub fn put_back(&self, folder: TempDir) {
        if remove_sources(folder.path()).is_ok() {
            lock(&self.0).push(folder);
        }
    }
}

/// Removes everything but the subfolder `0`, in which every program is unpacked (see
/// `Entry::of_program`).
fn remove_sources(folder: &Path) -> io::Result<()> {
    for entry in WalkDir::new(folder).min_depth(2).contents_first(true) {
        let entry = entry?;
        let remove = if entry.file_type().is_dir() { fs::remove_dir } else { fs::remove_file };
        remove(entry.into_path())?;
    }
    Ok(())
}
