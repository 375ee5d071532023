//! Separates the settings of a [`JudgeSpec`](super::JudgeSpec) from the files that it names.
//!
//! A digest must go by a file's contents and not by its path, and a worker has its own copy of each
//! file at another path. Both need a list of the spec's files. That list comes from serde's walk
//! over the spec, so nobody keeps it by hand: a field that holds a path is marked with
//! `#[serde(with = "data_file")]` or `#[serde(with = "program_file")]`.
//!
//! Serde passes no context to such a field. So [`SplitSpec`] collects the paths in a thread-local
//! list while it serializes, and hands them out of another while it deserializes.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, Error, IgnoredAny};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The string that stands for each file in [`SplitSpec::settings`].
pub const FILE_MARKER: &str = "<file>";

thread_local! {
    /// The files of the value that this thread is splitting, in the order of its fields.
    static FILES_FOUND: RefCell<Vec<SpecFile>> = RefCell::default();
    /// The paths that the value which this thread is joining has yet to take.
    static PATHS_TO_JOIN: RefCell<VecDeque<PathBuf>> = RefCell::default();
}

/// A spec, or any part of one, as its settings and its files.
#[derive(Debug)]
pub struct SplitSpec {
    /// The value as JSON, with [`FILE_MARKER`] in place of each file.
    pub settings: String,
    /// One file for each marker, in the same order.
    pub files: Vec<SpecFile>,
}

/// A file that a spec names.
#[derive(Debug)]
pub struct SpecFile {
    pub path: PathBuf,
    /// A program may be a folder, and its name matters, since the extension gives its language. Of
    /// any other file only the contents matter.
    pub is_program: bool,
}

impl SplitSpec {
    pub fn of(value: &impl Serialize) -> serde_json::Result<Self> {
        FILES_FOUND.set(Vec::new());
        let settings = serde_json::to_string(value)?;
        Ok(Self { settings, files: FILES_FOUND.take() })
    }

    /// Puts a value together again from its settings, and from a path for each of its files.
    pub fn join<T: DeserializeOwned>(settings: &str, paths: Vec<PathBuf>) -> serde_json::Result<T> {
        PATHS_TO_JOIN.set(paths.into());
        serde_json::from_str(settings)
    }
}

/// Adds a file to the thread's list, and returns the marker to write in its place.
fn put_file(file: SpecFile) -> &'static str {
    FILES_FOUND.with_borrow_mut(|files| files.push(file));
    FILE_MARKER
}

/// Takes the path of the next file from the thread's list.
fn take_file<E: Error>() -> Result<PathBuf, E> {
    PATHS_TO_JOIN.with_borrow_mut(VecDeque::pop_front).ok_or_else(|| E::custom("a file is missing"))
}

/// Marks a `PathBuf` field as a file of which only the contents matter.
pub(super) mod data_file {
    use super::*;

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(put_file(SpecFile { path: path.into(), is_program: false }))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        IgnoredAny::deserialize(deserializer)?;
        take_file()
    }
}

/// Marks a `PathBuf` field as a program's file or folder.
pub(super) mod program_file {
    pub use super::data_file::deserialize;
    use super::*;

    pub fn serialize<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(put_file(SpecFile { path: path.into(), is_program: true }))
    }
}

/// Marks a `Vec<PathBuf>` field as files of a program.
pub(super) mod program_files {
    use super::*;

    pub fn serialize<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
        let files = paths.iter().map(|path| SpecFile { path: path.into(), is_program: true });
        serializer.collect_seq(files.map(put_file))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Vec<PathBuf>, D::Error> {
        let markers = Vec::<IgnoredAny>::deserialize(deserializer)?;
        markers.iter().map(|_| take_file()).collect()
    }
}

/// Marks a `PathBuf` field that is only a name, and so stays in the settings. This exists because
/// serde itself refuses a path that is not UTF-8.
pub(super) mod file_name {
    use super::*;

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Name {
        Text(String),
        Bytes(OsString),
    }

    pub fn serialize<S: Serializer>(name: &Path, serializer: S) -> Result<S::Ok, S::Error> {
        let text = name.as_os_str().to_owned().into_string();
        text.map_or_else(Name::Bytes, Name::Text).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<PathBuf, D::Error> {
        Ok(match Name::deserialize(deserializer)? {
            Name::Text(text) => text.into(),
            Name::Bytes(bytes) => bytes.into(),
        })
    }
}
