//! The working folder of one run, as Tribunal reaches it from outside.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Component, Path, PathBuf};

use rustix::fs::{
    AtFlags, Mode, OFlags, ResolveFlags, chmodat, fchmod, mkdirat, openat, openat2, unlinkat,
};
use rustix::io::Errno;

/// Programs may run under another user id.
const OPEN_TO_ALL: Mode = Mode::from_raw_mode(0o777);

#[derive(Debug)]
pub struct Scratch(pub(super) OwnedFd);

impl Scratch {
    /// A path to the folder. After a run it holds whatever the program left, so links in it must
    /// not be followed.
    pub fn path(&self) -> PathBuf {
        PathBuf::from(format!("/proc/self/fd/{}/.", self.0.as_raw_fd()))
    }

    /// Adds a file, before the run, that the program may read, change and execute.
    pub fn put(&self, name: &Path, mut contents: impl Read) -> io::Result<()> {
        self.make_way(name)?;
        name.parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .map_or(Ok(()), |folder| self.put_folder(folder))?;
        let flags =
            OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut file = File::from(openat(&self.0, name, flags, OPEN_TO_ALL)?);
        fchmod(&file, OPEN_TO_ALL)?;
        io::copy(&mut contents, &mut file).map(drop)
    }

    /// Adds a folder, before the run, that the program may write to.
    pub fn put_folder(&self, name: &Path) -> io::Result<()> {
        self.make_way(name)?;
        let mut path = PathBuf::new();
        for part in name {
            path.push(part);
            match mkdirat(&self.0, &path, OPEN_TO_ALL) {
                Err(Errno::EXIST) => {}
                made => {
                    made.and_then(|()| chmodat(&self.0, &path, OPEN_TO_ALL, AtFlags::empty()))?
                }
            }
        }
        Ok(())
    }

    /// The folder starts with one link, `dev`, and nothing may be written through it.
    fn make_way(&self, name: &Path) -> io::Result<()> {
        if !name.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(io::Error::other("the name leads outside the working folder"));
        }
        if name.starts_with("dev") && self.path().join("dev").is_symlink() {
            unlinkat(&self.0, "dev", AtFlags::empty())?;
        }
        Ok(())
    }

    /// A regular file that the run left, reached through no link.
    pub fn open(&self, name: &Path) -> Option<File> {
        self.open_any(name).filter(|file| file.metadata().is_ok_and(|metadata| metadata.is_file()))
    }

    /// The names in a folder that the run left.
    pub fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let Some(folder) = self.open_any(folder) else { return Vec::new() };
        let entries =
            fs::read_dir(format!("/proc/self/fd/{}", folder.as_raw_fd())).into_iter().flatten();
        entries.flatten().map(|entry| entry.file_name().into()).collect()
    }

    fn open_any(&self, name: &Path) -> Option<File> {
        // Opening a named pipe would otherwise wait for a writer.
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        openat2(
            &self.0,
            name,
            flags,
            Mode::empty(),
            ResolveFlags::BENEATH | ResolveFlags::NO_SYMLINKS,
        )
        .ok()
        .map(File::from)
    }
}
