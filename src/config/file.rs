//! Finds and reads `tribunal.toml`, and defines its top-level keys.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::Spanned;

use super::assignment::AssignmentTable;
use super::contest::{ContestTable, ServeTable};
use super::language::LanguageTable;
use crate::text::{Diagnostic, TomlFile};

/// The contents of `tribunal.toml`. The default value stands for a course without that file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// The path that the file was read from.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    /// The file's text, kept to quote in errors that show only once problems and students are
    /// known.
    #[serde(skip)]
    pub file: Option<TomlFile>,
    pub assignments: BTreeMap<String, AssignmentTable>,
    pub serve: ServeTable,
    pub contests: BTreeMap<Spanned<String>, ContestTable>,
    /// New languages, and keys that replace those of built-in languages, by the language's id.
    pub languages: BTreeMap<String, LanguageTable>,
}

impl Config {
    /// Reads the file at `path`, which must exist.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let file = TomlFile::read(path)?;
        let config = file.parse()?;
        Ok(Self { path: Some(path.to_owned()), file: Some(file), ..config })
    }

    /// Reads the nearest `tribunal.toml` in `start` or above it, or else returns the defaults.
    pub fn find(start: &Path) -> Result<Self, Diagnostic> {
        let start =
            start.canonicalize().or_else(|_| std::path::absolute(start)).unwrap_or_default();
        for folder in start.ancestors() {
            let path = folder.join("tribunal.toml");
            // A link that leads nowhere is an error, since the settings may keep problems secret.
            if path.is_file() || path.is_symlink() {
                // Messages show this path, and a relative one is easier to read.
                let current_folder = std::env::current_dir().unwrap_or_default();
                return Self::read(path.strip_prefix(current_folder).unwrap_or(&path));
            }
        }
        Ok(Self::default())
    }

    /// Returns a document with only the file's `[languages]` tables, as they were written. It is
    /// all that another machine needs of this file in order to judge.
    pub fn languages_document(&self) -> toml::Table {
        let mut document: toml::Table =
            self.file.as_ref().and_then(|file| file.parse().ok()).unwrap_or_default();
        document.retain(|key, _| key == "languages");
        document
    }
}
