//! Rosters and gradebooks, as course systems export them and spreadsheets save them.
//!
//! A hand-in is never given to one of two rows by guess, and filling a gradebook changes no byte
//! outside the cells that it fills.

mod dates;
mod fill;
mod gradebook;
mod headings;
mod layout;
mod matching;
mod roster;
mod table;
#[cfg(test)]
mod tests;

use std::path::Path;

use crate::text::{clip, visible_line};
pub use gradebook::Gradebook;
pub(super) use matching::is_called;
pub use roster::Roster;

/// Why a sheet cannot be used: the file, the cause and the remedy, safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SheetError(String);

impl SheetError {
    fn new(path: &Path, cause: &str) -> Self {
        Self(format!("{}: {cause}", visible_line(path.as_os_str().as_encoded_bytes())))
    }
}

/// Names for a message, quoted and safe to print.
pub(super) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 40;
    let mut names = names.into_iter();
    let quote = |name: &str| format!("`{}`", clip(name.as_bytes(), 1, 100));
    let shown: Vec<_> = names.by_ref().take(MOST).map(|name| quote(name.as_ref())).collect();
    match names.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
