//! One folder's visible entries, in a stable order. Only links cost a `stat`.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::fault::Fault;
use super::layout::{HEADERS, SOURCES};
use crate::archive::is_os_metadata;
use crate::text::natural_cmp;

/// The extensions of data, and of what compilers and editors leave.
const LEFTOVERS: [&str; 23] = [
    "txt", "json", "yaml", "yml", "in", "ans", "out", "log", "bin", "exe", "o", "a", "so", "class",
    "jar", "pyc", "hi", "gch", "dsym", "disabled", "bak", "orig", "iml",
];

/// What an entry is, after following links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A pipe, socket or device.
    Special,
    Dangling,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    /// The name in lower case, for matching.
    pub key: String,
    pub kind: Kind,
}

#[derive(Debug)]
pub struct Folder {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
}

impl Folder {
    pub fn read(path: &Path) -> Result<Self, Fault> {
        let mut entries = list(path).map_err(|error| Fault::Unreadable(path.to_owned(), error))?;
        entries.sort_unstable_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        Ok(Self { path: path.to_owned(), entries })
    }

    pub fn files(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.kind != Kind::Folder)
    }

    /// In natural order.
    pub fn folders(&self) -> impl Iterator<Item = &Entry> {
        self.in_order(|entry| entry.kind == Kind::Folder)
    }

    /// The entries that pass `test`, in natural order.
    pub fn in_order(&self, test: fn(&&Entry) -> bool) -> impl Iterator<Item = &Entry> {
        let mut entries: Vec<_> = self.entries.iter().filter(test).collect();
        entries.sort_by(|a, b| natural_cmp(&a.key, &b.key));
        entries.into_iter()
    }

    /// The entry that has one of `keys` for a name, in any letter case.
    pub fn only(&self, keys: &[&str]) -> Result<Option<&Entry>, Fault> {
        let found: Vec<_> = self.entries.iter().filter(|e| keys.contains(&&*e.key)).collect();
        if found.len() > 1 {
            return Err(Fault::Rivals(found.iter().map(|entry| entry.path.clone()).collect()));
        }
        Ok(found.first().copied())
    }
}

impl Entry {
    pub fn name(&self) -> &[u8] {
        self.path.file_name().unwrap_or_default().as_encoded_bytes()
    }

    /// Whether its name says that it may lie among programs, and is none itself.
    pub fn is_accessory(&self) -> bool {
        let extension = self.key.rsplit_once('.').map_or("", |(_, extension)| extension);
        let serves = || self.is_note() || self.key == "makefile" || HEADERS.contains(&extension);
        LEFTOVERS.contains(&extension) || (self.kind != Kind::Folder && serves())
    }

    /// Whether this is writing for people, rather than a program or a case.
    pub fn is_note(&self) -> bool {
        let (stem, extension) = self.key.rsplit_once('.').unwrap_or((&self.key, ""));
        let is_named_so = ["readme", "license", "licence", "notes", "todo"].contains(&stem);
        (is_named_so && !SOURCES.contains(&extension))
            || [
                "md", "rst", "pdf", "html", "tex", "doc", "docx", "hwp", "png", "jpg", "svg",
                "desc",
            ]
            .contains(&extension)
    }
}

/// Whether a name is hidden, a desktop's litter or an editor's backup.
pub fn is_hidden(name: &[u8]) -> bool {
    name.starts_with(b".") || name.ends_with(b"~") || name == b"__pycache__" || is_os_metadata(name)
}

fn list(path: &Path) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name();
        if is_hidden(name.as_encoded_bytes()) {
            continue;
        }
        let path = entry.path();
        let mut file_type = Ok(entry.file_type()?);
        if file_type.as_ref().is_ok_and(fs::FileType::is_symlink) {
            file_type = fs::metadata(&path).map(|target| target.file_type());
        }
        let kind = match file_type {
            Ok(found) if found.is_file() => Kind::File,
            Ok(found) if found.is_dir() => Kind::Folder,
            Ok(_) => Kind::Special,
            Err(_) => Kind::Dangling,
        };
        entries.push(Entry { path, key: name.to_string_lossy().to_lowercase(), kind });
    }
    Ok(entries)
}
