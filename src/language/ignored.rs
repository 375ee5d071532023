//! The files and folders that are never part of a program, since editors, archivers and earlier
//! builds leave them beside the sources. Folders, zips and a class's download all use these lists.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// The names of folders that tools make.
pub const TOOL_FOLDERS: [&str; 6] =
    ["__MACOSX", "__pycache__", "node_modules", "target", "venv", "CMakeFiles"];
/// The extensions of files that compilers make.
pub const COMPILED_EXTENSIONS: [&str; 7] = ["class", "o", "obj", "pyc", "exe", "gch", "pdb"];
/// VS Code's Code Runner saves the selected lines under this name in order to run them.
pub const SCRATCH_STEM: &str = "tempCodeRunnerFile";
/// A folder that holds one of these is a virtual environment of Python's or of conda's.
const ENVIRONMENT_MARKERS: [&str; 2] = ["pyvenv.cfg", "conda-meta"];

/// Whether the last part of a path names something that is ignored.
pub fn has_ignored_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let extension = path.extension().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
        || path.file_stem() == Some(SCRATCH_STEM.as_ref())
        || TOOL_FOLDERS.iter().any(|&ignored| name == ignored)
        || COMPILED_EXTENSIONS.iter().any(|ignored| extension.eq_ignore_ascii_case(ignored))
}

/// Whether a folder on disk is a virtual environment.
pub fn is_environment(folder: &Path) -> bool {
    ENVIRONMENT_MARKERS.iter().any(|marker| folder.join(marker).exists())
}

/// Returns the folders that are virtual environments, given the paths of all files in an archive.
pub fn environments_among<'a>(paths: impl Iterator<Item = &'a Path>) -> BTreeSet<PathBuf> {
    let is_marker = |path: &&Path| ENVIRONMENT_MARKERS.iter().any(|marker| path.ends_with(marker));
    paths.filter_map(|path| path.ancestors().find(is_marker)?.parent().map(Into::into)).collect()
}
