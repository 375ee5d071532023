//! Reads from a source the little that Tribunal needs to know before a build: whether it has a
//! `main`, and which other files it names.
//!
//! Both come from the patterns in the language's table, and text in comments never counts. An
//! outline may be wrong about what a program needs, since a build has the last word (see
//! `source_plan.rs`).

use std::collections::BTreeSet;
use std::path::Path;

use super::Language;
use super::definition::is_match;
use super::sources::SourceFile;
use super::tokens::tokenize;
use crate::config::EntryKind;
use crate::model::TokenKind;
use crate::text::decode;

/// One source or header, with what its text says.
pub struct Outline<'a> {
    pub name: &'a Path,
    pub contents: &'a [u8],
    pub language: &'a Language,
    pub has_main: bool,
    /// Whether it has statements that run as soon as it is loaded, unlike a mere library.
    pub is_script: bool,
    /// The names that it imports. In a linked language these are whole file names in lower case.
    imports: BTreeSet<String>,
}

impl<'a> Outline<'a> {
    pub fn of(file: &'a SourceFile, language: &'a Language) -> Self {
        let code = language.without_comments(&decode(&file.contents));
        let mut imports = BTreeSet::new();
        for names in language.table.imports.iter().flat_map(|key| key.captured_groups(&code)) {
            if language.entry_kind() == EntryKind::Linked {
                imports.extend(names.rsplit(['/', '\\']).next().map(str::to_lowercase));
            } else {
                let words = names.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
                imports.extend(words.map(str::to_owned));
            }
        }
        Self {
            name: &file.name,
            contents: &file.contents,
            language,
            has_main: is_match(&language.table.main, &code),
            is_script: is_match(&language.table.script, &code),
            imports,
        }
    }

    /// Whether this file loads `other`. `import add` loads add.py, and `#include "add.c"` loads
    /// add.c, but `#include "add.h"` does not.
    pub fn imports(&self, other: &Outline) -> bool {
        let name = match self.language.entry_kind() {
            EntryKind::Linked => other.name.file_name().map(|name| name.to_ascii_lowercase()),
            _ => other.name.file_stem().map(ToOwned::to_owned),
        };
        self.name != other.name
            && self.language.is_code(other.name)
            && name.is_some_and(|name| self.imports.contains(&*name.to_string_lossy()))
    }

    /// Whether this file loads `other`, or a header or a package that `other` belongs to.
    fn names(&self, other: &Outline) -> bool {
        if self.imports(other) {
            return true;
        }
        match self.language.entry_kind() {
            EntryKind::Linked => {
                let stem = other.name.file_stem().unwrap_or_default().to_ascii_lowercase();
                let has_header = |name: &String| Path::new(name).file_stem() == Some(&stem);
                !other.has_main && self.imports.iter().any(has_header)
            }
            EntryKind::File => {
                let package = other.name.parent().and_then(Path::file_name).unwrap_or_default();
                !package.is_empty()
                    && !self.name.starts_with(other.name.with_file_name(""))
                    && self.imports.contains(&*package.to_string_lossy())
            }
            EntryKind::Class => false,
        }
    }
}

/// Returns, for each of `files`, whether it is one of `roots`, or is named by them directly or
/// through other files. Of several files with one name, only the one nearest to its user counts.
pub fn named_files(files: &[Outline], roots: &[usize]) -> Vec<bool> {
    let mut is_named = vec![false; files.len()];
    let mut unvisited = roots.to_vec();
    for &root in roots {
        is_named[root] = true;
    }
    while let Some(user) = unvisited.pop() {
        for (index, file) in files.iter().enumerate() {
            let is_new = !is_named[index] && files[user].names(file);
            if is_new && !has_nearer_namesake(file, files, files[user].name) {
                is_named[index] = true;
                unvisited.push(index);
            }
        }
    }
    is_named
}

/// Whether another of `files` has the same file name as `file`, and lies nearer to `origin`.
pub fn has_nearer_namesake(file: &Outline, files: &[Outline], origin: &Path) -> bool {
    // The distance counts first the folders to leave, and then the folders to enter.
    let distance = |name: &Path| {
        let shared = name.iter().zip(origin).take_while(|(ours, theirs)| ours == theirs).count();
        (origin.iter().count() - shared, name.iter().count())
    };
    files.iter().any(|other| {
        other.name.file_name() == file.name.file_name()
            && distance(other.name) < distance(file.name)
    })
}

impl Language {
    /// Tells whether a source has a `main`, outside its comments.
    pub(super) fn has_main(&self, source: &str) -> bool {
        is_match(&self.table.main, &self.without_comments(source))
    }

    /// Removes a source's comments, and its strings of several lines, which often serve as comments.
    /// Every line keeps its number.
    pub(super) fn without_comments(&self, source: &str) -> String {
        let mut code = String::new();
        let mut copied_to = 0;
        for token in tokenize(source, self) {
            if !matches!(token.kind, TokenKind::Comment | TokenKind::Text) {
                continue;
            }
            let text = &source[token.start as usize..token.end as usize];
            let line_feeds = text.matches('\n').count();
            if token.kind == TokenKind::Comment || line_feeds > 0 {
                code += &source[copied_to..token.start as usize];
                code += &if line_feeds == 0 { " ".to_owned() } else { "\n".repeat(line_feeds) };
                copied_to = token.end as usize;
            }
        }
        code + &source[copied_to..]
    }
}
