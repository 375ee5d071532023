//! The folder that `grade --out` fills. It never replaces a file that Tribunal did not write.
//!
//! A record in the folder (see `stored`) has the hash of each file that was written. New hashes
//! enter the record before the files change, so after an interruption every file is still
//! recognised.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::stored::{StoredClass, StoredFolder, VERSION};

const RECORD_NAME: &str = ".tribunal.json";
/// Each file is first written under this name, and then renamed.
const TEMPORARY_NAME: &str = ".tribunal.draft";

/// An output folder that this process has locked.
pub struct OutFolder {
    path: PathBuf,
    record: StoredFolder,
    _lock: File,
}

/// Why an output folder cannot be filled.
#[derive(Debug, thiserror::Error)]
pub enum OutError {
    #[error("cannot write {0}: {1}; give --out a folder that you can write to, with free space")]
    Io(PathBuf, io::Error),
    #[error(
        "{0} was not written by Tribunal, or has been edited since; move it away, or give --out \
         another folder"
    )]
    Foreign(PathBuf),
    #[error("{0} comes from a newer Tribunal; upgrade, or give --out another folder")]
    Newer(PathBuf),
    #[error("another Tribunal is writing to {0}; wait for it, or give --out another folder")]
    Busy(PathBuf),
}

impl OutFolder {
    /// Creates and locks the folder. It checks that the files called `names` and the students'
    /// pages from an earlier run may be replaced, so that a mistake shows before the class is
    /// judged.
    pub fn open(path: &Path, names: &[&str]) -> Result<Self, OutError> {
        let lock =
            fs::create_dir_all(path).and_then(|()| File::open(path)).map_err(io_error(path))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(OutError::Busy(path.to_owned()));
        }
        let record = read_record(path.join(RECORD_NAME))?;
        let folder = Self { path: path.to_owned(), record, _lock: lock };

        for name in names {
            folder.verified_hash(name)?;
        }
        // The students' pages are the only files in a subfolder.
        for page in folder.record.files.keys().filter(|name| name.contains('/')) {
            folder.verified_hash(page)?;
        }
        folder.save_record()?;
        Ok(folder)
    }

    /// Returns whether an earlier run's file of this name is still there, unedited.
    pub fn has_unedited_file(&self, name: &str) -> bool {
        matches!(self.verified_hash(name), Ok(Some(_)))
    }

    /// Returns the grades with which this folder was last filled.
    pub fn stored_class(&self) -> Option<&StoredClass> {
        self.record.standing.as_ref()
    }

    /// Writes `files`, each a name with its contents, removes an earlier run's other files, and
    /// records `grades` for the next run to compare with.
    pub fn fill(
        &mut self,
        files: &[(String, Vec<u8>)],
        grades: StoredClass,
    ) -> Result<(), OutError> {
        let mut new_hashes = BTreeMap::new();
        let mut changed_files = Vec::new();
        for (name, contents) in files {
            let hash = hash_of(contents);
            if self.verified_hash(name)?.as_ref() != Some(&hash) {
                self.record.files.entry(name.clone()).or_default().insert(hash.clone());
                changed_files.push((name, contents));
            }
            new_hashes.insert(name.clone(), [hash].into());
        }

        if !changed_files.is_empty() {
            self.save_record()?;
        }
        for (name, contents) in changed_files {
            self.replace(name, contents)?;
        }
        for name in self.record.files.keys() {
            if !new_hashes.contains_key(name) && self.has_unedited_file(name) {
                let path = self.path.join(name);
                fs::remove_file(&path).map_err(io_error(&path))?;
            }
        }

        self.record = StoredFolder { version: VERSION, files: new_hashes, standing: Some(grades) };
        self.save_record()
    }

    /// Returns the hash of a file that Tribunal wrote, or `None` if nothing has this name. Anything
    /// else under the name is an error.
    fn verified_hash(&self, name: &str) -> Result<Option<String>, OutError> {
        let mut path = self.path.clone();
        for part in Path::new(name).components() {
            path.push(part);
            // A link or `..` would take a write outside the folder.
            if !matches!(part, Component::Normal(_)) || path.is_symlink() {
                return Err(OutError::Foreign(path));
            }
        }
        if !path.exists() {
            return Ok(None);
        }
        if path.is_file() {
            let hash = hash_of(&fs::read(&path).map_err(io_error(&path))?);
            if self.record.files.get(name).is_some_and(|known| known.contains(&hash)) {
                return Ok(Some(hash));
            }
        }
        Err(OutError::Foreign(path))
    }

    fn save_record(&self) -> Result<(), OutError> {
        let bytes = serde_json::to_vec(&self.record).expect("the record is plain data");
        self.replace(RECORD_NAME, &bytes)
    }

    /// Replaces one file in a single step, so that it is never seen half written.
    fn replace(&self, name: &str, contents: &[u8]) -> Result<(), OutError> {
        let temporary = self.path.join(TEMPORARY_NAME);
        let path = self.path.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            // An interrupted run may have left the temporary file behind.
            let _ = fs::remove_file(&temporary);
            let mut file = File::create_new(&temporary)?;
            if let Ok(earlier) = path.metadata() {
                // Grades that the teacher made private stay private.
                let _ = file.set_permissions(earlier.permissions());
            }
            file.write_all(contents)?;
            fs::rename(&temporary, &path)
        };
        write().map_err(io_error(&path))
    }
}

/// Reads the record at `path`, or returns an empty one if there is no such file.
fn read_record(path: PathBuf) -> Result<StoredFolder, OutError> {
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(StoredFolder { version: VERSION, ..Default::default() });
        }
        result => result.map_err(io_error(&path))?,
    };
    // The version is read first, since a newer record may have any other shape.
    let json: serde_json::Value = serde_json::from_slice(&bytes).unwrap_or_default();
    if json["version"].as_u64() > Some(VERSION.into()) {
        return Err(OutError::Newer(path));
    }
    serde_json::from_value(json).map_err(|_| OutError::Foreign(path))
}

fn io_error(path: &Path) -> impl FnOnce(io::Error) -> OutError {
    |error| OutError::Io(path.to_owned(), error)
}

/// Returns the hash that the record stores for a file, which makes this part of the stored format.
fn hash_of(contents: &[u8]) -> String {
    blake3::hash(contents).to_hex()[..32].to_owned()
}
