//! A file that a problem supplies to builds and runs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::spec_files::{data_file, file_name};

/// A problem's file that a build or a run finds in its working folder.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct SuppliedFile {
    /// The file's path in the working folder, which is relative and has no `..`.
    #[serde(with = "file_name")]
    pub name: PathBuf,
    #[serde(with = "data_file")]
    pub path: PathBuf,
}
