//! A submission that is ready to run.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::sources::Rename;
use super::template::Values;
use super::toolchain::{SYSTEM_PATH, plain_environment};
use super::{Catalog, Language, Toolchain, locate};
use crate::model::{Failure, Limits, RunSpec, SuppliedFile, Verdict};
use crate::sandbox::{
    CellSetup, Ending, Execution, Launch, Mount, RunFacts, Sandbox, View, is_too_large_to_load,
};
use crate::text::{clip, visible};
use crate::units::ByteSize;

const EXCERPT_END: usize = 7;
const EXCERPT_WIDTH: usize = 160;

/// Something that can be run any number of times, under any limits.
#[derive(Clone, Debug)]
pub struct Program<'a> {
    pub(super) sandbox: &'a Sandbox,
    pub(super) catalog: &'a Catalog,
    pub(super) kind: Kind<'a>,
}

#[derive(Clone, Debug)]
pub(super) enum Kind<'a> {
    Built(Built<'a>),
    /// The folder of a ready executable, which is named `program`.
    Executable(Mount),
    /// Tribunal's own binary, and the name of a built-in solver.
    Solver(Mount, String),
    /// A command of the user's own, whose first word is a full path.
    Command(Vec<OsString>),
}

#[derive(Clone, Debug)]
pub(super) struct Built<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub files: Mount,
    pub support: Option<Mount>,
    pub flags: Vec<String>,
    pub entry: String,
    /// Whether a driver calls the submission's function.
    pub is_driven: bool,
    /// Is run in place of the language's own command.
    pub executable: Option<PathBuf>,
    pub renames: Vec<Rename>,
    pub data: Vec<SuppliedFile>,
    pub input_names: Vec<String>,
}

impl<'a> Program<'a> {
    /// Describes a run of this program under `limits`, with no files and no input.
    pub fn execution<'e>(&self, limits: &Limits) -> Execution<'e> {
        let (view, command, env, folder) = match &self.kind {
            Kind::Built(built) => {
                let values = built.values(limits.memory);
                let mut command = match &built.executable {
                    Some(name) => vec![built.files.inside.join(name).into()],
                    None => values.expand(built.language.table.run.as_deref().unwrap_or_default()),
                };
                resolve_first_word(&mut command);

                let mounts = built.toolchain.mounts.iter().chain(&built.support).cloned().collect();
                (
                    View::System(mounts),
                    command,
                    built.toolchain.environment(built.language, &values),
                    None,
                )
            }
            Kind::Executable(folder) => (
                View::System(Vec::new()),
                vec![folder.inside.join("program").into()],
                plain_environment(),
                None,
            ),
            Kind::Solver(binary, name) => {
                let command = vec![binary.inside.clone().into(), "solve".into(), name.into()];
                (View::System(vec![binary.clone()]), command, plain_environment(), None)
            }
            Kind::Command(words) => {
                let folder = std::env::current_dir().ok().map(OsString::from);
                (View::Host, words.clone(), std::env::vars_os().collect(), folder)
            }
        };
        let setup = CellSetup::new(view, limits.memory);
        Execution::new(
            setup,
            Launch {
                build: self.build().map(|build| build.host.clone().into()),
                command,
                env,
                folder,
                cpu: limits.cutoff(),
                wall: limits.wall(),
                excludes_cpu_waits: true,
                core: None,
                diverts_stdout: self.has_driver(),
            },
            limits.output,
        )
    }

    pub fn sandbox(&self) -> &'a Sandbox {
        self.sandbox
    }

    fn built(&self) -> Option<&Built<'_>> {
        if let Kind::Built(built) = &self.kind { Some(built) } else { None }
    }

    /// Whether its output is a function's return value, and all that it prints is error output.
    pub fn has_driver(&self) -> bool {
        self.built().is_some_and(|built| built.is_driven)
    }

    /// Equal for two programs only if they were built alike from the same files, under the same names.
    pub fn identity(&self) -> Option<String> {
        let names = self.built().map(|built| {
            (&built.renames, built.data.iter().map(|file| &file.name).collect::<Vec<_>>())
        });
        // A build's place in the cache is named by the hash of all that went into it.
        Some(format!("{:?} {names:?}", self.build()?.host))
    }

    /// Whether its language has a driver that it was built without.
    pub fn lacks_its_driver(&self) -> bool {
        self.built()
            .is_some_and(|built| built.language.table.function.is_some() && !built.is_driven)
    }

    /// A problem's limits, with the allowance of this program's language.
    pub fn limits_in(&self, run: &RunSpec) -> Limits {
        self.built().map_or(run.limits, |built| built.language.limits_in(run))
    }

    /// The source or class where the program starts.
    pub fn entry(&self) -> Option<String> {
        let built = self.built()?;
        let renamed = built.renames.iter().find(|rename| rename.staged == built.entry);
        let entry = renamed.map_or(&built.entry, |rename| &rename.original);
        Some(
            built
                .executable
                .as_ref()
                .map_or_else(|| entry.clone(), |name| name.display().to_string()),
        )
    }

    /// The files, its own or its problem's, that it may expect in its working folder.
    pub fn data_files(&self) -> &[SuppliedFile] {
        self.built().map_or(&[], |built| &built.data)
    }

    /// Names like `input.txt` that its sources mention.
    pub fn input_names(&self) -> &[String] {
        self.built().map_or(&[], |built| &built.input_names)
    }

    /// Whether error output holds the runtime's report of an uncaught exception.
    pub fn reports_uncaught_exception(&self, stderr: &[u8]) -> bool {
        let pattern = self.built().and_then(|built| built.language.table.uncaught.as_ref());
        pattern.is_some_and(|pattern| pattern.is_match(&String::from_utf8_lossy(stderr)))
    }

    /// Corrects a crash or a wrong answer that was really a refused request for memory. Such a
    /// request never shows as resident, so only the runtime or the executable can tell.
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
        let text = String::from_utf8_lossy(stderr);
        let said_so = !text.is_empty()
            && match &self.kind {
                Kind::Built(built) => built.language.ran_out_of_memory(&text),
                _ => self.catalog.all().iter().any(|language| language.ran_out_of_memory(&text)),
            };
        let never_loaded = || {
            matches!(facts.ending, Ending::Signal(_))
                && is_too_large_to_load(&self.executable(limits), limits.memory)
        };
        if said_so || never_loaded() {
            Failure::new(
                Verdict::MemoryLimit,
                format!("asked for more than {} of memory", limits.memory),
            )
        } else {
            failure
        }
    }

    /// The file that is executed, as the host sees it.
    fn executable(&self, limits: &Limits) -> PathBuf {
        let inside = PathBuf::from(
            self.execution(limits).launch.command.first().cloned().unwrap_or_default(),
        );
        let on_host = self
            .build()
            .and_then(|build| Some(build.host.join(inside.strip_prefix(&build.inside).ok()?)));
        on_host.unwrap_or(inside)
    }

    fn build(&self) -> Option<&Mount> {
        match &self.kind {
            Kind::Built(Built { files, .. }) | Kind::Executable(files) => Some(files),
            Kind::Solver(..) | Kind::Command(_) => None,
        }
    }

    /// The first and last lines of error output, which is where runtimes put a crash's cause.
    pub fn excerpt(&self, stderr: &[u8]) -> String {
        let text = self.readable_stderr(stderr);
        let mut lines: Vec<_> = text.trim_matches('\n').lines().collect();
        if lines.len() > 2 * EXCERPT_END + 1 {
            lines.splice(EXCERPT_END..lines.len() - EXCERPT_END, ["…"]);
        }
        clip(lines.join("\n").as_bytes(), usize::MAX, EXCERPT_WIDTH)
    }

    /// Error output as visible text that speaks of the files by the names their author gave them.
    pub fn readable_stderr(&self, stderr: &[u8]) -> String {
        let text = visible(stderr);
        match &self.kind {
            Kind::Built(built) => {
                let folder = format!("{}/", built.files.inside.display());
                let text = text.replace(&format!("file://{folder}"), "").replace(&folder, "");
                readable(&text, built.language, &built.renames)
            }
            _ => text,
        }
    }
}

impl Built<'_> {
    fn values(&self, memory: ByteSize) -> Values {
        let driver = self.language.table.function.as_ref().filter(|_| self.is_driven);
        (self.toolchain.values(memory))
            .with("program", &self.files.inside)
            .with("entry", driver.and_then(|table| table.entry.as_ref()).unwrap_or(&self.entry))
            .with_list("flags", &self.flags)
            .with_list("support", self.support.iter().map(|support| &support.inside))
    }
}

/// A cell executes paths only, so a bare name is looked up beforehand. The system's folders come
/// first, since a cell does not show the others on the user's `PATH`.
pub(super) fn resolve_first_word(command: &mut [OsString]) {
    if let Some(first) = command.first_mut()
        && Path::new(first).components().count() == 1
        && let Some(path) = SYSTEM_PATH
            .iter()
            .find_map(|folder| locate::which(Path::new(folder).join(&first)))
            .or_else(|| locate::which(&first))
    {
        *first = path.into();
    }
}

/// Removes a language's noise from a log, and gives renamed files their own names back.
pub(super) fn readable(log: &str, language: &Language, renames: &[Rename]) -> String {
    let mut log = language
        .table
        .noise
        .as_ref()
        .map_or_else(|| log.to_owned(), |noise| noise.remove_from(log));
    for Rename { staged, original } in renames {
        let mut parts = log.split(staged.as_str());
        let mut restored = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            // `main.py` is also the end of `domain.py`, and `/lib/main.py` is another file.
            let before = restored.strip_suffix("./").unwrap_or(&restored);
            let is_other = before.ends_with(|c: char| c.is_alphanumeric() || "_/".contains(c));
            restored += &if is_other { staged.clone() } else { visible(original.as_bytes()) };
            restored += part;
        }
        log = restored;
    }
    log
}
