//! Recognises a bank's folders, and gives its problems their ids.

use std::path::{self, Path};

use super::metadata::METADATA;
use crate::problem::{Folder, read_text};

/// The folder of a checkout that holds all its problems.
pub const ROOT: &str = "testcase";
/// A collection is recognised by this many of its first entries.
const ENTRIES_TO_SAMPLE: usize = 20;

/// Whether a folder is a bank's problem. A copy of one may lie anywhere. It is then known by its right
/// solution and its settings.
pub fn is_problem(folder: &Folder) -> bool {
    let has_solution = || folder.files().any(|file| file.lower_name.starts_with("correct"));
    let has_known_key = || {
        let text = read_text(&folder.path.join(METADATA)).unwrap_or_default();
        ["timeLimitMs:", "externalLink:"].iter().any(|key| text.contains(key))
    };
    folder.has_any(&[METADATA])
        && (id_of(&folder.path).is_some() || (has_solution() && has_known_key()))
}

/// Returns `boj-1726` for the problem in `testcase/boj/1726`, and `None` for any other kind of folder.
pub fn id_of(folder: &Path) -> Option<String> {
    let mut whole = path::absolute(folder).ok()?;
    if whole.iter().any(|part| part == "..") {
        whole = whole.canonicalize().ok()?;
    }
    let parts = Vec::from_iter(whole.iter().map(|part| part.to_string_lossy()));
    let own_parts = &parts[parts.iter().rposition(|part| part == ROOT)? + 1..];
    (own_parts.len() >= 2 && folder.join(METADATA).is_file()).then(|| own_parts.join("-"))
}

/// Whether a folder directly holds a bank's problems, as `testcase/boj` does.
pub fn is_collection(folder: &Path) -> bool {
    if !path::absolute(folder).is_ok_and(|whole| whole.iter().any(|part| part == ROOT)) {
        return false;
    }
    let Ok(entries) = folder.read_dir() else { return false };
    entries.take(ENTRIES_TO_SAMPLE).flatten().any(|entry| id_of(&entry.path()).is_some())
}
