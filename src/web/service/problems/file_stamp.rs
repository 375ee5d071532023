//! Detects whether files have changed, from their metadata alone.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// A hash that changes whenever a file that it covers is added, removed, replaced or written.
pub type FileStamp = blake3::Hash;

/// Stamps everything at or under `paths`, except hidden files and `ignored_folder`. A path that
/// leads into an archive stands for the whole archive.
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
        for entry in walk.into_iter().filter_entry(is_covered).flatten() {
            hasher.update(entry.path().as_os_str().as_encoded_bytes());
            if let Ok(file) = entry.path().metadata() {
                let fields =
                    [file.ino() as i64, file.len() as i64, file.ctime(), file.ctime_nsec()];
                hasher.update(fields.map(i64::to_le_bytes).as_flattened());
            }
        }
    }
    hasher.finalize()
}
