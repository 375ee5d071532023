//! A fresh working folder for every run.

use std::fs::{self, Permissions};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};
use walkdir::WalkDir;
use walkdir::os::unix::MetadataExt;

/// The source of a cell's scratch folders: numbered folders in a private temporary one.
pub struct Scratches {
    root: PathBuf,
    made: u64,
}

/// The scratch folder of a run that is under way.
pub struct Occupied {
    path: PathBuf,
    /// What Tribunal put there before the run.
    baseline: u64,
}

impl Scratches {
    pub fn in_temporary_folder() -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        builder.prefix("tribunal-").permissions(Permissions::from_mode(0o700));
        Ok(Self { root: builder.tempdir()?.keep(), made: 0 })
    }

    fn path(&self, number: u64) -> PathBuf {
        self.root.join(number.to_string())
    }

    /// Makes the folder for the next run. The last one stays readable until that run starts.
    pub fn renew(&mut self) -> io::Result<OwnedFd> {
        self.made += 1;
        let path = self.path(self.made);
        fs::create_dir(&path)?;
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let folder = rustix::fs::open(&path, flags, Mode::empty())?;
        // Many Node.js solutions read `dev/stdin`, without the leading slash.
        rustix::fs::symlinkat("/dev", &folder, "dev")?;
        Ok(folder)
    }

    /// Hands the folder from `renew` over to a run.
    pub fn occupy(&self, _folder: OwnedFd) -> Occupied {
        remove(&self.path(self.made - 1));
        let mut scratch = Occupied { path: self.path(self.made), baseline: 0 };
        scratch.baseline = scratch.used();
        scratch
    }
}

impl Drop for Scratches {
    fn drop(&mut self) {
        remove(&self.root);
    }
}

impl Occupied {
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes that the run's own files take.
    pub fn used(&self) -> u64 {
        let files = WalkDir::new(&self.path).into_iter().flatten();
        let blocks: u64 = files.filter_map(|file| file.metadata().ok()).map(|m| m.blocks()).sum();
        (blocks * 512).saturating_sub(self.baseline)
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
