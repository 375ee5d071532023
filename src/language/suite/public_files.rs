//! Chooses the files of a suite that students may have, and whose text their programs may show them.
//!
//! Where any test is hidden, a file is public only for a reason: it holds public tests, the problem states
//! it, the framework needs it, or a public file names it.

use std::path::Path;

use super::TestFiles;
use super::test_files::with_removed;
use crate::language::definition::is_match;
use crate::language::{BuildError, SourceFile};
use crate::model::{CaseKind, JudgeSpec, Suite, Test};

/// What is left of a suite without its hidden tests.
pub struct PublicPart<'s> {
    pub files: Vec<SourceFile>,
    /// The public tests, except those whose file has hidden ones that cannot be removed.
    pub tests: Vec<&'s Test>,
}

impl TestFiles<'_> {
    pub fn public_part<'s>(&self, suite: &'s Suite) -> PublicPart<'s> {
        if !suite.has_hidden_tests() {
            return PublicPart { files: self.files.clone(), tests: suite.tests.iter().collect() };
        }
        let framework = self.framework;
        let mut files = Vec::new();
        let mut others = Vec::new();
        for file in &self.files {
            let Some(file) = self.without_hidden_tests(file, suite) else { continue };
            let has_public_test =
                suite.tests.iter().any(|test| test.is_public && test.is_in(&file.name));
            if has_public_test || is_stated(&file, suite) || framework.is_library(&file.name) {
                files.push(file);
            } else {
                others.push(file);
            }
        }

        let is_needed = |file: &SourceFile, public: &Path, text: &str| {
            if is_match(&framework.table.project_files, &file.name.to_string_lossy()) {
                return file.name.parent().is_some_and(|folder| public.starts_with(folder));
            }
            // Code is imported by its name alone.
            has_name_of(text, file)
                || (framework.language.is_code(&file.name) && has_word(text, &file.stem()))
        };
        add_needed(&mut files, others, is_needed);
        let is_kept = |test: &&Test| test.is_public && files.iter().any(|it| test.is_in(&it.name));
        let tests = suite.tests.iter().filter(is_kept).collect();
        PublicPart { files, tests }
    }

    /// Returns a file without the code of its hidden tests, or `None` if that cannot be removed alone.
    fn without_hidden_tests(&self, file: &SourceFile, suite: &Suite) -> Option<SourceFile> {
        let tests = suite.tests.iter().filter(|test| test.is_in(&file.name));
        let (public, hidden): (Vec<_>, Vec<_>) = tests.partition(|test| test.is_public);
        let mut bodies = Vec::new();
        for test in hidden {
            // Tests that differ only in their parameters have one body, and the parameters lie in it.
            if test.bodies.is_empty() || public.iter().any(|other| other.bodies == test.bodies) {
                return None;
            }
            bodies.extend_from_slice(&test.bodies);
        }
        Some(with_removed(file, bodies, &self.framework.table.filler))
    }
}

/// Returns the public files of a suite whose tests are commands.
pub fn public_files_of_commands(
    suite: &Suite,
    spec: &JudgeSpec,
) -> Result<Vec<SourceFile>, BuildError> {
    let mut public_commands = String::new();
    let mut has_hidden = false;
    for case in &spec.cases {
        match &case.kind {
            CaseKind::Command(test) if case.sample => {
                public_commands += &format!("{}\n{}\n", test.setup, test.run);
            }
            CaseKind::Command(_) => has_hidden = true,
            _ => {}
        }
    }
    let is_public = |file: &SourceFile| {
        !has_hidden
            || is_stated(file, suite)
            || has_name_of(&public_commands, file)
            || (file.name == Path::new("Makefile") && has_word(&public_commands, "make"))
    };
    let mut files = TestFiles::read_unconverted(suite)?;
    files.retain(is_public);
    Ok(files)
}

fn is_stated(file: &SourceFile, suite: &Suite) -> bool {
    suite.public_files.iter().any(|name| file.name == Path::new(name))
}

/// Moves to `public` the files that its files need, and so on. `is_needed` gets a file, and the name and
/// the text of a public one.
fn add_needed(
    public: &mut Vec<SourceFile>,
    mut others: Vec<SourceFile>,
    is_needed: impl Fn(&SourceFile, &Path, &str) -> bool,
) {
    let mut next = 0;
    while let Some(file) = public.get(next) {
        let text = file.text();
        let needed: Vec<_> =
            others.extract_if(.., |other| is_needed(other, &file.name, &text)).collect();
        public.extend(needed);
        next += 1;
    }
}

fn has_name_of(text: &str, file: &SourceFile) -> bool {
    has_word(text, &file.name.file_name().unwrap_or_default().to_string_lossy())
}

fn has_word(text: &str, word: &str) -> bool {
    let is_word_part = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(is_word_part)
            && !text[start + word.len()..].starts_with(is_word_part)
    })
}
