//! Finds the files that are the same, or differ only in comments, layout and the names of their own.
//! Unlike a score, this does not depend on a file's length, or on how many have it.

use std::collections::{HashMap, HashSet};

use foldhash::fast::RandomState;

use super::lexemes::Lexeme;
use super::normalize::{hash_text, is_ignored, mix_hash};
use crate::model::{Likeness, Source};

#[derive(Clone, Copy)]
pub struct FileHashes {
    /// The index of the source in its submission.
    pub source: usize,
    /// The hash of its text, whatever its line ends.
    exact: u64,
    /// The hash of its code, with a number for each name of its own.
    pub renamed: u64,
}

/// Returns `None` for a file without code.
pub fn file_hashes(index: usize, source: &Source, lexemes: &[Lexeme]) -> Option<FileHashes> {
    if lexemes.is_empty() {
        return None;
    }
    let own_names: HashSet<_, RandomState> = (0..lexemes.len())
        .filter(|&at| is_own_name(lexemes, at))
        .map(|at| lexemes[at].text)
        .collect();
    let mut numbers = HashMap::with_hasher(RandomState::default());
    let mut renamed = 0;
    for lexeme in lexemes {
        let next_number = numbers.len() as u64;
        let value = if own_names.contains(lexeme.text) {
            *numbers.entry(lexeme.text).or_insert(next_number)
        } else {
            hash_text(lexeme.text)
        };
        renamed = mix_hash(renamed, value);
    }
    let exact = source.text.lines().map(hash_text).fold(0, mix_hash);
    Some(FileHashes { source: index, exact, renamed })
}

/// Returns whether a lexeme shows that its name is the program's own. A name that is only ever called,
/// or only follows a dot, is a library's: `min` in place of `max` is no trivial change.
fn is_own_name(lexemes: &[Lexeme], index: usize) -> bool {
    let name = lexemes[index];
    let previous = lexemes[..index].last().filter(|previous| previous.line == name.line);
    let is_called = lexemes.get(index + 1).is_some_and(|next| next.text == "(");
    let is_defined = previous.is_some_and(|previous| {
        previous.is_name()
            || matches!(previous.text, "def" | "class" | "fn" | "fun" | "func" | "function")
            || (previous.text.starts_with(char::is_alphabetic) && is_ignored(previous.text))
    });
    let is_member = previous.is_some_and(|previous| previous.text == ".");
    name.is_name() && !is_member && (!is_called || is_defined)
}

pub fn likeness(first: &[FileHashes], second: &[FileHashes]) -> Likeness {
    let have_all_alike = |hash_of: fn(&FileHashes) -> u64| {
        let hashes = |files: &[FileHashes]| files.iter().map(hash_of).collect::<HashSet<_>>();
        hashes(first) == hashes(second)
    };
    if !first.iter().any(|one| second.iter().any(|other| one.renamed == other.renamed)) {
        Likeness::Similar
    } else if have_all_alike(|file| file.exact) {
        Likeness::Identical
    } else if have_all_alike(|file| file.renamed) {
        Likeness::TriviallyChanged
    } else {
        Likeness::SameFile
    }
}
