//! The file locks by which users of the cache take turns and show that they are alive.
//!
//! The kernel releases a lock however its process ends. Each lock is taken on a file that was
//! opened anew, so it excludes other threads as well as other processes.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// A file that has been locked, and that is unlocked when this is dropped.
#[derive(Debug)]
pub struct LockedFile(pub File);

impl Drop for LockedFile {
    fn drop(&mut self) {
        // Closing is not enough, since a starting child shares the descriptor until its exec.
        let _ = self.0.unlock();
    }
}

/// Locks the file at `path`, if it exists and no living process holds its lock.
pub fn lock_if_abandoned(path: &Path) -> Option<LockedFile> {
    let file = File::options().write(true).open(path).ok()?;
    file.try_lock().ok()?;
    Some(LockedFile(file))
}

/// Opens a file that is about to be locked. If it is missing, it is created for this user alone.
pub fn open_or_create(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).mode(0o600).open(path)
}
