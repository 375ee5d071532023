//! A *claim* is the right to fill one entry, or folder, of the cache. Others who want that entry
//! wait for the claim and then find the entry filled, so the work is done only once.
//!
//! A claim only saves work. Filling an entry without one is safe, so any error here ends the wait.

use std::fs::{self, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::file_lock::{LockedFile, open_or_create};

/// The holder of a claim may be suspended, as by Ctrl-Z, and must not block others for ever.
const MAX_WAIT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(4);

/// A locked claim file, which is removed when this is dropped.
pub struct Claim {
    path: PathBuf,
    _lock: LockedFile,
}

impl Claim {
    /// Waits until the claim file at `path` can be locked. Returns `None` if that fails or takes
    /// too long.
    pub fn wait_for(path: PathBuf) -> Option<Self> {
        let start = Instant::now();
        while start.elapsed() < MAX_WAIT {
            let file = open_or_create(&path).ok()?;
            match file.try_lock() {
                // The last holder has removed this file, so its lock excludes nobody. Try again.
                Ok(()) if file.metadata().ok()?.nlink() == 0 => {}
                Ok(()) => return Some(Self { path, _lock: LockedFile(file) }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL_INTERVAL),
                Err(TryLockError::Error(_)) => break,
            }
        }
        None
    }
}

/// Removes the claim file, because otherwise one would stay behind for every entry that was filled.
///
/// `_lock` is dropped after this has run, so the file goes while it is still locked. Removing it
/// later could take it from the next holder, and let a third lock a new file at the same time.
impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
