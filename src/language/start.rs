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
/// The words that mark a file or a folder as a test.
const TEST_WORDS: [&str; 6] = ["test", "tests", "tester", "testing", "spec", "demo"];
const BACKUP_WORDS: [&str; 5] = ["old", "backup", "bak", "copy", "draft"];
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
    let sources = Sources { candidates, outlines, function };
    let left = sources.likeliest_of(&sources.programs());
    if sources.are_interchangeable(&left) { Ok(left[0]) } else { Err(left) }
}

/// The candidates with their outlines. A source is known by its index in both lists.
struct Sources<'a> {
    candidates: &'a [Candidate<'a>],
    outlines: Vec<Outline<'a>>,
    function: Option<&'a Signature>,
}

impl Sources<'_> {
    /// Returns the sources that are programs of their own, without tests and backups.
    fn programs(&self) -> Vec<usize> {
        let mut left = self.all();
        narrow(&mut left, |&index| !self.is_backup_of_another(index));
        if left.iter().any(|&index| self.defines_function(index)) {
            left.retain(|&index| self.defines_function(index));
        } else {
            narrow(&mut left, |&index| self.is_python_main(index));
            narrow(&mut left, |&index| self.can_start(index));
        }
        narrow(&mut left, |&index| !self.candidates[index].is_test_or_backup);
        left
    }

    /// Returns the likeliest of `programs`, which are several if that is in doubt.
    fn likeliest_of(&self, programs: &[usize]) -> Vec<usize> {
        let mut left = programs.to_vec();
        let mut main_scripts = programs.to_vec();
        main_scripts.retain(|&index| self.has_main_name(index));
        narrow(&mut left, |&index| !self.is_module_of(index, &main_scripts));
        narrow(&mut left, |&index| self.candidates[index].is_named_after_problem);
        narrow(&mut left, |&index| self.has_main_name(index));

        let rivals = left.clone();
        narrow(&mut left, |&index| !self.is_imported(index, &rivals));
        if self.share_language(&left) {
            narrow(&mut left, |&index| self.plainly_runs(index));
        }
        let rivals = left.clone();
        narrow(&mut left, |&index| !rivals.iter().any(|&rival| self.lies_above(rival, index)));

        // If another program imports the chosen script, either may be the start.
        if let [chosen] = left[..] {
            left.extend(programs.iter().filter(|&&user| self.is_module_of(chosen, &[user])));
        }
        left
    }

    /// Whether it makes no difference which of these sources is the start. Either they are copies, or
    /// they are libraries, which are all compiled together.
    fn are_interchangeable(&self, indices: &[usize]) -> bool {
        let contents = |index: usize| &self.candidates[index].file.contents;
        let is_copy = |&index: &usize| contents(index) == contents(indices[0]);
        let is_library = |&index: &usize| {
            self.candidates[index].language.entry_kind() != EntryKind::File
                && !self.can_start(index)
                && !self.defines_function(index)
                && !self.candidates[index].is_named_after_problem
        };
        self.share_language(indices)
            && (indices.iter().all(is_copy) || indices.iter().all(is_library))
    }

    fn all(&self) -> Vec<usize> {
        (0..self.candidates.len()).collect()
    }

    fn is_backup_of_another(&self, index: usize) -> bool {
        self.candidates[index].is_test_or_backup
            && self.outlines.iter().any(|other| is_backup_of(self.outlines[index].name, other.name))
    }

    fn defines_function(&self, index: usize) -> bool {
        let Candidate { file, language, .. } = self.candidates[index];
        let driver = self.function.and_then(|signature| Driver::new(language, signature));
        driver.is_some_and(|driver| driver.is_defined_in(file) == Ok(true))
    }

    fn can_start(&self, index: usize) -> bool {
        let candidate = self.candidates[index];
        if self.plainly_runs(index) {
            return true;
        }
        if candidate.language.table.main.is_some() && !candidate.language.is_interpreted() {
            return false;
        }
        // An import by a test does not make `sum.py` or `main.py` a library.
        let mut importers = self.all();
        if candidate.is_named_after_problem || self.has_main_name(index) {
            importers.retain(|&importer| !self.candidates[importer].is_test_or_backup);
        }
        !self.is_imported(index, &importers)
    }

    fn plainly_runs(&self, index: usize) -> bool {
        self.outlines[index].has_main || self.outlines[index].is_script
    }

    fn has_main_name(&self, index: usize) -> bool {
        is_main_name(&self.candidates[index].file.stem())
    }

    fn is_python_main(&self, index: usize) -> bool {
        let name = self.outlines[index].name;
        name.ends_with(PYTHON_MAIN)
            && self.outlines.iter().all(|other| other.name.starts_with(name.with_file_name("")))
    }

    fn is_imported(&self, index: usize, importers: &[usize]) -> bool {
        importers.iter().any(|&importer| self.outlines[importer].imports(&self.outlines[index]))
    }

    /// Whether a source is a script that one of `importers` loads, and that no driver calls.
    fn is_module_of(&self, index: usize, importers: &[usize]) -> bool {
        self.candidates[index].language.is_interpreted()
            && self.is_imported(index, importers)
            && !self.defines_function(index)
    }

    fn share_language(&self, indices: &[usize]) -> bool {
        let id = |index: usize| &self.candidates[index].language.id;
        indices.iter().all(|&index| id(index) == id(indices[0]))
    }

    /// Whether the folder of the source `upper` holds a folder in which `lower` lies.
    fn lies_above(&self, upper: usize, lower: usize) -> bool {
        let folder = |index: usize| self.outlines[index].name.with_file_name("");
        folder(lower).starts_with(folder(upper)) && folder(lower) != folder(upper)
    }
}

/// Keeps the candidates that pass a test, unless none does.
pub fn narrow<T>(candidates: &mut Vec<T>, passes: impl Fn(&T) -> bool) {
    if candidates.len() > 1 && candidates.iter().any(&passes) {
        candidates.retain(passes);
    }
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
        let is_marker =
            TEST_WORDS.contains(&word.as_str()) || is_backup_word(word) || *word == joined_test;
        is_marker && !id_words.contains(word)
    })
}

/// Whether one path names a backup of another, as `sum_old.c` and `backup/sum.c` do of `sum.c`.
pub fn is_backup_of(backup: &Path, original: &Path) -> bool {
    let count_marks = |path: &Path| {
        split_words(&path.to_string_lossy()).iter().filter(|word| is_backup_word(word)).count()
    };
    let unmarked_name = |path: &Path| {
        let mut words = split_words(&path.file_name().unwrap_or_default().to_string_lossy());
        words.retain(|word| !is_backup_word(word));
        words
    };
    count_marks(backup) > count_marks(original) && unmarked_name(backup) == unmarked_name(original)
}

fn is_backup_word(word: &str) -> bool {
    BACKUP_WORDS.contains(&word)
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
    fn an_imported_script_loses_to_main_and_is_in_doubt_beside_another_user() {
        for code in ["if __name__ == '__main__':\n    print(5)", "for n in range(9):\n    pass"] {
            let module = ("sum.py", code);
            assert_eq!(start(&[module, ("main.py", "import sum")]), "main.py");
            assert_eq!(start(&[module, ("app.py", "import sum")]), "sum.py or app.py");
            assert_eq!(start(&[module, ("test_sum.py", "import sum")]), "sum.py");
        }
    }

    #[test]
    fn neither_a_guard_nor_a_language_decides_between_two_programs() {
        let guarded = ("sum.py", "if __name__ == '__main__':\n    print(5)");
        assert_eq!(start(&[guarded, ("sum_v2.py", "print(6)")]), "sum.py or sum_v2.py");
        assert_eq!(start(&[("sum.c", C_MAIN), ("sum.py", "x = 1")]), "sum.c or sum.py");
    }

    #[test]
    fn pythons_own_main_starts_in_any_top_folder() {
        let files = [("hw/__main__.py", "print(5)"), ("hw/sum.py", "print(6)")];
        assert_eq!(start(&files), "hw/__main__.py");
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
