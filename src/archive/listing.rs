//! Opens a zip file and lists its entries, without writing anything.
//!
//! An entry's `path` is always relative and has no `..`, so it is safe to join to a folder. An
//! entry that must not be written as a plain file has an [`EntryDefect`] for `unpacking` to act on.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use super::error::ArchiveError::{self, Outside, Unsupported};
use super::repacking::{ArchiveLimits, as_zip};
use crate::text::guess_encoding;

pub type ZipReader = ZipArchive<BufReader<File>>;

/// An open zip file with the list of its entries.
pub struct Archive {
    pub(super) path: PathBuf,
    pub(super) reader: ZipReader,
    /// The entries, each at the index that it has in the zip file.
    pub entries: Vec<Entry>,
}

/// A file, folder or link in an archive.
pub struct Entry {
    /// The decoded name, for messages. It may be absolute or hold `..`.
    pub name: String,
    /// The name without any root, drive letter, `.` or `..`.
    pub path: PathBuf,
    /// The unpacked size in bytes, as the archive declares it.
    pub size: u64,
    pub is_folder: bool,
    pub defect: Option<EntryDefect>,
}

/// The reason why an entry cannot be written as a plain file.
#[derive(Clone, Copy, PartialEq)]
pub enum EntryDefect {
    /// The name is absolute or holds `..`.
    Outside,
    /// The entry is encrypted.
    Encrypted,
    /// The entry is a symbolic link.
    Link,
    /// An earlier file has the same path.
    DuplicatePath,
}

impl Entry {
    /// Returns the error that reports the entry's defect, if it has one.
    pub fn error(&self) -> Option<ArchiveError> {
        let name = &self.name;
        Some(match self.defect? {
            EntryDefect::Outside => Outside(name.clone()),
            EntryDefect::Encrypted => Unsupported("it needs a password".to_owned()),
            EntryDefect::Link => Unsupported(format!("its entry `{name}` is a symbolic link")),
            EntryDefect::DuplicatePath => {
                Unsupported(format!("it holds two files with one name, `{name}`"))
            }
        })
    }
}

impl Archive {
    /// Opens and lists the archive at `path`, whatever its name. A zip is refused only for its number
    /// of entries, since the caller can read their sizes before it unpacks any.
    pub fn open(path: &Path, limits: ArchiveLimits) -> Result<Self, ArchiveError> {
        // Opening a named pipe would wait for a writer.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file").into());
        }
        let max_entries = limits.max_entries;
        let reader = ZipArchive::new(BufReader::new(as_zip(File::open(path)?, limits)?))?;
        if reader.len() > max_entries {
            return Err(Unsupported(format!("it holds more than {max_entries} entries")));
        }
        // The reader keeps one entry for each raw name, so a duplicate could not even be listed.
        if reader.has_duplicate_names() {
            return Err(Unsupported("it holds two files with one name".to_owned()));
        }
        let entries = list_entries(&reader)?;
        Ok(Self { path: path.to_owned(), reader, entries })
    }
}

fn list_entries(reader: &ZipReader) -> Result<Vec<Entry>, ArchiveError> {
    // One name is too short to guess an encoding from, and one system wrote them all.
    let legacy_names: Vec<_> =
        reader.file_names_raw().filter(|name| str::from_utf8(name).is_err()).collect();
    let legacy_encoding = guess_encoding(&legacy_names.join(&b'\n'));

    let mut entries = Vec::new();
    let mut file_paths = HashSet::new();
    for index in 0..reader.len() {
        let header = reader.by_index_data(index)?;
        let name = decode_name(header.name_raw(), legacy_encoding);
        let has_drive = name.get(1..3) == Some(":/");
        let parts = name.split('/').skip(usize::from(has_drive));
        let path: PathBuf = parts.filter(|part| !matches!(*part, "" | "." | "..")).collect();
        let is_folder = name.ends_with('/') || path.as_os_str().is_empty();

        // Some packers add an entry named `/` for the top of the archive, which is harmless.
        let is_absolute = has_drive || (name.starts_with('/') && name != "/");
        let defect = if is_absolute || name.split('/').any(|part| part == "..") {
            Some(EntryDefect::Outside)
        } else if header.encrypted() {
            Some(EntryDefect::Encrypted)
        } else if header.is_symlink() {
            Some(EntryDefect::Link)
        } else if !is_folder && !file_paths.insert(path.clone()) {
            Some(EntryDefect::DuplicatePath)
        } else {
            None
        };
        entries.push(Entry { name, path, size: header.size(), is_folder, defect });
    }
    Ok(entries)
}

/// Decodes a name as UTF-8 if it is valid as that, and otherwise in `legacy_encoding`.
fn decode_name(raw: &[u8], legacy_encoding: &'static Encoding) -> String {
    let encoding = if str::from_utf8(raw).is_ok() { UTF_8 } else { legacy_encoding };
    let (name, _had_errors) = encoding.decode_without_bom_handling(raw);
    normalise_name(&name)
}

/// Returns `name` as composed Unicode with forward slashes. This must follow decoding, since the
/// byte of a backslash can be half of a character in a legacy encoding.
pub fn normalise_name(name: &str) -> String {
    name.replace('\\', "/").nfc().collect()
}
