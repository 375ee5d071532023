//! Lists the files of a folder or a zip as `Item`s, which is the first step in reading a download.
//!
//! No file's contents are read, and nothing is written. Items come sorted by name. A folder is
//! listed only if it is empty, unreadable or ignored as a whole.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;
use walkdir::{DirEntry, WalkDir};

use super::error::IntakeError;
use super::item::{
    COMPILER_OUTPUT, EMPTY_FOLDER, IN_TARGET, Item, ItemState, TOOL_FOLDER, ZipEntry,
};
use crate::archive::{self, Archive, ArchiveLimits, EntryDefect};
use crate::class::file_names::{file_name, has_extension, stem};
use crate::class::problem_names::ProblemNames;
use crate::language::ignored::{
    COMPILED_EXTENSIONS, SCRATCH_STEM, TOOL_FOLDERS, environments_among, is_environment,
};
use crate::text::guess_encoding;
use crate::units::ByteSize;

pub const DOWNLOAD_LIMITS: ArchiveLimits =
    ArchiveLimits { max_entries: 500_000, max_size: ByteSize::mib(16 * 1024) };
/// The most folders that a file may lie in. Every step looks at each folder on a file's path.
const MAX_DEPTH: usize = 40;

/// The contents of a download.
pub struct Listing {
    pub items: Vec<Item>,
    /// The open archive, if the download is a zip.
    pub zip: Option<Archive>,
}

impl Listing {
    /// If the download is a folder that holds one archive and no other work, returns its path.
    pub fn lone_archive(&self) -> Option<&Path> {
        let work: Vec<_> = self.items.iter().filter(|item| item.may_be_work()).collect();
        let [item] = work[..] else { return None };
        let is_at_top = item.name.iter().count() == 1;
        (self.zip.is_none() && is_at_top && archive::is_archive(&item.name))
            .then_some(&item.disk_path)
    }
}

/// Lists the folder or zip at `path`.
pub fn list_download(path: &Path, names: &ProblemNames) -> Result<Listing, IntakeError> {
    let unreadable = |cause| IntakeError::Unreadable { path: path.to_owned(), cause };
    let metadata = fs::metadata(path).map_err(|error| unreadable(error.into()))?;
    if metadata.is_dir() {
        let items = list_folder(path, names).map_err(|error| unreadable(error.into()))?;
        Ok(Listing { items, zip: None })
    } else if archive::is_archive(path) {
        let zip = Archive::open(path, DOWNLOAD_LIMITS).map_err(unreadable)?;
        Ok(Listing { items: list_zip(&zip, names), zip: Some(zip) })
    } else {
        Err(IntakeError::NotFolderOrZip(path.to_owned()))
    }
}

/// Returns the reason not to use the file or folder at `path` in the download, if there is one.
fn ignored_state(path: &Path, is_folder: bool, names: &ProblemNames) -> Option<ItemState> {
    let name = &*file_name(path);
    let is_in_target =
        path.parent().is_some_and(|folder| folder.ends_with("target")) && !names.is_exact("target");
    if archive::is_os_metadata(name.as_bytes()) {
        Some(ItemState::Ignored("added by the desktop"))
    } else if name.starts_with('.') {
        Some(ItemState::Ignored("hidden"))
    } else if is_in_target {
        Some(if is_folder { TOOL_FOLDER } else { IN_TARGET })
    } else if is_folder && TOOL_FOLDERS.contains(&name) && name != "target" && !names.is_exact(name)
    {
        Some(TOOL_FOLDER)
    } else if is_folder && path.iter().nth(MAX_DEPTH).is_some() {
        Some(ItemState::Unreadable(format!("its folders are nested more than {MAX_DEPTH} deep")))
    } else if !is_folder && stem(name) == SCRATCH_STEM {
        Some(ItemState::Ignored("an editor's scratch file"))
    } else if !is_folder && has_extension(name, &COMPILED_EXTENSIONS) {
        Some(COMPILER_OUTPUT)
    } else {
        None
    }
}

fn list_folder(root: &Path, names: &ProblemNames) -> io::Result<Vec<Item>> {
    let mut items = Vec::new();
    // A link at the top is the teacher's own, and is followed. Students' links further in are not.
    // A walk follows only its starting point, so each entry at the top gets a walk of its own.
    let mut visited = HashSet::new();
    let real_root = root.canonicalize()?;
    let mut tops: Vec<_> =
        fs::read_dir(root)?.map(|top| Ok(top?.path())).collect::<io::Result<_>>()?;
    tops.sort();
    for top in tops {
        if top.is_symlink()
            && let Ok(target) = top.canonicalize()
            && target.is_dir()
            && (real_root.starts_with(&target)
                || target.starts_with(&real_root)
                || !visited.insert(target))
        {
            let state = ItemState::Ignored("a link to what is listed already");
            items.push(Item { disk_path: top, state, ..Item::default() });
            continue;
        }
        let mut walk = WalkDir::new(&top).into_iter();
        while let Some(entry) = walk.next() {
            let was_read = entry.is_ok();
            let item = match entry {
                Ok(entry) => item_on_disk(&entry, root, names),
                Err(error) => Item {
                    disk_path: error.path().unwrap_or(&top).to_owned(),
                    is_folder: true,
                    state: ItemState::Unreadable(format!("it cannot be read: {error}")),
                    ..Item::default()
                },
            };
            if was_read && item.is_folder && item.state != EMPTY_FOLDER {
                walk.skip_current_dir();
            }
            items.push(item);
        }
    }
    set_names(&mut items, root);
    Ok(sorted_without_filled_folders(items))
}

/// Describes a file or folder, except for its name, which `set_names` adds. Every folder starts as
/// `EMPTY_FOLDER`, and `sorted_without_filled_folders` drops those that have contents.
fn item_on_disk(entry: &DirEntry, root: &Path, names: &ProblemNames) -> Item {
    let kind = entry.file_type();
    let is_folder = kind.is_dir() || (entry.depth() == 0 && entry.path().is_dir());
    let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
    let state = match ignored_state(path, is_folder, names) {
        Some(state) => state,
        // A student's own folder is never ignored, even if it is an environment too.
        None if is_folder && entry.depth() > 0 && is_environment(entry.path()) => TOOL_FOLDER,
        None if is_folder => EMPTY_FOLDER,
        None if kind.is_file() || kind.is_symlink() => ItemState::Readable,
        None => ItemState::Unreadable("it is not a regular file".to_owned()),
    };
    let is_link = kind.is_symlink() && !is_folder;
    Item { disk_path: entry.path().to_owned(), is_folder, is_link, state, ..Item::default() }
}

/// Names each item by its path below `root`, in composed Unicode. The encoding of names that are
/// not UTF-8 is guessed from all of them together, since one name is too short to tell.
fn set_names(items: &mut [Item], root: &Path) {
    let legacy_names: Vec<_> = items
        .iter()
        .filter_map(|item| item.disk_path.file_name())
        .filter(|name| name.to_str().is_none())
        .map(|name| name.as_encoded_bytes())
        .collect();
    let encoding = guess_encoding(&legacy_names.join(&b'\n'));

    for item in items {
        for part in item.disk_path.strip_prefix(root).unwrap_or(&item.disk_path) {
            item.name.push(match part.to_str() {
                Some(text) if text.is_ascii() => text.to_owned(),
                Some(text) => text.nfc().collect(),
                None => encoding.decode_without_bom_handling(part.as_encoded_bytes()).0.into(),
            });
        }
        item.shown_path = item.name.clone();
    }
}

/// Lists the entries of an open zip.
pub fn list_zip(zip: &Archive, names: &ProblemNames) -> Vec<Item> {
    let mut items = Vec::new();
    let mut ignored_names = HashSet::new();
    let environments = environments_among(zip.entries.iter().map(|entry| &*entry.path));
    for (index, entry) in zip.entries.iter().enumerate() {
        let mut item = item_in_zip(&entry.path, entry.is_folder);
        let refusal = entry.error().map(|error| ItemState::refused(&error.to_string()));

        if entry.defect == Some(EntryDefect::Outside) {
            let first_part = entry.path.iter().next();
            item.starts_outside =
                first_part.is_none() || first_part != Path::new(&entry.name).iter().next();
            item.shown_path = entry.name.trim_start_matches('/').into();
            item.state = refusal.unwrap_or_default();
        } else if let Some(ignored) = outermost_ignored(entry, &environments, names) {
            // An ignored folder is listed once, however many entries lie in it.
            if !ignored_names.insert(ignored.name.clone()) {
                continue;
            }
            item = ignored;
            if item.state == IN_TARGET && entry.defect.is_none() {
                item.zip_entry = Some(ZipEntry { index, size: entry.size });
            }
        } else if entry.path.as_os_str().is_empty() {
            continue;
        } else if entry.is_folder {
            item.state = EMPTY_FOLDER;
        } else if entry.defect == Some(EntryDefect::Link) {
            item.state = ItemState::Unreadable("it is a link; hand in the file itself".to_owned());
        } else if let Some(refusal) = refusal {
            item.state = refusal;
        } else {
            item.zip_entry = Some(ZipEntry { index, size: entry.size });
        }
        items.push(item);
    }
    sorted_without_filled_folders(items)
}

fn item_in_zip(path: &Path, is_folder: bool) -> Item {
    Item { name: path.to_owned(), shown_path: path.to_owned(), is_folder, ..Item::default() }
}

/// Returns the outermost folder on the entry's path that is ignored, or else the entry itself if
/// that is ignored.
fn outermost_ignored(
    entry: &archive::Entry,
    environments: &BTreeSet<PathBuf>,
    names: &ProblemNames,
) -> Option<Item> {
    let mut path = PathBuf::new();
    for part in &entry.path {
        path.push(part);
        let is_folder = entry.is_folder || path != entry.path;
        let state = ignored_state(&path, is_folder, names);
        if let Some(state) = state.or(environments.contains(&path).then_some(TOOL_FOLDER)) {
            return Some(Item { state, ..item_in_zip(&path, is_folder) });
        }
    }
    None
}

/// Sorts the items by name, and drops each folder that turns out not to be empty.
fn sorted_without_filled_folders(mut items: Vec<Item>) -> Vec<Item> {
    items.sort_by(|a, b| a.name.cmp(&b.name));
    let mut kept: Vec<Item> = Vec::new();
    for item in items {
        // A folder sorts directly before its contents.
        kept.pop_if(|folder| folder.state == EMPTY_FOLDER && item.name.starts_with(&folder.name));
        kept.push(item);
    }
    kept
}
