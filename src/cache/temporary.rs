//! The folder of a cache that serves one command. If that command is killed, a later one removes it.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use tempfile::{NamedTempFile, TempDir};

use super::store::{Lock, abandoned};

const PREFIX: &str = "tribunal-cache-";
/// Shows that Tribunal made the folder, and is locked while its maker lives.
const OWNER: &str = "tribunal-owner";

#[derive(Debug)]
pub struct Temporary {
    folder: TempDir,
    _owner: Lock,
}

impl Temporary {
    pub fn new(parent: &Path) -> io::Result<Self> {
        sweep(parent);
        let folder = tempfile::Builder::new()
            .prefix(PREFIX)
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        // Locked before it has its name, so that it never looks abandoned.
        let owner = NamedTempFile::new_in(folder.path())?;
        owner.as_file().try_lock()?;
        Ok(Self { _owner: Lock(owner.persist(folder.path().join(OWNER))?), folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the temporary caches of this user's dead processes.
pub fn sweep(parent: &Path) {
    let user = rustix::process::geteuid().as_raw();
    for item in fs::read_dir(parent).into_iter().flatten().flatten() {
        if item.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && item.metadata().is_ok_and(|folder| folder.is_dir() && folder.uid() == user)
            && abandoned(&item.path().join(OWNER)).is_some()
        {
            let _ = fs::remove_dir_all(item.path());
        }
    }
}
