//! The read-only facts that every step of reading a download shares.

use std::path::{Path, PathBuf};

use super::file_names::has_extension;
use super::naming::ProblemNames;
use crate::cache::Cache;
use crate::language::Catalog;
use crate::model::Problem;

/// The problems and languages to look for, and the cache to unpack into.
pub struct IntakeContext<'a> {
    /// The problems being graded. A problem has the same index here and in `names`.
    pub problems: &'a [Problem],
    pub names: ProblemNames,
    pub catalog: &'a Catalog,
    pub cache: &'a Cache,
}

impl IntakeContext<'_> {
    /// Returns whether the name has the extension of a known language.
    pub fn is_source(&self, name: impl AsRef<Path>) -> bool {
        self.catalog.of_file(name.as_ref()).is_some()
    }

    /// Removes the `.txt` that an editor added to a source such as `sum.py.txt`. Any other name is
    /// returned as it is.
    pub fn without_txt(&self, name: &Path) -> PathBuf {
        let shortened = name.with_extension("");
        if has_extension(name, &["txt"]) && self.is_source(&shortened) {
            return shortened;
        }
        name.to_owned()
    }
}
