//! Turns a submission into a program, building each distinct one once.
//!
//! A build is cached by its sources, its toolchain and its language's whole table. A rejection is
//! only believed, and cached, from a toolchain that passes its self-test.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::compile::{Compilation, Compiled, build_limits, open_to_all, write_files};
use super::program::{Built, Kind, readable};
use super::sources::{self, SourceFile};
use super::toolchain::no_toolchain;
use super::{BuildError, Catalog, Language, Program, Toolchain, entry, jvm, locate};
use crate::cache::{Cache, Key};
use crate::config::{EntryKind, Support};
use crate::model::{Failure, Limits, Submission};
use crate::sandbox::{Ends, Mount, Sandbox, Streams, is_executable, sealed_file};
use crate::text::clip;

const LOG_LINES: usize = 40;
const LOG_WIDTH: usize = 240;
const SUPPORT_TIME: Duration = Duration::from_secs(300);
const SELF_TEST_LINE: &str = "Łódź ✓\n";

/// What to build.
#[derive(Clone, Copy, Debug)]
pub struct BuildRequest<'a> {
    pub submission: &'a Submission,
    /// The problem's id, which helps to find the entry point.
    pub problem: &'a str,
    /// Overrides what the file's extension says.
    pub language: Option<&'a str>,
}

/// The outcome of a build, with what became known on the way to it.
#[derive(Debug)]
pub struct Build<'a> {
    pub language: Option<&'a Language>,
    pub toolchain: Option<&'a Toolchain>,
    pub program: Result<Program<'a>, BuildError>,
}

/// Owns everything that builds share.
#[derive(Debug)]
pub struct Builder {
    pub catalog: Catalog,
    pub cache: Cache,
    pub sandbox: Sandbox,
    /// One for each language of the catalog.
    slots: Vec<Slot>,
}

/// What is found out about a toolchain at most once in a process.
#[derive(Debug, Default)]
struct Slot {
    toolchain: OnceLock<Result<Toolchain, BuildError>>,
    self_test: OnceLock<Result<(), BuildError>>,
    /// What the support command made, unless it failed.
    support: OnceLock<Option<PathBuf>>,
}

/// What a cache entry says about its `files` folder.
#[derive(Serialize, Deserialize)]
enum Outcome {
    Built { entry: String },
    Failed { log: String },
}

impl Builder {
    pub fn new(catalog: Catalog, cache: Cache, mut sandbox: Sandbox) -> Self {
        sandbox.set_store(cache.root());
        let slots = catalog.all().iter().map(|_| Slot::default()).collect();
        Self { catalog, cache, sandbox, slots }
    }

    pub fn build(&self, request: BuildRequest<'_>) -> Build<'_> {
        let (mut language, mut toolchain) = (None, None);
        let kind = match request.submission {
            Submission::Builtin(name) => self.built_in_solver(name),
            Submission::Command(words) => own_command(words),
            Submission::Path(path) if request.language.is_none() && self.is_ready_made(path) => {
                self.executable(path)
            }
            Submission::Path(path) => sources::read(path).and_then(|files| {
                let language = *language.insert(self.language_of(path, &files, request)?);
                let toolchain = *toolchain.insert(self.toolchain(language)?);
                self.vouch_for(language, toolchain)?;
                let confirm = || self.self_test(language);
                self.sources(language, toolchain, files, request.problem, &confirm).map(Kind::Built)
            }),
        };
        Build { language, toolchain, program: kind.map(|kind| self.program(kind)) }
    }

    pub fn toolchain(&self, language: &Language) -> Result<&Toolchain, BuildError> {
        let found =
            self.slot(language).toolchain.get_or_init(|| Toolchain::find(language, &self.cache));
        found.as_ref().map_err(Clone::clone)
    }

    fn slot(&self, language: &Language) -> &Slot {
        let position = self.catalog.all().iter().position(|known| known.id == language.id);
        &self.slots[position.expect("every language comes from the catalog")]
    }

    fn program<'a>(&'a self, kind: Kind<'a>) -> Program<'a> {
        Program { sandbox: &self.sandbox, catalog: &self.catalog, kind }
    }

    fn language_of(
        &self,
        path: &Path,
        files: &[SourceFile],
        request: BuildRequest<'_>,
    ) -> Result<&Language, BuildError> {
        if let Some(name) = request.language {
            return self.catalog.named(name).map_err(BuildError::Unreadable);
        }
        entry::language_of(files, &self.catalog, request.problem)?.ok_or_else(|| {
            let known =
                self.catalog.all().iter().filter_map(|language| language.extensions().first());
            let known: Vec<_> = known.map(|extension| format!(".{extension}")).collect();
            BuildError::Unreadable(format!(
                "no source found in {}; a source's name ends in one of {}",
                path.display(),
                known.join(" ")
            ))
        })
    }

    fn built_in_solver(&self, name: &str) -> Result<Kind<'_>, BuildError> {
        let binary = std::env::current_exe().map_err(|error| {
            BuildError::Internal(format!("cannot find Tribunal's own binary: {error}"))
        })?;
        Ok(Kind::Solver(self.sandbox.mount(&binary, "tribunal"), name.to_owned()))
    }

    /// Whether `path` is a program as it stands. An archive often loses the permission to execute.
    fn is_ready_made(&self, path: &Path) -> bool {
        let mut start = [0; 4];
        self.catalog.of_file(path).is_none()
            && path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && (&start == b"\x7fELF" || (start.starts_with(b"#!") && is_executable(path)))
    }

    /// Runs a copy, so that every case meets the same program even if the file is rebuilt.
    fn executable(&self, path: &Path) -> Result<Kind<'_>, BuildError> {
        let unreadable =
            |error| BuildError::Unreadable(format!("cannot read {}: {error}", path.display()));
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(256).read_to_end(&mut start))
            .map_err(unreadable)?;
        if let Some(line) = start.strip_prefix(b"#!") {
            let word = line
                .trim_ascii_start()
                .split(|byte| b" \t\n".contains(byte))
                .next()
                .unwrap_or_default();
            let first_line = line.split(|&byte| byte == b'\n').next().unwrap_or_default();
            if first_line.ends_with(b"\r") {
                return Err(BuildError::Rejected(
                    "the #! line ends in CRLF; save the script with LF line endings".to_owned(),
                ));
            }
            if !is_executable(Path::new(&*String::from_utf8_lossy(word))) {
                return Err(BuildError::NoToolchain(format!(
                    "{}, named by the #! line, is not installed",
                    clip(word, 1, LOG_WIDTH)
                )));
            }
        }
        let key = Key::of("executable").file(path).map_err(unreadable)?.finish();
        let entry = self.cache.entry(key, |folder| {
            fs::copy(path, folder.join("program"))
                .and_then(|_| open_to_all(&folder.join("program")))
        })?;
        Ok(Kind::Executable(self.sandbox.mount_build(&entry)))
    }

    /// Builds sources. `confirm` is asked whether a failure is really theirs.
    fn sources<'a>(
        &'a self,
        language: &'a Language,
        toolchain: &'a Toolchain,
        mut files: Vec<SourceFile>,
        problem: &str,
        confirm: &dyn Fn() -> Result<(), BuildError>,
    ) -> Result<Built<'a>, BuildError> {
        let renames = sources::stage(&mut files, language);
        let (start, linked) = entry::plan(&files, language, problem)?;
        let support = self.support(language, toolchain, &files)?;
        let explain = |log: &str| explain(&readable(log, language, &renames), language);
        let is_class = language.table.entry == Some(EntryKind::Class);

        let mut key = Key::of("build");
        key.part(toolchain.fingerprint).part(start.as_os_str().as_encoded_bytes());
        // What a compiler could read depends on its isolation.
        key.part([self.sandbox.isolation() as u8]);
        key.part(if is_class { problem } else { "" });
        for file in &files {
            key.part(file.name.as_os_str().as_encoded_bytes()).part(&file.contents);
        }
        let folder = self.cache.entry(key.finish(), |folder| {
            let limits = build_limits(language);
            // The `./` keeps a name such as `-x.c` from being read as an option.
            let linked = linked.iter().map(|name| Path::new(".").join(name));
            let compilation = Compilation {
                language,
                toolchain,
                support: support.as_ref(),
                limits,
                command: language.table.build.as_deref().unwrap_or_default(),
                values: toolchain
                    .values(limits.memory)
                    .with("entry", &start)
                    .with_list("sources", linked),
                files: &files,
            };
            let outcome = match compilation.run(&self.sandbox, &folder.join("files"))? {
                Compiled::Succeeded if is_class => Outcome::Built {
                    entry: entry::main_class(launchable_classes(folder), &start, problem)?,
                },
                Compiled::Succeeded => Outcome::Built { entry: start.display().to_string() },
                Compiled::Failed(log) => confirm().map(|()| Outcome::Failed { log })?,
                Compiled::Stopped(limit, log) => {
                    confirm()?;
                    let message = format!("the build {limit}\n{}", explain(&log));
                    return Err(BuildError::Rejected(message.trim_end().to_owned()));
                }
            };
            Ok(fs::write(
                folder.join("outcome.json"),
                serde_json::to_vec(&outcome).unwrap_or_default(),
            )?)
        })?;

        let outcome = serde_json::from_slice(&fs::read(folder.join("outcome.json"))?);
        match outcome.map_err(std::io::Error::from)? {
            Outcome::Built { entry } => {
                let files = self.sandbox.mount_build(&folder.join("files"));
                Ok(Built { language, toolchain, files, support, entry, renames })
            }
            Outcome::Failed { log }
                if language.table.too_large.as_ref().is_some_and(|p| p.is_match(&log)) =>
            {
                Err(BuildError::TooLarge(
                    "its global variables are too large to fit in memory".to_owned(),
                ))
            }
            Outcome::Failed { log } => Err(BuildError::Rejected(explain(&log))),
        }
    }

    /// The folder behind `{support}`, for a language that has one.
    fn support(
        &self,
        language: &Language,
        toolchain: &Toolchain,
        sources: &[SourceFile],
    ) -> Result<Option<Mount>, BuildError> {
        let Some(Support { files, command, when }) = &language.table.support else {
            return Ok(None);
        };
        let files: Vec<_> = files
            .iter()
            .map(|(name, text)| SourceFile { name: name.into(), contents: text.clone().into() })
            .collect();
        let key = |kind| Key::of(kind).part(toolchain.fingerprint).finish();
        let make = || {
            let limits = Limits { time: SUPPORT_TIME, ..build_limits(language) };
            let values = toolchain.values(limits.memory);
            let compilation = Compilation {
                language,
                toolchain,
                support: None,
                limits,
                command,
                values,
                files: &files,
            };
            let fill = |folder: &Path| match compilation.run(&self.sandbox, folder)? {
                Compiled::Succeeded => Ok(()),
                Compiled::Failed(log) | Compiled::Stopped(_, log) => Err(BuildError::Rejected(log)),
            };
            self.cache.entry(key("support"), fill).ok()
        };
        let wanted =
            when.as_ref().is_none_or(|when| sources.iter().any(|file| when.is_match(&file.text())));
        let folder = match wanted.then(|| self.slot(language).support.get_or_init(make)) {
            Some(Some(folder)) => folder.clone(),
            _ => self.cache.entry(key("support files"), |folder| write_files(&files, folder))?,
        };
        Ok(Some(self.sandbox.mount(&folder, "support")))
    }

    /// Runs the self-test unless this toolchain has passed it before, in this kind of sandbox.
    fn vouch_for(&self, language: &Language, toolchain: &Toolchain) -> Result<(), BuildError> {
        let isolation = [self.sandbox.isolation() as u8];
        let key = Key::of("self-test").part(toolchain.fingerprint).part(isolation).finish();
        if self.cache.note(key).is_none() {
            self.self_test(language)?;
            self.cache.keep_note(key, b"passed");
        }
        Ok(())
    }

    /// Builds and runs the language's own small program, afresh but once in a process.
    pub fn self_test(&self, language: &Language) -> Result<(), BuildError> {
        let toolchain = self.toolchain(language)?;
        let Some(test) = &language.table.self_test else { return Ok(()) };
        let attempt = || {
            // A file that no earlier build had keeps the cache from answering.
            let nonce = format!("{:?} {}", std::time::SystemTime::now(), std::process::id());
            let files = vec![
                SourceFile { name: (&test.file).into(), contents: test.source.clone().into() },
                SourceFile { name: "nonce".into(), contents: nonce.into() },
            ];
            let program =
                self.program(Kind::Built(
                    self.sources(language, toolchain, files, "", &|| Ok(()))?,
                ));
            let stdin = sealed_file(SELF_TEST_LINE.as_bytes())?;
            let (mut stdout, mut stderr) = (Vec::new(), Ends::default());
            let limits = Limits { time: Duration::from_secs(10), ..Limits::default() };
            let (setup, launch) = program.invocation(&limits);
            let streams = Streams {
                stdin: stdin.as_fd(),
                stdout: &mut stdout,
                stderr: Some(&mut stderr),
                output_limit: limits.output,
            };
            let facts =
                self.sandbox.together(|| self.sandbox.lease(&setup)?.run(&launch, streams))?;
            let failure = Failure::of_run(&facts, &limits, false);
            if failure.is_none() && stdout.trim_ascii() == SELF_TEST_LINE.trim().as_bytes() {
                return Ok(());
            }
            let cause =
                failure.map_or("it did not copy its input".to_owned(), |failure| failure.message);
            let printed = clip(&[stdout, stderr.into_bytes()].concat(), 8, LOG_WIDTH);
            Err(BuildError::Rejected(format!("{cause}\n{printed}")))
        };
        let explain = |error: BuildError| {
            let cause = format!("{} fails its self-test\n{error}", toolchain.tool.display());
            no_toolchain(language, cause.trim_end())
        };
        self.slot(language).self_test.get_or_init(|| attempt().map_err(explain)).clone()
    }
}

fn own_command(words: &[OsString]) -> Result<Kind<'static>, BuildError> {
    let (name, arguments) =
        words.split_first().ok_or(BuildError::Unreadable("the command is empty".to_owned()))?;
    let program = locate::which(name).ok_or_else(|| {
        BuildError::Unreadable(format!(
            "`{}` is not an executable file or a command on the PATH",
            name.display()
        ))
    })?;
    Ok(Kind::Command([program.into()].into_iter().chain(arguments.iter().cloned()).collect()))
}

/// The first lines of a compiler's log, followed by the language's advice about it.
fn explain(log: &str, language: &Language) -> String {
    let hints = language.table.hints.iter().flatten().filter(|hint| hint.when.is_match(log));
    let start = clip(log.trim_matches('\n').as_bytes(), LOG_LINES, LOG_WIDTH);
    hints.fold(start, |text, hint| format!("{text}\n{}", hint.say))
}

fn launchable_classes(folder: &Path) -> Vec<String> {
    let files = WalkDir::new(folder).into_iter().flatten();
    let classes =
        files.filter(|file| file.path().extension().is_some_and(|extension| extension == "class"));
    let mut names: Vec<_> =
        classes.filter_map(|file| jvm::launchable_class(&fs::read(file.path()).ok()?)).collect();
    names.sort();
    names
}
