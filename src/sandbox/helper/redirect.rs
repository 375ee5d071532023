//! Gives a run under Landlock the files that namespaces would give it by mounting: a `/tmp` and a
//! `/dev/shm` that lead to its scratch folder, and a list of users.
//!
//! The helper carries out the calls that open, make, move or remove such a file. It is not bound by
//! Landlock, so it follows no link and no `..`. Calls that only look at a file, such as `stat`, are
//! too many to hold, and still see the host's folder. So a run that makes a file there and then
//! fails gets JE.

use std::ffi::{OsStr, OsString, c_long};
use std::io::{self, Seek, Write};
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use rustix::fs::{self, AtFlags, FileType, Mode, OFlags, RenameFlags};
use rustix::io::Errno;

use super::notification::{Answer, HeldCall};
use super::scratch::ScratchFolder;
use super::users;
use crate::sandbox::Obstacle;

const TEMPORARY_FOLDERS: [&str; 2] = ["/tmp", "/dev/shm"];
/// The C library's semaphores are files with this prefix, on which it makes only held calls.
const SEMAPHORE_PREFIX: &[u8] = b"sem.";
/// Every JVM tries to publish statistics in a folder with this prefix, and does well without it.
const JVM_STATISTICS_PREFIX: &[u8] = b"hsperfdata_";

/// The calls that [`Redirect::answer`] must be given.
#[rustfmt::skip]
pub const HELD_CALLS: &[c_long] = &[
    libc::SYS_openat, libc::SYS_mkdirat, libc::SYS_unlinkat, libc::SYS_linkat, libc::SYS_renameat2,
    libc::SYS_symlinkat, libc::SYS_mknodat, libc::SYS_chdir, libc::SYS_bind,
    #[cfg(not(target_arch = "riscv64"))] SYS_RENAMEAT,
];
/// The older forms of those calls, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
pub const OLDER_HELD_CALLS: &[c_long] = &[
    libc::SYS_open, libc::SYS_creat, libc::SYS_mkdir, libc::SYS_unlink, libc::SYS_rmdir,
    libc::SYS_link, libc::SYS_rename, libc::SYS_symlink, libc::SYS_mknod,
];
/// RISC-V has no such call, and not every C library names it on AArch64.
#[cfg(not(target_arch = "riscv64"))]
const SYS_RENAMEAT: c_long = if cfg!(target_arch = "x86_64") { 264 } else { 38 };

/// What a call does to the file that it names.
enum Operation {
    Open(OFlags, Mode),
    MakeFolder(Mode),
    Remove(AtFlags),
    /// These two have the index of the argument that holds the new name.
    Link(usize),
    Rename(usize, RenameFlags),
    /// The helper does not imitate the call, which then meets the host's folder.
    Other,
}

/// An entry of a folder inside the scratch folder. It need not exist.
struct Entry {
    folder: OwnedFd,
    name: OsString,
}

/// Answers the held calls of one run.
pub struct Redirect<'a> {
    scratch: &'a ScratchFolder,
    /// The host's files that the run may read.
    readable: &'a [PathBuf],
    pub obstacle: Option<Obstacle>,
}

impl<'a> Redirect<'a> {
    pub fn new(scratch: &'a ScratchFolder, readable: &'a [PathBuf]) -> Self {
        Self { scratch, readable, obstacle: None }
    }

    pub fn answer(&mut self, call: &HeldCall) -> Answer {
        if call.number == libc::SYS_bind {
            self.obstacle = Some(Obstacle::Socket);
            return Answer::Failure(Errno::PERM);
        }
        let (index, operation) = decode(call);
        let Some(path) = call.path(index) else { return Answer::Proceed };
        if let Operation::Open(flags, _) = operation
            && !flags.intersects(OFlags::WRONLY | OFlags::RDWR | OFlags::CREATE)
        {
            if let Some(answer) = self.open_user_database(&path, flags) {
                return answer;
            }
            if !self.is_in_scratch(&path) {
                return Answer::Proceed;
            }
        }
        let Some(name) = self.name_in_scratch(&path) else { return Answer::Proceed };
        self.carry_out(call, operation, name).unwrap_or_else(|error| {
            // These errors are those of a link that was not followed, or a call that was not made.
            if matches!(error, Errno::LOOP | Errno::NOTDIR | Errno::PERM) {
                self.obstacle = Some(Obstacle::TemporaryFolder);
            }
            Answer::Failure(error)
        })
    }

    fn open_user_database(&self, path: &Path, flags: OFlags) -> Option<Answer> {
        let index = users::DATABASES.iter().position(|database| path == Path::new(database))?;
        if self.is_readable(path) {
            return None;
        }
        let write = || -> io::Result<OwnedFd> {
            let mut file = tempfile::tempfile_in(&self.scratch.path)?;
            file.write_all(users::current_databases(&self.scratch.path)[index].as_bytes())?;
            file.rewind()?;
            Ok(file.into())
        };
        Some(Answer::Opened {
            file: write().ok()?,
            closes_on_exec: flags.contains(OFlags::CLOEXEC),
        })
    }

    fn is_readable(&self, path: &Path) -> bool {
        self.readable.iter().any(|tree| path.starts_with(tree))
    }

    /// Whether `path` is a temporary folder, or goes through an entry that the scratch folder has.
    /// Any other path may name a build or a toolchain that really lies in the host's `/tmp`.
    fn is_in_scratch(&self, path: &Path) -> bool {
        let Some((_, name)) = split_temporary(path) else { return false };
        let first = name.iter().next().unwrap_or(OsStr::new("."));
        fs::statat(&self.scratch.fd, first, AtFlags::SYMLINK_NOFOLLOW).is_ok()
    }

    /// Returns the name in the scratch folder that `path` stands for, if it stands for one.
    fn name_in_scratch<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let (folder, name) = split_temporary(path)?;
        if let Some(first) = name.iter().next() {
            // The scratch folder itself usually lies in the host's `/tmp`.
            let top = folder.join(first);
            let leads_to_scratch = self.scratch.path.starts_with(&top)
                || self.scratch.path.canonicalize().is_ok_and(|real| real.starts_with(&top));
            if leads_to_scratch || first.as_bytes().starts_with(JVM_STATISTICS_PREFIX) {
                return None;
            }
        }
        (!self.is_readable(path)).then_some(name)
    }

    fn carry_out(
        &mut self,
        call: &HeldCall,
        operation: Operation,
        name: &Path,
    ) -> Result<Answer, Errno> {
        let entry = self.entry(name)?;
        match operation {
            Operation::Open(flags, mode) => {
                let file = entry.open(flags, mode)?;
                if flags.contains(OFlags::CREATE) {
                    self.record_creation(&entry);
                }
                return Ok(Answer::Opened {
                    file,
                    closes_on_exec: flags.contains(OFlags::CLOEXEC),
                });
            }
            Operation::MakeFolder(mode) => {
                fs::mkdirat(&entry.folder, &entry.name, mode)?;
                self.record_creation(&entry);
            }
            Operation::Remove(flags) => fs::unlinkat(&entry.folder, &entry.name, flags)?,
            Operation::Link(index) => {
                let new = self.new_entry(call, index)?;
                fs::linkat(&entry.folder, &entry.name, &new.folder, &new.name, AtFlags::empty())?;
                self.record_creation(&new);
            }
            Operation::Rename(index, flags) => {
                let new = self.new_entry(call, index)?;
                fs::renameat_with(&entry.folder, &entry.name, &new.folder, &new.name, flags)?;
                self.record_creation(&new);
            }
            Operation::Other => {
                self.obstacle = Some(Obstacle::TemporaryFolder);
                return Ok(Answer::Proceed);
            }
        }
        Ok(Answer::Success)
    }

    fn record_creation(&mut self, entry: &Entry) {
        if !entry.name.as_bytes().starts_with(SEMAPHORE_PREFIX) {
            self.obstacle = Some(Obstacle::TemporaryFolder);
        }
    }

    /// Returns the entry that the argument at `index` names, which must be in a temporary folder.
    fn new_entry(&self, call: &HeldCall, index: usize) -> Result<Entry, Errno> {
        let path = call.path(index).ok_or(Errno::FAULT)?;
        self.entry(self.name_in_scratch(&path).ok_or(Errno::PERM)?)
    }

    /// Walks from the scratch folder to the folder that holds `name`.
    fn entry(&self, name: &Path) -> Result<Entry, Errno> {
        if name.components().any(|component| !matches!(component, Component::Normal(_))) {
            return Err(Errno::PERM);
        }
        let mut folder = rustix::io::fcntl_dupfd_cloexec(&self.scratch.fd, 0)?;
        let flags = OFlags::PATH | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        for component in name.parent().into_iter().flatten() {
            folder = fs::openat(&folder, component, flags, Mode::empty())?;
        }
        Ok(Entry { folder, name: name.file_name().unwrap_or(OsStr::new(".")).to_owned() })
    }
}

impl Entry {
    /// Opens a regular file or a folder. Anything else might make the helper wait.
    fn open(&self, flags: OFlags, mode: Mode) -> Result<OwnedFd, Errno> {
        // The kernel hands no descriptor of this kind to another process.
        if flags.contains(OFlags::PATH) {
            return Err(Errno::PERM);
        }
        let safe_flags = flags | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = fs::openat(&self.folder, &self.name, safe_flags, mode)?;
        let kind = FileType::from_raw_mode(fs::fstat(&file)?.st_mode);
        if !kind.is_file() && !kind.is_dir() {
            return Err(Errno::PERM);
        }
        fs::fcntl_setfl(&file, flags & (OFlags::APPEND | OFlags::NONBLOCK))?;
        Ok(file)
    }
}

/// Splits a path into the temporary folder that it lies in, and the rest.
fn split_temporary(path: &Path) -> Option<(&'static Path, &Path)> {
    let mut folders = TEMPORARY_FOLDERS.into_iter().map(Path::new);
    folders.find_map(|folder| Some((folder, path.strip_prefix(folder).ok()?)))
}

/// Returns the index of the argument that holds a call's path, and what the call does. Only full
/// paths are redirected, so the folder that a relative path starts from does not matter.
fn decode(call: &HeldCall) -> (usize, Operation) {
    let bits = |index: usize| call.arguments[index] as u32;
    let mode = |index| Mode::from_raw_mode(bits(index) & 0o777);
    let open = |index| Operation::Open(OFlags::from_bits_retain(bits(index)), mode(index + 1));
    let rename = |index| Operation::Rename(index, RenameFlags::empty());
    match call.number {
        libc::SYS_openat => (1, open(2)),
        libc::SYS_mkdirat => (1, Operation::MakeFolder(mode(2))),
        libc::SYS_unlinkat => (1, Operation::Remove(AtFlags::from_bits_retain(bits(2)))),
        libc::SYS_linkat => (1, Operation::Link(3)),
        libc::SYS_renameat2 => (1, Operation::Rename(3, RenameFlags::from_bits_retain(bits(4)))),
        #[cfg(not(target_arch = "riscv64"))]
        SYS_RENAMEAT => (1, rename(3)),
        libc::SYS_symlinkat => (2, Operation::Other),
        libc::SYS_mknodat => (1, Operation::Other),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_open => (0, open(1)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_creat => {
            (0, Operation::Open(OFlags::CREATE | OFlags::WRONLY | OFlags::TRUNC, mode(1)))
        }
        #[cfg(target_arch = "x86_64")]
        libc::SYS_mkdir => (0, Operation::MakeFolder(mode(1))),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_unlink => (0, Operation::Remove(AtFlags::empty())),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_rmdir => (0, Operation::Remove(AtFlags::REMOVEDIR)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_link => (0, Operation::Link(1)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_rename => (0, rename(1)),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_symlink => (1, Operation::Other),
        _ => (0, Operation::Other),
    }
}
