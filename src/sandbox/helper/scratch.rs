//! A fresh working folder for every run.
//!
//! Unmounting makes the kernel wait for every core, which costs tiny runs a fifth of their time.
//! So a tmpfs serves again if the last run provably did nothing to it.

use std::ffi::CString;
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Mode, OFlags};
use rustix::mount::{self, MountFlags, UnmountFlags};
use rustix::time::{ClockId, Timespec, clock_gettime};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

use crate::sandbox::CellSetup;
use crate::units::ByteSize;

/// Where a cell with a root of its own has its scratch folder.
pub const MOUNT_POINT: &str = "/box";
/// Lets scratch files pass the memory limit, so that filling them is seen and is an MLE.
const SLACK: ByteSize = ByteSize::mib(16);
/// Many Node.js solutions read `dev/stdin`, without the leading slash.
const LINK: &str = "dev";
const MAX_FILES: u32 = 16384;

/// The most that a scratch folder ever needs to hold.
pub fn capacity(setup: &CellSetup) -> u64 {
    setup.memory.0 + setup.room.0 + SLACK.0
}

/// The source of a cell's scratch folders.
pub struct Scratches {
    kind: Kind,
    made: u64,
}

enum Kind {
    /// A tmpfs with these options.
    Mounted(CString),
    /// Numbered folders in this private one.
    Folders(PathBuf),
}

/// The scratch folder of one run.
pub struct Scratch {
    folder: OwnedFd,
    path: PathBuf,
    is_mount: bool,
    /// What Tribunal put there before the run.
    baseline: u64,
    /// How a tmpfs was when it was made.
    seal: Option<Seal>,
    /// Whether the clock had moved on when the run began, so that any change breaks `seal`.
    is_sealed: bool,
}

/// Nothing about a file changes without its time of change, which no program can set.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Seal {
    /// Of the folder and of its one link.
    changed: [Timespec; 2],
    /// Files and blocks, since a file need not have a name.
    free: (u64, u64),
}

impl Seal {
    fn of(folder: &OwnedFd) -> Option<Self> {
        let changed = |name| {
            let stat = rustix::fs::statat(folder, name, AtFlags::SYMLINK_NOFOLLOW).ok()?;
            Some(Timespec { tv_sec: stat.st_ctime, tv_nsec: stat.st_ctime_nsec.try_into().ok()? })
        };
        let room = rustix::fs::fstatvfs(folder).ok()?;
        Some(Self { changed: [changed(".")?, changed(LINK)?], free: (room.f_ffree, room.f_bfree) })
    }

    /// Files are stamped by a clock that ticks every few milliseconds.
    fn has_set(self) -> bool {
        let now = clock_gettime(ClockId::RealtimeCoarse);
        self.changed.iter().all(|changed| *changed < now)
    }
}

impl Scratches {
    pub fn mounted(setup: &CellSetup) -> io::Result<Self> {
        let options = format!("mode=755,size={},nr_inodes={MAX_FILES}", capacity(setup));
        Ok(Self { kind: Kind::Mounted(CString::new(options)?), made: 0 })
    }

    pub fn in_temporary_folder() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("tribunal-").permissions(Permissions::from_mode(0o700));
        Ok(Self { kind: Kind::Folders(builder.tempdir()?.keep()), made: 0 })
    }

    /// Makes the folder for the next run. The last one stays readable until that run starts.
    pub fn renew(&mut self, last: Option<Scratch>) -> io::Result<Scratch> {
        if let Some(last) =
            last.filter(|last| last.is_sealed && Seal::of(&last.folder) == last.seal)
        {
            return Ok(last);
        }
        self.made += 1;
        let path = match &self.kind {
            Kind::Mounted(options) => {
                if self.made > 1 {
                    mount::unmount(MOUNT_POINT, UnmountFlags::DETACH)?;
                }
                let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
                mount::mount("tmpfs", MOUNT_POINT, "tmpfs", flags, options.as_c_str())?;
                PathBuf::from(MOUNT_POINT)
            }
            Kind::Folders(root) => {
                let path = root.join(self.made.to_string());
                fs::create_dir(&path)?;
                path
            }
        };
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let folder = rustix::fs::open(&path, flags, Mode::empty())?;
        rustix::fs::symlinkat("/dev", &folder, LINK)?;
        let is_mount = matches!(self.kind, Kind::Mounted(_));
        let seal = is_mount.then(|| Seal::of(&folder)).flatten();
        Ok(Scratch { folder, path, is_mount, baseline: 0, seal, is_sealed: false })
    }

    /// Hands the folder from `renew` over to a run.
    pub fn occupy(&self, scratch: &mut Scratch) {
        if let Kind::Folders(root) = &self.kind {
            remove(&root.join((self.made - 1).to_string()));
        }
        scratch.baseline = scratch.used();
        scratch.is_sealed = scratch.seal.is_some_and(Seal::has_set);
    }
}

impl Drop for Scratches {
    fn drop(&mut self) {
        if let Kind::Folders(root) = &self.kind {
            remove(root);
        }
    }
}

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The device on which files that are open but deleted must be counted apart, if there is one.
    pub fn shared_device(&self) -> Option<u64> {
        if self.is_mount {
            None
        } else {
            rustix::fs::fstat(&self.folder).ok().map(|stat| stat.st_dev)
        }
    }

    /// The bytes that the run's own files take.
    pub fn used(&self) -> u64 {
        let bytes = if self.is_mount {
            rustix::fs::fstatvfs(&self.folder)
                .map_or(0, |fs| (fs.f_blocks - fs.f_bfree) * fs.f_frsize)
        } else {
            let files = WalkDir::new(&self.path).into_iter().flatten();
            files.filter_map(|file| file.metadata().ok()).map(|file| file.blocks() * 512).sum()
        };
        bytes.saturating_sub(self.baseline)
    }
}

impl AsFd for Scratch {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.folder.as_fd()
    }
}

/// Removes a tree, even if the program took away permissions in it.
fn remove(root: &Path) {
    if !fs::remove_dir_all(root).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied)
    {
        return;
    }
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
        let inner = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
        folders.extend(inner.map(|entry| entry.path()));
    }
    let _ = fs::remove_dir_all(root);
}
