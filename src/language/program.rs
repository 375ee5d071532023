//! [`Program`] is a submission, or one of a problem's tools, that is ready to run.
//!
//! A program describes each run as an [`Execution`], which the caller starts. It also interprets a
//! run's error output, by the patterns that its language has for the runtime's messages.

use std::path::PathBuf;

use super::definition::is_match;
use super::invocation::Invocation;
use super::staging::{Rename, clean_log};
use super::{Catalog, Language, Toolchain};
use crate::model::{Failure, Limits, RunSpec, SuppliedFile, Verdict};
use crate::sandbox::{Ending, Execution, Mount, RunFacts, Sandbox, is_too_large_to_load};
use crate::text::{clip, visible};

/// The number of lines that an excerpt keeps from each end of the error output.
const EXCERPT_LINES: usize = 7;
const EXCERPT_WIDTH: usize = 160;

/// Something that can be run any number of times, under any limits.
#[derive(Clone, Debug)]
pub struct Program<'a> {
    pub(super) sandbox: &'a Sandbox,
    pub(super) catalog: &'a Catalog,
    pub(super) origin: Origin<'a>,
}

/// The way in which a program came to be.
#[derive(Clone, Debug)]
pub enum Origin<'a> {
    /// Tribunal built it from sources.
    Built(Box<BuiltProgram<'a>>),
    /// It needed no build, so its language is unknown.
    Prebuilt(Invocation),
}

/// The result of building sources.
#[derive(Clone, Debug)]
pub struct BuiltProgram<'a> {
    pub toolchain: &'a Toolchain,
    /// The folder in the cache that holds the sources and all that the build made.
    pub folder: Mount,
    /// The language's support folder (see `support.rs`), if it has one.
    pub support: Option<Mount>,
    /// The language's flags together with the problem's.
    pub flags: Vec<String>,
    /// The source, by its staged name, or the class where the program starts.
    pub entry: String,
    /// The file that the problem's own build command made. It replaces the language's run command.
    pub executable: Option<PathBuf>,
    /// Whether the program starts in a driver, which calls the submission's function.
    pub has_driver: bool,
    /// The names that sources were built under, each with the name that its author gave it.
    pub renames: Vec<Rename>,
    /// The files, the submission's or the problem's, that runs find in their working folder.
    pub data_files: Vec<SuppliedFile>,
    /// The names like `input.txt` that the submission's sources mention.
    pub input_names: Vec<String>,
}

impl<'a> Program<'a> {
    /// Describes a run of this program under `limits`, with no files and no input.
    pub fn execution<'e>(&self, limits: &Limits) -> Execution<'e> {
        let mut execution = self.invocation(limits).into_execution(limits);
        execution.launch.diverts_stdout = self.has_driver();
        execution
    }

    pub fn sandbox(&self) -> &'a Sandbox {
        self.sandbox
    }

    /// Tells whether a driver calls the program's function. The program's output is then the
    /// function's result, and all that the function prints is error output.
    pub fn has_driver(&self) -> bool {
        self.built().is_some_and(|built| built.has_driver)
    }

    /// Tells whether the program's language has a driver, and the program was built without it.
    pub fn is_built_without_driver(&self) -> bool {
        self.language().is_some_and(|language| language.table.function.is_some())
            && !self.has_driver()
    }

    /// Returns a text that is equal for two programs only if they were built alike, from the same
    /// files under the same names. A built-in solver or a user's command has none.
    pub fn identity(&self) -> Option<String> {
        // A folder in the cache is named by the hash of all that went into it.
        let folder = &self.build_folder()?.host;
        let data_names: Vec<_> = self.data_files().iter().map(|file| &file.name).collect();
        let names = self.built().map(|built| (&built.renames, data_names));
        Some(format!("{folder:?} {names:?}"))
    }

    /// Returns a problem's limits, with the allowance of this program's language added.
    pub fn limits_in(&self, run: &RunSpec) -> Limits {
        self.language().map_or(run.limits, |language| language.limits_in(run))
    }

    /// Returns the source, class or executable where the program starts, as its author knows it.
    pub fn entry(&self) -> Option<String> {
        let built = self.built()?;
        if let Some(executable) = &built.executable {
            return Some(executable.display().to_string());
        }
        let rename = built.renames.iter().find(|rename| rename.staged == built.entry);
        Some(rename.map_or(&built.entry, |rename| &rename.original).clone())
    }

    /// Returns the files, its own or its problem's, that it may expect in its working folder.
    pub fn data_files(&self) -> &[SuppliedFile] {
        self.built().map_or(&[], |built| &built.data_files)
    }

    /// Returns the names like `input.txt` that its sources mention.
    pub fn mentioned_input_names(&self) -> &[String] {
        self.built().map_or(&[], |built| &built.input_names)
    }

    /// Tells whether error output holds the runtime's report of an uncaught exception.
    pub fn reports_uncaught_exception(&self, stderr: &[u8]) -> bool {
        let stderr = String::from_utf8_lossy(stderr);
        self.language().is_some_and(|language| is_match(&language.table.uncaught, &stderr))
    }

    /// Turns a crash or a wrong answer into MLE if its real cause was a refused request for memory.
    /// Such a request never shows as memory in use, so the only evidence is the runtime's error
    /// output, or an executable that is too large to load.
    pub fn recognise_memory_failure(
        &self,
        failure: Failure,
        facts: &RunFacts,
        limits: &Limits,
        stderr: &[u8],
    ) -> Failure {
        if !matches!(failure.verdict, Verdict::RuntimeError | Verdict::WrongAnswer) {
            return failure;
        }
        let could_not_load = || {
            matches!(facts.ending, Ending::Signal(_))
                && is_too_large_to_load(&self.executable_on_host(limits), limits.memory)
        };
        if self.reports_refused_memory(stderr) || could_not_load() {
            let message = format!("asked for more than {} of memory", limits.memory);
            return Failure::new(Verdict::MemoryLimit, message);
        }
        failure
    }

    /// Returns the first and last lines of error output, where runtimes put the cause of a crash.
    pub fn stderr_excerpt(&self, stderr: &[u8]) -> String {
        let text = self.readable_stderr(stderr);
        let mut lines: Vec<_> = text.trim_matches('\n').lines().collect();
        if lines.len() > 2 * EXCERPT_LINES + 1 {
            lines.splice(EXCERPT_LINES..lines.len() - EXCERPT_LINES, ["…"]);
        }
        // The lines are already chosen, so only their width is clipped.
        let max_lines = usize::MAX;
        clip(lines.join("\n").as_bytes(), max_lines, EXCERPT_WIDTH)
    }

    /// Returns error output as text that is safe to show, and that names files as their author did.
    pub fn readable_stderr(&self, stderr: &[u8]) -> String {
        let text = visible(stderr);
        let Some(built) = self.built() else { return text };
        let folder = format!("{}/", built.folder.inside.display());
        let text = text.replace(&format!("file://{folder}"), "").replace(&folder, "");
        clean_log(&text, &built.toolchain.language, &built.renames)
    }

    fn built(&self) -> Option<&BuiltProgram<'_>> {
        if let Origin::Built(built) = &self.origin { Some(built) } else { None }
    }

    fn language(&self) -> Option<&Language> {
        Some(&self.built()?.toolchain.language)
    }

    fn invocation(&self, limits: &Limits) -> Invocation {
        match &self.origin {
            Origin::Built(built) => built.invocation(limits),
            Origin::Prebuilt(invocation) => invocation.clone(),
        }
    }

    fn build_folder(&self) -> Option<&Mount> {
        match &self.origin {
            Origin::Built(built) => Some(&built.folder),
            Origin::Prebuilt(invocation) => invocation.build_folder.as_ref(),
        }
    }

    fn reports_refused_memory(&self, stderr: &[u8]) -> bool {
        if stderr.is_empty() {
            return false;
        }
        // A program of unknown language may use any runtime.
        let languages = self.language().map_or(self.catalog.all(), std::slice::from_ref);
        let stderr = String::from_utf8_lossy(stderr);
        languages.iter().any(|language| is_match(&language.table.out_of_memory, &stderr))
    }

    /// Returns the file that a run executes, by its path outside the sandbox.
    fn executable_on_host(&self, limits: &Limits) -> PathBuf {
        let path = self.invocation(limits).command.first().map(PathBuf::from).unwrap_or_default();
        if let Some(folder) = self.build_folder()
            && let Ok(name) = path.strip_prefix(&folder.inside)
        {
            return folder.host.join(name);
        }
        path
    }
}

impl BuiltProgram<'_> {
    /// Fills in the language's run command.
    fn invocation(&self, limits: &Limits) -> Invocation {
        let table = &self.toolchain.language.table;
        let entry = match &table.function {
            Some(driver) if self.has_driver => driver.entry.as_ref().unwrap_or(&self.entry),
            _ => &self.entry,
        };
        let support = self.support.as_ref();
        let placeholders = (self.toolchain.placeholders(limits.memory, support))
            .with("program", &self.folder.inside)
            .with("entry", entry)
            .with_list("flags", &self.flags);

        let command = table.run.as_deref().unwrap_or_default();
        let mut invocation = self.toolchain.invocation(command, &placeholders, support);
        invocation.build_folder = Some(self.folder.clone());
        if let Some(executable) = &self.executable {
            invocation.command = vec![self.folder.inside.join(executable).into()];
        }
        invocation
    }
}
