//! Tribunal's access, from outside a cell, to the scratch folder of one run, which is the only
//! place that the program can write to.
//!
//! Before the run, Tribunal puts files in the folder. After the run, the folder holds whatever the
//! program left, so reading from it follows no link and opens nothing outside it.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{self, AtFlags, Mode, OFlags, ResolveFlags};
use rustix::io::Errno;

use super::host::{folder_entries, path_of};

/// The mode of everything that Tribunal adds, since programs may run as another user.
const OPEN_TO_ALL: Mode = Mode::from_raw_mode(0o777);

/// An open scratch folder, as the cell's helper sent it.
#[derive(Debug)]
pub struct Scratch(pub(super) OwnedFd);

impl Scratch {
    /// Returns a path to the folder. The caller must not follow links that a program left in it.
    pub fn path(&self) -> PathBuf {
        path_of(&self.0).join(".")
    }

    /// Adds a file, before the run, that the program may read, change and execute.
    pub(super) fn add_file(&self, name: &Path, contents: impl Read) -> io::Result<()> {
        self.add_with_mode(name, contents, OPEN_TO_ALL)
    }

    /// Adds a file, before the run, that the program may read and change.
    pub(super) fn add_text_file(&self, name: &Path, contents: &[u8]) -> io::Result<()> {
        self.add_with_mode(name, contents, Mode::from_raw_mode(0o666))
    }

    fn add_with_mode(&self, name: &Path, mut contents: impl Read, mode: Mode) -> io::Result<()> {
        self.prepare_name(name)?;
        if let Some(parent) = name.parent() {
            self.add_folder(parent)?;
        }
        let flags =
            OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut file = File::from(fs::openat(&self.0, name, flags, mode)?);
        // The umask has narrowed the mode that the file was created with.
        fs::fchmod(&file, mode)?;
        io::copy(&mut contents, &mut file).map(drop)
    }

    /// Adds a folder and its parents, before the run, that the program may write to.
    pub(super) fn add_folder(&self, name: &Path) -> io::Result<()> {
        self.prepare_name(name)?;
        let mut path = PathBuf::new();
        for component in name {
            path.push(component);
            match fs::mkdirat(&self.0, &path, OPEN_TO_ALL) {
                Ok(()) => fs::chmodat(&self.0, &path, OPEN_TO_ALL, AtFlags::empty())?,
                Err(Errno::EXIST) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    /// Makes sure that writing to `name` stays inside the folder. A fresh folder holds one link,
    /// `dev`, which is removed if the name would lead through it.
    fn prepare_name(&self, name: &Path) -> io::Result<()> {
        if !name.components().all(|component| matches!(component, Component::Normal(_))) {
            return Err(io::Error::other("the name leads outside the working folder"));
        }
        if name.starts_with("dev") {
            self.remove_dev_link()?;
        }
        Ok(())
    }

    pub(super) fn remove_dev_link(&self) -> io::Result<()> {
        if self.path().join("dev").is_symlink() {
            fs::unlinkat(&self.0, "dev", AtFlags::empty())?;
        }
        Ok(())
    }

    /// Opens a regular file that the run left. Returns `None` for anything else, such as a link.
    pub fn open(&self, name: &Path) -> Option<File> {
        let file = File::from(self.open_beneath(name)?);
        file.metadata().ok()?.is_file().then_some(file)
    }

    /// Returns the names in a folder that the run left, or none if there is no such folder.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let Some(folder) = self.open_beneath(folder) else { return Vec::new() };
        folder_entries(path_of(&folder)).map(|entry| entry.file_name().into()).collect()
    }

    fn open_beneath(&self, name: &Path) -> Option<OwnedFd> {
        // Without NONBLOCK, opening a named pipe would wait for a writer.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let resolve = ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS;
        fs::openat2(&self.0, name, flags, Mode::empty(), resolve).ok()
    }
}
