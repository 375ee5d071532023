//! Recognises archives and operating systems' own files by their names alone.

use std::path::Path;

const ARCHIVE_ENDINGS: [&str; 5] = [".zip", ".tar", ".tar.gz", ".tgz", ".7z"];

/// Returns whether `path` is named like an archive of a kind that can be opened.
pub fn is_archive(path: impl AsRef<Path>) -> bool {
    archive_stem(&path.as_ref().to_string_lossy()).is_some()
}

/// Returns an archive's name without its ending, or `None` if it is no archive's name.
pub fn archive_stem(name: &str) -> Option<&str> {
    ARCHIVE_ENDINGS.iter().find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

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
