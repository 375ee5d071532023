//! [`SuiteSource`] is what a folder's layout and its problem.toml say about its unit tests.

use std::path::{Path, PathBuf};

use crate::model::{Limits, ListedTest, Suite};
use crate::text::split_words;

#[derive(Default)]
pub struct SuiteSource {
    pub suite: Suite,
    /// The tests, if they are known without a run of the reference.
    pub tests: Vec<ListedTest>,
    pub is_public_by_default: bool,
    pub reference: Option<PathBuf>,
    pub statement: Option<PathBuf>,
    /// The source that a student starts from.
    pub stub: Option<PathBuf>,
    /// Limits that suit the layout's tests better than Tribunal's usual ones.
    pub limits: Option<Limits>,
}

/// Whether a word of a path marks it as a test, or as the settings of tests.
pub fn is_named_like_test(path: &Path) -> bool {
    let words = split_words(&path.to_string_lossy());
    words
        .iter()
        .any(|word| ["test", "tests", "spec", "conftest", "pytest"].contains(&word.as_str()))
}
