//! Builds the errors and warnings about a class. File names and students' names come from outside,
//! so their control characters are escaped here.

use std::path::Path;

use crate::text::{clip, visible_line};

const MAX_LISTED_NAMES: usize = 40;
const MAX_NAME_LINES: usize = 1;
const MAX_NAME_CHARS: usize = 100;

/// Why a sheet cannot be used. The message names the file, the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SheetError(String);

impl SheetError {
    pub(super) fn new(path: &Path, cause: &str) -> Self {
        Self(format!("{}: {cause}", printable_path(path)))
    }
}

/// Returns a path as one line, with its control characters escaped.
pub fn printable_path(path: &Path) -> String {
    visible_line(path.as_os_str().as_encoded_bytes())
}

/// Adds a warning that ends with the students whom it concerns, unless it concerns nobody.
pub fn warn_about(warnings: &mut Vec<String>, message: &str, students: &[impl AsRef<str>]) {
    if !students.is_empty() {
        warnings.push(format!("{message} {}", quoted_list(students)));
    }
}

/// Returns names in backquotes, separated by commas. A long name or a long list is cut short.
pub fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut names = names.into_iter();
    let mut quoted = Vec::new();
    for name in names.by_ref().take(MAX_LISTED_NAMES) {
        quoted
            .push(format!("`{}`", clip(name.as_ref().as_bytes(), MAX_NAME_LINES, MAX_NAME_CHARS)));
    }

    let list = quoted.join(", ");
    match names.count() {
        0 => list,
        omitted => format!("{list} and {omitted} more"),
    }
}
