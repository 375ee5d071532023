//! Where things lie in the cache, and the lock that orders changes to it.
//!
//! Everything is inside one subfolder, since the user may name a folder that holds other files.
//!
//! ```text
//! ledger            the lock, and the running total of bytes
//! entries/<key>/    data/, and a record of its size whose time is that of the last use
//! notes/<key>       a checksum and a value
//! claims/<key>      locked by whoever is filling that entry
//! sessions/<id>/    one process's drafts, and the keys that it uses
//! ```

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::Key;

const BLOCK: u64 = 4096;
/// Tells backup tools, and the search for problems, to pass this folder by.
const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n# Tribunal's cache.\n";

#[derive(Debug)]
pub struct Store(PathBuf);

/// The sole right to add to or remove from the store, with its running total.
pub struct Ledger(Lock);

/// A locked file. Each is opened anew, so it excludes threads as well as processes.
#[derive(Debug)]
pub struct Lock(pub File);

impl Store {
    pub fn open(root: &Path) -> io::Result<Self> {
        let store = Self(root.join("tribunal-store-1"));
        make_private(&store.0)?;
        // A folder that cannot be written or locked is refused now, not in mid-run.
        store.hold_still()?;
        Ok(store)
    }

    /// Makes whatever is missing, since the folder may be deleted at any time.
    pub fn furnish(&self) -> io::Result<()> {
        for folder in [self.entries(), self.notes(), self.claims(), self.sessions()] {
            make_private(&folder)?;
        }
        let tag = self.0.join("CACHEDIR.TAG");
        if tag.exists() { Ok(()) } else { fs::write(tag, TAG) }
    }

    pub fn entries(&self) -> PathBuf {
        self.0.join("entries")
    }

    pub fn notes(&self) -> PathBuf {
        self.0.join("notes")
    }

    pub fn claims(&self) -> PathBuf {
        self.0.join("claims")
    }

    pub fn sessions(&self) -> PathBuf {
        self.0.join("sessions")
    }

    pub fn entry(&self, key: Key) -> PathBuf {
        self.entries().join(key.file_name())
    }

    pub fn note(&self, key: Key) -> PathBuf {
        self.notes().join(key.file_name())
    }

    pub fn claim(&self, key: Key) -> PathBuf {
        self.claims().join(key.file_name())
    }

    pub fn ledger(&self) -> io::Result<Ledger> {
        self.lock(File::lock).map(Ledger)
    }

    /// Keeps everyone from the ledger, but not from this same call.
    pub fn hold_still(&self) -> io::Result<Lock> {
        self.lock(File::lock_shared)
    }

    fn lock(&self, take: fn(&File) -> io::Result<()>) -> io::Result<Lock> {
        let file = open_or_make(&self.0.join("ledger"))?;
        loop {
            match take(&file) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                outcome => return outcome.map(|()| Lock(file)),
            }
        }
    }
}

impl Ledger {
    /// At least the bytes in the store, or `None` if they were never counted.
    pub fn total(&self) -> Option<u64> {
        let mut bytes = [0; 8];
        self.0.0.read_exact_at(&mut bytes, 0).ok().map(|()| u64::from_le_bytes(bytes))
    }

    pub fn set_total(&self, bytes: u64) -> io::Result<()> {
        self.0.0.write_all_at(&bytes.to_le_bytes(), 0)
    }
}

impl Drop for Lock {
    /// Closing is not enough: a child that is being started shares the descriptor until its exec.
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// The lock of an existing file, if no living process holds it.
pub fn abandoned(path: &Path) -> Option<Lock> {
    let file = File::options().write(true).open(path).ok()?;
    file.try_lock().ok().map(|()| Lock(file))
}

pub fn open_or_make(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)
}

/// The things in a folder that are named by a key. Tribunal made nothing else there.
pub fn keyed(folder: &Path) -> impl Iterator<Item = (Key, PathBuf)> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|item| {
        Some((Key::from_file_name(item.file_name().as_encoded_bytes())?, item.path()))
    })
}

/// What a file of this length takes on a common file system.
pub fn on_disk(length: u64) -> u64 {
    length.max(1).next_multiple_of(BLOCK)
}
