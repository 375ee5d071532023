//! A [`Language`] is one `[languages.ID]` table, from `languages.toml` or `tribunal.toml`. Its
//! methods here need no installed tools: they decide which files are its sources, and which of a
//! problem's settings apply to it.
//!
//! A language may be `like` another, as PyPy is like Python. What a problem says about the other
//! language then holds for this one too, unless the problem also has a setting for this one.

use std::collections::BTreeMap;
use std::path::Path;

use super::sources::SourceFile;
use crate::config::{EntryKind, LanguageTable, Pattern};
use crate::model::{BuildSpec, Limits, PerLanguage, RunSpec};

/// The word in a `run` command that names the entry source.
pub const ENTRY_SCRIPT: &str = "{program}/{entry}";

/// A language whose table is complete enough to be used. Its tools need not be installed.
#[derive(Clone, Debug)]
pub struct Language {
    /// The key of its table, such as `cpp`.
    pub id: String,
    /// The name that people see, such as `C++`.
    pub name: String,
    pub table: LanguageTable,
}

impl Language {
    pub(super) fn new(id: String, mut table: LanguageTable) -> Self {
        // People write an extension as `rb`, `.rb` or `*.rb`.
        for extension in table.extensions.iter_mut().chain(&mut table.headers).flatten() {
            *extension = extension.trim_start_matches(['*', '.']).to_lowercase();
        }
        Self { name: table.name.clone().unwrap_or(id.clone()), id, table }
    }

    /// Returns the extensions of its sources, in lower case and without a dot.
    pub fn extensions(&self) -> &[String] {
        self.table.extensions.as_deref().unwrap_or_default()
    }

    /// Tells whether a problem takes this language, or the one that it is like.
    pub fn is_allowed_by(&self, spec: &BuildSpec) -> bool {
        spec.languages.is_empty() || spec.languages.iter().any(|id| self.is_or_is_like(id))
    }

    pub(super) fn is_or_is_like(&self, id: &str) -> bool {
        self.id == id || self.table.like.as_deref() == Some(id)
    }

    /// Returns a problem's limits, with the extra time and memory that it allows this language.
    pub fn limits_in(&self, run: &RunSpec) -> Limits {
        self.look_up(&run.allowances).map_or(run.limits, |allowance| allowance.apply(run.limits))
    }

    /// Returns the value that one of a problem's settings has for this language.
    pub(super) fn setting<'a, T>(&self, setting: &'a PerLanguage<T>) -> &'a T {
        self.look_up(&setting.by_id).unwrap_or(&setting.all)
    }

    /// Returns the value for this language, or else the value for the one that it is like.
    fn look_up<'a, T>(&self, by_id: &'a BTreeMap<String, T>) -> Option<&'a T> {
        by_id.get(&self.id).or_else(|| by_id.get(self.table.like.as_ref()?))
    }

    pub fn entry_kind(&self) -> EntryKind {
        self.table.entry.unwrap_or_default()
    }

    /// Whether a run loads the entry source itself, so that any source can be a program.
    pub fn is_interpreted(&self) -> bool {
        self.table.run.iter().flatten().any(|word| word == ENTRY_SCRIPT)
    }

    /// Tells whether a path has one of this language's extensions, in any letter case.
    pub fn is_source(&self, path: &Path) -> bool {
        has_extension(path, &self.table.extensions)
    }

    /// Returns those of `files` that are this language's sources.
    pub(super) fn sources<'a>(&self, files: &'a [SourceFile]) -> Vec<&'a SourceFile> {
        files.iter().filter(|file| self.is_source(&file.name)).collect()
    }

    /// Tells whether a path is another language's source that is linked in, as C is into C++.
    pub(super) fn is_companion(&self, path: &Path) -> bool {
        has_extension(path, &self.table.companions)
    }

    /// Tells whether a path is a source, a companion or a header.
    pub fn is_code(&self, path: &Path) -> bool {
        self.is_source(path) || self.is_companion(path) || has_extension(path, &self.table.headers)
    }
}

fn has_extension(path: &Path, extensions: &Option<Vec<String>>) -> bool {
    let Some(extension) = path.extension() else { return false };
    extensions.iter().flatten().any(|known| extension.eq_ignore_ascii_case(known))
}

/// Tells whether an optional pattern of a language's table is present and matches `text`.
pub fn is_match(pattern: &Option<Pattern>, text: &str) -> bool {
    pattern.as_ref().is_some_and(|pattern| pattern.is_match(text))
}
