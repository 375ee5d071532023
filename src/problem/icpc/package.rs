//! The ICPC package that is being loaded. The files that read its parts add methods to it.

use std::path::{Path, PathBuf};

use super::Metadata;
use crate::cache::Cache;
use crate::problem::{Folder, Location, Notes, Result};

/// Everything that the steps in `load.rs` share while they read one package.
pub struct Package<'a> {
    pub location: &'a Location,
    pub folder: &'a Folder,
    pub metadata: &'a Metadata,
    pub cache: &'a Cache,
    pub notes: &'a mut Notes,
}

impl Package<'_> {
    /// Lists each of the package's folders that has one of these names.
    pub fn subfolders(&self, names: &[&str]) -> Result<Vec<Folder>> {
        self.metadata.names.read_subfolders(self.folder, names)
    }

    /// Returns the path from which a file or folder of the package can be built or shown. That is
    /// `path` itself, or a copy in the cache with constants filled in, links resolved and
    /// ignored names left out (see `constants.rs`).
    pub fn usable_path(&self, path: &Path) -> Result<PathBuf> {
        self.metadata.constants.copy_if_needed(path, self.metadata.names, self.cache)
    }
}
