//! The few things that Tribunal needs from Linux and that the standard library lacks.
//!
//! They are here, although they confine nothing, so that all code that needs Linux is in one module.

use std::fs::{self, DirEntry};
use std::io;
use std::net::TcpListener;
use std::os::unix::prelude::{AsRawFd, MetadataExt};
use std::path::{Path, PathBuf};

use rustix::fs::Access;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// The signal that a process gets when it writes past its limit on the size of a file.
pub const FILE_TOO_LARGE_SIGNAL: i32 = libc::SIGXFSZ;

/// Names the running executable, even after it has been replaced on disk.
pub(super) const OWN_BINARY: &str = "/proc/self/exe";

/// Returns this machine's name.
pub fn name() -> String {
    rustix::system::uname().nodename().to_string_lossy().into_owned()
}

/// Returns the id of the user who owns the files that this process makes.
pub fn user_id() -> u32 {
    rustix::process::geteuid().as_raw()
}

/// Returns how many bytes this user can still write to the disk that holds `path`, if the file
/// system reports that.
pub fn free_space(path: &Path) -> Option<u64> {
    let disk = rustix::fs::statvfs(path).ok()?;
    (disk.f_blocks > 0).then(|| disk.f_bavail.saturating_mul(disk.f_frsize))
}

/// Fails with the reason if this user may not read the file. It does not open the file.
pub fn check_readable(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, Access::READ_OK)?)
}

pub fn may_execute(path: &Path) -> bool {
    rustix::fs::access(path, Access::EXEC_OK).is_ok()
}

/// Whether the C library can load the locale of this name, such as `en_US.UTF-8`.
pub fn has_locale(name: &str) -> bool {
    let Ok(name) = std::ffi::CString::new(name) else { return false };
    // SAFETY: the call only reads the name, and the locale that it makes is freed once and never used.
    unsafe {
        let locale = libc::newlocale(libc::LC_ALL_MASK, name.as_ptr(), std::ptr::null_mut());
        if !locale.is_null() {
            libc::freelocale(locale);
        }
        !locale.is_null()
    }
}

/// Returns a string that differs between any two builds of Tribunal, even of one version.
pub fn own_binary_id() -> io::Result<String> {
    let file = fs::metadata(OWN_BINARY)?;
    Ok(format!("{:?}", (file.ino(), file.len(), file.modified()?)))
}

/// Returns a path through which `file` can be opened again, even if the file has no name. The path
/// works until `file` is closed.
pub fn path_of(file: &impl AsRawFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Returns a folder's entries, without any that cannot be read. A folder that cannot be opened has
/// none.
pub(super) fn folder_entries(folder: impl AsRef<Path>) -> impl Iterator<Item = DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Raises this process's limit on open files towards `wanted`, and returns how many files it may
/// now open, up to `wanted`.
pub fn raise_open_file_limit(wanted: u64) -> u64 {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let allowed = maximum.unwrap_or(u64::MAX).min(wanted);
    if current.is_some_and(|current| current < allowed) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(allowed), maximum });
    }
    allowed
}

/// Sets how many connections may wait for `listener` to accept them.
pub fn set_backlog(listener: &TcpListener, backlog: i32) -> io::Result<()> {
    Ok(rustix::net::listen(listener, backlog)?)
}
