//! Detects whether files have changed, from their metadata alone.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::problem::is_bank_collection;

/// A hash that changes whenever a file that it covers is added, removed, replaced or written.
pub type FileStamp = blake3::Hash;

/// Stamps everything at or under `paths`, except hidden files and `ignored_folder`. A path that
/// leads into an archive stands for the whole archive. A bank has too many files to poll, so its problems
/// count only by their folders, which change when git replaces a file.
pub fn stamp_files(paths: &[PathBuf], ignored_folder: &Path) -> FileStamp {
    let is_covered = |entry: &DirEntry| {
        // A package's `.timelimit` matters, but an editor's swap file does not.
        let name = entry.file_name();
        let is_hidden = name.as_encoded_bytes().starts_with(b".") && name != ".timelimit";
        entry.depth() == 0 || !(is_hidden || entry.path() == ignored_folder)
    };

    let mut hasher = blake3::Hasher::new();
    for path in paths {
        // The path itself is hashed too, so that it counts even if nothing is there.
        hasher.update(path.as_os_str().as_encoded_bytes());
        let root = match path.ancestors().find(|ancestor| ancestor.is_file()) {
            Some(file) => file.to_owned(),
            None => path.canonicalize().unwrap_or_else(|_| path.clone()),
        };
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
        let mut walk = walk.into_iter().filter_entry(is_covered);
        while let Some(step) = walk.next() {
            let Ok(entry) = step else { continue };
            add_file(&mut hasher, entry.path());
            if entry.file_type().is_dir() && is_bank_collection(entry.path()) {
                walk.skip_current_dir();
                for problem in entry.path().read_dir().into_iter().flatten().flatten() {
                    add_file(&mut hasher, &problem.path());
                }
            }
        }
    }
    hasher.finalize()
}

/// Stamps these files and folders themselves, and nothing under them.
pub fn stamp_each<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> FileStamp {
    let mut hasher = blake3::Hasher::new();
    for path in paths {
        add_file(&mut hasher, path);
    }
    hasher.finalize()
}

fn add_file(hasher: &mut blake3::Hasher, path: &Path) {
    hasher.update(path.as_os_str().as_encoded_bytes());
    if let Ok(file) = path.metadata() {
        let fields = [file.ino() as i64, file.len() as i64, file.ctime(), file.ctime_nsec()];
        hasher.update(fields.map(i64::to_le_bytes).as_flattened());
    }
}
