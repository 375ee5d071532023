//! The folder that `grade --out` fills. It never replaces a file that Tribunal did not write.
//!
//! A ledger lists the hash of each file written. New hashes enter it before the files change, so
//! after an interruption every file still matches one of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::moves::Standing;

const LEDGER: &str = ".tribunal.json";
const DRAFT: &str = ".tribunal.draft";
const VERSION: u32 = 1;

/// An output folder that this process has to itself.
#[derive(Debug)]
pub struct OutFolder {
    path: PathBuf,
    ledger: Ledger,
    _lock: File,
}

#[derive(Debug, Default, Serialize, Deserialize)]
struct Ledger {
    version: u32,
    #[serde(default)]
    files: BTreeMap<String, BTreeSet<String>>,
    #[serde(default)]
    standing: Option<Standing>,
}

#[derive(Debug, thiserror::Error)]
pub enum OutError {
    #[error("cannot write {}: {}; give --out a folder that you can write to, with free space", .0.display(), .1)]
    Io(PathBuf, io::Error),
    #[error("{} was not written by Tribunal, or has been edited since; move it away, or give --out another folder", .0.display())]
    Foreign(PathBuf),
    #[error("{} comes from a newer Tribunal; upgrade, or give --out another folder", .0.display())]
    Newer(PathBuf),
    #[error("another Tribunal is writing to {}; wait for it, or give --out another folder", .0.display())]
    Busy(PathBuf),
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> OutError {
    move |error| OutError::Io(path.to_owned(), error)
}

impl OutFolder {
    /// Makes the folder, and proves before the long run that `names` can be written there.
    pub fn open(path: &Path, names: &[&str]) -> Result<Self, OutError> {
        let lock = fs::create_dir_all(path).and_then(|()| File::open(path)).map_err(at(path))?;
        // Some network file systems have no locks, which is no reason to refuse them.
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            return Err(OutError::Busy(path.to_owned()));
        }
        let ledger_path = path.join(LEDGER);
        let ledger = match fs::read(&ledger_path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Ledger { version: VERSION, ..Ledger::default() }
            }
            read => {
                let value: serde_json::Value =
                    serde_json::from_slice(&read.map_err(at(&ledger_path))?).unwrap_or_default();
                if value["version"].as_u64().is_some_and(|version| version > VERSION.into()) {
                    return Err(OutError::Newer(ledger_path));
                }
                serde_json::from_value(value).map_err(|_| OutError::Foreign(ledger_path))?
            }
        };
        let folder = Self { path: path.to_owned(), ledger, _lock: lock };
        names.iter().try_for_each(|name| folder.own_hash(name).map(drop))?;
        // An edited page would stop the run too, and that is better known before it.
        let mut pages = folder.ledger.files.keys().filter(|name| name.contains('/'));
        pages.try_for_each(|name| folder.own_hash(name).map(drop))?;
        folder.save_ledger()?;
        Ok(folder)
    }

    /// Whether an earlier run's file of this name is still there, unedited.
    pub fn holds(&self, name: &str) -> bool {
        matches!(self.own_hash(name), Ok(Some(_)))
    }

    /// How the class stood when this folder was last filled.
    pub fn standing(&self) -> Option<&Standing> {
        self.ledger.standing.as_ref()
    }

    /// Makes the folder hold `files`, and removes those of an earlier run that are not among them.
    pub fn fill(
        &mut self,
        files: &[(String, Vec<u8>)],
        standing: Standing,
    ) -> Result<(), OutError> {
        let mut changed = Vec::new();
        let mut current = BTreeMap::new();
        for (name, contents) in files {
            let hash = hash_of(contents);
            if self.own_hash(name)?.as_ref() != Some(&hash) {
                changed.push((name, contents));
            }
            current.insert(name.clone(), BTreeSet::from([hash]));
        }
        for (name, hashes) in &current {
            self.ledger.files.entry(name.clone()).or_default().extend(hashes.iter().cloned());
        }
        if !changed.is_empty() {
            self.save_ledger()?;
        }
        changed.into_iter().try_for_each(|(name, contents)| self.replace(name, contents))?;
        for stale in self.ledger.files.keys().filter(|name| !current.contains_key(*name)) {
            if let Ok(Some(_)) = self.own_hash(stale) {
                fs::remove_file(self.path.join(stale)).map_err(at(&self.path.join(stale)))?;
            }
        }
        self.ledger = Ledger { version: VERSION, files: current, standing: Some(standing) };
        self.save_ledger()
    }

    /// The hash of a file that is ours, or nothing if there is no file.
    fn own_hash(&self, name: &str) -> Result<Option<String>, OutError> {
        let mut path = self.path.clone();
        for part in Path::new(name).components() {
            path.push(part);
            // A link would take the write outside the folder.
            if !matches!(part, Component::Normal(_)) || path.is_symlink() {
                return Err(OutError::Foreign(path));
            }
        }
        if !path.exists() {
            return Ok(None);
        }
        let hash = path
            .is_file()
            .then(|| fs::read(&path))
            .transpose()
            .map_err(at(&path))?
            .map(|bytes| hash_of(&bytes));
        let known = hash
            .filter(|hash| self.ledger.files.get(name).is_some_and(|known| known.contains(hash)));
        known.map(Some).ok_or(OutError::Foreign(path))
    }

    fn save_ledger(&self) -> Result<(), OutError> {
        let bytes =
            serde_json::to_vec(&self.ledger).map_err(io::Error::from).map_err(at(&self.path))?;
        self.replace(LEDGER, &bytes)
    }

    fn replace(&self, name: &str, contents: &[u8]) -> Result<(), OutError> {
        let (draft, path) = (self.path.join(DRAFT), self.path.join(name));
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
            // One that an interrupted run left.
            let _ = fs::remove_file(&draft);
            let mut file = File::create_new(&draft)?;
            if let Ok(earlier) = path.metadata() {
                // Grades made private stay so.
                let _ = file.set_permissions(Permissions::from_mode(earlier.permissions().mode()));
            }
            file.write_all(contents)?;
            fs::rename(&draft, &path)
        };
        write().map_err(at(&path))
    }
}

fn hash_of(contents: &[u8]) -> String {
    blake3::hash(contents).to_hex()[..32].to_owned()
}
