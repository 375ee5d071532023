//! A file of one attempt, with what matching needs to know about it: its language, the problem that
//! it is named after, and its contents, which are read on demand and at most once.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::claims::{Claim, find_claims};
use crate::class::file_names::{common_prefix, file_name, stem};
use crate::class::intake::context::IntakeContext;
use crate::class::intake::item::Item;
use crate::language::{Candidate, Language, SourceFile, is_test_or_backup};
use crate::model::MatchedWork;

/// The extensions of files that are seldom part of a program.
pub const DOCUMENT_EXTENSIONS: [&str; 9] =
    ["pdf", "doc", "docx", "hwp", "md", "png", "jpg", "jpeg", "mp4"];

pub type Files<'a> = Vec<&'a AttemptFile<'a>>;

pub struct AttemptFile<'a> {
    /// The position of `item` among the attempt's items.
    pub index: usize,
    pub item: &'a Item,
    /// The path that the student gave the file, as in `item`.
    pub name: &'a Path,
    /// The language, if the file is a source. A header has none.
    pub language: Option<&'a Language>,
    /// The problem that the file, or a folder around it, is named after.
    pub claim: Option<Claim<'a>>,
    /// The folder that holds all of the attempt's sources.
    top_folder: &'a Path,
    context: &'a IntakeContext<'a>,
    contents: OnceCell<SourceFile>,
}

impl PartialEq for AttemptFile<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> AttemptFile<'a> {
    /// Returns one file for each of an attempt's items, in the same order.
    pub fn list(items: &'a [Item], context: &'a IntakeContext) -> Vec<Self> {
        let sources =
            items.iter().filter(|item| item.may_be_work() && context.is_source(&item.name));
        let top_folder = common_prefix(sources.filter_map(|item| item.name.parent()));
        let mut files = Vec::new();
        for (item, claim) in items.iter().zip(find_claims(items, context)) {
            files.push(Self {
                index: files.len(),
                item,
                name: &item.name,
                language: if item.is_folder { None } else { context.catalog.of_file(&item.name) },
                claim,
                top_folder,
                context,
                contents: OnceCell::new(),
            });
        }
        files
    }

    /// Returns whether the file is named after the problem with this index, or after no problem.
    pub fn may_belong_to(&self, problem: usize) -> bool {
        self.claim.as_ref().is_none_or(|claim| claim.problems.contains(&problem))
    }

    /// Returns whether the file's own name, whatever folder it is in, stands for `problem`.
    pub fn is_named_after(&self, problem: usize) -> bool {
        let is_folder = false;
        self.context.names.find(&file_name(self.name), is_folder).contains(&problem)
    }

    /// Returns whether the file lies in a folder that is named after a problem.
    pub fn is_in_named_folder(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.named_path != self.name)
    }

    pub fn is_source(&self) -> bool {
        self.language.is_some()
    }

    /// Returns whether the file is a source or a header of any language.
    pub fn is_code(&self) -> bool {
        !self.item.is_folder
            && self.context.catalog.all().iter().any(|known| known.is_code(self.name))
    }

    /// Returns whether the path marks the file as a test or a backup of a program for `problem`.
    pub fn is_test_or_backup(&self, problem: usize) -> bool {
        // A problem's title or alias may itself have such a word.
        let names = &self.context.names;
        let name = self.name.strip_prefix(self.top_folder).unwrap_or(self.name);
        let without_exact_names: PathBuf =
            name.iter().filter(|part| !names.is_exact(&stem(part))).collect();
        is_test_or_backup(&without_exact_names, names.id(problem))
    }

    /// Returns the file's name and contents. A file that is not readable is empty.
    pub fn contents(&self) -> &SourceFile {
        self.contents.get_or_init(|| SourceFile::new(self.name, self.item.read_start()))
    }

    /// Describes the file as a place where the program for `problem` may start, if it is a source.
    pub fn as_candidate(&self, problem: usize) -> Option<Candidate<'_>> {
        Some(Candidate {
            language: self.language?,
            file: self.contents(),
            is_named_after_problem: self.is_named_after(problem),
            is_test_or_backup: self.is_test_or_backup(problem),
        })
    }

    /// Returns the result for a problem that cannot be judged because this file is not readable.
    pub fn unreadable_result(&self) -> MatchedWork {
        let reason = self.item.state_reason().unwrap_or_default();
        MatchedWork::Unreadable(format!("{}: {reason}", self.item.shown_path.display()))
    }
}

/// Returns the files that satisfy `predicate`, in order.
pub fn files_where<'a>(
    files: &[&'a AttemptFile],
    predicate: impl Fn(&AttemptFile) -> bool,
) -> Files<'a> {
    files.iter().copied().filter(|file| predicate(file)).collect()
}
