//! Reads single files and whole trees for the loaders, and classifies files by their extensions.
//!
//! Reads have a size limit, and a pipe is never opened, so no problem can make loading hang.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use super::{LoadError, Result};
use crate::archive::is_os_metadata;
use crate::model::SuppliedFile;
use crate::text::decode;
use crate::units::ByteSize;

pub const HEADER_EXTENSIONS: [&str; 4] = ["h", "hh", "hpp", "hxx"];
pub const SOURCE_EXTENSIONS: [&str; 14] =
    ["c", "C", "cc", "cpp", "cxx", "c++", "java", "kt", "py", "py2", "py3", "js", "rs", "go"];
/// The largest file that is read whole, as settings or as a source.
pub const MAX_TEXT_SIZE: ByteSize = ByteSize::mib(16);
/// Links can make a few folders stand for very many files.
const MAX_FILES: usize = 100_000;

/// Returns the extension in the letter case that it has, or `""` if there is none.
pub fn extension(path: &Path) -> &str {
    path.extension().unwrap_or_default().to_str().unwrap_or_default()
}

pub fn is_source(path: &Path) -> bool {
    SOURCE_EXTENSIONS.contains(&extension(path))
}

pub fn is_header(path: &Path) -> bool {
    HEADER_EXTENSIONS.contains(&extension(path))
}

/// Whether every loader ignores this name: a hidden file, an editor's backup, or something that
/// Python or a desktop left behind.
pub fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".") || name.ends_with(b"~") || name == b"__pycache__" || is_os_metadata(name)
}

/// Reads up to `max_bytes` from the start of a regular file.
pub fn read_start(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let read = || {
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::new();
        File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|error| LoadError::Unreadable(path.to_owned(), error))
}

/// Reads a whole file as text, in whatever encoding it has.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_start(path, MAX_TEXT_SIZE.0 + 1)?;
    if bytes.len() as u64 > MAX_TEXT_SIZE.0 {
        return Err(LoadError::invalid(path, format!("it is larger than {MAX_TEXT_SIZE}")));
    }
    Ok(decode(&bytes).into_owned())
}

/// Lists the regular files under `root` that are not hidden, following links. Each is named by its
/// path from `root`, so if `root` is itself a file, it comes back with an empty name.
pub fn files_under(root: &Path) -> Result<Vec<SuppliedFile>> {
    files_under_named(root, |_| true)
}

/// Like [`files_under`], but passes over each file and folder whose name `is_wanted` refuses.
pub fn files_under_named(
    root: &Path,
    is_wanted: impl Fn(&[u8]) -> bool,
) -> Result<Vec<SuppliedFile>> {
    let mut files = all_under(root, is_wanted)?;
    files.retain(|file| file.path.is_file());
    Ok(files)
}

/// Like [`files_under`], but a pipe, socket or device is an error instead of being left out.
pub fn only_files_under(root: &Path) -> Result<Vec<SuppliedFile>> {
    let files = all_under(root, |_| true)?;
    match files.iter().find(|file| !file.path.is_file()) {
        Some(special) => Err(LoadError::NotRegularFile(special.path.clone())),
        None => Ok(files),
    }
}

/// Lists everything wanted under `root` that is neither hidden nor a folder, sorted by name.
fn all_under(root: &Path, is_wanted: impl Fn(&[u8]) -> bool) -> Result<Vec<SuppliedFile>> {
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| {
        let name = entry.file_name().as_encoded_bytes();
        entry.depth() == 0 || (!is_hidden(name) && is_wanted(name))
    });
    let mut files = Vec::new();
    for (count, entry) in entries.enumerate() {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(root).to_owned();
            match error.into_io_error() {
                Some(error) => LoadError::Unreadable(path, error),
                None => LoadError::LinkLoop(path),
            }
        })?;
        if count > MAX_FILES {
            return Err(LoadError::invalid(root, format!("it holds over {MAX_FILES} files")));
        }
        if !entry.path().is_dir() {
            let name = entry.path().strip_prefix(root).unwrap_or(entry.path()).to_owned();
            files.push(SuppliedFile { name, path: entry.into_path() });
        }
    }
    Ok(files)
}
