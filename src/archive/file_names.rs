//! Recognises zip files and operating systems' own files by their names alone.

use std::path::Path;

/// Returns whether `path` ends in `.zip`, in any letter case.
pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// Returns whether `name` is that of a file or folder which macOS or Windows adds by itself, to
/// hold thumbnails or other metadata.
pub fn is_os_metadata(name: &[u8]) -> bool {
    let known_names = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];
    known_names.iter().any(|known| name.eq_ignore_ascii_case(known.as_bytes()))
        || name.starts_with(b"._")
        || name.ends_with(b":Zone.Identifier")
}
