//! The names that give a file or folder its part in a problem. All are matched in lower case.

use super::folder::{Entry, Folder};
use crate::model::Label;

/// Notepad adds `.txt` to a name that it does not know.
pub const MANIFESTS: [&str; 2] = ["problem.toml", "problem.toml.txt"];
pub const CASES: &str = "cases";
pub const SOLUTIONS: &str = "solutions";

/// Whether a folder by this name only holds a problem's cases, and is no group.
pub fn is_container(key: &str) -> bool {
    let key = key.replace(['_', '-', ' '], "");
    [CASES, "test", "tests", "testcase", "testcases", "testdata", "data"].contains(&&*key)
}

pub fn is_sample(key: &str) -> bool {
    matches!(key, "sample" | "samples")
}

/// Whether cases in a folder by this name belong to the folder above, not to a problem of its own.
pub fn is_case_folder(key: &str) -> bool {
    let word = key.trim_end_matches(|c: char| c.is_ascii_digit() || "_- ".contains(c));
    let groups = [
        "example", "examples", "secret", "hidden", "public", "private", "small", "medium", "large",
    ];
    is_container(key) || is_sample(key) || groups.contains(&key) || word == "subtask"
}

/// Whether a file holds settings under a mistyped name, or in another judge's format.
pub fn is_foreign_manifest(key: &str) -> bool {
    ["problem.yaml", "problem.yml", "problem.xml"].contains(&key)
        || (key.len().abs_diff(MANIFESTS[0].len()) <= 1
            && strsim::osa_distance(key, MANIFESTS[0]) == 1)
}

/// The stems and extensions of statements, the preferred first. Only the first makes its folder a
/// problem, since any folder may have a README or a handout.
pub const STATEMENTS: [(&str, &str); 5] = [
    ("statement", ".md"),
    ("statement", ".html"),
    ("statement", ".txt"),
    ("statement", ".pdf"),
    README,
];
pub const README: (&str, &str) = ("readme", ".md");

/// The language tag of a statement file of this form, which is empty for `statement.md`.
pub fn statement_tag<'a>(key: &'a str, (stem, extension): (&str, &str)) -> Option<&'a str> {
    let middle = key.strip_prefix(stem)?.strip_suffix(extension)?;
    if middle.is_empty() { Some(middle) } else { middle.strip_prefix('.') }
}

/// Whether a folder has settings, even under a name that is an error.
pub fn has_manifest(folder: &Folder) -> bool {
    let is_manifest = |key| MANIFESTS.contains(&key) || is_foreign_manifest(key);
    folder.entries.iter().any(|entry| is_manifest(&entry.key))
}

/// Whether a folder declares itself a problem, so that every case under it is its own.
pub fn is_declared(folder: &Folder) -> bool {
    let inside = |entry: &Entry, test: fn(&Folder) -> bool| {
        Folder::read(&entry.path).is_ok_and(|inner| test(&inner))
    };
    let has_labels = |solutions: &Folder| {
        solutions.folders().any(|entry| Label::FOLDERS.iter().any(|(name, _)| entry.key == *name))
    };
    let has_parts = || {
        has_statement(folder)
            || folder.folders().any(|entry| {
                entry.key == CASES || (entry.key == SOLUTIONS && inside(entry, has_labels))
            })
    };
    // A contest's folder may have a statement of its own, above its problems.
    let holds_problems =
        || folder.folders().any(|entry| inside(entry, |f| has_manifest(f) || has_statement(f)));
    has_manifest(folder) || (has_parts() && !holds_problems())
}

fn has_statement(folder: &Folder) -> bool {
    folder.files().any(|file| statement_tag(&file.key, STATEMENTS[0]).is_some())
}
