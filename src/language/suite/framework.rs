//! Finds the framework of a suite among the languages' tables, and prepares its adapter.

use std::path::Path;
use std::time::Duration;

use crate::cache::Key;
use crate::config::FrameworkTable;
use crate::language::compile::{Compilation, LOG_WIDTH, build_limits, compile};
use crate::language::definition::is_match;
use crate::language::external_files::{paths_matching, stamp_paths};
use crate::language::{BuildError, Builder, Catalog, Language, SourceFile};
use crate::model::BuildSpec;
use crate::sandbox::Mount;
use crate::text::clip;

const PREPARE_TIME_LIMIT: Duration = Duration::from_secs(300);
/// The folder in which `prepare` finds a suite's libraries.
const LIBRARY_FOLDER: &str = "lib";
const SHOWN_LOG_LINES: usize = 8;

/// A framework, with the language that its tests are written in.
#[derive(Clone, Copy, Debug)]
pub struct Framework<'a> {
    pub name: &'a str,
    pub table: &'a FrameworkTable,
    pub language: &'a Language,
}

impl Catalog {
    /// Yields every framework, once for each language that has it.
    pub fn frameworks(&self) -> impl Iterator<Item = Framework<'_>> {
        self.all().iter().flat_map(|language| {
            let tables = language.table.frameworks.iter();
            tables.map(move |(name, table)| Framework { name, table, language })
        })
    }

    /// Returns the framework of this name, in the `requested` language or in one that the problem allows,
    /// if it has such a language.
    pub fn framework(
        &self,
        name: &str,
        spec: &BuildSpec,
        requested: Option<&str>,
    ) -> Result<Framework<'_>, String> {
        let named = self.frameworks().filter(|framework| framework.name == name);
        let best = named.min_by_key(|Framework { language, .. }| {
            (requested != Some(&language.id), !language.is_allowed_by(spec))
        });
        best.ok_or_else(|| format!("unknown framework `{name}`; {}", self.list_frameworks()))
    }

    /// Tells the framework from a suite's files. `solution` is a source that the tests are for.
    pub fn detect_framework(
        &self,
        files: &[SourceFile],
        solution: &Path,
    ) -> Result<Framework<'_>, String> {
        let fitting = self.frameworks().filter(|framework| {
            framework.language.is_code(solution)
                && files.iter().any(|file| {
                    framework.may_hold_tests(file)
                        && is_match(&framework.table.detect, &file.text())
                })
        });
        let best = fitting.min_by_key(|framework| u8::MAX - framework.table.priority);
        best.ok_or_else(|| {
            format!(
                "the framework of the tests for {} is not clear; set `framework` under [tests], where {}",
                solution.display(),
                self.list_frameworks()
            )
        })
    }

    fn list_frameworks(&self) -> String {
        let originals =
            self.frameworks().filter(|framework| framework.language.table.like.is_none());
        let names: Vec<_> = originals.map(|framework| framework.name).collect();
        format!("there are {} and command", names.join(", "))
    }
}

impl Framework<'_> {
    pub fn may_hold_tests(&self, file: &SourceFile) -> bool {
        let extension = file.name.extension().unwrap_or_default();
        let pattern =
            if self.table.test_file.is_some() { &self.table.test_file } else { &self.table.detect };
        (self.language.is_source(&file.name)
            || self.table.extensions.iter().any(|own| extension == &**own))
            && is_match(pattern, &file.text())
    }

    pub(super) fn is_library(&self, name: &Path) -> bool {
        is_match(&self.table.libraries, &name.to_string_lossy())
    }
}

impl Builder {
    /// Returns the version of a framework, which may be empty, or the reason that it cannot be used.
    pub fn check_framework(&self, framework: Framework<'_>) -> Result<String, BuildError> {
        let folder = self.cache.scratch()?;
        let log = self.run_for(framework, &framework.table.version, &[], folder.path())?;
        Ok(log.lines().last().unwrap_or_default().to_owned())
    }

    /// Returns the folder of a framework's adapter. It runs `prepare` with a suite's `libraries`, unless
    /// the cache has the result.
    pub(super) fn adapter(
        &self,
        framework: Framework<'_>,
        libraries: &[SourceFile],
    ) -> Result<Mount, BuildError> {
        let Framework { name, table, language } = framework;
        let mut key = Key::of("adapter");
        key.part(self.toolchain(language)?.fingerprint)
            .part(name)
            .part([self.sandbox.isolation() as u8]);
        stamp_paths(&mut key, &paths_matching(&table.paths));
        for library in libraries {
            key.part(library.name.as_os_str().as_encoded_bytes()).part(&library.contents);
        }

        let folder = self.cache.entry(key.finish(), |folder| {
            let mut files: Vec<_> =
                table.files.iter().map(|(name, text)| SourceFile::new(name, &**text)).collect();
            for SourceFile { name, contents } in libraries {
                let name = Path::new(LIBRARY_FOLDER).join(name.file_name().unwrap_or_default());
                files.push(SourceFile::new(name, &**contents));
            }
            self.run_for(framework, &table.prepare, &files, folder).map(drop)
        })?;
        Ok(self.sandbox.mount(&folder, "adapter"))
    }

    /// Runs one of a framework's own commands among `files`, and returns what it printed. What it leaves
    /// goes to `destination`.
    fn run_for(
        &self,
        Framework { name, table, language }: Framework<'_>,
        command: &[String],
        files: &[SourceFile],
        destination: &Path,
    ) -> Result<String, BuildError> {
        let toolchain = self.toolchain(language)?;
        let mut limits = build_limits(&language.table);
        limits.time = PREPARE_TIME_LIMIT;
        let system_files = paths_matching(&table.paths);
        let placeholders =
            toolchain.placeholders(limits.memory, None).with_list("paths", &system_files);
        let mut invocation = toolchain.invocation(command, &placeholders, None);
        invocation.show(system_files.into_iter().map(Mount::in_place));

        match compile(&self.sandbox, invocation, &limits, files, destination)? {
            Compilation::Succeeded { log } => Ok(log),
            Compilation::Failed { log } | Compilation::Stopped { log, .. } => {
                let log = clip(log.trim_end().as_bytes(), SHOWN_LOG_LINES, LOG_WIDTH);
                Err(BuildError::NoToolchain(format!(
                    "{name} is not available; {}\n{log}",
                    table.install
                )))
            }
        }
    }
}
