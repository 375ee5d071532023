//! The part of a [`JudgeSpec`](super::JudgeSpec) that says how a submission becomes a program.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Signature, Suite, SuppliedFile};
use crate::units::ByteSize;

/// A problem's settings for building submissions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BuildSpec {
    /// The ids of the languages that are allowed. An empty list allows all of them.
    pub languages: Vec<String>,
    /// Compiler flags, which follow the language's own.
    pub flags: PerLanguage<Vec<String>>,
    /// The file or the Java class where the program starts.
    pub entry: PerLanguage<String>,
    /// The name, without extension, that a lone source gets so that a supplied file can import it.
    pub rename: Option<String>,
    /// Files that are added to the submission. They replace its own files of the same names.
    pub files: PerLanguage<Vec<SuppliedFile>>,
    /// A command that replaces the language's build command, unless it is empty.
    pub command: Vec<String>,
    /// The executable that `command` makes.
    pub executable: Option<PathBuf>,
    /// The function that a function-style problem asks for.
    pub function: Option<Signature>,
    /// Maps a language's id to the id of one to use in its place, such as `python` to `pypy`. It
    /// applies if the preferred language is installed and the submission does not name its
    /// language.
    pub prefers: BTreeMap<String, String>,
    /// A time limit for builds, which applies where it is longer than the language's own.
    pub build_time: Option<Duration>,
    /// The largest total size of a submission's own files.
    #[serde(rename = "most_source")]
    pub max_source_size: Option<ByteSize>,
    /// The unit tests. With them, a submission is built by their framework.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub suite: Option<Suite>,
}

/// A setting that some languages may override.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PerLanguage<T> {
    /// The value for every language that is not in `by_id`.
    pub all: T,
    pub by_id: BTreeMap<String, T>,
}

impl<T> PerLanguage<T> {
    /// Makes a setting that has one value for all languages.
    pub fn same(all: T) -> Self {
        Self { all, by_id: BTreeMap::new() }
    }

    /// Returns the value for the language with this id.
    pub fn of(&self, language: &str) -> &T {
        self.by_id.get(language).unwrap_or(&self.all)
    }
}

// The digests that the server has stored were made with this type written as a pair.
impl<T: Serialize> Serialize for PerLanguage<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.all, &self.by_id).serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for PerLanguage<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (all, by_id) = Deserialize::deserialize(deserializer)?;
        Ok(Self { all, by_id })
    }
}
