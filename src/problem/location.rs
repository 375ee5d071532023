//! Where a problem is, both as the user knows it and as the loaders read it.
//!
//! The two differ for a problem in a zip, whose files are unpacked into the cache. Every error and
//! note (a warning or a remark) passes through [`Location::printable`], so that it names the zip
//! instead of the cache and is safe to print.

use std::path::{Path, PathBuf};

use super::layout::Format;
use super::solved::Readme;
use super::{Folder, LoadError, Notes, bank, display_name, layout};
use crate::model::{Problem, ProblemError};
use crate::text::visible;

/// A problem that has been found, and need not have been loaded.
#[derive(Clone)]
pub struct Location {
    /// The problem's id, which is the name of its folder or zip unless its format gives it another.
    pub id: String,
    /// Whether the folder is that of a solved problem (see `solved`).
    pub is_solved: bool,
    /// The path that the user knows the problem by.
    pub path: PathBuf,
    /// The folder that holds the problem's files.
    pub folder: PathBuf,
    /// The zip that the problem was unpacked from, if it was.
    pub archive: Option<UnpackedZip>,
}

/// A zip, and the folder in the cache that holds its contents.
#[derive(Clone)]
pub struct UnpackedZip {
    pub zip: PathBuf,
    pub folder: PathBuf,
}

impl Location {
    /// Makes the location of a folder, or of a zip that has not been unpacked.
    pub fn at(path: &Path) -> Self {
        let mut named = path.to_owned();
        if path.file_name().is_none() {
            // `.` and `..` have no name of their own.
            named = path.canonicalize().unwrap_or(named);
        }
        let is_zip = layout::is_zip(path) && !path.is_dir();
        let name = if is_zip { named.file_stem() } else { named.file_name() };
        let id = display_name(name.unwrap_or(path.as_os_str()).as_encoded_bytes());
        Self { id, is_solved: false, path: path.to_owned(), folder: path.to_owned(), archive: None }
    }

    /// Makes the location of what discovery has found, with the id that its format gives it.
    pub fn of_problem(path: &Path) -> Self {
        let mut location = Self::at(path);
        if path.join(layout::MANIFEST).exists() {
            return location;
        }
        if let Some(id) = bank::id_of(path) {
            location.id = display_name(id.as_bytes());
        } else if let Some(readme) = Readme::of(path)
            && Folder::read(path).is_ok_and(|folder| layout::format(&folder) == Format::Solved)
        {
            location.id = readme.id;
            location.is_solved = true;
        }
        location
    }

    /// Starts a problem that has only its id, path and title. Without a title, the id is used.
    pub fn new_problem(&self, title: Option<&str>) -> Problem {
        let words: Vec<_> = title.unwrap_or_default().split_whitespace().collect();
        let mut problem = Problem::default();
        problem.info.id = self.id.clone();
        problem.info.path = self.path.clone();
        problem.info.title = if words.is_empty() { self.id.clone() } else { words.join(" ") };
        problem
    }

    /// Gives a problem the notes that were taken while it was loaded.
    pub fn add_notes(&self, mut problem: Problem, notes: Notes) -> Problem {
        problem.info.warnings = notes.warnings.iter().map(|note| self.printable(note)).collect();
        problem.authoring.remarks = notes.remarks.iter().map(|note| self.printable(note)).collect();
        problem
    }

    /// Turns a loader's error into the [`ProblemError`] that the rest of the crate uses.
    pub fn error(&self, error: LoadError) -> ProblemError {
        let message = self.printable(&error.to_string());
        let why_not_offered = match error {
            LoadError::NotOffered(_, reason) => Some(reason),
            _ => None,
        };
        ProblemError { problem: self.id.clone(), path: self.path.clone(), message, why_not_offered }
    }

    /// Makes a message safe to print, and replaces its paths in the cache with paths in the zip.
    pub fn printable(&self, message: &str) -> String {
        let mut message = message.to_owned();
        if let Some(UnpackedZip { zip, folder }) = &self.archive {
            message = message.replace(&*folder.to_string_lossy(), &zip.to_string_lossy());
        }
        visible(message.as_bytes())
    }
}
