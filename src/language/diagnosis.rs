//! Reads a built program's sources, warnings and error output, for what explains its behaviour.
//!
//! The patterns come from the language's table. The sources are read from the build only when they
//! are asked about, so a program that passes costs nothing here.

use std::fs;
use std::path::{Path, PathBuf};

use super::SourceFile;
use super::data_files::is_input_name;
use super::definition::is_match;
use super::program::{BuiltProgram, Program};
use super::spelling::{QuotedPath, quoted_paths};
use crate::config::{HintSubject, Pattern};
use crate::model::SourceLine;

/// A message about one line of a program's own sources.
pub struct Remark {
    pub line: Option<SourceLine>,
    pub message: String,
}

impl Program<'_> {
    /// Returns what the compiler printed although the build succeeded.
    pub fn warnings(&self) -> &str {
        self.built().map_or("", |built| &built.warnings)
    }

    /// Returns its own sources and headers, under the names that their author gave them.
    pub fn own_sources(&self) -> Vec<SourceFile> {
        let Some(built) = self.built() else { return Vec::new() };
        let read = |staged: &PathBuf| {
            let contents = fs::read(built.folder.host.join(staged)).ok()?;
            Some(SourceFile::new(built.original_name(&staged.to_string_lossy()), contents))
        };
        built.own_code.iter().filter_map(read).collect()
    }

    /// Whether the program's exit code means nothing, as after C's `void main`.
    pub fn lacks_exit_code(&self) -> bool {
        self.built().is_some_and(|built| {
            let pattern = &built.toolchain.language.table.no_exit_code;
            pattern.is_some() && is_match(pattern, &built.code_of(built.entry.as_ref()))
        })
    }

    /// Returns the strings in the program's own sources that may be paths.
    pub fn quoted_paths(&self) -> &[QuotedPath] {
        let Some(built) = self.built() else { return &[] };
        let read = || quoted_paths(&built.all_code(), &built.toolchain.language);
        built.quoted_paths.get_or_init(read)
    }

    /// Yields the names like `input.txt` that its sources mention.
    pub fn mentioned_input_names(&self) -> impl Iterator<Item = &str> {
        self.quoted_paths().iter().map(|path| path.text.as_str()).filter(|text| is_input_name(text))
    }

    /// Returns the names of the locales that its sources ask the system for.
    pub fn locales(&self) -> Vec<String> {
        let Some(built) = self.built() else { return Vec::new() };
        let Some(pattern) = &built.toolchain.language.table.locales else { return Vec::new() };
        pattern.captured_groups(&built.all_code()).map(str::to_owned).collect()
    }

    /// Returns the language's hints about the program's sources.
    pub fn source_hints(&self) -> Vec<&str> {
        let Some(built) = self.built() else { return Vec::new() };
        let language = &built.toolchain.language;
        // The sources need not be read for a language without such hints.
        if language.table.hints.iter().flatten().all(|hint| hint.subject != HintSubject::Source) {
            return Vec::new();
        }
        language.hints_about(HintSubject::Source, &built.all_code()).collect()
    }

    /// Returns the language's first hint about error output.
    pub fn error_output_hint(&self, stderr: &str) -> Option<&str> {
        self.language()?.hints_about(HintSubject::Stderr, stderr).next()
    }

    /// Returns the first warning that points to a likely cause of a failure.
    pub fn serious_warning(&self) -> Option<Remark> {
        let pattern = self.language()?.table.serious_warning.as_ref()?;
        self.warnings().lines().find_map(|warning| {
            let message = pattern.captured_groups(warning).next()?.to_owned();
            Some(Remark { line: Some(self.own_line_in(warning)?), message })
        })
    }

    /// Returns what a sanitizer reported in error output, if one did.
    pub fn sanitizer_report(&self, stderr: &str) -> Option<Remark> {
        let pattern = &self.language()?.table.diagnostic.as_ref()?.report;
        let found = pattern.captured_ranges(stderr).into_iter().next()?;
        let line_start = stderr[..found.start].rfind('\n').map_or(0, |line_feed| line_feed + 1);
        let line = self.own_line_in(&stderr[line_start..]);
        Some(Remark { line, message: stderr[found].to_owned() })
    }

    /// Returns the line of the program's own sources at which error output says that it failed.
    pub fn own_line_in(&self, stderr: &str) -> Option<SourceLine> {
        let built = self.built()?;
        let table = &built.toolchain.language.table;
        let mut lines: Vec<_> = stderr.lines().collect();
        if table.innermost_call_last == Some(true) {
            lines.reverse();
        }
        lines.into_iter().find_map(|line| built.own_line(table.location.as_ref()?, line))
    }
}

impl BuiltProgram<'_> {
    /// Returns a staged source without its comments. It is empty if the build has removed the file.
    fn code_of(&self, name: &Path) -> String {
        let bytes = fs::read(self.folder.host.join(name)).unwrap_or_default();
        self.toolchain.language.without_comments(&String::from_utf8_lossy(&bytes))
    }

    fn all_code(&self) -> String {
        self.own_code.iter().map(|name| self.code_of(name) + "\n").collect()
    }

    /// Returns the place that `text` names, if that is a real line of one of the program's own files.
    /// `pattern` captures some text that ends in the file's name, and then the line's number.
    fn own_line(&self, pattern: &Pattern, text: &str) -> Option<SourceLine> {
        let mut groups = pattern.captured_groups(text);
        let before = groups.next()?;
        let number: u32 = groups.next()?.parse().ok()?;
        self.own_code.iter().find_map(|staged| {
            let file = self.original_name(&staged.to_string_lossy());
            let file_name = file.rsplit('/').next()?;
            let folder = before.strip_suffix(file_name)?;
            // A runtime's own library may have a file of the same name, but gives its full path.
            let is_own = !folder.ends_with(|c: char| c.is_alphanumeric() || c == '_')
                && !folder.contains("\"/");
            let is_real = is_own && number as usize <= self.code_of(staged).lines().count();
            is_real.then_some(SourceLine { file, number })
        })
    }
}
