//! Builds the tools that include `testlib.h`, against a copy that is precompiled once for each toolchain.
//!
//! A validator can also be built against Tribunal's stand-in for that header. It is then a *chooser*,
//! which prints inputs that the validator is likely to accept. `adapters/chooser/library.cpp` explains it.

use std::fs;

use super::compile::{Compilation, build_limits, compile};
use super::request::Precompiled;
use super::sources::SourceFile;
use super::support::COMMAND_TIME_LIMIT;
use super::{BuildError, BuildRequest, Builder, Program, Toolchain};
use crate::cache::Key;
use crate::config::TestlibTable;
use crate::model::{BuildSpec, Submission, SuppliedFile, Tool};

macro_rules! files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("adapters/chooser/", $name)))),*] };
}

const CHOOSER_FILES: &[(&str, &str)] = &files!(
    "chooser.h" "edges.h" "integers.h" "library.cpp" "pattern.h" "plan.h" "profile.h" "random.h"
    "reads.h" "replay.h" "search.h" "site_state.h" "sizes.h" "symbols.h" "testlib.h" "texts.h" "trial.h"
);

/// Returns a key that changes whenever the chooser does.
pub fn chooser_version() -> Key {
    let mut key = Key::of("chooser");
    for (_, text) in CHOOSER_FILES {
        key.part(text);
    }
    key.finish()
}

impl Builder {
    /// Builds a validator as a chooser. Returns `None` if its language has no `testlib` table.
    pub fn build_chooser(&self, validator: &Tool) -> Option<Result<Program<'_>, BuildError>> {
        let files = CHOOSER_FILES.iter().map(|(name, text)| SourceFile::new(name, *text));
        self.build_against(validator, &Vec::from_iter(files))
    }

    /// Builds a tool against its `testlib.h`. Returns `None` if it must be built in the ordinary way.
    pub(super) fn build_with_testlib(
        &self,
        tool: &Tool,
    ) -> Option<Result<Program<'_>, BuildError>> {
        let header = fs::read(tool.testlib()?).ok()?;
        let source = fs::read(&tool.path).ok()?;
        memchr::memmem::find(&source, Tool::TESTLIB.as_bytes())?;
        self.build_against(tool, &[SourceFile::new(Tool::TESTLIB, header)])
    }

    /// `library` is a `testlib.h` with any files that it needs.
    fn build_against(
        &self,
        tool: &Tool,
        library: &[SourceFile],
    ) -> Option<Result<Program<'_>, BuildError>> {
        let language = match &tool.language {
            Some(name) => self.catalog.named(name).ok()?,
            None => self.catalog.of_file(&tool.path)?,
        };
        let table = language.table.testlib.as_ref()?;
        if !tool.path.is_file() {
            return None;
        }
        let toolchain = self.toolchain(language).ok()?;

        Some(self.precompile(toolchain, table, library).and_then(|precompiled| {
            let mut spec = BuildSpec::default();
            spec.files.all = supplied_headers(tool);
            spec.files.all.retain(|file| file.name.as_os_str() != Tool::TESTLIB);
            let placeholders = toolchain
                .placeholders(build_limits(&language.table).memory, Some(&precompiled.folder));
            let uses = table.uses.iter().map(|flag| placeholders.fill_text(flag));
            spec.flags.all = table.flags.iter().cloned().chain(uses).collect();

            let submission = Submission::Path(tool.path.clone());
            let problem_id = "";
            let mut request = BuildRequest::new(&submission, problem_id, &spec);
            request.language = Some(&language.id);
            request.precompiled = Some(&precompiled);
            self.build(request).program
        }))
    }

    fn precompile(
        &self,
        toolchain: &Toolchain,
        table: &TestlibTable,
        library: &[SourceFile],
    ) -> Result<Precompiled, BuildError> {
        let mut key = Key::of("precompiled testlib");
        key.part(toolchain.fingerprint);
        for file in library {
            key.part(&file.contents);
        }
        let key = key.finish();

        let folder = self.cache.entry(key, |folder| {
            let language = &toolchain.language.table;
            let mut limits = build_limits(language);
            limits.time = COMMAND_TIME_LIMIT;
            let flags = language.flags.iter().flatten().chain(&table.flags);
            let placeholders =
                toolchain.placeholders(limits.memory, None).with_list("flags", flags);
            let invocation = toolchain.invocation(&table.command, &placeholders, None);
            match compile(&self.sandbox, invocation, &limits, library, folder)? {
                Compilation::Succeeded { .. } => Ok(()),
                Compilation::Failed { log } | Compilation::Stopped { log, .. } => {
                    Err(BuildError::Internal(format!("testlib.h cannot be precompiled\n{log}")))
                }
            }
        })?;
        Ok(Precompiled { key, folder: self.sandbox.mount(&folder, "support") })
    }
}

/// Returns a tool's headers as files that lie beside its source.
pub(super) fn supplied_headers(tool: &Tool) -> Vec<SuppliedFile> {
    let supplied = |path: &std::path::PathBuf| {
        Some(SuppliedFile { name: path.file_name()?.into(), path: path.clone() })
    };
    tool.headers.iter().filter_map(supplied).collect()
}
