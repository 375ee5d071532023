//! Runs one build command in the sandbox, and keeps the files that it leaves.
//!
//! A compiler also fails when the machine kills it or runs out of memory or disk space. Such a
//! failure says nothing about the sources, so it is an internal error and never a
//! [`Compilation::Failed`]. Lines in which a log quotes the sources are not taken as evidence of
//! such a failure, so a source cannot fake one.

use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::BuildError;
use super::cached_files::{copy_build, write_files};
use super::invocation::Invocation;
use super::sources::{MAX_SIZE, SourceFile};
use crate::config::LanguageTable;
use crate::model::{Failure, Limits, Verdict};
use crate::sandbox::{
    Capture, Contents, Disturbance, Ending, Finished, Retry, RunFacts, Sandbox,
    is_termination_exit_code,
};
use crate::text::visible;
use crate::units::ByteSize;

/// The most characters that are shown of each line of a log.
pub const LOG_WIDTH: usize = 240;

/// The ways in which a log says that the machine ran out of something.
const SHORTAGE_REPORTS: &[&str] = &[
    ": No space left on device",
    ": Disk quota exceeded",
    ": Resource temporarily unavailable",
    ": Cannot allocate memory",
];

/// The ways in which GCC, its linker driver, Clang and Go say that a child of theirs was killed.
const KILL_REPORTS: &[&str] = &[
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

/// The way in which a build command ended.
pub enum Compilation {
    /// `log` holds any warnings.
    Succeeded { log: String },
    /// The command failed, as it always will with the same files.
    Failed { log: String },
    /// The command exceeded a limit, which may not happen another time. `cause` names the limit.
    Stopped { cause: String, log: String },
}

/// Returns the limits of a language's build command.
pub fn build_limits(table: &LanguageTable) -> Limits {
    Limits {
        time: table.build_time_limit.map_or(Duration::from_secs(30), |limit| limit.0),
        memory: table.build_memory_limit.map_or(ByteSize::mib(2048), |limit| limit.0),
        // Warnings must not fail a build, and only the ends of a log are kept.
        output: ByteSize::mib(64),
    }
}

/// Runs a command in a folder that holds `files`. On success, `destination` receives those files
/// and the ones that the command made. An empty command succeeds and makes nothing.
pub fn compile(
    sandbox: &Sandbox,
    invocation: Invocation,
    limits: &Limits,
    files: &[SourceFile],
    destination: &Path,
) -> Result<Compilation, BuildError> {
    if invocation.command.is_empty() {
        write_files(files, destination)?;
        return Ok(Compilation::Succeeded { log: String::new() });
    }

    let any_exit_code = false;
    let failure_of = |finished: &Finished| Failure::of_run(&finished.facts, limits, any_exit_code);
    let reason_to_retry = |finished: &Finished| {
        // A command that succeeded is never repeated.
        failure_of(finished)?;
        let was_killed = was_killed(&finished.facts, &read_log(finished));
        finished.facts.disturbance.or(was_killed.then_some(Disturbance::Signal))
    };
    let mut execution = invocation.into_execution(limits);
    execution.launch.cpu_limit = limits.time;
    execution.setup.staging_space = ByteSize(2 * MAX_SIZE.0);
    execution.setup.max_processes = 1024;
    execution.capture = Capture::JoinedEnds;
    execution.retry = Retry::When(&reason_to_retry);
    for file in files {
        execution.add_file(&file.name, Contents::Bytes(&file.contents));
    }

    let finished = sandbox.run(&execution)?;
    let log = read_log(&finished);
    let Some(Failure { verdict, message }) = failure_of(&finished) else {
        copy_build(&finished.scratch()?.path(), destination, limits.memory)?;
        return Ok(Compilation::Succeeded { log });
    };

    let blame_machine = |remedy| {
        let cause = log.lines().last().unwrap_or(&message);
        Err(BuildError::Internal(format!("the machine ended the build ({cause}); {remedy}")))
    };
    match verdict {
        Verdict::JudgeError => Err(BuildError::Internal(message)),
        Verdict::RuntimeError if was_killed(&finished.facts, &log) => blame_machine(
            "see that memory is free and that nothing signals the compiler, and judge again",
        ),
        Verdict::RuntimeError if log.lines().any(|line| is_report(line, SHORTAGE_REPORTS)) => {
            blame_machine("free memory or disk space and judge again")
        }
        Verdict::RuntimeError if log.trim().is_empty() => {
            Ok(Compilation::Failed { log: format!("the build failed without a word: {message}") })
        }
        Verdict::RuntimeError => Ok(Compilation::Failed { log }),
        _ => Ok(Compilation::Stopped { cause: message, log }),
    }
}

/// Returns the start and the end of what a command printed.
fn read_log(finished: &Finished) -> String {
    without_working_folder(&visible(&finished.stderr))
}

/// Removes the path of a command's working folder, which differs from one run to the next.
pub fn without_working_folder(text: &str) -> String {
    static WORKING_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(file://)?(/box/|/\S*tribunal-\w{6}/\d+/)").expect("the pattern is fixed")
    });
    if text.contains('/') { WORKING_FOLDER.replace_all(text, "").into() } else { text.into() }
}

/// Tells whether a signal that Tribunal did not send ended the compiler, or a child of it.
fn was_killed(facts: &RunFacts, log: &str) -> bool {
    // A message that a source provokes always gives a line number, and a report of a kill never
    // does.
    static LINE_NUMBER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r":\d+:").expect("the pattern is fixed"));
    if facts.stop.is_some() {
        return false;
    }
    let Ending::Exit(code) = facts.ending else { return true };
    is_termination_exit_code(code)
        || facts.disturbance == Some(Disturbance::Signal)
        || log.lines().any(|line| is_report(line, KILL_REPORTS) && !LINE_NUMBER.is_match(line))
}

/// Tells whether a line of a log holds one of `reports` in the compiler's own words.
fn is_report(line: &str, reports: &[&str]) -> bool {
    let quotes_source = ["|", "\"", "#error", "assert"].iter().any(|sign| line.contains(sign));
    !quotes_source && reports.iter().any(|report| line.contains(report))
}
