//! Chooses the source in which a submission's program starts. Every command uses this one rule,
//! which "Folders and zips" in docs/submissions.md states.
//!
//! Each step narrows down the candidates, unless it would leave none. If several remain and they
//! differ, the submission is ambiguous, and nothing is guessed.

use std::path::Path;

use super::Language;
use super::driver::Driver;
use super::outline::Outline;
use super::sources::SourceFile;
use crate::config::EntryKind;
use crate::model::Signature;
use crate::text::{fold_name, split_words};

const MAIN_NAMES: [&str; 3] = ["main", "index", "solution"];
/// The words that mark a file or a folder as a test or a backup.
const SIDE_WORDS: [&str; 11] =
    ["test", "tests", "tester", "testing", "spec", "demo", "old", "backup", "bak", "copy", "draft"];
/// The file where Python itself starts a folder.
const PYTHON_MAIN: &str = "__main__.py";

/// A source in which the program may start.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub file: &'a SourceFile,
    pub language: &'a Language,
    pub is_named_after_problem: bool,
    pub is_test_or_backup: bool,
}

impl<'a> Candidate<'a> {
    /// Describes a source of a problem that is known only by its id.
    pub fn new(file: &'a SourceFile, language: &'a Language, problem_id: &str) -> Self {
        Self {
            file,
            language,
            is_named_after_problem: is_named_after(&file.stem(), problem_id),
            is_test_or_backup: is_test_or_backup(&file.name, problem_id),
        }
    }
}

/// Returns the index of the candidate in which the program starts, or in which it defines the
/// problem's `function`. If that is in doubt, the error has the indices of those that remain. There
/// must be at least one candidate.
pub fn choose_start(
    candidates: &[Candidate],
    function: Option<&Signature>,
) -> Result<usize, Vec<usize>> {
    if candidates.len() == 1 {
        return Ok(0);
    }
    let outlines: Vec<_> =
        candidates.iter().map(|source| Outline::of(source.file, source.language)).collect();
    let mut left: Vec<_> = (0..candidates.len()).collect();
    let is_imported = |index: usize, importers: &[usize]| {
        importers.iter().any(|&importer| outlines[importer].imports(&outlines[index]))
    };
    let defines_function = |&index: &usize| {
        let Candidate { file, language, .. } = candidates[index];
        let driver = function.and_then(|signature| Driver::new(language, signature));
        driver.is_some_and(|driver| driver.is_defined_in(file) == Ok(true))
    };
    let all = left.clone();
    let mut main_code = all.clone();
    main_code.retain(|&index| !candidates[index].is_test_or_backup);
    let has_main_name = |&index: &usize| is_main_name(&candidates[index].file.stem());
    let can_start = |&index: &usize| {
        let Outline { has_main, is_script, language, .. } = outlines[index];
        let needs_main = language.table.main.is_some() && !language.is_interpreted();
        // A test imports the program too, but may itself be the program of a mere helper.
        let is_likely = candidates[index].is_named_after_problem || has_main_name(&index);
        let importers = if is_likely { &main_code } else { &all };
        has_main || is_script || (!needs_main && !is_imported(index, importers))
    };

    let has_function = left.iter().any(defines_function);
    if has_function {
        left.retain(defines_function);
    } else {
        narrow(&mut left, |&index| outlines[index].name == PYTHON_MAIN);
        narrow(&mut left, can_start);
    }
    narrow(&mut left, |&index| !candidates[index].is_test_or_backup);

    // A module's guarded `main` may be the program, or only a trial of what another script uses.
    let is_module = |&index: &usize| {
        !has_function && outlines[index].language.is_interpreted() && !outlines[index].is_script
    };
    let main_scripts: Vec<_> = left.iter().copied().filter(has_main_name).collect();
    narrow(&mut left, |index| !is_module(index) || !is_imported(*index, &main_scripts));
    let programs = left.clone();

    narrow(&mut left, |&index| candidates[index].is_named_after_problem);
    narrow(&mut left, has_main_name);
    let rivals = left.clone();
    narrow(&mut left, |&index| !is_imported(index, &rivals));
    narrow(&mut left, |&index| outlines[index].has_main);
    let rivals = left.clone();
    narrow(&mut left, |&index| {
        !rivals.iter().any(|&other| lies_above(outlines[other].name, outlines[index].name))
    });
    if let [chosen] = left[..]
        && is_module(&chosen)
    {
        left.extend(programs.iter().filter(|&&user| is_imported(chosen, &[user])));
    }

    let first = candidates[left[0]];
    let is_copy = |&index: &usize| {
        let other = candidates[index];
        other.language.id == first.language.id && other.file.contents == first.file.contents
    };
    // Sources without a `main` are all compiled together, so it does not matter which is first.
    let is_library = |index: &usize| {
        let language = candidates[*index].language;
        language.id == first.language.id
            && language.entry_kind() != EntryKind::File
            && !can_start(index)
            && !defines_function(index)
            && !candidates[*index].is_named_after_problem
    };
    if left.iter().all(is_copy) || left.iter().all(is_library) { Ok(left[0]) } else { Err(left) }
}

/// Keeps the candidates that pass a test, unless none does.
pub fn narrow<T>(candidates: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&passes) {
        candidates.retain(passes);
    }
}

/// Whether the folder of `upper` holds a folder in which `lower` lies.
fn lies_above(upper: &Path, lower: &Path) -> bool {
    let folder = upper.with_file_name("");
    lower.starts_with(&folder) && lower.with_file_name("") != folder
}

/// Whether a name is the problem's id, or has it among its words, as `hw3_sum` and `sum (1)` do.
pub fn is_named_after(name: &str, problem_id: &str) -> bool {
    let id_words = split_words(problem_id);
    !id_words.is_empty()
        && (fold_name(name) == fold_name(problem_id)
            || split_words(name).windows(id_words.len()).any(|words| words == id_words))
}

pub fn is_main_name(name: &str) -> bool {
    MAIN_NAMES.contains(&fold_name(name).as_str())
}

/// Whether a word of a file's path marks it as a test or a backup. A part of a word does not count,
/// since files are often named after their authors. Nor does a word of the problem's id, since a
/// problem may be called `test-scores`.
pub fn is_test_or_backup(path: &Path, problem_id: &str) -> bool {
    let name = path.with_extension("").display().to_string();
    let id_words = split_words(problem_id);
    let joined_test = format!("test{}", fold_name(problem_id));
    split_words(&name).iter().any(|word| {
        let is_marker = SIDE_WORDS.contains(&word.as_str()) || *word == joined_test;
        is_marker && !id_words.contains(word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Config;
    use crate::language::Catalog;

    const C_MAIN: &str = "int main() {}";
    const JAVA_MAIN: &str = "class A { static void main() { Sum.add(); } }";

    /// Returns the name of the source that starts the problem `sum`, or of all that may.
    fn start(files: &[(&str, &str)]) -> String {
        let catalog = Catalog::new(&Config::default()).unwrap();
        let files: Vec<_> = files.iter().map(|&(name, text)| SourceFile::new(name, text)).collect();
        let candidates: Vec<_> = (files.iter())
            .map(|file| Candidate::new(file, catalog.of_file(&file.name).unwrap(), "sum"))
            .collect();
        let chosen = choose_start(&candidates, None).map_or_else(|tied| tied, |one| vec![one]);
        let names: Vec<_> = chosen.iter().map(|&at| files[at].name.to_string_lossy()).collect();
        names.join(" or ")
    }

    #[test]
    fn a_library_does_not_start_the_program() {
        assert_eq!(start(&[("sum.c", "int add();"), ("test.c", C_MAIN)]), "test.c");
        assert_eq!(start(&[("sum.py", "def add(): pass"), ("app.py", "import sum")]), "app.py");
    }

    #[test]
    fn a_script_starts_even_if_another_imports_it() {
        assert_eq!(start(&[("sum.py", "print(5)"), ("menu.py", "import sum")]), "sum.py");
    }

    #[test]
    fn a_guarded_module_loses_to_main_and_is_in_doubt_beside_another_user() {
        let module = ("sum.py", "if __name__ == '__main__':\n    print(5)");
        assert_eq!(start(&[module, ("main.py", "import sum")]), "main.py");
        assert_eq!(start(&[module, ("app.py", "import sum")]), "sum.py or app.py");
        assert_eq!(start(&[module, ("test_sum.py", "import sum")]), "sum.py");
    }

    #[test]
    fn an_import_in_a_comment_does_not_count() {
        let commented = "# import sum\n'''\nimport sum\n'''";
        assert_eq!(start(&[("sum.py", "x = 1"), ("app.py", commented)]), "sum.py");
    }

    #[test]
    fn tests_and_backups_lose() {
        for other in ["SumTest.java", "SumDemo.java", "Sum - Copy.java", "backup/Sum.java"] {
            let files = [(other, JAVA_MAIN), ("src/Sum.java", "class Sum { void main() {} }")];
            assert_eq!(start(&files), "src/Sum.java");
        }
    }

    #[test]
    fn two_versions_are_ambiguous_unless_they_are_equal() {
        let other = "int main() { return 0; }";
        assert_eq!(start(&[("sum.c", C_MAIN), ("sum_v2.c", other)]), "sum.c or sum_v2.c");
        assert_eq!(start(&[("a/x.c", C_MAIN), ("b/c/x.c", other)]), "a/x.c or b/c/x.c");
        assert_eq!(start(&[("sum.c", C_MAIN), ("sum (1).c", C_MAIN)]), "sum.c");
    }

    #[test]
    fn a_source_wins_over_those_in_the_folders_below_it() {
        assert_eq!(start(&[("extra/b.c", C_MAIN), ("a.c", "int main(void) {}")]), "a.c");
    }

    #[test]
    fn a_test_is_known_by_a_whole_word_of_its_name() {
        let tests =
            "test test1 TestAdd add_test add-tests add.spec AddTest BFSTest testadd 로봇_test";
        for name in tests.split(' ') {
            assert!(is_test_or_backup(format!("{name}.c").as_ref(), "add"), "{name}");
        }
        let others = "contest CONTEST shortest_path LatestNews special inspect gold Testa_sum";
        for name in others.split(' ') {
            assert!(!is_test_or_backup(format!("{name}.c").as_ref(), "add"), "{name}");
        }
        assert!(!is_test_or_backup("test_scores.py".as_ref(), "test-scores"));
    }
}
