//! Runs one command of a toolchain in a cell, and keeps the files that it leaves.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;
use walkdir::WalkDir;

use super::program::resolve_first_word;
use super::sources::{self, SourceFile};
use super::template::Values;
use super::{BuildError, Language, Toolchain};
use crate::model::{Failure, Limits, Verdict};
use crate::sandbox::{
    Capture, CellSetup, Contents, Disturbance, Ending, Execution, Finished, Launch, Mount, Retry,
    RunFacts, Sandbox, View, is_exit_on_request,
};
use crate::text::visible;
use crate::units::ByteSize;

/// How much of each line of a log is shown.
pub const LOG_WIDTH: usize = 240;

const DEFAULT_LIMITS: Limits =
    Limits { time: Duration::from_secs(30), memory: ByteSize::mib(2048), output: ByteSize::mib(1) };

/// One use of a compiler.
pub struct Compilation<'a> {
    pub language: &'a Language,
    pub toolchain: &'a Toolchain,
    pub support: Option<&'a Mount>,
    pub limits: Limits,
    pub command: &'a [String],
    pub values: Values,
    pub files: &'a [SourceFile],
}

/// How a compiler ended.
pub enum Compiled {
    Succeeded,
    /// With its log. The same sources always fail in the same way.
    Failed(String),
    /// With the limit that it passed, and its log.
    Stopped(String, String),
}

pub fn build_limits(language: &Language) -> Limits {
    let table = &language.table;
    Limits {
        time: table.build_time_limit.map_or(DEFAULT_LIMITS.time, |limit| limit.0),
        memory: table.build_memory_limit.map_or(DEFAULT_LIMITS.memory, |limit| limit.0),
        ..DEFAULT_LIMITS
    }
}

impl Compilation<'_> {
    /// On success, `into` receives the files that were given and those that were made.
    pub fn run(&self, sandbox: &Sandbox, into: &Path) -> Result<Compiled, BuildError> {
        let values =
            self.values.clone().with_list("support", self.support.map(|support| &support.inside));
        let mut command = values.expand(self.command);
        if command.is_empty() {
            write_files(self.files, into)?;
            return Ok(Compiled::Succeeded);
        }
        resolve_first_word(&mut command);
        let disturbance = |finished: &Finished<'_>| {
            let facts = &finished.facts;
            Failure::of_run(facts, &self.limits, false)?;
            let was_killed = was_killed(facts, &log_of(finished).ok()?);
            facts.disturbance.or(was_killed.then_some(Disturbance::Signal))
        };
        let mut execution = self.execution(command, &values);
        execution.retry = Retry::When(&disturbance);
        let finished = sandbox.run(&execution)?;
        let facts = finished.facts;
        let log = log_of(&finished)?;
        Ok(match Failure::of_run(&facts, &self.limits, false) {
            None => {
                copy_out(&finished.scratch()?.path(), into, self.limits.memory)?;
                Compiled::Succeeded
            }
            Some(Failure { verdict: Verdict::JudgeError, message }) => {
                return Err(BuildError::Internal(message));
            }
            Some(Failure { verdict: Verdict::RuntimeError, message })
                if was_killed(&facts, &log) =>
            {
                let last = log.lines().last().unwrap_or(&message);
                return Err(BuildError::Internal(format!(
                    "the machine ended the build ({last}); see that memory is free and that nothing signals the compiler, and judge again"
                )));
            }
            Some(Failure { verdict: Verdict::RuntimeError, message }) if ran_short(&log) => {
                let last = log.lines().last().unwrap_or(&message);
                return Err(BuildError::Internal(format!(
                    "the machine ended the build ({last}); free memory or disk space and judge again"
                )));
            }
            Some(Failure { verdict: Verdict::RuntimeError, message }) if log.trim().is_empty() => {
                Compiled::Failed(format!("the build failed without a word: {message}"))
            }
            Some(Failure { verdict: Verdict::RuntimeError, .. }) => Compiled::Failed(log),
            Some(Failure { message, .. }) => Compiled::Stopped(message, log),
        })
    }

    fn execution(&self, command: Vec<OsString>, values: &Values) -> Execution<'_> {
        let mounts = self.toolchain.mounts.iter().chain(self.support).cloned().collect();
        let setup = CellSetup {
            view: View::System(mounts),
            memory: self.limits.memory,
            room: ByteSize(2 * sources::MAX_SIZE.0),
            processes: 1024,
        };
        let launch = Launch {
            build: None,
            command,
            env: self.toolchain.environment(self.language, values),
            folder: None,
            cpu: self.limits.time,
            wall: self.limits.wall(),
            excludes_cpu_waits: true,
            core: None,
            diverts_stdout: false,
        };
        let mut execution = Execution::new(setup, launch, self.limits.output);
        execution.capture = Capture::Joined;
        for file in self.files {
            execution.add_file(&file.name, Contents::Bytes(&file.contents));
        }
        execution
    }
}

fn log_of(finished: &Finished<'_>) -> io::Result<String> {
    Ok(without_scratch_path(&visible(&finished.stdout_bytes()?)))
}

/// Whether a build failed for want of the machine's memory or disk, which says nothing of the sources.
fn ran_short(log: &str) -> bool {
    const CAUSES: [&str; 4] = [
        ": No space left on device",
        ": Disk quota exceeded",
        ": Resource temporarily unavailable",
        ": Cannot allocate memory",
    ];
    reports(log.lines(), &CAUSES)
}

/// Whether a signal that Tribunal did not send ended the compiler, or a program that it started.
fn was_killed(facts: &RunFacts, log: &str) -> bool {
    // As GCC, its linker driver, Clang and Go tell of a child's end.
    const REPORTS: [&str; 9] = [
        "fatal error: Killed signal",
        "fatal error: Terminated signal",
        "fatal error: Interrupt signal",
        "terminated with signal 9 ",
        "terminated with signal 15 ",
        "unable to execute command: Killed",
        "unable to execute command: Terminated",
        ": signal: killed",
        ": signal: terminated",
    ];
    // Those never name a place in a source, as all that a source can have said does.
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r":\d+:").expect("the pattern is fixed"));
    facts.stop.is_none()
        && match facts.ending {
            Ending::Signal(_) => true,
            Ending::Exit(code) => {
                is_exit_on_request(code)
                    || facts.disturbance == Some(Disturbance::Signal)
                    || reports(log.lines().filter(|line| !PLACE.is_match(line)), &REPORTS)
            }
        }
}

fn reports<'a>(lines: impl Iterator<Item = &'a str>, causes: &[&str]) -> bool {
    // These mark lines in which a compiler repeats the source's own words.
    const QUOTES: [&str; 4] = ["|", "\"", "#error", "assert"];
    let mut said = lines.filter(|line| !QUOTES.iter().any(|quote| line.contains(quote)));
    said.any(|line| causes.iter().any(|cause| line.contains(cause)))
}

/// Some compilers print full paths, which differ from one build to the next.
fn without_scratch_path(log: &str) -> String {
    static SCRATCH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"/box/|/\S*tribunal-\w{6}/\d+/").expect("the pattern is fixed")
    });
    // Most builds say nothing, and then need not pay for compiling the pattern.
    if log.is_empty() { String::new() } else { SCRATCH.replace_all(log, "").into_owned() }
}

pub fn write_files(files: &[SourceFile], into: &Path) -> io::Result<()> {
    make_folder(into)?;
    for file in files {
        let folders: Vec<_> = file.name.ancestors().skip(1).collect();
        folders.iter().rev().try_for_each(|folder| make_folder(&into.join(folder)))?;
        fs::write(into.join(&file.name), &file.contents)?;
        open_to_all(&into.join(&file.name))?;
    }
    Ok(())
}

/// Copies regular files only: a link would be followed later, with Tribunal's own rights. Hidden
/// names are a toolchain's temporary files.
fn copy_out(scratch: &Path, into: &Path, limit: ByteSize) -> Result<(), BuildError> {
    let shown = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut total = 0_u64;
    for entry in WalkDir::new(scratch).into_iter().filter_entry(shown) {
        let left =
            |cause: &dyn std::fmt::Display| BuildError::Rejected(format!("the build left {cause}"));
        let entry = entry.map_err(|error| left(&format!("a file that cannot be read: {error}")))?;
        let target = into.join(entry.path().strip_prefix(scratch).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            make_folder(&target)?;
        } else if entry.file_type().is_file() {
            // Sparse files and hard links cost the build nothing, but would fill the cache.
            total = total.saturating_add(entry.path().metadata()?.len());
            if total > limit.0 {
                return Err(left(&format!("more than {limit} of files")));
            }
            fs::copy(entry.path(), &target)?;
            open_to_all(&target)?;
        }
    }
    Ok(())
}

fn make_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    open_to_all(path)
}

/// Programs may run under another user id. The cache's own folder keeps other users out.
pub fn open_to_all(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}
