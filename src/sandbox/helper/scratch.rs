//! Gives every run an empty scratch folder, which is the only place that it can write to, and
//! measures what the run writes there.
//!
//! With namespaces the folder is a tmpfs. Without them it is a new folder under `TMPDIR`.
//!
//! Unmounting makes the kernel wait for every core, which costs tiny runs a fifth of their time. So
//! a tmpfs is used again if the last run provably did nothing to it.

use std::ffi::CString;
use std::fs::{self, Permissions};
use std::io::{self, ErrorKind};
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Mode, OFlags, fstat, fstatvfs, open, statat, symlinkat};
use rustix::mount::{MountFlags, UnmountFlags, mount, unmount};
use rustix::time::{ClockId, Timespec, clock_gettime};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use crate::sandbox::CellSetup;
use crate::sandbox::host::folder_entries;
use crate::units::ByteSize;

/// Where a cell with namespaces has its scratch folder.
pub const SCRATCH_MOUNT_POINT: &str = "/box";
/// Files may pass the memory limit by this much, so that a program that fills the folder is seen to
/// exceed the limit before a write fails.
const HEADROOM: ByteSize = ByteSize::mib(16);
/// Every scratch folder starts with this link to /dev, because many Node.js solutions read
/// `dev/stdin` without the leading slash.
const DEV_LINK: &str = "dev";
const MAX_FILES: u32 = 16384;

/// Returns the most bytes that a scratch folder ever needs to hold.
pub fn capacity(setup: &CellSetup) -> u64 {
    setup.memory.0 + setup.staging_space.0 + HEADROOM.0
}

/// Makes the scratch folders of one cell, and removes them when it is dropped.
pub struct ScratchSource {
    backing: Backing,
    folders_made: u64,
}

enum Backing {
    /// Each folder is a tmpfs with these mount options.
    Tmpfs(String),
    /// Each folder is a numbered one inside this private folder.
    Subfolders(PathBuf),
}

/// The scratch folder of one run.
pub struct ScratchFolder {
    pub fd: OwnedFd,
    pub path: PathBuf,
    is_tmpfs: bool,
    /// The size of the files that Tribunal put there before the run.
    pub staged_bytes: u64,
    /// The state of a tmpfs just after it was mounted. A folder without a snapshot is never used
    /// again.
    initial_state: Option<Snapshot>,
}

/// Properties of a fresh tmpfs. Whatever a program does to the tmpfs changes one of them.
#[derive(Clone, Copy, PartialEq)]
struct Snapshot {
    /// The ctime of the folder and of its one link. Nothing about a file changes without its ctime,
    /// which no program can set.
    ctimes: [Timespec; 2],
    /// The free space reveals files that have no name.
    free_inodes: u64,
    free_blocks: u64,
}

impl Snapshot {
    fn take(folder: &OwnedFd) -> Option<Self> {
        let ctime = |name| {
            let stat = statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).ok()?;
            Some(Timespec { tv_sec: stat.st_ctime, tv_nsec: stat.st_ctime_nsec as _ })
        };
        let space = fstatvfs(folder).ok()?;
        let ctimes = [ctime(".")?, ctime(DEV_LINK)?];
        Some(Self { ctimes, free_inodes: space.f_ffree, free_blocks: space.f_bfree })
    }

    /// Whether the clock that stamps files has moved on since. It ticks only every few milliseconds,
    /// and a change within the same tick would leave the ctime as it is.
    fn is_in_the_past(&self) -> bool {
        let now = clock_gettime(ClockId::RealtimeCoarse);
        self.ctimes.iter().all(|&ctime| ctime < now)
    }
}

impl ScratchSource {
    pub fn tmpfs(setup: &CellSetup) -> Self {
        let options = format!("mode=755,size={},nr_inodes={MAX_FILES}", capacity(setup));
        Self { backing: Backing::Tmpfs(options), folders_made: 0 }
    }

    pub fn in_temporary_folder() -> io::Result<Self> {
        let parent = tempfile::Builder::new()
            .prefix("tribunal-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        Ok(Self { backing: Backing::Subfolders(parent.keep()), folders_made: 0 })
    }

    /// Returns the folder for the next run. Tribunal can read the previous folder until that run
    /// starts.
    pub fn next(&mut self, previous: Option<ScratchFolder>) -> io::Result<ScratchFolder> {
        if let Some(previous) = previous
            && previous.initial_state.is_some()
            && Snapshot::take(&previous.fd) == previous.initial_state
        {
            return Ok(previous);
        }

        self.folders_made += 1;
        let path = match &self.backing {
            Backing::Tmpfs(options) => {
                if self.folders_made > 1 {
                    unmount(SCRATCH_MOUNT_POINT, UnmountFlags::DETACH)?;
                }
                let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
                let options = CString::new(options.as_str())?;
                mount("tmpfs", SCRATCH_MOUNT_POINT, "tmpfs", flags, options.as_c_str())?;
                SCRATCH_MOUNT_POINT.into()
            }
            Backing::Subfolders(parent) => {
                let path = parent.join(self.folders_made.to_string());
                fs::create_dir(&path)?;
                path
            }
        };
        let fd = open(&path, OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
        symlinkat("/dev", &fd, DEV_LINK)?;

        let is_tmpfs = matches!(self.backing, Backing::Tmpfs(_));
        let initial_state = if is_tmpfs { Snapshot::take(&fd) } else { None };
        Ok(ScratchFolder { fd, path, is_tmpfs, staged_bytes: 0, initial_state })
    }

    /// Removes the previous run's folder, and records the state in which the new run finds its own
    /// folder.
    pub fn begin_run(&self, scratch: &mut ScratchFolder) {
        if let Backing::Subfolders(parent) = &self.backing {
            force_remove(&parent.join((self.folders_made - 1).to_string()));
        }
        scratch.staged_bytes = scratch.written_bytes();
        // Only a snapshot from an earlier tick can prove that this run has changed nothing.
        scratch.initial_state = scratch.initial_state.filter(Snapshot::is_in_the_past);
    }
}

impl Drop for ScratchSource {
    fn drop(&mut self) {
        if let Backing::Subfolders(parent) = &self.backing {
            force_remove(parent);
        }
    }
}

impl ScratchFolder {
    /// Returns the folder's device if files outside the folder share that device.
    /// [`Self::written_bytes`] then misses the files that are deleted but still open.
    pub fn shared_device(&self) -> Option<u64> {
        if self.is_tmpfs {
            return None;
        }
        Some(fstat(&self.fd).ok()?.st_dev)
    }

    /// Returns the space that the folder's files take, beyond those that Tribunal put there.
    pub fn written_bytes(&self) -> u64 {
        let total = if self.is_tmpfs {
            fstatvfs(&self.fd).map_or(0, |space| (space.f_blocks - space.f_bfree) * space.f_frsize)
        } else {
            let entries = WalkDir::new(&self.path).into_iter().flatten();
            entries.flat_map(|entry| entry.metadata()).map(|file| file.blocks() * 512).sum()
        };
        total.saturating_sub(self.staged_bytes)
    }
}

/// Removes a tree, even if the program took away permissions in it.
fn force_remove(root: &Path) {
    let removal = fs::remove_dir_all(root);
    if !removal.is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
        return;
    }
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        for entry in folder_entries(folder) {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            }
        }
    }
    let _ = fs::remove_dir_all(root);
}
