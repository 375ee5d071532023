//! Finds the files that a toolchain reads besides its own tools and a submission.
//!
//! A language's table names them in two keys. `paths` lists files and folders anywhere on the host,
//! such as a course's headers. `libraries` lists the folders of an installation in which packages
//! get installed. Both go into the toolchain's fingerprint, so that a change makes builds stale.

use std::collections::BTreeSet;
use std::fs;
use std::path::{self, PathBuf};

use walkdir::WalkDir;

use super::installation::file_stamp;
use crate::cache::KeyBuilder;
use crate::config::LanguageTable;

/// The most files that are looked at under one of the `paths`, which may be a whole installation.
/// Each Tribunal process that uses the toolchain looks at them again.
const MAX_STAMPED_FILES: usize = 2000;

/// Returns the existing files and folders that the table's `paths` name.
pub fn existing_paths(table: &LanguageTable) -> Vec<PathBuf> {
    paths_matching(table.paths.as_deref().unwrap_or_default())
}

/// Returns the existing paths that match patterns in which any name may end in `*`.
pub fn paths_matching(patterns: &[String]) -> Vec<PathBuf> {
    patterns.iter().flat_map(path::absolute).flat_map(expand_pattern).collect()
}

/// Makes a key change whenever a file under one of `paths` does.
pub fn stamp_paths(key: &mut KeyBuilder, paths: &[PathBuf]) {
    for path in paths {
        let entries = WalkDir::new(path).sort_by_file_name().into_iter().flatten();
        for entry in entries.take(MAX_STAMPED_FILES) {
            key.part(file_stamp(entry.path()));
        }
    }
}

/// Makes a key change whenever something is added to or removed from one of the table's
/// `libraries`, under any of the installation `prefixes`.
pub fn stamp_libraries(key: &mut KeyBuilder, table: &LanguageTable, prefixes: &[PathBuf]) {
    let mut patterns = BTreeSet::new();
    for library in table.libraries.iter().flatten() {
        patterns.extend(prefixes.iter().map(|prefix| prefix.join(library)));
    }
    for folder in patterns.into_iter().flat_map(expand_pattern) {
        key.part(file_stamp(&folder));
    }
}

/// Returns the existing paths that match an absolute path in which any name may end in `*`.
fn expand_pattern(pattern: PathBuf) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::new()];
    for name in &pattern {
        paths = match name.as_encoded_bytes().strip_suffix(b"*") {
            None => paths.iter().map(|path| path.join(name)).collect(),
            Some(start) => (paths.iter().flat_map(fs::read_dir).flatten().flatten())
                .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(start))
                .map(|entry| entry.path())
                .collect(),
        };
    }
    paths.retain(|path| path.exists());
    paths.sort();
    paths
}
