//! Reads the tree of folders under an ICPC package's `data/`. `cases.rs` checks the tree and turns
//! it into cases.
//!
//! The files that share a case's name are gathered into one item. A folder's cases and subfolders
//! come in the byte order of their names, which is the order in which the format judges them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Metadata, Settings};
use crate::problem::{Entry, EntryKind, Folder, LoadError, Result, display_name};

pub const CURRENT_SETTINGS: &str = "test_group.yaml";
const SETTINGS_FILES: [&str; 2] = ["testdata.yaml", CURRENT_SETTINGS];
/// What may follow a case's name. `.files` is a folder, and the others are files.
const ENDINGS: [&str; 10] = [
    ".in",
    ".ans",
    ".out",
    ".yaml",
    ".files",
    ".interaction",
    ".in.statement",
    ".ans.statement",
    ".in.download",
    ".ans.download",
];
/// Links can make a few folders stand for very many.
const MAX_FOLDERS: usize = 100_000;
const MAX_DEPTH: usize = 50;

/// `data/`, or a folder under it.
#[derive(Default)]
pub struct DataFolder {
    /// The path from `data/`, which is empty for that folder itself.
    pub name: String,
    pub path: PathBuf,
    pub settings: Settings,
    pub items: Vec<Item>,
    /// The folders in `data/` itself besides `sample` and `secret`. They hold no judged cases.
    pub extra_folders: Vec<DataFolder>,
}

/// One member of a folder: a case or a subfolder.
pub enum Item {
    Case(CaseFiles),
    Folder(DataFolder),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ItemKind {
    Case,
    Folder,
}

/// The files that share a case's name.
pub struct CaseFiles {
    /// The path from `data/`, without an ending.
    pub name: String,
    pub by_ending: BTreeMap<&'static str, PathBuf>,
}

impl CaseFiles {
    pub fn get(&self, ending: &str) -> Option<&PathBuf> {
        self.by_ending.get(ending)
    }

    pub fn is_sample(&self) -> bool {
        self.name.starts_with("sample/")
    }

    /// Whether the statement shows something else in place of the input.
    pub fn replaces_input(&self) -> bool {
        self.get(".interaction").or(self.get(".in.statement")).is_some()
    }
}

impl DataFolder {
    /// Whether the settings of this folder, or of a folder under it in `items`, pass `test`.
    pub fn any_settings(&self, test: fn(&Settings) -> bool) -> bool {
        let passes = |item: &Item| matches!(item, Item::Folder(inner) if inner.any_settings(test));
        test(&self.settings) || self.items.iter().any(passes)
    }

    /// Returns the cases at any depth, in order.
    pub fn all_cases(&self) -> Vec<&CaseFiles> {
        let mut cases = Vec::new();
        for item in &self.items {
            match item {
                Item::Case(files) => cases.push(files),
                Item::Folder(inner) => cases.extend(inner.all_cases()),
            }
        }
        cases
    }
}

/// Reads `data/` of a package. If there is none, the result is empty.
pub fn read(package: &Folder, metadata: &Metadata) -> Result<DataFolder> {
    let Some(data) = package.only(&["data"])? else { return Ok(DataFolder::default()) };
    Reader { metadata, folder_count: 0 }.read(&data.path, String::new(), &[])
}

struct Reader<'a> {
    metadata: &'a Metadata,
    folder_count: usize,
}

impl Reader<'_> {
    /// `ancestors` is for [`Folder::enter`].
    fn read(&mut self, path: &Path, name: String, ancestors: &[PathBuf]) -> Result<DataFolder> {
        let folder = self.metadata.names.read_folder(path)?;
        self.folder_count += 1;
        if self.folder_count > MAX_FOLDERS || ancestors.len() > MAX_DEPTH {
            let cause = format!("cases may lie in {MAX_FOLDERS} folders, {MAX_DEPTH} deep");
            return Err(LoadError::invalid(path, cause));
        }
        let ancestors = folder.enter(ancestors)?;
        let is_root = name.is_empty();
        let prefix = if is_root { String::new() } else { format!("{name}/") };
        let full_name = |base| prefix.clone() + &display_name(base);

        // An item's key is its name and then its kind, so a case comes before a folder of that
        // name.
        let mut items = BTreeMap::new();
        let mut extra_folders = Vec::new();
        for entry in &folder.entries {
            if SETTINGS_FILES.contains(&&*entry.lower_name) {
                continue;
            }
            if let Some(ending) = case_ending(entry) {
                let base = &entry.name()[..entry.name().len().saturating_sub(ending.len())];
                let new =
                    Item::Case(CaseFiles { name: full_name(base), by_ending: BTreeMap::new() });
                if let Item::Case(files) = items.entry((base, ItemKind::Case)).or_insert(new)
                    && let Some(other) = files.by_ending.insert(ending, entry.path.clone())
                {
                    return Err(LoadError::ConflictingFiles(vec![other, entry.path.clone()]));
                }
            } else if may_be_folder(entry) {
                let is_judged = ["sample", "secret"].contains(&&*entry.lower_name);
                let base =
                    if is_root && is_judged { entry.lower_name.as_bytes() } else { entry.name() };
                let inner = self.read(&entry.path, full_name(base), &ancestors)?;
                if is_root && !is_judged {
                    extra_folders.push(inner);
                } else if let Some(Item::Folder(other)) =
                    items.insert((base, ItemKind::Folder), Item::Folder(inner))
                {
                    return Err(LoadError::ConflictingFiles(vec![other.path, entry.path.clone()]));
                }
            }
        }

        forbid_yml(&folder, &SETTINGS_FILES)?;
        let settings = match folder.only(&SETTINGS_FILES)? {
            Some(file) => self.metadata.constants.read_settings(&file.path)?,
            None => Settings::empty(path),
        };
        let items = items.into_values().collect();
        Ok(DataFolder { name, path: path.to_owned(), settings, items, extra_folders })
    }
}

/// Returns the ending that makes an entry part of a case. A dangling link counts, to be reported.
fn case_ending(entry: &Entry) -> Option<&'static str> {
    let ending = ENDINGS.into_iter().find(|ending| entry.lower_name.ends_with(ending))?;
    let has_right_kind = entry.is_folder() == (ending == ".files");
    (has_right_kind || entry.kind == EntryKind::DanglingLink).then_some(ending)
}

/// A dangling link without an extension counts as a folder, so that reading it reports the link.
fn may_be_folder(entry: &Entry) -> bool {
    entry.is_folder() || (entry.kind == EntryKind::DanglingLink && !entry.lower_name.contains('.'))
}

/// Refuses a `NAME.yml` where only `NAME.yaml`, one of `names`, would be read.
pub fn forbid_yml(folder: &Folder, names: &[&'static str]) -> Result<()> {
    for name in names {
        if !folder.has_any(&[name])
            && let Some(file) = folder.only(&[&name.replace(".yaml", ".yml")])?
        {
            return Err(LoadError::Misnamed(file.path.clone(), name));
        }
    }
    Ok(())
}
