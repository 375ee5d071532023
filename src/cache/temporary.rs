//! The folder of a cache that serves one command, in the system's temporary folder.
//!
//! The command removes the folder when it ends. If it is killed, a later command does.

use std::os::unix::fs::MetadataExt;
use std::{env, fs, io};

use tempfile::{NamedTempFile, TempDir};

use super::file_lock::{LockedFile, lock_if_abandoned};
use super::store::create_private_temp_folder;
use crate::sandbox::host;

const FOLDER_PREFIX: &str = "tribunal-cache-";
/// This file shows that Tribunal made the folder, and it is locked while that process lives.
const OWNER_FILE: &str = "tribunal-owner";

/// A folder that is removed when this is dropped, or after this process has died.
#[derive(Debug)]
pub struct TemporaryRoot {
    pub folder: TempDir,
    _owner_lock: LockedFile,
}

impl TemporaryRoot {
    /// Creates a new folder, after removing those that dead processes left.
    pub fn create() -> io::Result<Self> {
        remove_abandoned_roots();
        let folder = create_private_temp_folder(&env::temp_dir(), FOLDER_PREFIX)?;

        // The file is locked before it gets its name, so that it never looks abandoned.
        let owner = NamedTempFile::new_in(&folder)?;
        owner.as_file().try_lock()?;
        let owner = owner.persist(folder.path().join(OWNER_FILE))?;
        Ok(Self { folder, _owner_lock: LockedFile(owner) })
    }
}

/// Removes the temporary caches of this user's dead processes.
pub fn remove_abandoned_roots() {
    for item in fs::read_dir(env::temp_dir()).into_iter().flatten().flatten() {
        if item.file_name().to_string_lossy().starts_with(FOLDER_PREFIX)
            && item
                .metadata()
                .is_ok_and(|folder| folder.is_dir() && folder.uid() == host::user_id())
            && lock_if_abandoned(&item.path().join(OWNER_FILE)).is_some()
        {
            let _ = fs::remove_dir_all(item.path());
        }
    }
}
