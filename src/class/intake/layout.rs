//! Finds the class folder, which is the folder of a download that holds the students. The download's
//! files come from `listing`, as `Item`s.
//!
//! A folder that is alone at its level is either one student's, or only wraps the class. It wraps the
//! class if something in it says so: a course system's names, a listed student, or two students' work
//! for one problem.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::context::IntakeContext;
use super::item::{EMPTY_FOLDER, Item};
use crate::class::file_names::{file_name, is_any_archive, stem};
use crate::class::systems::{Child, DownloadLayout, has_system_names};
use crate::text::{fold_name, split_words};

/// The most folders that may be nested around the class, each holding only the next.
const MAX_WRAPPERS: usize = 8;
/// Names that occur inside one student's project.
const PROJECT_PARTS: [&str; 7] = ["src", "main", "lib", "include", "test", "tests", "app"];
/// Names that students give to their own folders, perhaps with a number, and that no student has.
const GENERIC_NAMES: [&str; 24] = [
    "attempt", "backup", "bin", "build", "code", "data", "doc", "docs", "draft", "ex", "exercise",
    "final", "new", "old", "out", "part", "problem", "q", "question", "report", "source", "task",
    "v", "version",
];

/// Returns the child of `folder` that is the item or holds it. Returns `None` if the item lies
/// elsewhere, or is itself an ignored child such as `.git`.
pub fn child_containing(item: &Item, folder: &Path) -> Option<Child> {
    let mut parts = item.name.strip_prefix(folder).ok()?.iter();
    let name = parts.next()?.to_string_lossy().into_owned();
    let is_nested = parts.next().is_some();
    let counts = is_nested || item.may_be_work() || item.state == EMPTY_FOLDER;
    counts.then_some(Child { name, is_folder: is_nested || item.is_folder })
}

/// Returns the children of `folder`, sorted by name.
pub fn children_of(folder: &Path, items: &[Item]) -> Vec<Child> {
    let inside = items.iter().filter(|item| !item.starts_outside);
    let children = inside.filter_map(|item| child_containing(item, folder));
    let by_name: BTreeMap<_, _> = children.map(|child| (child.name.clone(), child)).collect();
    by_name.into_values().collect()
}

/// Returns the folder that holds the students, looking inside any folders that only wrap it. Returns
/// `None` if no folder clearly does. With `sources_are_students`, a single source file counts as a
/// student, as a folder or an archive always does.
pub fn find_class_folder(
    items: &[Item],
    sources_are_students: bool,
    context: &IntakeContext,
) -> Option<PathBuf> {
    let names = context.name_context();
    let mut folder = PathBuf::new();
    let mut named_for_class = None;
    for _ in 0..MAX_WRAPPERS {
        let children = children_of(&folder, items);
        let work: Vec<_> = children.iter().filter(|child| names.is_work(child)).collect();
        if has_system_names(&children, &names) || work.iter().any(|child| is_listed(child, context))
        {
            return Some(folder);
        }
        match work[..] {
            [only] if only.is_folder => folder.push(&only.name),
            _ if holds_students(&folder, &work, items, sources_are_students, context) => {
                return Some(folder);
            }
            _ => break,
        }
        if fold_name(&file_name(&folder)).ends_with("submissions") {
            named_for_class = Some(folder.clone());
        }
    }
    named_for_class
}

fn is_listed(child: &Child, context: &IntakeContext) -> bool {
    let name = if child.is_folder { &child.name } else { &stem(&child.name) };
    !is_generic_name(name) && context.listed.has(context.names.without_problem(name))
}

/// Returns whether `work` is several students', as opposed to the contents of one student's folder.
fn holds_students(
    folder: &Path,
    work: &[&Child],
    items: &[Item],
    sources_are_students: bool,
    context: &IntakeContext,
) -> bool {
    let is_project_part = |child: &&Child| {
        let stem = stem(&child.name);
        context.names.is_exact(&stem) || PROJECT_PARTS.contains(&&*fold_name(&stem))
    };
    if context.layout.is_none() && work.iter().any(is_project_part) {
        return false;
    }
    let counts_sources = sources_are_students || context.layout == Some(DownloadLayout::Files);
    // Work that is named after no problem is filed under `None`.
    let mut first_owners = HashMap::new();
    items.iter().filter(|item| context.is_source(&item.name) || is_any_archive(&item.name)).any(
        |item| {
            let Some(child) = child_containing(item, folder) else { return false };
            if (!child.holds_files() && !counts_sources) || is_generic_name(&stem(&child.name)) {
                return false;
            }
            let problem =
                context.names.find(&file_name(&item.name), item.is_folder).first().copied();
            let problem = if context.names.graded_count() > 1 { problem } else { None };
            *first_owners.entry(problem).or_insert(child.name.clone()) != child.name
        },
    )
}

/// Returns whether a name is like `docs` or `Part 2`. With a longer number, as in `q1234567`, it
/// may be a student's id.
fn is_generic_name(stem: &str) -> bool {
    let is_small_number = |word: &str| word.len() <= 2 && word.parse::<u8>().is_ok();
    match &split_words(stem)[..] {
        [word] => GENERIC_NAMES.contains(&word.as_str()),
        [word, number] => GENERIC_NAMES.contains(&word.as_str()) && is_small_number(number),
        _ => false,
    }
}
