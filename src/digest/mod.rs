//! Digests of a [`JudgeSpec`] and of its parts, which show whether an earlier result is still
//! valid.
//!
//! A digest covers every serialized setting, and the contents of every file that the settings name.
//! It does not depend on where the files lie, on their times, or on Tribunal's version. The server
//! stores digests for good, so a change to how they are made needs a migration there.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};
use serde::Serialize;
use walkdir::{DirEntry, WalkDir};

use crate::model::{JudgeSpec, SplitSpec};

/// Makes digests, and reads each file only once. It does not notice later changes to a file, so
/// make a new digester whenever the problem's files may have changed.
#[derive(Default)]
pub struct Digester {
    file_hashes: HashMap<PathBuf, Hash>,
}

impl Digester {
    /// Returns the digest of a whole spec. The names of the cases do not count.
    pub fn of_spec(&mut self, spec: &JudgeSpec) -> io::Result<Hash> {
        let mut unnamed = spec.clone();
        for case in &mut unnamed.cases {
            case.name.clear();
        }
        self.of(&unnamed)
    }

    /// Returns the digest of any value that is made of parts of a spec.
    pub fn of(&mut self, value: &impl Serialize) -> io::Result<Hash> {
        let split = SplitSpec::of(value)?;
        let mut hasher = Hasher::new();
        hasher.update(split.settings.as_bytes());
        for file in split.files {
            if file.is_program {
                hasher.update(file.path.file_name().unwrap_or_default().as_encoded_bytes());
            }
            hasher.update(b"\0").update(self.of_file(&file.path)?.as_bytes());
        }
        Ok(hasher.finalize())
    }

    /// Returns the digest of a file's contents, or of the names and contents of a folder's files.
    /// A file that does not exist has a digest too, since a case may lack its answer.
    pub fn of_file(&mut self, path: &Path) -> io::Result<Hash> {
        if let Some(&hash) = self.file_hashes.get(path) {
            return Ok(hash);
        }
        let mut hasher = Hasher::new();
        if path.try_exists()? {
            add_files(&mut hasher, path)?;
        }
        let hash = hasher.finalize();
        self.file_hashes.insert(path.to_owned(), hash);
        Ok(hash)
    }
}

/// Adds the name and the hash of each file at or under `root`. Hidden files inside a folder, such
/// as an editor's swap files, are left out.
fn add_files(hasher: &mut Hasher, root: &Path) -> io::Result<()> {
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    for entry in WalkDir::new(root).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let path = entry?.into_path();
        if path.is_file() {
            let name = path.strip_prefix(root).unwrap_or(&path);
            let contents = Hasher::new().update_reader(File::open(&path)?)?.finalize();
            hasher.update(name.as_os_str().as_encoded_bytes());
            hasher.update(b"\0").update(contents.as_bytes());
        }
    }
    Ok(())
}

#[cfg(test)]
pub mod tests;
