//! Writes the entries of a zip file into a folder in the cache, named by the zip file's contents.
//! Apart from the calls of [`Cache::entry`], an "entry" here is a member of the zip file.
//!
//! Files are only ever created, never overwritten, and links are made last. So nothing is written
//! through a link. A file that proves longer than the archive declared is an error.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Path, PathBuf};

use super::error::ArchiveError::{self, Damaged, Unsupported};
use super::file_names::is_os_metadata;
use super::listing::{Archive, Entry, EntryDefect, ZipReader, normalise_name};
use super::repacking::ArchiveLimits;
use crate::cache::{Cache, Key};
use crate::text::decode;

/// The longest target that Linux allows a link to have.
const MAX_LINK_BYTES: u64 = 4095;

/// Unpacks the whole archive at `path` and returns its folder in the cache. Empty folders and an
/// operating system's own files are left out. Every entry is checked before any is written.
pub fn extract(path: &Path, limits: ArchiveLimits, cache: &Cache) -> Result<PathBuf, ArchiveError> {
    let Archive { mut reader, entries, .. } = Archive::open(path, limits)?;
    let mut files = Vec::new();
    let mut links = Vec::new();
    let mut total_size = 0_u64;
    for (index, entry) in entries.iter().enumerate() {
        let is_unwanted = entry.is_folder
            || entry.path.iter().any(|part| is_os_metadata(part.as_encoded_bytes()));
        // A name that points outside refuses the archive even if the entry is not wanted.
        if is_unwanted && entry.defect != Some(EntryDefect::Outside) {
            continue;
        }
        if entry.defect == Some(EntryDefect::Link) {
            links.push((entry, read_link_target(&mut reader, index, entry)?));
            continue;
        }
        if let Some(error) = entry.error() {
            return Err(error);
        }
        total_size = total_size.saturating_add(entry.size);
        if total_size > limits.max_size.0 {
            return Err(Unsupported(format!("it unpacks to more than {}", limits.max_size)));
        }
        files.push((index, entry));
    }

    cache.entry(Key::of("zip").file(path)?.finish(), |folder| {
        for (index, entry) in files {
            write_file(&mut reader, index, entry, folder)?;
        }
        // Every folder exists before any link does, so that none is made through a link.
        for (entry, _) in &links {
            create_parent(&folder.join(&entry.path))?;
        }
        for (entry, target) in links {
            symlink(target, folder.join(&entry.path)).map_err(|error| entry_error(entry, error))?;
        }
        Ok(())
    })
}

impl Archive {
    /// Reads the entry at `index` into memory. The caller must have checked its declared size.
    pub fn read_entry(&mut self, index: usize) -> Result<Vec<u8>, ArchiveError> {
        let entry = &self.entries[index];
        if let Some(error) = entry.error() {
            return Err(error);
        }
        let mut bytes = Vec::new();
        let mut contents = self.reader.by_index(index)?.take(entry.size.saturating_add(1));
        let size = contents.read_to_end(&mut bytes).map_err(|error| entry_error(entry, error))?;
        check_size(entry, size as u64)?;
        Ok(bytes)
    }

    /// Unpacks the entries at `indices`. Returns their folder in the cache and, by index, the
    /// reason why any of them is missing from it: one bad entry does not cost the others.
    pub fn extract_entries(
        &mut self,
        indices: &[usize],
        cache: &Cache,
    ) -> io::Result<(PathBuf, BTreeMap<usize, String>)> {
        let index_bytes: Vec<_> = indices.iter().flat_map(|index| index.to_le_bytes()).collect();
        let key = Key::of("part of a zip").file(&self.path)?.part(index_bytes).finish();
        let cached = cache.entry(key, |folder| {
            // The reasons are cached beside the files, since a later call does not unpack again.
            let mut reasons = BTreeMap::new();
            for &index in indices {
                let entry = &self.entries[index];
                match write_file(&mut self.reader, index, entry, &folder.join("files")) {
                    Ok(()) => {}
                    // A failure of the machine, such as a full disk, must not be cached.
                    Err(ArchiveError::Io(error)) if !is_caused_by_name(&error) => {
                        return Err(error);
                    }
                    Err(error) => {
                        reasons.insert(index, error.to_string());
                    }
                }
            }
            fs::write(folder.join("faults"), serde_json::to_vec(&reasons)?)
        })?;
        let reasons = serde_json::from_slice(&fs::read(cached.join("faults"))?)?;
        Ok((cached.join("files"), reasons))
    }
}

/// Returns whether a file could not be made because its name is invalid or clashes with another's.
fn is_caused_by_name(error: &io::Error) -> bool {
    use ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory};
    matches!(error.kind(), AlreadyExists | InvalidFilename | IsADirectory | NotADirectory)
}

/// Returns the target to give the link `entry`, or an error if it leads outside the archive.
///
/// The target is rewritten to climb to the top of the archive through the link's own real folders,
/// and then only to descend. No chain of such links can leave the archive.
fn read_link_target(
    reader: &mut ZipReader,
    index: usize,
    entry: &Entry,
) -> Result<PathBuf, ArchiveError> {
    let mut bytes = Vec::new();
    reader.by_index(index)?.take(MAX_LINK_BYTES).read_to_end(&mut bytes)?;
    let target = normalise_name(&decode(&bytes));

    let link_folder = entry.path.parent().unwrap_or(Path::new(""));
    let mut path_from_top = link_folder.to_owned();
    let mut stays_inside = !target.starts_with('/');
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => stays_inside &= path_from_top.pop(),
            name => path_from_top.push(name),
        }
    }
    if !stays_inside {
        let name = &entry.name;
        return Err(Unsupported(format!("its link `{name}` leads outside it, to `{target}`")));
    }
    let path_to_top: PathBuf = link_folder.iter().map(|_| "..").collect();
    Ok(Path::new(".").join(path_to_top).join(path_from_top))
}

/// Writes `entry`, which is at `index` in the archive, under `folder`. An entry with a defect is
/// refused.
fn write_file(
    reader: &mut ZipReader,
    index: usize,
    entry: &Entry,
    folder: &Path,
) -> Result<(), ArchiveError> {
    if let Some(error) = entry.error() {
        return Err(error);
    }
    let contents = reader.by_index(index)?;
    // Of the archive's permissions, only the right to execute is kept.
    let mode = 0o644 | (contents.unix_mode().unwrap_or(0) & 0o111);
    // The limits were checked against declared sizes, so at most one byte more is unpacked.
    let contents = contents.take(entry.size.saturating_add(1));
    let size = create_file(&folder.join(&entry.path), mode, contents)
        .map_err(|error| entry_error(entry, error))?;
    check_size(entry, size)
}

fn check_size(entry: &Entry, size: u64) -> Result<(), ArchiveError> {
    if size != entry.size {
        return Err(Damaged(format!("entry `{}` has a wrong size", entry.path.display())));
    }
    Ok(())
}

/// Creates a file that must not exist yet, and returns the number of bytes written to it.
fn create_file(path: &Path, mode: u32, mut contents: impl Read) -> io::Result<u64> {
    create_parent(path)?;
    let mut file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    io::copy(&mut contents, &mut file)
}

fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

/// Adds the entry's name to an error from unpacking it, and blames the archive for bad data.
fn entry_error(entry: &Entry, error: io::Error) -> ArchiveError {
    let message = format!("entry `{}`: {error}", entry.path.display());
    match error.kind() {
        ErrorKind::InvalidData | ErrorKind::InvalidInput | ErrorKind::UnexpectedEof => {
            Damaged(message)
        }
        kind => io::Error::new(kind, message).into(),
    }
}
