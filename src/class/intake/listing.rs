//! Lists the files of a folder or a zip in one form, without reading or writing any.

use std::collections::HashSet;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

use super::IntakeError;
use super::naming::Names;
use crate::archive::{self, Archive, Flaw};
use crate::model::FileUse;
use crate::text::guess_encoding;

const MOST_ENTRIES: usize = 500_000;
const TOOL_FOLDERS: [&str; 5] = ["__pycache__", "node_modules", "target", "venv", "CMakeFiles"];
const BUILT: [&str; 7] = ["class", "o", "obj", "pyc", "exe", "gch", "pdb"];
const OTHER_ARCHIVES: [&str; 11] =
    ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz", "zst", "egg", "alz", "zipx"];

/// A file, or a folder that is not looked into.
#[derive(Clone, Debug, Default)]
pub struct Item {
    /// Its path in the download, through any archives.
    pub shown: PathBuf,
    /// Its real name, below its owner's folder once the owner is known.
    pub name: PathBuf,
    /// Where it can be read, once it is unpacked.
    pub disk: PathBuf,
    /// Its index and size in the archive that holds it.
    pub entry: Option<(usize, u64)>,
    pub is_folder: bool,
    pub is_link: bool,
    /// Whether it lies among other students' files.
    pub is_loose: bool,
    /// Whether its name starts outside the download, and so proves no owner.
    pub is_foreign: bool,
    pub state: State,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Readable,
    /// Certainly not work.
    Ignored(&'static str),
    /// Perhaps work, which cannot be read.
    Unreadable(String),
    /// A fault that puts all of its attempt in doubt.
    Refused(String),
}

pub const COMPILED: State = State::Ignored("made by a compiler");
pub const EMPTY: State = State::Ignored("an empty folder");

pub struct Listing {
    pub items: Vec<Item>,
    pub zip: Option<Archive>,
}

impl Item {
    /// Whether it is, or may be, somebody's work.
    pub fn matters(&self) -> bool {
        !matches!(self.state, State::Ignored(_))
    }

    pub fn ignored(&self, reason: &str) -> FileUse {
        let reason = match &self.state {
            State::Readable => reason,
            State::Ignored(reason) => reason,
            State::Unreadable(reason) | State::Refused(reason) => reason,
        };
        FileUse { path: self.shown.clone(), used_for: Vec::new(), ignored: Some(reason.to_owned()) }
    }
}

impl Listing {
    /// The zip that is all that a folder holds.
    pub fn lone_zip(&self) -> Option<&Path> {
        let mut items = self.items.iter().filter(|item| item.matters());
        let only = items.next().filter(|_| items.next().is_none() && self.zip.is_none())?;
        (archive::is_zip(&only.name) && only.name.iter().count() == 1).then_some(&*only.disk)
    }
}

pub fn has_extension(name: &Path, known: &[&str]) -> bool {
    name.extension().is_some_and(|ours| known.iter().any(|known| ours.eq_ignore_ascii_case(known)))
}

pub fn is_other_archive(name: &Path) -> bool {
    has_extension(name, &OTHER_ARCHIVES)
}

pub fn of_download(path: &Path, names: &Names) -> Result<Listing, IntakeError> {
    let fault = |cause| IntakeError::Unreadable { path: path.to_owned(), cause };
    if fs::metadata(path).map_err(|error| fault(error.into()))?.is_dir() {
        let items = of_folder(path, names).map_err(|error| fault(error.into()))?;
        return Ok(Listing { items, zip: None });
    } else if !archive::is_zip(path) {
        return Err(IntakeError::OtherKind(path.to_owned()));
    }
    let zip = Archive::open(path, MOST_ENTRIES).map_err(fault)?;
    Ok(Listing { items: of_zip(&zip, names), zip: Some(zip) })
}

/// Why a file or folder of this name is nobody's work.
fn clutter(name: &str, is_folder: bool, names: &Names) -> Option<State> {
    Some(State::Ignored(if archive::is_litter(name.as_bytes()) {
        "added by the desktop"
    } else if name.starts_with('.') {
        "hidden"
    } else if is_folder && TOOL_FOLDERS.contains(&name) && names.exactly(name).is_none() {
        "a folder that a tool made"
    } else if !is_folder && has_extension(Path::new(name), &BUILT) {
        return Some(COMPILED);
    } else {
        return None;
    }))
}

fn of_folder(root: &Path, names: &Names) -> std::io::Result<Vec<Item>> {
    let mut items = Vec::new();
    let tops = fs::read_dir(root)?.map(|top| Ok(top?.path()));
    // A link at the top is the teacher's own, so each walk follows its root and nothing else.
    for top in tops.collect::<std::io::Result<Vec<_>>>()? {
        let mut walk = WalkDir::new(&top).into_iter();
        while let Some(found) = walk.next() {
            let item = match found {
                Ok(found) => describe(&found, names),
                Err(error) => Item {
                    disk: error.path().unwrap_or(&top).to_owned(),
                    is_folder: true,
                    state: State::Unreadable(format!("it cannot be read: {error}")),
                    ..Item::default()
                },
            };
            if item.is_folder && matches!(item.state, State::Ignored(_)) && item.state != EMPTY {
                walk.skip_current_dir();
            }
            items.push(item);
        }
    }
    let raw = items.iter().filter_map(|item| item.disk.file_name());
    let legacy: Vec<_> = raw.filter(|name| name.to_str().is_none()).map(|n| n.as_bytes()).collect();
    let encoding = guess_encoding(&legacy.join(&b'\n'));
    for item in &mut items {
        let parts = item.disk.strip_prefix(root).unwrap_or(&item.disk).iter();
        let parts = parts.map(|part| match part.to_str() {
            Some(text) if text.is_ascii() => text.to_owned(),
            Some(text) => text.nfc().collect(),
            None => encoding.decode_without_bom_handling(part.as_bytes()).0.into_owned(),
        });
        item.name = parts.collect();
    }
    Ok(finish(items))
}

fn describe(found: &DirEntry, names: &Names) -> Item {
    let kind = found.file_type();
    let is_folder = kind.is_dir() || (found.depth() == 0 && found.path().is_dir());
    let state = clutter(&found.file_name().to_string_lossy(), is_folder, names);
    let state = state.unwrap_or_else(|| {
        if is_folder {
            EMPTY
        } else if kind.is_file() || kind.is_symlink() {
            State::Readable
        } else {
            State::Unreadable("it is not a regular file".to_owned())
        }
    });
    let is_link = kind.is_symlink() && !is_folder;
    Item { disk: found.path().to_owned(), is_folder, is_link, state, ..Item::default() }
}

pub fn of_zip(zip: &Archive, names: &Names) -> Vec<Item> {
    let (mut items, mut seen) = (Vec::new(), HashSet::new());
    for (index, entry) in zip.entries.iter().enumerate() {
        let depth = entry.path.iter().count();
        let cut = entry.path.iter().enumerate().find_map(|(at, part)| {
            let is_folder = entry.is_folder || at + 1 < depth;
            Some((at, is_folder, clutter(&part.to_string_lossy(), is_folder, names)?))
        });
        let mut item =
            Item { name: entry.path.clone(), is_folder: entry.is_folder, ..Item::default() };
        let refusal = || entry.refusal().map(|error| error.to_string()).unwrap_or_default();
        match (entry.flaw, cut) {
            (Some(Flaw::Outside), _) => {
                item.is_foreign = depth == 0
                    || !Path::new(&entry.name).iter().take(1).eq(entry.path.iter().take(1));
                item.shown = entry.name.trim_start_matches('/').into();
                item.state = State::Refused(format!("the archive is refused: {}", refusal()));
            }
            (_, Some((at, is_folder, state))) => {
                item.name = entry.path.iter().take(at + 1).collect();
                (item.is_folder, item.state) = (is_folder, state);
                if !seen.insert(item.name.clone()) {
                    continue;
                }
            }
            _ if depth == 0 => continue,
            _ if entry.is_folder => item.state = EMPTY,
            (Some(Flaw::Link), _) => {
                item.state = State::Unreadable("it is a link; hand in the file itself".to_owned());
            }
            (Some(_), _) => {
                item.state = State::Refused(format!("the archive is refused: {}", refusal()));
            }
            (None, None) => item.entry = Some((index, entry.size)),
        }
        items.push(item);
    }
    finish(items)
}

/// Orders the items, and drops the folders that their contents stand for.
fn finish(mut items: Vec<Item>) -> Vec<Item> {
    items.sort_by(|a, b| a.name.cmp(&b.name));
    items.dedup_by(|next, folder| {
        let is_filled = folder.state == EMPTY && next.name.starts_with(&folder.name);
        if is_filled {
            std::mem::swap(next, folder);
        }
        is_filled
    });
    for item in items.iter_mut().filter(|item| item.shown.as_os_str().is_empty()) {
        item.shown = item.name.clone();
    }
    items
}
