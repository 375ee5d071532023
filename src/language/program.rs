//! [`Program`] is a submission, or one of a problem's tools, that is ready to run.
//!
//! A program describes each run as an [`Execution`], which the caller starts. It also interprets a
//! run's error output, by the patterns that its language has for the runtime's messages.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use encoding_rs::Encoding;
use walkdir::WalkDir;

use super::compile::without_working_folder;
use super::definition::is_match;
use super::invocation::Invocation;
use super::spelling::QuotedPath;
use super::staging::{Rename, clean_log};
use super::{Catalog, Language, Toolchain};
use crate::model::{Failure, Limits, RunSpec, SuppliedFile, Verdict};
use crate::sandbox::{Contents, Ending, Execution, Mount, RunFacts, Sandbox, is_too_large_to_load};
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
    /// The staged names of the submission's own sources and headers.
    pub own_code: Vec<PathBuf>,
    /// All code of a script that looks for files beside itself. It is empty for any other program.
    pub code_to_copy: Vec<PathBuf>,
    /// The folder of the source where the program starts, within the submission.
    pub entry_folder: PathBuf,
    /// The files, the submission's or the problem's, that runs find in their working folder.
    pub data_files: Vec<SuppliedFile>,
    /// The encoding of a source that was saved in neither UTF-8 nor UTF-16.
    pub legacy_encoding: Option<&'static Encoding>,
    /// Whether it was built with the language's `diagnostic` settings.
    pub is_diagnostic: bool,
    /// What the compiler printed, which is safe to show.
    pub warnings: String,
    /// The strings in `own_code` that may be paths, once a run has needed them.
    pub quoted_paths: OnceLock<Vec<QuotedPath>>,
    /// Whether a diagnostic build's runs also look for leaks.
    pub finds_leaks: bool,
    pub suite: Option<BuiltSuite>,
    /// The folder of the language's screen, if the program is run by that (see `screen.rs`).
    pub screen: Option<Mount>,
}

/// What a build with unit tests has besides an ordinary one.
#[derive(Clone, Debug, Default)]
pub struct BuiltSuite {
    /// The command that replaces the language's `run`.
    pub(super) run: Vec<String>,
    /// There is no adapter if the tests are commands.
    pub(super) adapter: Option<Mount>,
    /// The names of the files that hold tests.
    pub test_files: Vec<PathBuf>,
    /// The compiler's error for each test that was left out of the build, by its id.
    pub unbuilt: BTreeMap<String, String>,
}

impl<'a> Program<'a> {
    /// Describes a run of this program under `limits`, with no files and no input.
    pub fn execution<'e>(&self, limits: &Limits) -> Execution<'e> {
        let mut execution = self.invocation(limits).into_execution(limits);
        let has_adapter = self.suite().is_some_and(|suite| suite.adapter.is_some());
        execution.launch.diverts_stdout = self.has_driver() || has_adapter;
        execution
    }

    pub fn suite(&self) -> Option<&BuiltSuite> {
        self.built()?.suite.as_ref()
    }

    /// Returns the names under which its own sources and headers were built.
    pub fn staged_code(&self) -> &[PathBuf] {
        self.built().map_or(&[], |built| &built.own_code)
    }

    /// Makes the runs of a diagnostic build report leaks too.
    pub fn with_leak_check(mut self) -> Self {
        if let Origin::Built(built) = &mut self.origin {
            built.finds_leaks = true;
        }
        self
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
        Some(built.original_name(&built.entry))
    }

    /// Returns the files, its own or its problem's, that it may expect in its working folder.
    pub fn data_files(&self) -> &[SuppliedFile] {
        self.built().map_or(&[], |built| &built.data_files)
    }

    /// Returns the folder, within the submission, of the source where the program starts.
    pub fn entry_folder(&self) -> &Path {
        self.built().map_or(Path::new(""), |built| &built.entry_folder)
    }

    /// Returns the encoding of a source that was saved in neither UTF-8 nor UTF-16.
    pub fn legacy_encoding(&self) -> Option<&'static Encoding> {
        self.built()?.legacy_encoding
    }

    /// Makes `execution` start a script from a copy in its working folder, where it then finds the
    /// run's files beside itself. Only a script that looks there is moved, since another may take
    /// every file in its working folder for data.
    pub fn start_among_files(&self, execution: &mut Execution<'_>) {
        let Some(built) = self.built() else { return };
        if built.code_to_copy.is_empty() || built.executable.is_some() {
            return;
        }
        for name in &built.code_to_copy {
            let contents = Contents::Path(built.folder.host.join(name).into());
            execution.files.insert(0, (name.clone(), contents));
        }
        let script = built.folder.inside.join(built.run_entry());
        for word in execution.launch.command.iter_mut().filter(|word| **word == script) {
            *word = Path::new(".").join(built.run_entry()).into();
        }
    }

    /// Makes `execution` pass on what the program prints at once, as a terminal would show it.
    pub fn turn_off_buffering(&self, execution: &mut Execution<'_>) {
        let Some(language) = self.language() else { return };
        let prefix = language.table.unbuffered.iter().flatten().map(Into::into);
        execution.launch.command.splice(..0, prefix);
    }

    /// Whether its language has `diagnostic` settings to build it with.
    pub fn can_be_diagnosed(&self) -> bool {
        self.language().is_some_and(|language| language.table.diagnostic.is_some())
    }

    /// Lists its sources, by the names that their author gave them, and all that its build made.
    /// Hidden files are left out, since runtimes take settings from them.
    pub fn files(&self) -> Vec<SuppliedFile> {
        let Some(folder) = self.build_folder() else { return Vec::new() };
        let renames = self.built().map_or(&[][..], |built| &built.renames);
        let entries = WalkDir::new(&folder.host).min_depth(1).into_iter();
        let entries =
            entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        let mut files = Vec::new();
        for entry in entries.flatten().filter(|entry| entry.file_type().is_file()) {
            let Ok(staged) = entry.path().strip_prefix(&folder.host) else { continue };
            let rename = renames.iter().find(|rename| Path::new(&rename.staged) == staged);
            let name = rename.map_or(staged, |rename| Path::new(&rename.original)).to_owned();
            files.push(SuppliedFile { name, path: entry.into_path() });
        }
        files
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
        clean_log(&without_working_folder(&text), &built.toolchain.language, &built.renames)
    }

    pub(super) fn built(&self) -> Option<&BuiltProgram<'_>> {
        if let Origin::Built(built) = &self.origin { Some(built) } else { None }
    }

    pub fn language(&self) -> Option<&Language> {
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
    pub fn add_warning(&mut self, text: &str) {
        if !self.warnings.is_empty() {
            self.warnings.push('\n');
        }
        self.warnings += text;
    }

    /// Returns the name that its author gave the file which was built as `staged`.
    pub fn original_name(&self, staged: &str) -> String {
        let rename = self.renames.iter().find(|rename| rename.staged == staged);
        rename.map_or(staged, |rename| &rename.original).to_owned()
    }

    /// Returns what `{entry}` is in the run command, which is the driver if there is one.
    fn run_entry(&self) -> &str {
        match &self.toolchain.language.table.function {
            Some(driver) if self.has_driver => driver.entry.as_ref().unwrap_or(&self.entry),
            _ => &self.entry,
        }
    }

    /// Fills in the language's run command.
    fn invocation(&self, limits: &Limits) -> Invocation {
        let table = &self.toolchain.language.table;
        let support = self.support.as_ref();
        let adapter = self.suite.as_ref().and_then(|suite| suite.adapter.as_ref());
        let adapter = adapter.or(self.screen.as_ref());
        let placeholders = (self.toolchain.placeholders(limits.memory, support))
            .with("program", &self.folder.inside)
            .with("entry", self.run_entry())
            .with_list("adapter", adapter.map(|adapter| &adapter.inside))
            .with_list("flags", &self.flags);

        let screen = self.screen.as_ref().and(table.screen.as_ref()).map(|screen| &screen.run);
        let command = self.suite.as_ref().map(|suite| &suite.run).or(screen).or(table.run.as_ref());
        let command = command.map_or(&[][..], Vec::as_slice);
        let mut invocation = self.toolchain.invocation(command, &placeholders, support);
        invocation.show(adapter.cloned());
        invocation.build_folder = Some(self.folder.clone());
        if self.is_diagnostic
            && let Some(diagnostic) = &table.diagnostic
        {
            let mut variables = diagnostic.env.clone();
            if self.finds_leaks {
                variables.extend(diagnostic.leak_env.clone());
            }
            invocation
                .env
                .extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        }
        if let Some(executable) = &self.executable {
            invocation.command = vec![self.folder.inside.join(executable).into()];
        }
        invocation
    }
}
