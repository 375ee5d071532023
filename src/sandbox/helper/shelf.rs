//! Shows one build at a time as `/program`, so that a cell can serve many submissions.
//!
//! The store of all builds is mounted in the cell and then covered. Only the helper, which opened
//! it beforehand, can still reach it.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use rustix::mount::{self, UnmountFlags};

use super::root;
use crate::sandbox::Mount;

pub const MOUNT_POINT: &str = "/program";
const COVERED: &str = "/.store";

pub struct Shelf {
    store: OwnedFd,
    host_path: PathBuf,
    shown: Option<OsString>,
}

impl Shelf {
    /// Needs the host's files, so it comes before the root is finished.
    pub fn new(store: &Path) -> io::Result<Self> {
        root::show(&Mount { host: store.to_owned(), inside: COVERED.into() })?;
        let opened = rustix::fs::open(COVERED, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        root::empty_folder(Path::new(COVERED))?;
        fs::create_dir(MOUNT_POINT)?;
        Ok(Self { store: opened, host_path: store.to_owned(), shown: None })
    }

    pub fn show(&mut self, build: &Option<OsString>) -> io::Result<()> {
        if self.shown == *build {
            return Ok(());
        }
        if self.shown.take().is_some() {
            mount::unmount(MOUNT_POINT, UnmountFlags::DETACH)?;
        }
        if let Some(folder) = build {
            let name = Path::new(folder).strip_prefix(&self.host_path).map_err(io::Error::other)?;
            // The new mount is read-only because the one that it is taken from is.
            mount::mount_bind(
                Path::new(&format!("/proc/self/fd/{}", self.store.as_raw_fd())).join(name),
                MOUNT_POINT,
            )?;
            self.shown.clone_from(build);
        }
        Ok(())
    }
}
