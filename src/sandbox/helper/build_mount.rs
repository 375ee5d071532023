//! Shows one build (the folder of a compiled program) at a time as `/program`, so that a cell with
//! namespaces can serve many submissions without any of them seeing another.
//!
//! The folder of all builds is mounted in the cell and then covered with an empty folder. Only the
//! helper, which opened it beforehand, can still reach it.

use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{AtFlags, Mode, OFlags, open, statat};
use rustix::mount::{UnmountFlags, mount_bind, unmount};

use super::rootfs;
use crate::sandbox::{Mount, host};

/// Where a program finds its own build.
pub const BUILD_MOUNT_POINT: &str = "/program";
/// Where the folder of all builds is mounted and covered.
const COVERED_MOUNT_POINT: &str = "/.store";

pub struct BuildMount {
    /// The covered folder of all builds.
    builds_fd: OwnedFd,
    /// The host's path of that folder.
    builds_path: PathBuf,
    /// The inode of the build that is shown. A path would not do, since a build that is evicted and
    /// made again is another folder at the same path. The mount keeps the inode from being reused.
    shown_inode: Option<u64>,
}

impl BuildMount {
    /// Mounts and covers the folder of all builds. The host's tree must still be mounted.
    pub fn new(builds_path: PathBuf) -> io::Result<Self> {
        let mount = Mount { host: builds_path, inside: COVERED_MOUNT_POINT.into() };
        rootfs::bind_read_only(&mount)?;
        let builds_fd = open(COVERED_MOUNT_POINT, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        rootfs::mount_empty_folder(COVERED_MOUNT_POINT)?;
        fs::create_dir(BUILD_MOUNT_POINT)?;
        Ok(Self { builds_fd, builds_path: mount.host, shown_inode: None })
    }

    /// Shows the build that has this path on the host, or no build, in place of the last one.
    pub fn show(&mut self, build: Option<&Path>) -> io::Result<()> {
        let Some(build) = build else { return self.unmount() };
        let name = build.strip_prefix(&self.builds_path).map_err(io::Error::other)?;
        let inode = statat(&self.builds_fd, name, AtFlags::empty())?.st_ino;
        if self.shown_inode != Some(inode) {
            self.unmount()?;
            // The new mount is read-only because the one that it is taken from is.
            mount_bind(host::path_of(&self.builds_fd).join(name), BUILD_MOUNT_POINT)?;
            self.shown_inode = Some(inode);
        }
        Ok(())
    }

    fn unmount(&mut self) -> io::Result<()> {
        if self.shown_inode.take().is_some() {
            unmount(BUILD_MOUNT_POINT, UnmountFlags::DETACH)?;
        }
        Ok(())
    }
}
