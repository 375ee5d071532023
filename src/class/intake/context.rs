//! The read-only facts that every step of reading a download shares.

use std::path::{Path, PathBuf};

use crate::cache::Cache;
use crate::class::file_names::has_extension;
use crate::class::problem_names::ProblemNames;
use crate::class::review::Review;
use crate::class::sheets::class_list::ClassList;
use crate::class::systems::{DownloadLayout, NameContext};
use crate::language::Catalog;
use crate::model::Problem;

/// The problems and languages to look for, what the teacher has said, and the cache to unpack into.
pub struct IntakeContext<'a> {
    /// The problems being graded. A problem has the same index here and in `names`.
    pub problems: &'a [Problem],
    pub names: &'a ProblemNames,
    pub catalog: &'a Catalog,
    pub cache: &'a Cache,
    /// The layout, if the teacher has stated it.
    pub layout: Option<DownloadLayout>,
    pub listed: &'a ClassList,
    pub review: &'a Review,
}

impl IntakeContext<'_> {
    pub fn name_context(&self) -> NameContext<'_> {
        NameContext { problems: self.names, catalog: self.catalog, listed: self.listed }
    }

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
