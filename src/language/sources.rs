//! Reads a submission's files from disk into memory.
//!
//! A submission is untrusted, so the number and the total size of its files are bounded. A link in
//! a folder is followed only to a file inside that folder, so that it cannot bring in an answer or
//! somebody else's work.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::BuildError;
use super::documents::{is_notebook, notebook_script, notebook_script_name};
use super::ignored::{environments_among, has_ignored_name, is_environment};
use crate::archive::{Archive, ArchiveError, ArchiveLimits, EntryDefect, is_archive};
use crate::text::decode;
use crate::units::ByteSize;

const MAX_FILES: usize = 2000;
/// The largest total size of a submission's files.
pub const MAX_SIZE: ByteSize = ByteSize::mib(64);

/// The limits on an archive, including its entries that are ignored.
const ARCHIVE_LIMITS: ArchiveLimits =
    ArchiveLimits { max_entries: 100_000, max_size: ByteSize::mib(256) };

/// One file that goes into a build. It may be code or data.
#[derive(Clone, Debug, PartialEq)]
pub struct SourceFile {
    /// The file's path within the submission, which is relative and has no `..`.
    pub name: PathBuf,
    pub contents: Vec<u8>,
}

impl SourceFile {
    pub fn new(name: impl Into<PathBuf>, contents: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), contents: contents.into() }
    }

    /// Reads the contents as UTF-8, to which `staging.rs` converts code.
    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.contents)
    }

    /// Returns a copy whose contents are in UTF-8.
    pub fn decoded(&self) -> Self {
        Self::new(&self.name, decode(&self.contents).into_owned())
    }

    /// Returns the file's name without its folders and its extension.
    pub fn stem(&self) -> Cow<'_, str> {
        self.name.file_stem().unwrap_or_default().to_string_lossy()
    }

    /// Counts the parts of the file's path, so a file at the top has depth 1.
    pub fn depth(&self) -> usize {
        self.name.components().count()
    }
}

/// Reads one file, or the files of a folder or an archive in order of name. A notebook is read as a
/// script.
pub fn read_files(path: &Path) -> Result<Vec<SourceFile>, BuildError> {
    let unreadable = |error: io::Error| BuildError::cannot_read(path, error);
    let root = path.canonicalize().map_err(unreadable)?;
    let mut files = if root.is_dir() {
        let files = read_folder(path, &root)?;
        match &files[..] {
            [only] if is_archive(&only.name) => return read_files(&path.join(&only.name)),
            _ => files,
        }
    } else if is_archive(path) && root.is_file() {
        read_zip(path).map_err(|error| BuildError::cannot_read(path, error))?
    } else {
        let mut bytes_left = MAX_SIZE.0;
        let contents = read_within(&root, &mut bytes_left).map_err(unreadable)?;
        vec![SourceFile::new(path.file_name().unwrap_or_default(), contents)]
    };
    let is_alone = files.len() == 1;
    for file in files.iter_mut().filter(|file| is_notebook(&file.name)) {
        match notebook_script(&file.contents) {
            Ok(script) => *file = SourceFile::new(notebook_script_name(&file.name), script),
            Err(cause) if is_alone => return Err(BuildError::cannot_read(path, cause)),
            Err(_) => {}
        }
    }
    files.sort_by_key(|file| file.name.clone());

    // Unpacking an archive often wraps a project in one more folder.
    while has_one_top_folder(&files) {
        for file in &mut files {
            file.name = file.name.iter().skip(1).collect();
        }
    }
    Ok(files)
}

/// Reads the folder `path`, whose path without links is `root`.
fn read_folder(path: &Path, root: &Path) -> Result<Vec<SourceFile>, BuildError> {
    let is_ignored = |entry: &DirEntry| {
        has_ignored_name(entry.path())
            || (entry.file_type().is_dir() && is_environment(entry.path()))
    };
    let entries = WalkDir::new(root)
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry));
    let mut files = Vec::new();
    let mut bytes_left = MAX_SIZE.0;
    for (count, entry) in entries.enumerate() {
        let entry = entry.map_err(|error| BuildError::cannot_read(path, error))?;
        if count > MAX_FILES {
            return Err(BuildError::cannot_read(path, too_many_files()));
        }
        let target = if entry.path_is_symlink() {
            let target = entry.path().canonicalize().ok();
            target.filter(|target| target.starts_with(root) && target.is_file())
        } else {
            entry.file_type().is_file().then(|| entry.path().to_owned())
        };
        if let Ok(name) = entry.path().strip_prefix(root)
            && let Some(target) = target
        {
            let contents = read_within(&target, &mut bytes_left)
                .map_err(|error| BuildError::cannot_read(&path.join(name), error))?;
            files.push(SourceFile::new(name, contents));
        }
    }
    Ok(files)
}

fn read_zip(path: &Path) -> Result<Vec<SourceFile>, ArchiveError> {
    let mut zip = Archive::open(path, ARCHIVE_LIMITS)?;
    let environments = environments_among(zip.entries.iter().map(|entry| &*entry.path));
    let is_ignored = |path: &Path| {
        !path.as_os_str().is_empty() && (has_ignored_name(path) || environments.contains(path))
    };
    let mut files = Vec::new();
    let mut bytes_left = MAX_SIZE.0;
    for index in 0..zip.entries.len() {
        let entry = &zip.entries[index];
        let is_link = entry.defect == Some(EntryDefect::Link);
        if entry.is_folder || is_link || entry.path.ancestors().any(is_ignored) {
            continue;
        }
        if files.len() == MAX_FILES {
            return Err(too_many_files().into());
        }
        bytes_left = bytes_left.checked_sub(entry.size).ok_or_else(too_large)?;
        let name = entry.path.clone();
        files.push(SourceFile::new(name, zip.read_entry(index)?));
    }
    Ok(files)
}

fn too_many_files() -> io::Error {
    io::Error::other(format!("it holds over {MAX_FILES} files; hand in only the sources"))
}

fn too_large() -> io::Error {
    io::Error::other(format!("the submission is larger than {MAX_SIZE}; hand in only the sources"))
}

/// Tells whether every file lies under the same top-level folder.
fn has_one_top_folder(files: &[SourceFile]) -> bool {
    let Some(top) = files.first().and_then(|file| file.name.iter().next()) else { return false };
    files.iter().all(|file| file.depth() > 1 && file.name.starts_with(top))
}

/// Reads a regular file, and subtracts its size from `bytes_left`.
fn read_within(path: &Path, bytes_left: &mut u64) -> io::Result<Vec<u8>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    *bytes_left = bytes_left.checked_sub(metadata.len()).ok_or_else(too_large)?;
    read_start(path, metadata.len())
}

/// Reads at most the first `max_bytes` of a file.
pub fn read_start(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut contents = Vec::with_capacity(max_bytes as usize);
    File::open(path)?.take(max_bytes).read_to_end(&mut contents)?;
    Ok(contents)
}
