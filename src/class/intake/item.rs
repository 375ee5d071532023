//! One file of a download, described in the same way whether it lies in a folder or in a zip.
//! `listing` creates an [`Item`] for each file, and `grouping` and `unpacking` update them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::model::FileUse;
use crate::text::decode;

const MAX_READ_BYTES: u64 = 4 << 20;

/// A file, or a folder whose contents are not listed.
#[derive(Clone, Default)]
pub struct Item {
    /// The path in the download, through any archives. Reports show this path.
    pub shown_path: PathBuf,
    /// At first the path in the download. Once the item's student is known, it is the path that
    /// the student gave the file, without what the course system added.
    pub name: PathBuf,
    /// Where the file can be read. It is empty until a zipped file has been unpacked.
    pub disk_path: PathBuf,
    /// The entry to unpack, if the file lies in a zip.
    pub zip_entry: Option<ZipEntry>,
    pub is_folder: bool,
    pub is_link: bool,
    /// Whether the file lies among other students' files, with no folder of its student's own.
    pub is_loose: bool,
    /// Whether the name in the zip starts outside it, as `../a.py` does, and so names no student.
    pub starts_outside: bool,
    pub state: ItemState,
}

/// The position of a file in its zip, and the unpacked size that the zip declares for it.
#[derive(Clone, Copy)]
pub struct ZipEntry {
    pub index: usize,
    pub size: u64,
}

/// Whether an item can be judged, and the reason if it cannot.
#[derive(Clone, Default, PartialEq)]
pub enum ItemState {
    #[default]
    Readable,
    /// The item is certainly not a student's work.
    Ignored(&'static str),
    /// The item may be work, but cannot be read.
    Unreadable(String),
    /// The item's archive is damaged or unsafe, so nothing in the same attempt is judged.
    Refused(String),
}

pub const COMPILER_OUTPUT: ItemState = ItemState::Ignored("made by a compiler");
pub const TOOL_FOLDER: ItemState = ItemState::Ignored("a folder that a tool made");
/// A file directly in `target`, which is a build's folder by its name, but may have been a student's.
pub const IN_TARGET: ItemState = ItemState::Ignored("in a folder that is named like a build's");
pub const EMPTY_FOLDER: ItemState = ItemState::Ignored("an empty folder");

impl ItemState {
    /// Returns the state of an entry that cannot be safely unpacked from its archive.
    pub fn refused(cause: &str) -> Self {
        Self::Refused(format!("the archive is refused: {cause}"))
    }
}

impl Item {
    pub fn is_readable(&self) -> bool {
        self.state == ItemState::Readable
    }

    /// Returns whether the item is, or could be, a student's work.
    pub fn may_be_work(&self) -> bool {
        !matches!(self.state, ItemState::Ignored(_))
    }

    /// Returns whether the teacher may mean this item by `path`, which may leave out its outer folders.
    pub fn is_called(&self, path: &str) -> bool {
        let path = Path::new(path);
        self.name == path || self.shown_path.ends_with(path) || path.ends_with(&self.shown_path)
    }

    /// Returns why the item cannot be judged, or `None` if it is readable.
    pub fn state_reason(&self) -> Option<&str> {
        match &self.state {
            ItemState::Readable => None,
            ItemState::Ignored(reason) => Some(reason),
            ItemState::Unreadable(reason) | ItemState::Refused(reason) => Some(reason),
        }
    }

    /// Reports the item as unused. An item that is not readable gives its `state_reason` in place
    /// of `reason`.
    pub fn report_unused(&self, reason: &str) -> FileUse {
        let reason = self.state_reason().unwrap_or(reason).to_owned();
        FileUse { path: self.shown_path.clone(), used_for: Vec::new(), ignored: Some(reason) }
    }

    /// Returns the start of the file. An error is not returned, because the file will fail again when
    /// it is copied or built, and the error is reported there.
    pub fn read_start(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        if self.is_readable()
            && let Ok(file) = File::open(&self.disk_path)
        {
            let _ = file.take(MAX_READ_BYTES).read_to_end(&mut bytes);
        }
        bytes
    }

    pub fn read_text(&self) -> String {
        decode(&self.read_start()).into_owned()
    }

    pub fn size(&self) -> u64 {
        self.disk_path.metadata().map_or(0, |metadata| metadata.len())
    }
}
