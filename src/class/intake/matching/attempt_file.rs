//! A file of one attempt, with what matching needs to know about it: its language, the problem that
//! it is named after, and the outline of its code (what it imports, declares and uses; see
//! `outline`).
//!
//! The outline is read only on demand, and at most once.

use std::cell::OnceCell;
use std::path::Path;

use super::claims::{Claim, find_claims};
use crate::class::intake::context::IntakeContext;
use crate::class::intake::file_names::{file_name, has_extension, split_words, stem};
use crate::class::intake::item::Item;
use crate::class::intake::outline::{Outline, read_outline};
use crate::config::EntryKind;
use crate::language::{Language, is_test_name};
use crate::model::MatchedWork;

/// The extensions of files that are never part of a program.
pub const DOCUMENT_EXTENSIONS: [&str; 9] =
    ["pdf", "doc", "docx", "hwp", "md", "png", "jpg", "jpeg", "mp4"];
const BUILD_FILES: [&str; 6] =
    ["makefile", "gnumakefile", "cmakelists.txt", "go.mod", "cargo.toml", "package.json"];

pub struct AttemptFile<'a> {
    /// The position of `item` in `all_items`.
    pub index: usize,
    pub item: &'a Item,
    /// The path that the student gave the file, as in `item`.
    pub name: &'a Path,
    /// All items of the attempt.
    pub all_items: &'a [Item],
    /// The language, if the file is a source. A header has none.
    pub language: Option<&'a Language>,
    /// The problem that the file, or a folder around it, is named after.
    pub claim: Option<Claim<'a>>,
    /// The language to read the file in, if it is a header.
    header_language: Option<&'a Language>,
    context: &'a IntakeContext<'a>,
    outline: OnceCell<Outline>,
}

impl PartialEq for AttemptFile<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> AttemptFile<'a> {
    /// Returns one file for each of an attempt's items, in the same order.
    pub fn list(all_items: &'a [Item], context: &'a IntakeContext) -> Vec<Self> {
        let mut files = Vec::new();
        for (item, claim) in all_items.iter().zip(find_claims(all_items, context)) {
            // Of C and C++, which share `.h`, C++ is taken, as the later in the catalog, since its
            // syntax covers both.
            let header_language = context.catalog.all().iter().rfind(|language| {
                let mut extensions = language.table.headers.iter().flatten();
                extensions.any(|extension| has_extension(&item.name, &[extension]))
            });
            files.push(Self {
                index: files.len(),
                item,
                name: &item.name,
                all_items,
                language: if item.is_folder { None } else { context.catalog.of_file(&item.name) },
                claim,
                header_language,
                context,
                outline: OnceCell::new(),
            });
        }
        files
    }

    /// Returns whether the file is named after the problem with this index, or after no problem.
    pub fn may_belong_to(&self, problem: usize) -> bool {
        self.claim.is_none_or(|claim| claim.problem == problem)
    }

    /// Returns whether the file's own name, whatever folder it is in, stands for `problem`.
    pub fn is_named_after(&self, problem: usize) -> bool {
        let is_folder = false;
        self.context.names.find(&file_name(self.name), is_folder) == Some(problem)
    }

    pub fn is_source(&self) -> bool {
        self.language.is_some()
    }

    pub fn is_header(&self) -> bool {
        self.header_language.is_some()
    }

    pub fn is_code(&self) -> bool {
        self.is_source() || self.is_header()
    }

    pub fn is_build_file(&self) -> bool {
        BUILD_FILES.contains(&&*file_name(self.name).to_lowercase())
    }

    /// Returns whether the name marks the file as a test or a helper, and not as a program.
    pub fn is_auxiliary(&self) -> bool {
        let stem = stem(self.name);
        let is_helper = split_words(&stem)
            .iter()
            .any(|word| matches!(&**word, "helper" | "helpers" | "util" | "utils"));
        (is_helper || is_test_name(&stem)) && !self.context.names.is_exact(&stem)
    }

    pub fn is_named_main(&self) -> bool {
        stem(self.name).eq_ignore_ascii_case("main")
    }

    /// Returns whether the file is a source in a language with headers, such as C.
    pub fn is_c(&self) -> bool {
        self.language.is_some_and(|language| language.table.headers.is_some())
    }

    /// Returns whether the file is a source in a language whose programs start in a class.
    pub fn is_jvm(&self) -> bool {
        self.language.is_some_and(|language| language.table.entry == Some(EntryKind::Class))
    }

    /// Returns whether the file is a source in a linked language: one whose programs start at
    /// `main`, and whose files use each other's names without an import.
    pub fn is_linked(&self) -> bool {
        self.is_c() || self.is_jvm() || self.language.is_some_and(|language| language.id == "go")
    }

    pub fn has_main(&self) -> bool {
        self.outline().has_main
    }

    /// Returns whether a program could start in this file. A script needs no `main`.
    pub fn can_start(&self) -> bool {
        self.is_source() && (!self.is_linked() || self.has_main())
    }

    /// Returns whether the file is a class with a `main`, named `Main` or exactly after a problem.
    pub fn is_evident_main_class(&self) -> bool {
        (self.is_named_main() || self.context.names.is_exact(&stem(self.name)))
            && self.is_jvm()
            && self.has_main()
    }

    /// Returns the class in which this JVM source starts. Of several with a `main`, the one named
    /// after the file is preferred, then `Main`, then one that is not nested.
    pub fn main_class(&self) -> String {
        let file_class = stem(self.name).replace(|c: char| !c.is_alphanumeric(), "_");
        let classes = self.outline().main_classes.iter().filter(|class| !class.is_empty());
        // The smallest key wins, and `false` sorts before `true`.
        let best = classes
            .min_by_key(|&class| (*class != file_class, class != "Main", class.contains('$')));
        best.cloned().unwrap_or(file_class)
    }

    /// Returns the outline of the code. It is empty if the file is not code or is not readable.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| match self.language.or(self.header_language) {
            Some(language) if self.item.is_readable() => {
                read_outline(&self.item.read_text(), language)
            }
            _ => Outline::default(),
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
) -> Vec<&'a AttemptFile<'a>> {
    files.iter().copied().filter(|file| predicate(file)).collect()
}
