//! Takes the names of students' files apart, for `intake` and `systems`. Nothing here touches the
//! disk.

use std::borrow::Cow;
use std::path::Path;

use crate::archive::is_archive;

/// The extensions of archives that are recognised but never opened.
const UNSUPPORTED_ARCHIVES: [&str; 8] = ["rar", "gz", "bz2", "xz", "zst", "egg", "alz", "zipx"];

/// Returns the last part of a path, or an empty string if it has none.
pub fn file_name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

/// Returns the last part of a path without its extension.
pub fn stem(path: impl AsRef<Path>) -> String {
    path.as_ref().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// Returns whether the path has one of the extensions, in any letter case.
pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    let Some(actual) = path.as_ref().extension() else { return false };
    extensions.iter().any(|extension| actual.eq_ignore_ascii_case(extension))
}

/// Returns whether the name is that of an archive, even of a kind that is never opened.
pub fn is_any_archive(path: impl AsRef<Path>) -> bool {
    is_archive(&path) || has_extension(path, &UNSUPPORTED_ARCHIVES)
}

/// Returns the longest path that all of `paths` start with.
pub fn common_prefix<'a>(mut paths: impl Iterator<Item = &'a Path>) -> &'a Path {
    let empty = Path::new("");
    let first = paths.next().unwrap_or(empty);
    paths.fold(first, |prefix, path| {
        prefix.ancestors().find(|ancestor| path.starts_with(ancestor)).unwrap_or(empty)
    })
}
