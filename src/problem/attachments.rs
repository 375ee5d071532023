//! What a case brings besides its input: arguments in `NAME.args`, and files in `NAME.files/`.
//!
//! They are recognised in the listing that pairing reads anyway, so a case without them costs nothing.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use walkdir::WalkDir;

use super::fault::Fault;
use super::folder::{Entry, Folder, Kind, is_hidden};
use super::pairing::shown;
use crate::model::SuppliedFile;
use crate::text::decode;

/// Well within what Linux lets a command line hold.
const MAX_ARGS_BYTES: usize = 64 << 10;

#[derive(Debug, Default)]
pub struct Attachments {
    pub args: Vec<String>,
    pub files: Vec<SuppliedFile>,
}

impl Attachments {
    pub fn read(entries: &[Entry]) -> Result<Self, Fault> {
        let only = |is_folder: bool| {
            let found = entries.iter().filter(|entry| (entry.kind == Kind::Folder) == is_folder);
            match found.collect::<Vec<_>>()[..] {
                [] => Ok(None),
                [entry] => Ok(Some(entry)),
                ref rivals => Err(Fault::Rivals(rivals.iter().map(|e| e.path.clone()).collect())),
            }
        };
        Ok(Self {
            args: only(false)?.map(arguments).transpose()?.unwrap_or_default(),
            files: only(true)?.map(|entry| contents(&entry.path)).transpose()?.unwrap_or_default(),
        })
    }
}

/// The name of the case that an entry is attached to.
fn owner(entry: &Entry) -> Option<&[u8]> {
    let endings: &[&str] =
        if entry.kind == Kind::Folder { &[".files"] } else { &[".args", ".args.txt"] };
    let ending = endings.iter().find(|ending| entry.key.ends_with(*ending))?;
    entry.name().get(..entry.name().len().checked_sub(ending.len())?)
}

pub fn is_attachment(entry: &Entry) -> bool {
    owner(entry).is_some()
}

/// A folder's attachments, each with the name of its case.
pub fn among(folder: &Folder) -> impl Iterator<Item = (String, Entry)> {
    folder.entries.iter().filter_map(|entry| Some((shown(owner(entry)?), entry.clone())))
}

fn arguments(entry: &Entry) -> Result<Vec<String>, Fault> {
    let fault = |cause| Fault::Arguments(entry.path.clone(), cause);
    if entry.kind != Kind::File {
        return Err(fault("it is not a regular file, nor a link to one"));
    }
    let mut bytes = Vec::new();
    File::open(&entry.path)
        .and_then(|file| file.take(MAX_ARGS_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Fault::Unreadable(entry.path.clone(), error))?;
    if bytes.len() > MAX_ARGS_BYTES {
        return Err(fault("it is larger than 64 KiB; put the data in the input"));
    }
    let text = decode(&bytes).trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
    if text.contains('\0') {
        return Err(fault("it holds a NUL character; remove it"));
    }
    shlex::split(&text.replace('\r', "\n"))
        .ok_or_else(|| fault("a quote is left open; close it, or put a backslash before it"))
}

/// The visible files under a folder, named by their paths from it.
pub fn contents(folder: &Path) -> Result<Vec<SuppliedFile>, Fault> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    let mut files = Vec::new();
    for step in walk.into_iter().filter_entry(|e| !is_hidden(e.file_name().as_encoded_bytes())) {
        let entry = step.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            match error.into_io_error() {
                Some(error) => Fault::Unreadable(path, error),
                None => Fault::Loop(path),
            }
        })?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
            files.push(SuppliedFile { name, path: entry.into_path() });
        } else if !entry.file_type().is_dir() {
            let error = io::Error::other("it is not a regular file, nor a link to one");
            return Err(Fault::Unreadable(entry.into_path(), error));
        }
    }
    Ok(files)
}
