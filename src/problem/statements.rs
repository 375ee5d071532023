//! Picks the statements of a problem in Tribunal's own format.
//!
//! The server publishes every statement, with the pictures that it shows. So a file is a statement
//! only if it is named `statement`, or if `problem.toml` names it. A README may hold notes for staff.

use std::collections::HashSet;
use std::path::PathBuf;

use super::manifest::Manifest;
use super::{Folder, Result, display_name, extension, layout};
use crate::model::{ProblemInfo, Statement};

/// The endings of statements, the preferred first.
const ENDINGS: [&str; 5] = [".md", ".tex", ".html", ".txt", ".pdf"];

/// Adds one statement for each language, the default first.
pub fn add(info: &mut ProblemInfo, manifest: &Manifest<'_>) -> Result<()> {
    let folder = manifest.folder;
    let mut statements = match manifest.statement(&ENDINGS)? {
        Some(path) => with_translations(path)?,
        None => ENDINGS
            .iter()
            .flat_map(|ending| layout::statements(folder, "statement", ending))
            .collect(),
    };
    let mut languages = HashSet::new();
    statements.retain(|statement| languages.insert(statement.language.clone()));
    statements.sort_by_key(|statement| statement.language.is_some());

    if statements.is_empty() {
        info.unpublished_readme = readme_name(folder);
    }
    info.statements = statements;
    Ok(())
}

/// Returns the statement at `path`, followed by the translations beside it.
fn with_translations(path: PathBuf) -> Result<Vec<Statement>> {
    let folder = Folder::read(layout::parent(&path))?;
    let stem = layout::lower_name(&path.with_extension(""));
    let ending = format!(".{}", extension(&path).to_lowercase());
    let translations = layout::statements(&folder, &stem, &ending)
        .filter(|statement| statement.language.as_deref().is_some_and(is_language_tag));

    let mut statements = vec![Statement { language: None, path }];
    statements.extend(translations);
    Ok(statements)
}

/// Whether `tag` starts with a two-letter language, as `ko` and `pt-br` do. This keeps files such as
/// `README.staff.md` and `README.old.md` from passing for translations.
fn is_language_tag(tag: &str) -> bool {
    let language = tag.split(['-', '_']).next().unwrap_or_default();
    language.len() == 2 && language.chars().all(|c| c.is_ascii_alphabetic()) && !tag.contains('.')
}

/// Returns the name of the folder's README, or else that of a translated one.
fn readme_name(folder: &Folder) -> Option<String> {
    let readmes = layout::statements(folder, "readme", ".md");
    let readme = readmes.min_by_key(|readme| readme.language.is_some())?;
    Some(display_name(readme.path.file_name()?.as_encoded_bytes()))
}
