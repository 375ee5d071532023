//! Decides which language a submission is in and where its program starts.
//!
//! One rule serves both, and docs/languages.md states it. Each step narrows down the sources,
//! unless it would leave none. If several remain, the submission is ambiguous: nothing is guessed.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::sources::SourceFile;
use super::tokens::without_comments;
use super::{BuildError, Catalog, Language};
use crate::config::EntryKind;
use crate::text::fold_name;

const MAIN_NAMES: [&str; 3] = ["main", "index", "solution"];
const TEST_WORDS: [&str; 5] = ["test", "tests", "tester", "testing", "spec"];

/// The language of a submission whose author did not name one.
pub fn language_of<'a>(
    files: &[SourceFile],
    catalog: &'a Catalog,
    problem: &str,
) -> Result<Option<&'a Language>, BuildError> {
    let sources: Vec<_> =
        files.iter().filter_map(|file| Some((file, catalog.of_file(&file.name)?))).collect();
    let one_language =
        |sources: &[(&SourceFile, &Language)]| sources.iter().all(|s| s.1.id == sources[0].1.id);
    if one_language(&sources) {
        return Ok(sources.first().map(|source| source.1));
    }
    let likeliest = likeliest(sources, problem);
    if one_language(&likeliest) { Ok(Some(likeliest[0].1)) } else { Err(ambiguous(&likeliest)) }
}

/// The file where the program starts, and the files to hand to the compiler.
pub fn plan(
    files: &[SourceFile],
    language: &Language,
    problem: &str,
    chosen: Option<&SourceFile>,
    is_grader: bool,
) -> Result<(PathBuf, Vec<PathBuf>), BuildError> {
    let kind = language.table.entry.unwrap_or_default();
    let mut sources: Vec<_> = files.iter().filter(|file| language.is_source(&file.name)).collect();
    let candidates = likeliest(
        sources
            .iter()
            .filter(|file| chosen.is_none_or(|chosen| chosen == **file))
            .map(|&file| (file, language))
            .collect(),
        problem,
    );
    let entry = match candidates[..] {
        [] => return Err(BuildError::Unreadable(format!("no {} source was found", language.name))),
        // The compiled classes decide, or else the linker says that there is no `main`.
        [(entry, _), ..] if kind == EntryKind::Class => entry,
        [(entry, _), _, ..] if kind == EntryKind::Linked && !has_main(entry, language) => entry,
        [(entry, _)] => entry,
        _ => return Err(ambiguous(&candidates)),
    };
    if kind == EntryKind::Linked {
        sources.extend(files.iter().filter(|file| language.is_companion(&file.name)));
        // A lone source stays beside a grader, so that the linker says what is wrong with its `main`.
        let is_pair = is_grader && sources.len() == 2;
        sources.retain(|&file| file == entry || is_pair || !has_main(file, language));
        // A source that another one includes would be defined twice if it were linked as well.
        let linked = sources.clone();
        sources.retain(|&file| {
            file == entry || !linked.iter().any(|other| loads(other, file, language))
        });
    }
    Ok((entry.name.clone(), sources.iter().map(|file| file.name.clone()).collect()))
}

/// Chooses among the sources that define a problem's function, and gives the files to compile.
pub fn plan_function(
    files: &[SourceFile],
    definers: Vec<&SourceFile>,
    language: &Language,
    problem: &str,
) -> Result<(PathBuf, Vec<PathBuf>), BuildError> {
    let mut candidates: Vec<_> = definers.iter().map(|&file| (file, language)).collect();
    narrow(&mut candidates, |(file, _)| {
        let stem = stem(&file.name);
        is_problem_name(&stem, problem) || fold_name(&stem) == "solution"
    });
    let candidates = likeliest(candidates, problem);
    let kind = language.table.entry.unwrap_or_default();
    let chosen = match candidates[..] {
        [(file, _)] => file,
        [(file, _), ..] if kind == EntryKind::Class => file,
        _ => return Err(ambiguous(&candidates)),
    };
    let (start, mut linked) = plan(files, language, problem, Some(chosen), false)?;
    if kind == EntryKind::Linked {
        let is_rival = |file: &&SourceFile| {
            *file != chosen && (has_main(file, language) || definers.contains(file))
        };
        let rivals: Vec<_> = files.iter().filter(is_rival).map(|file| &file.name).collect();
        linked.retain(|name| !rivals.contains(&name));
    }
    Ok((start, linked))
}

/// The supplied source that starts the program, if one does.
pub fn grader<'a>(
    supplied: &'a [SourceFile],
    own: &[SourceFile],
    language: &Language,
) -> Option<&'a SourceFile> {
    let is_file = language.table.entry.unwrap_or_default() == EntryKind::File;
    let is_named = |file: &SourceFile| {
        let stem = stem(&file.name);
        is_main_name(&stem) || fold_name(&stem) == "grader"
    };
    // A module may have a `main` for its own trials.
    let is_library = |file: &SourceFile| {
        is_file
            && own.iter().any(|ours| loads(ours, file, language))
            && !own.iter().any(|ours| loads(file, ours, language))
    };
    let starts = |file: &&SourceFile| {
        (is_file && is_named(file)) || (has_main(file, language) && !is_library(file))
    };
    let sources = supplied.iter().filter(|file| language.is_source(&file.name));
    let mut graders: Vec<_> = sources.filter(starts).collect();
    narrow(&mut graders, |file| is_package_main(file));
    narrow(&mut graders, |file| has_main(file, language));
    narrow(&mut graders, |file| is_named(file));
    graders.first().copied()
}

/// Chooses among the executables that a problem's own build command made.
pub fn executable(mut names: Vec<PathBuf>, problem: &str) -> Result<PathBuf, BuildError> {
    narrow(&mut names, |name| !is_test(&stem(name), problem));
    narrow(&mut names, |name| is_problem_name(&stem(name), problem));
    narrow(&mut names, |name| is_main_name(&stem(name)));
    match &names[..] {
        [name] => Ok(name.clone()),
        [] => Err(BuildError::Rejected("the build made no executable".to_owned())),
        _ => Err(BuildError::Ambiguous(format!(
            "the build made several executables, {names:?}; name the right one as `executable` under [build]"
        ))),
    }
}

fn likeliest<'a, 'b>(
    mut sources: Vec<(&'a SourceFile, &'b Language)>,
    problem: &str,
) -> Vec<(&'a SourceFile, &'b Language)> {
    let is_named = |file: &SourceFile| {
        is_problem_name(&stem(&file.name), problem) || is_main_name(&stem(&file.name))
    };
    narrow(&mut sources, |(file, _)| is_package_main(file));
    narrow(&mut sources, |(file, _)| !is_test(&stem(&file.name), problem));
    let all = sources.clone();
    narrow(&mut sources, |(file, _)| {
        !all.iter().any(|(other, language)| loads(other, file, language))
    });
    // A script needs no `main`, so its name counts for as much as having one.
    narrow(&mut sources, |(file, language)| {
        has_main(file, language) || (language.table.rename.is_some() && is_named(file))
    });
    narrow(&mut sources, |(file, _)| is_problem_name(&stem(&file.name), problem));
    narrow(&mut sources, |(file, _)| is_main_name(&stem(&file.name)));
    let depth = |file: &SourceFile| file.name.components().count();
    let top = sources.iter().map(|(file, _)| depth(file)).min();
    narrow(&mut sources, |(file, _)| Some(depth(file)) == top);
    sources
}

/// Chooses among the compiled classes that have a `main`. `file` is where the sources start.
pub fn main_class(
    mut classes: Vec<String>,
    wanted: Option<&str>,
    file: &Path,
    problem: &str,
) -> Result<String, BuildError> {
    let is_kotlin = file.extension().is_some_and(|extension| extension == "kt");
    // Kotlin puts the functions of main.kt in a class MainKt.
    let plain = |name: &str| match name.strip_suffix("Kt") {
        Some(stem) if is_kotlin => stem.to_owned(),
        _ => name.to_owned(),
    };
    let simple = |class: &String| plain(class.rsplit('.').next().unwrap_or_default());
    if let Some(wanted) = wanted {
        let is_wanted = |class: &String| {
            class == wanted
                || simple(class) == wanted
                || (is_kotlin && fold_name(&simple(class)) == fold_name(&plain(wanted)))
        };
        let found = classes.into_iter().find(is_wanted);
        return found.ok_or_else(|| {
            BuildError::Rejected(format!(
                "this problem's programs must start in a class {wanted} with a main method"
            ))
        });
    }
    narrow(&mut classes, |class| is_problem_name(&simple(class), problem));
    narrow(&mut classes, |class| is_main_name(&simple(class)));
    narrow(&mut classes, |class| !class.contains('$'));
    if classes.iter().all(|class| simple(class) != "Main") && file.components().count() == 1 {
        narrow(&mut classes, |class| file.file_stem().is_some_and(|stem| *stem == *simple(class)));
    }
    match &classes[..] {
        [class] => Ok(class.clone()),
        [] if is_kotlin => {
            Err(BuildError::Rejected("there is no main function; add `fun main()`".to_owned()))
        }
        [] => Err(BuildError::Rejected(
            "no class has a main method; add `public static void main(String[] args)`".to_owned(),
        )),
        _ => Err(BuildError::Ambiguous(format!(
            "several classes have a main method: {}; name the right one Main",
            classes.join(", ")
        ))),
    }
}

/// Keeps the candidates that pass, unless none does.
fn narrow<T>(candidates: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&passes) {
        candidates.retain(passes);
    }
}

fn is_problem_name(name: &str, problem: &str) -> bool {
    !problem.is_empty() && fold_name(name) == fold_name(problem)
}

fn is_main_name(name: &str) -> bool {
    MAIN_NAMES.contains(&fold_name(name).as_str())
}

/// Where Python itself starts a folder.
fn is_package_main(file: &SourceFile) -> bool {
    file.name == Path::new("__main__.py")
}

/// Whether a file's name, without its extension, has a word that marks a test. A part of a word
/// does not count, since files are often named after their authors.
pub fn is_test_name(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let mut marks = TEST_WORDS.iter().flat_map(|word| lower.match_indices(word));
    marks.any(|(at, word)| is_word_edge(name, at) && is_word_edge(name, at + word.len()))
}

/// Words end at anything but a letter, and before a capital as in `RobotTest` or `BFSTest`.
fn is_word_edge(name: &str, at: usize) -> bool {
    let (before, mut after) = (name[..at].chars().next_back(), name[at..].chars());
    match (before, after.next()) {
        (Some(before), Some(first)) if before.is_alphabetic() && first.is_alphabetic() => {
            first.is_uppercase()
                && (!before.is_uppercase() || after.next().is_some_and(char::is_lowercase))
        }
        _ => true,
    }
}

/// A problem may itself be named like a test, as `test-scores` is.
fn is_test(name: &str, problem: &str) -> bool {
    let is_its_test =
        fold_name(name).strip_prefix("test").is_some_and(|rest| is_problem_name(rest, problem));
    (is_test_name(name) || is_its_test) && !is_problem_name(name, problem)
}

impl Language {
    /// Whether a source can start a program. A `main` in a comment does not count.
    pub fn has_main(&self, source: &str) -> bool {
        let pattern = self.table.main.as_ref();
        pattern.is_some_and(|pattern| pattern.is_match(&without_comments(source, self)))
    }
}

fn has_main(file: &SourceFile, language: &Language) -> bool {
    language.has_main(&file.text())
}

fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

/// Whether `file` imports or includes `other`.
fn loads(file: &SourceFile, other: &SourceFile, language: &Language) -> bool {
    let Some(pattern) = language.table.imports.as_ref().filter(|_| file.name != other.name) else {
        return false;
    };
    // `#include "add.h"` does not load add.c, but `import add` does load add.py.
    let is_linked = language.table.entry == Some(EntryKind::Linked);
    let name = if is_linked { other.name.file_name() } else { other.name.file_stem() };
    let is_part_of_name =
        |c: char| c.is_alphanumeric() || "_-".contains(c) || (is_linked && ".+".contains(c));
    let text = file.text();
    let mut words =
        pattern.captured_groups(&text).flat_map(|names| names.split(|c| !is_part_of_name(c)));
    words.any(|word| name.is_some_and(|name| name == word))
}

fn ambiguous(candidates: &[(&SourceFile, &Language)]) -> BuildError {
    let names: Vec<_> =
        candidates.iter().take(8).map(|(file, _)| file.name.display().to_string()).collect();
    BuildError::Ambiguous(format!(
        "the program could start in any of {}; name the right file `main` or after the problem",
        names.join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;

    fn catalog() -> Catalog {
        Catalog::new(&Config::default()).unwrap()
    }

    #[test]
    fn a_test_is_known_by_a_whole_word_of_its_name() {
        let tests = "test test1 TestAdd add_test add-tests add.spec AddTest BFSTest AddTester a_test_2 로봇_test";
        tests.split(' ').for_each(|name| assert!(is_test_name(name), "{name}"));
        let others = "contest CONTEST shortest_path LatestNews special inspect İtest Testa_sum";
        others.split(' ').for_each(|name| assert!(!is_test_name(name), "{name}"));
        assert!(is_test("testadd", "add") && !is_test("testadd", "sum"));
    }

    #[test]
    fn a_source_named_after_its_problem_is_no_test() {
        let files = ["notes.py", "test_scores.py"]
            .map(|name| SourceFile { name: name.into(), contents: Vec::new() });
        let catalog = catalog();
        let start = |problem| {
            plan(&files, catalog.named("python").unwrap(), problem, None, false).unwrap().0
        };
        assert_eq!(start("test-scores"), Path::new("test_scores.py"));
        assert_eq!(start("scores"), Path::new("notes.py"));
    }

    #[test]
    fn a_main_counts_unless_it_is_in_a_comment() {
        let catalog = catalog();
        for (id, source, expected) in [
            ("c", "/*\nint main() {}\n*/", false),
            ("c", "int n; /* two\nlines */ int main() {}", true),
            ("c", "// reads cases/*\nint main() { /* none */ }", true),
            ("c", "char *all = \"cases/*\";\nint main() { /* none */ }", true),
            ("java", "class A { // static void main(String[] a) {}\n}", false),
            ("rust", "// fn main() {}", false),
            ("python", "# if __name__ == '__main__':", false),
            ("python", "a = '/*'\nif __name__ == '__main__': b = '*/'", true),
        ] {
            assert_eq!(catalog.named(id).unwrap().has_main(source), expected, "{source}");
        }
    }
}
