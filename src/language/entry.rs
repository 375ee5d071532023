//! Finds a submission's *entry point*: the source, class or executable where its program starts.
//! The entry point also decides the language of a folder that mixes several.
//!
//! "Folders" in docs/submissions.md states the rule, and [`narrow_to_likeliest`] follows it. Each
//! step narrows down the candidates, unless it would leave none. If several remain, the submission
//! is ambiguous, and nothing is guessed.

use std::path::{Path, PathBuf};

use super::sources::SourceFile;
use super::{BuildError, Catalog, Language};
use crate::config::EntryKind;
use crate::text::fold_name;

const MAIN_NAMES: &[&str] = &["main", "index", "solution"];
const TEST_WORDS: &[&str] = &["test", "tests", "tester", "testing", "spec"];
/// The file where Python itself starts a folder.
const PYTHON_MAIN: &str = "__main__.py";

/// A source that may be the entry point.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    file: &'a SourceFile,
    language: &'a Language,
}

/// Returns the language of a submission's entry point, or `None` if no file is a source.
pub fn language_of<'a>(
    files: &[SourceFile],
    catalog: &'a Catalog,
    problem_id: &str,
) -> Result<Option<&'a Language>, BuildError> {
    let mut candidates: Vec<_> = (files.iter())
        .filter_map(|file| Some(Candidate { file, language: catalog.of_file(&file.name)? }))
        .collect();
    let is_mixed =
        |all: &[Candidate]| all.iter().any(|source| source.language.id != all[0].language.id);
    if is_mixed(&candidates) {
        narrow_to_likeliest(&mut candidates, problem_id);
    }
    if is_mixed(&candidates) {
        return Err(ambiguous(&candidates));
    }
    Ok(candidates.first().and_then(|source| catalog.of_file(&source.file.name)))
}

/// Chooses the source among `files` where a whole program starts.
pub fn main_source<'a>(
    files: &'a [SourceFile],
    language: &'a Language,
    problem_id: &str,
) -> Result<&'a SourceFile, BuildError> {
    let candidates = likeliest(language.sources(files), language, problem_id);
    let Some(first) = candidates.first() else {
        return Err(BuildError::Unreadable(format!("no {} source was found", language.name)));
    };
    let is_settled = candidates.len() == 1
        || match language.entry_kind() {
            EntryKind::File => false,
            // The linker will say that there is no `main`.
            EntryKind::Linked => !has_main(first.file, language),
            // The compiled classes will decide.
            EntryKind::Class => true,
        };
    if is_settled { Ok(first.file) } else { Err(ambiguous(&candidates)) }
}

/// Chooses among `sources`, which all define a problem's function. There must be at least one.
pub fn function_source<'a>(
    mut sources: Vec<&'a SourceFile>,
    language: &'a Language,
    problem_id: &str,
) -> Result<&'a SourceFile, BuildError> {
    narrow(&mut sources, |file| {
        is_problem_name(&file.stem(), problem_id) || fold_name(&file.stem()) == "solution"
    });
    let candidates = likeliest(sources, language, problem_id);
    // A driver on the JVM looks for the function among the compiled classes.
    if candidates.len() > 1 && language.entry_kind() != EntryKind::Class {
        return Err(ambiguous(&candidates));
    }
    Ok(candidates[0].file)
}

/// Returns the source that starts the program among the files that a problem `supplied`, if one
/// does. Such a source is called a grader, as at the IOI. It is not the ICPC tool of that name,
/// which combines scores. `own` holds the submission's files.
pub fn grader<'a>(
    supplied: &'a [SourceFile],
    own: &[SourceFile],
    language: &Language,
) -> Option<&'a SourceFile> {
    let has_grader_name =
        |file: &SourceFile| is_main_name(&file.stem()) || fold_name(&file.stem()) == "grader";
    // A library is a supplied file that the submission imports, and that imports none of it back.
    let is_library = |file| {
        own.iter().any(|own_file| imports(own_file, file, language))
            && !own.iter().any(|own_file| imports(file, own_file, language))
    };

    let mut graders = language.sources(supplied);
    graders.retain(|&file| match language.entry_kind() {
        // A script needs no `main`, and a library may have one for trying it out.
        EntryKind::File => has_grader_name(file) || (has_main(file, language) && !is_library(file)),
        _ => has_main(file, language),
    });
    narrow(&mut graders, |file| file.name == *PYTHON_MAIN);
    narrow(&mut graders, |file| has_main(file, language));
    narrow(&mut graders, |file| has_grader_name(file));
    graders.first().copied()
}

/// Returns the names of the files to hand to the compiler, for a program that starts in `entry`.
pub fn sources_to_compile(
    files: &[SourceFile],
    entry: &SourceFile,
    language: &Language,
    entry_is_grader: bool,
) -> Vec<PathBuf> {
    let mut sources = language.sources(files);
    if language.entry_kind() == EntryKind::Linked {
        sources.extend(files.iter().filter(|file| language.is_companion(&file.name)));
        // Another source with a `main` is a separate program. But a submission's only source stays
        // beside a grader, so that the linker says what is wrong with its `main`.
        if !entry_is_grader || sources.len() != 2 {
            sources.retain(|&file| file == entry || !has_main(file, language));
        }
        // A source that another one includes would be defined twice if it were linked as well.
        let includers = sources.clone();
        sources.retain(|&file| {
            file == entry || !includers.iter().any(|other| imports(other, file, language))
        });
    }
    sources.iter().map(|file| file.name.clone()).collect()
}

/// Chooses among the executables that a problem's own build command made.
pub fn main_executable(mut names: Vec<PathBuf>, problem_id: &str) -> Result<PathBuf, BuildError> {
    let stem = |name: &PathBuf| name.file_stem().unwrap_or_default().display().to_string();
    narrow(&mut names, |name| !is_test(&stem(name), problem_id));
    narrow(&mut names, |name| is_problem_name(&stem(name), problem_id));
    narrow(&mut names, |name| is_main_name(&stem(name)));
    if names.len() > 1 {
        return Err(BuildError::Ambiguous(format!(
            "the build made several executables, {names:?}; name the right one as `executable` under [build]"
        )));
    }
    names.pop().ok_or(BuildError::Rejected("the build made no executable".into()))
}

/// Chooses among the compiled `classes` that have a `main`. `required` is the class that the
/// problem insists on, if any, and `source` is the likeliest source.
pub fn main_class(
    mut classes: Vec<String>,
    required: Option<&str>,
    source: &Path,
    problem_id: &str,
) -> Result<String, BuildError> {
    let is_kotlin = source.extension().unwrap_or_default() == "kt";
    // Kotlin puts the functions of main.kt in a class MainKt.
    let without_kt = |name: &str| match name.strip_suffix("Kt") {
        Some(stem) if is_kotlin => stem.to_owned(),
        _ => name.into(),
    };
    let short_name = |class: &str| without_kt(class.rsplit('.').next().unwrap_or_default());

    if let Some(required) = required {
        let is_required = |class: &String| {
            class == required
                || short_name(class) == required
                || (is_kotlin && fold_name(&short_name(class)) == fold_name(&without_kt(required)))
        };
        return classes.into_iter().find(is_required).ok_or(BuildError::Rejected(format!(
            "this problem's programs must start in a class {required} with a main method"
        )));
    }

    narrow(&mut classes, |class| is_problem_name(&short_name(class), problem_id));
    narrow(&mut classes, |class| is_main_name(&short_name(class)));
    // The name of a nested class has a `$`.
    narrow(&mut classes, |class| !class.contains('$'));
    if classes.iter().all(|class| short_name(class) != "Main") && source.components().count() == 1 {
        narrow(&mut classes, |class| source.file_stem() == Some(short_name(class).as_ref()));
    }
    if classes.len() > 1 {
        return Err(BuildError::Ambiguous(format!(
            "several classes have a main method: {}; name the right one Main",
            classes.join(", ")
        )));
    }
    let no_main = if is_kotlin {
        "there is no main function; add `fun main()`"
    } else {
        "no class has a main method; add `public static void main(String[] args)`"
    };
    classes.pop().ok_or(BuildError::Rejected(no_main.into()))
}

/// Returns the likeliest entry points among sources of one language.
fn likeliest<'a>(
    sources: Vec<&'a SourceFile>,
    language: &'a Language,
    problem_id: &str,
) -> Vec<Candidate<'a>> {
    let mut candidates = sources.into_iter().map(|file| Candidate { file, language }).collect();
    narrow_to_likeliest(&mut candidates, problem_id);
    candidates
}

/// Narrows down the candidates by the steps that "Folders" in docs/submissions.md lists, in order.
fn narrow_to_likeliest(candidates: &mut Vec<Candidate>, problem_id: &str) {
    let has_problem_name = |source: &Candidate| is_problem_name(&source.file.stem(), problem_id);
    let has_main_name = |source: &Candidate| is_main_name(&source.file.stem());

    narrow(candidates, |source| source.file.name == *PYTHON_MAIN);
    narrow(candidates, |source| !is_test(&source.file.stem(), problem_id));

    let importers = candidates.clone();
    narrow(candidates, |source| {
        !importers.iter().any(|other| imports(other.file, source.file, other.language))
    });

    // A language whose table has `rename` is usually a scripting language. A script needs no
    // `main`, so a fitting name counts for as much as a `main` does.
    narrow(candidates, |source| {
        let is_script = source.language.table.rename.is_some();
        has_main(source.file, source.language)
            || (is_script && (has_problem_name(source) || has_main_name(source)))
    });
    narrow(candidates, has_problem_name);
    narrow(candidates, has_main_name);

    let min_depth = candidates.iter().map(|source| source.file.depth()).min();
    narrow(candidates, |source| Some(source.file.depth()) == min_depth);
}

/// Keeps the candidates that pass a test, unless none does.
fn narrow<T>(candidates: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&passes) {
        candidates.retain(passes);
    }
}

fn is_problem_name(name: &str, problem_id: &str) -> bool {
    !problem_id.is_empty() && fold_name(name) == fold_name(problem_id)
}

fn is_main_name(name: &str) -> bool {
    MAIN_NAMES.contains(&fold_name(name).as_str())
}

/// Tells whether a name has a word that marks a test, or is `test` and then the problem's id. The
/// problem's own name never counts, since a problem may be called `test-scores`.
fn is_test(name: &str, problem_id: &str) -> bool {
    let tests_problem =
        fold_name(name).strip_prefix("test").is_some_and(|rest| is_problem_name(rest, problem_id));
    (is_test_name(name) || tests_problem) && !is_problem_name(name, problem_id)
}

/// Tells whether a file's name, without its extension, has a word that marks a test. A part of a
/// word does not count, since files are often named after their authors.
pub fn is_test_name(name: &str) -> bool {
    let lower_case = name.to_ascii_lowercase();
    TEST_WORDS.iter().flat_map(|word| lower_case.match_indices(word)).any(|(start, word)| {
        is_word_boundary(name, start) && is_word_boundary(name, start + word.len())
    })
}

/// Words end at anything but a letter, and before a capital as in `RobotTest` or `BFSTest`.
fn is_word_boundary(name: &str, index: usize) -> bool {
    let mut rest = name[index..].chars();
    match (name[..index].chars().next_back(), rest.next()) {
        (Some(before), Some(after)) if before.is_alphabetic() && after.is_alphabetic() => {
            after.is_uppercase()
                && (!before.is_uppercase() || rest.next().is_some_and(char::is_lowercase))
        }
        _ => true,
    }
}

fn has_main(file: &SourceFile, language: &Language) -> bool {
    language.has_main(&file.text())
}

/// Tells whether `importer`, which is in `language`, imports or includes `imported`.
fn imports(importer: &SourceFile, imported: &SourceFile, language: &Language) -> bool {
    // `#include "add.h"` does not load add.c, but `import add` does load add.py.
    let names_whole_files = language.entry_kind() == EntryKind::Linked;
    let name =
        if names_whole_files { imported.name.file_name() } else { imported.name.file_stem() };
    let punctuation_in_names = if names_whole_files { "_-.+" } else { "_-" };
    let is_separator = |c: char| !c.is_alphanumeric() && !punctuation_in_names.contains(c);

    let Some(pattern) = &language.table.imports else { return false };
    importer.name != imported.name
        && (pattern.captured_groups(&importer.text()))
            .flat_map(|names| names.split(is_separator))
            .any(|word| name == Some(word.as_ref()))
}

/// Makes the error for a submission with several possible entry points.
fn ambiguous(candidates: &[Candidate]) -> BuildError {
    let names: Vec<_> =
        candidates.iter().take(8).map(|source| source.file.name.to_string_lossy()).collect();
    BuildError::Ambiguous(format!(
        "the program could start in any of {}; name the right file `main` or after the problem",
        names.join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    #[test]
    fn a_test_is_known_by_a_whole_word_of_its_name() {
        let tests = "test test1 TestAdd add_test add-tests add.spec AddTest BFSTest AddTester a_test_2 로봇_test";
        for name in tests.split(' ') {
            assert!(is_test_name(name), "{name}");
        }
        let others = "contest CONTEST shortest_path LatestNews special inspect İtest Testa_sum";
        for name in others.split(' ') {
            assert!(!is_test_name(name), "{name}");
        }
    }

    #[test]
    fn test_followed_by_the_problems_id_is_a_test() {
        assert!(is_test("testadd", "add"));
        assert!(!is_test("testadd", "sum"));
    }

    #[test]
    fn a_source_named_after_its_problem_is_no_test() {
        let files = [SourceFile::new("notes.py", ""), SourceFile::new("test_scores.py", "")];
        let catalog = Catalog::new(&Config::default()).unwrap();
        let python = catalog.named("python").unwrap();
        let entry = |problem_id| &main_source(&files, python, problem_id).unwrap().name;
        assert_eq!(entry("test-scores"), Path::new("test_scores.py"));
        assert_eq!(entry("scores"), Path::new("notes.py"));
    }
}
