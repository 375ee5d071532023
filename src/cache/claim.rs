//! The right to fill one entry, so that those who want the same one do the work once.
//!
//! A claim only saves work. Filling without one is safe, so any trouble here ends the wait.

use std::fs::{self, TryLockError};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::store::{Lock, open_or_make};

/// The holder may be suspended, as by Ctrl-Z, and must not hold up others for ever.
const PATIENCE: Duration = Duration::from_secs(60);
const POLL: Duration = Duration::from_millis(4);

pub struct Claim {
    path: PathBuf,
    _lock: Lock,
}

impl Claim {
    pub fn wait_for(path: &Path) -> Option<Self> {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            let file = open_or_make(path).ok()?;
            match file.try_lock() {
                // The last holder removed this file, and others now meet at a new one.
                Ok(()) if file.metadata().ok()?.nlink() == 0 => {}
                Ok(()) => return Some(Self { path: path.to_owned(), _lock: Lock(file) }),
                Err(TryLockError::WouldBlock) => std::thread::sleep(POLL),
                Err(TryLockError::Error(_)) => break,
            }
        }
        None
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
