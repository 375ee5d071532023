//! The layout of the cache on disk, and the lock that orders changes to it.
//!
//! Everything is inside one subfolder of the cache's root, the *store*, since the user may name a
//! root that holds other files. The store is closed to other users.
//!
//! ```text
//! ledger            the store's lock, and the running total of its bytes
//! entries/<key>/    an entry, which is a cached folder, and the record of its size
//! notes/<key>       a note, which is a small cached value, after its checksum
//! claims/<key>      a file that is locked by whoever is filling that entry
//! sessions/<id>/    one process's drafts, and the keys of the entries that it uses
//! ```

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::file_lock::{LockedFile, open_or_create};
use super::key::Key;

/// The standard mark of a cache, which backup tools and the search for problems skip.
const CACHEDIR_TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# Tribunal's cache.\n";

/// The paths of the store's folders.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    pub entries: PathBuf,
    pub notes: PathBuf,
    pub claims: PathBuf,
    pub sessions: PathBuf,
}

impl Store {
    /// Opens the store under `root`, and creates its top folder if that is missing.
    pub fn open(root: &Path) -> io::Result<Self> {
        let folder = root.join("tribunal-store-1");
        create_private_folder(&folder)?;
        let store = Self {
            entries: folder.join("entries"),
            notes: folder.join("notes"),
            claims: folder.join("claims"),
            sessions: folder.join("sessions"),
            folder,
        };
        // A folder that cannot be written or locked is refused now, not in the middle of a run.
        store.lock_shared()?;
        Ok(store)
    }

    /// Creates whatever is missing of the layout, since the user may delete the cache at any time.
    pub fn create_folders(&self) -> io::Result<()> {
        for folder in [&self.entries, &self.notes, &self.claims, &self.sessions] {
            create_private_folder(folder)?;
        }
        let tag = self.folder.join("CACHEDIR.TAG");
        if !tag.exists() {
            fs::write(tag, CACHEDIR_TAG)?;
        }
        Ok(())
    }

    /// Waits for the sole right to add to the store or remove from it.
    pub fn lock_ledger(&self) -> io::Result<Ledger> {
        self.lock_with(File::lock).map(Ledger)
    }

    /// Keeps everyone from changing the store while the result lives. Many may do this at once.
    pub fn lock_shared(&self) -> io::Result<LockedFile> {
        self.lock_with(File::lock_shared)
    }

    fn lock_with(&self, lock: fn(&File) -> io::Result<()>) -> io::Result<LockedFile> {
        let file = open_or_create(&self.folder.join("ledger"))?;
        while let Err(error) = lock(&file) {
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        Ok(LockedFile(file))
    }
}

/// The exclusive lock on the store, which also gives access to the running total of its bytes.
pub struct Ledger(LockedFile);

impl Ledger {
    /// Returns an upper bound on the bytes in the store, or `None` if they were never counted.
    pub fn total(&self) -> Option<u64> {
        let LockedFile(file) = &self.0;
        let mut bytes = [0; 8];
        file.read_exact_at(&mut bytes, 0).ok()?;
        Some(u64::from_le_bytes(bytes))
    }

    pub fn set_total(&self, total: u64) -> io::Result<()> {
        let LockedFile(file) = &self.0;
        file.write_all_at(&total.to_le_bytes(), 0)
    }
}

/// Creates `folder` and its missing parents, closed to other users.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// Creates a folder in `parent` that is closed to other users and has a random name after `prefix`.
pub fn create_private_temp_folder(parent: &Path, prefix: &str) -> io::Result<TempDir> {
    let permissions = Permissions::from_mode(0o700);
    tempfile::Builder::new().prefix(prefix).permissions(permissions).tempdir_in(parent)
}

/// Lists the files and folders in `folder` that are named by a key. Any others are not Tribunal's.
pub fn list_by_key(folder: &Path) -> impl Iterator<Item = (Key, PathBuf)> {
    // A folder or an item that cannot be read is skipped.
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|item| {
        let key = Key::from_hex(item.file_name().as_encoded_bytes())?;
        Some((key, item.path()))
    })
}
