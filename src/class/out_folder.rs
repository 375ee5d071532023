//! The folder that `grade --out` fills. It never replaces a file that Tribunal did not write.
//!
//! A record in the folder (see `stored`) has the hash of each file that was written. New hashes
//! enter the record before the files change, so after an interruption every file is still
//! recognised. Every new file is written in full before any takes its place, so a full disk leaves the
//! earlier results whole.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::mem;
use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use super::stored::{StoredClass, StoredFolder, StoredMemory, VERSION};
use crate::locking::lock;

const RECORD_NAME: &str = ".tribunal.json";
/// Files are first written into this folder, and then moved.
const DRAFTS_NAME: &str = ".tribunal.drafts";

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
        fs::create_dir_all(path).map_err(io_error(path))?;
        let lock = Self::lock(path)?;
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

    /// Keeps every other Tribunal from filling the folder, for as long as the result lives.
    pub fn lock(path: &Path) -> Result<File, OutError> {
        let lock = File::open(path).map_err(io_error(path))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        match lock.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(OutError::Busy(path.to_owned())),
            _ => Ok(lock),
        }
    }

    /// Returns what earlier runs have left in the folder at `path`, which need not exist.
    pub fn memory(path: &Path) -> Result<StoredMemory, OutError> {
        Ok(if path.is_dir() {
            read_record(path.join(RECORD_NAME))?.memory
        } else {
            StoredMemory::default()
        })
    }

    /// Returns a hash of the record in the folder at `path`, which changes whenever the results do.
    pub fn record_hash(path: &Path) -> String {
        hash_of(&fs::read(path.join(RECORD_NAME)).unwrap_or_default())
    }

    /// Creates a file that is the teacher's from then on, unless it exists.
    pub fn offer(folder: &Path, name: &str, contents: &str) -> Result<(), OutError> {
        let path = folder.join(name);
        match File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
            file => file
                .and_then(|mut file| file.write_all(contents.as_bytes()))
                .map_err(io_error(&path)),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Returns whether an earlier run's file of this name is still there, unedited.
    pub fn has_unedited_file(&self, name: &str) -> bool {
        matches!(self.verified_hash(name), Ok(Some(_)))
    }

    /// Returns the grades with which this folder was last filled.
    pub fn stored_class(&self) -> Option<&StoredClass> {
        self.record.standing.as_ref()
    }

    /// Starts a new set of files. Nothing in the folder changes until `fill` gets them.
    pub fn new_drafts(&self) -> Result<Drafts, OutError> {
        let folder = self.path.join(DRAFTS_NAME);
        // An interrupted run may have left its drafts behind.
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir(&folder).map_err(io_error(&self.path))?;
        Ok(Drafts { folder, files: Mutex::default() })
    }

    /// Adds a file to `drafts`. Several threads may do so at once.
    pub fn add(&self, drafts: &Drafts, name: &str, contents: &[u8]) -> Result<(), OutError> {
        let hash = hash_of(contents);
        let mut draft = None;
        if self.verified_hash(name)?.as_ref() != Some(&hash) {
            draft =
                Some(drafts.write(&hash_of(name.as_bytes()), &self.path.join(name), contents)?);
        }
        lock(&drafts.files).insert(name.to_owned(), NewFile { hash, draft });
        Ok(())
    }

    /// Puts the drafts in their places, removes an earlier run's other files, and records `grades`
    /// and `memory` for the next run.
    pub fn fill(
        &mut self,
        drafts: Drafts,
        grades: StoredClass,
        memory: StoredMemory,
    ) -> Result<(), OutError> {
        let mut new_hashes = BTreeMap::new();
        let mut changed = Vec::new();
        for (name, NewFile { hash, draft }) in mem::take(&mut *lock(&drafts.files)) {
            self.record.files.entry(name.clone()).or_default().insert(hash.clone());
            new_hashes.insert(name, [hash].into());
            changed.extend(draft);
        }

        let record_path = self.path.join(RECORD_NAME);
        self.record.memory = memory;
        let interim_draft = drafts.write("interim", &record_path, &to_json(&self.record))?;
        let memory = mem::take(&mut self.record.memory);
        let final_record =
            StoredFolder { version: VERSION, files: new_hashes, standing: Some(grades), memory };
        let final_draft = drafts.write("final", &record_path, &to_json(&final_record))?;

        interim_draft.move_into_place()?;
        changed.into_iter().try_for_each(Draft::move_into_place)?;
        for name in self.record.files.keys() {
            if !final_record.files.contains_key(name) && self.has_unedited_file(name) {
                let path = self.path.join(name);
                fs::remove_file(&path).map_err(io_error(&path))?;
            }
        }
        self.record = final_record;
        final_draft.move_into_place()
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
        let drafts = self.new_drafts()?;
        drafts
            .write("final", &self.path.join(RECORD_NAME), &to_json(&self.record))?
            .move_into_place()
    }
}

/// The files that the folder is to have. Drafts that are left over are removed.
pub struct Drafts {
    folder: PathBuf,
    files: Mutex<BTreeMap<String, NewFile>>,
}

struct NewFile {
    hash: String,
    /// There is none if the folder has these contents already.
    draft: Option<Draft>,
}

/// A whole file that waits to replace another in a single step.
struct Draft {
    path: PathBuf,
    destination: PathBuf,
}

impl Drafts {
    fn write(&self, name: &str, destination: &Path, contents: &[u8]) -> Result<Draft, OutError> {
        let path = self.folder.join(name);
        let write = || {
            let mut file = File::create_new(&path)?;
            match destination.metadata() {
                // Grades that the teacher made private stay private.
                Ok(earlier) => drop(file.set_permissions(earlier.permissions())),
                Err(_) => destination.parent().map_or(Ok(()), fs::create_dir_all)?,
            }
            file.write_all(contents)
        };
        write().map_err(io_error(destination))?;
        Ok(Draft { path, destination: destination.to_owned() })
    }
}

impl Draft {
    fn move_into_place(self) -> Result<(), OutError> {
        fs::rename(&self.path, &self.destination).map_err(io_error(&self.destination))
    }
}

impl Drop for Drafts {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.folder);
    }
}

fn to_json(record: &StoredFolder) -> Vec<u8> {
    serde_json::to_vec(record).expect("the record is plain data")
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
