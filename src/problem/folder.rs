//! The listing of one folder, through which all loaders look at a problem's files.
//!
//! A listing leaves out hidden names and is sorted by bytes, so it is the same on every machine.
//! Only links cost a `stat`, which keeps a folder of many thousand cases quick to list.

use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

use super::files::{HEADER_EXTENSIONS, SOURCE_EXTENSIONS, is_hidden};
use super::{LoadError, Result, read_start};
use crate::sandbox::host;
use crate::text::{natural_cmp, visible_line};

/// The extensions of data, and of what compilers and editors leave behind.
const NON_PROGRAM_EXTENSIONS: [&str; 23] = [
    "txt", "json", "yaml", "yml", "in", "ans", "out", "log", "bin", "exe", "o", "a", "so", "class",
    "jar", "pyc", "hi", "gch", "dsym", "disabled", "bak", "orig", "iml",
];
const DOCUMENT_EXTENSIONS: [&str; 12] =
    ["md", "rst", "pdf", "html", "tex", "doc", "docx", "hwp", "png", "jpg", "svg", "desc"];
const DOCUMENT_STEMS: [&str; 5] = ["readme", "license", "licence", "notes", "todo"];

/// A folder's path and its entries, as they were when it was read.
pub struct Folder {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
}

/// A file or a folder in a listing.
#[derive(Clone, PartialEq)]
pub struct Entry {
    pub path: PathBuf,
    /// The name in lower case, since names are recognised in any letter case.
    pub lower_name: String,
    pub kind: EntryKind,
}

/// What an entry is, after following links.
#[derive(Clone, PartialEq)]
pub enum EntryKind {
    File,
    Folder,
    /// A pipe, socket or device.
    Special,
    DanglingLink,
}

impl Folder {
    pub fn read(path: &Path) -> Result<Self> {
        let path = path.to_owned();
        match read_entries(&path) {
            Ok(entries) => Ok(Self { path, entries }),
            Err(error) => Err(LoadError::Unreadable(path, error)),
        }
    }

    /// Yields every entry that is not a folder, including special files and dangling links.
    pub fn files(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_folder())
    }

    /// Yields the folders in natural order, in which `2` comes before `10`.
    pub fn folders(&self) -> impl Iterator<Item = &Entry> {
        self.in_natural_order(Entry::is_folder).into_iter()
    }

    /// Returns the entries that `is_wanted` accepts, in natural order.
    pub fn in_natural_order(&self, is_wanted: fn(&Entry) -> bool) -> Vec<&Entry> {
        let mut entries: Vec<_> = self.entries.iter().filter(|entry| is_wanted(entry)).collect();
        entries.sort_by(|a, b| natural_cmp(&a.lower_name, &b.lower_name));
        entries
    }

    /// Yields the entries that have one of these lower-case names, in the order of `names`.
    pub fn named(&self, names: &[&str]) -> impl Iterator<Item = &Entry> {
        names.iter().flat_map(|name| self.entries.iter().filter(|entry| entry.lower_name == *name))
    }

    pub fn has_any(&self, names: &[&str]) -> bool {
        self.named(names).next().is_some()
    }

    /// Returns the entry that has one of these names. It is an error if several do.
    pub fn only(&self, names: &[&str]) -> Result<Option<&Entry>> {
        at_most_one(self.named(names))
    }

    /// Lists each folder in this one that has one of these names, in the order of `names`.
    pub fn read_subfolders(&self, names: &[&str]) -> Result<Vec<Self>> {
        let subfolders = self.named(names).filter(|entry| !entry.is_file());
        subfolders.map(|entry| Self::read(&entry.path)).collect()
    }

    /// Guards a recursive walk against links that loop. `ancestors` are the real paths of the
    /// folders that the walk came through, and the result adds this folder to them.
    pub fn enter(&self, ancestors: &[PathBuf]) -> Result<Vec<PathBuf>> {
        let path = self.path.clone();
        match path.canonicalize() {
            Err(error) => Err(LoadError::Unreadable(path, error)),
            Ok(real) if ancestors.iter().any(|ancestor| ancestor.starts_with(&real)) => {
                Err(LoadError::LinkLoop(path))
            }
            Ok(real) => Ok([ancestors, &[real]].concat()),
        }
    }
}

impl Entry {
    /// Returns the name as it is on disk, which need not be UTF-8.
    pub fn name(&self) -> &[u8] {
        self.path.file_name().unwrap_or_default().as_encoded_bytes()
    }

    pub fn is_file(&self) -> bool {
        self.kind == EntryKind::File
    }

    pub fn is_folder(&self) -> bool {
        self.kind == EntryKind::Folder
    }

    /// Splits the lower-case name at its last dot. The extension is empty if there is no dot.
    fn stem_and_extension(&self) -> (&str, &str) {
        self.lower_name.rsplit_once('.').unwrap_or((&self.lower_name, ""))
    }

    pub fn is_header(&self) -> bool {
        HEADER_EXTENSIONS.contains(&self.stem_and_extension().1)
    }

    /// Whether the name is that of a document for people, which is neither a program nor a case.
    pub fn is_document(&self) -> bool {
        let (stem, extension) = self.stem_and_extension();
        DOCUMENT_EXTENSIONS.contains(&extension)
            || (DOCUMENT_STEMS.contains(&stem) && !SOURCE_EXTENSIONS.contains(&extension))
    }

    /// Whether the name allows this to be a program. The headers, data, documents and build
    /// products that lie among programs are not.
    pub fn may_be_program(&self) -> bool {
        let is_accessory = self.is_document() || self.is_header() || self.lower_name == "makefile";
        !NON_PROGRAM_EXTENSIONS.contains(&self.stem_and_extension().1)
            && (self.is_folder() || !is_accessory)
    }

    /// Whether this is a program that was built for Linux or macOS.
    pub fn is_executable(&self) -> bool {
        // Asking for the permission first spares ordinary inputs from being opened.
        (self.lower_name == "a.out" || host::may_execute(&self.path))
            && read_start(&self.path, 4)
                .is_ok_and(|magic| magic == b"\x7FELF" || magic == b"\xCF\xFA\xED\xFE")
    }
}

/// Returns the only entry, if there is one. Several are an error that names them all.
pub fn at_most_one<'a>(entries: impl Iterator<Item = &'a Entry>) -> Result<Option<&'a Entry>> {
    let mut entries: Vec<_> = entries.collect();
    if entries.len() > 1 {
        let paths = entries.iter().map(|entry| entry.path.clone());
        return Err(LoadError::ConflictingFiles(paths.collect()));
    }
    Ok(entries.pop())
}

/// Turns a file's name into the name of a problem, group or case. The result is safe to print, and
/// is the same whether or not the file system splits accents from their letters.
pub fn display_name(name: &[u8]) -> String {
    if name.iter().all(u8::is_ascii_graphic) {
        return String::from_utf8_lossy(name).into_owned();
    }
    visible_line(name).nfc().collect()
}

fn read_entries(folder: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name();
        if is_hidden(name.as_encoded_bytes()) {
            continue;
        }
        let path = entry.path();
        let mut file_type = entry.file_type()?;
        if file_type.is_symlink()
            && let Ok(target) = fs::metadata(&path)
        {
            file_type = target.file_type();
        }
        let kind = if file_type.is_file() {
            EntryKind::File
        } else if file_type.is_dir() {
            EntryKind::Folder
        } else if file_type.is_symlink() {
            EntryKind::DanglingLink
        } else {
            EntryKind::Special
        };
        entries.push(Entry { path, lower_name: name.to_string_lossy().to_lowercase(), kind });
    }
    entries.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
    Ok(entries)
}
