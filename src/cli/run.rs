//! `tribunal run` builds a program and runs it once in the sandbox, without a problem.
//!
//! The program's output goes to standard output as it comes. Its error output and a line with its
//! result, time and memory follow on standard error.

mod echo;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::{Exit, RunFlags, console, operands};
use crate::language::{BuildError, BuildRequest};
use crate::model::{BuildSpec, Failure, Limits, Verdict};
use crate::sandbox::{HeadAndTail, Streams, pipe, sealed_file};
use crate::text::{open_case, read_case};
use crate::units::{MAX_DURATION, show_duration};
use echo::Echo;

/// This is generous, since a program is often tried on a larger input than it was written for.
const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(override_usage = "tribunal run [OPTIONS] <SUBMISSION> [--input <FILE>]")]
#[command(after_help = "The limits are 10 s and 256 MiB unless flags replace them.")]
// There is only one program to run.
#[command(mut_args = |flag| if flag.get_id() == "jobs" { flag.hide(true) } else { flag })]
pub struct Args {
    /// A source file, a folder of sources, or an executable
    submission: PathBuf,
    /// The program's input; - is standard input [default: -]
    #[arg(short, long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    #[command(flatten)]
    run: RunFlags,
}

pub fn main(args: Args) -> Result<Exit> {
    let submission = operands::submission_at(&args.submission)?;
    let limits = args.run.adjusted(Limits { time: DEFAULT_TIME_LIMIT, ..Limits::default() });
    let engine = args.run.engine_for(&args.submission)?;
    let language = args.language.as_deref();
    let spec = BuildSpec::default();
    let problem_id = "";
    let request = BuildRequest { language, ..BuildRequest::new(&submission, problem_id, &spec) };
    let program = match engine.builder.build(request).program {
        Ok(program) => program,
        Err(BuildError::Rejected(log)) => return reject(&format!("{log}\n\nCE  compile error")),
        Err(BuildError::TooLarge(cause)) => return reject(&format!("MLE  {cause}")),
        Err(error) => return Err(operands::with_hint(error, &submission, language)),
    };

    let mut execution = program.execution(&limits);
    // An input file is cleaned as a case's input is.
    let raw = false;
    let stdin = match args.input {
        Some(path) if path != *"-" => {
            let copy = open_case(&path, raw).and_then(sealed_file);
            copy.with_context(|| format!("cannot read {}", path.display()))?.into()
        }
        _ if is_stdin_a_file()? => {
            let copy = read_case(io::stdin(), raw).and_then(sealed_file);
            copy.context("cannot read standard input")?.into()
        }
        _ => {
            // The program may be waiting for a person to type.
            execution.launch.wall_limit = MAX_DURATION;
            relay_stdin()?
        }
    };
    let mut stdout = Echo::default();
    let mut stderr = HeadAndTail::default();
    let streams = Streams {
        stdin: stdin.as_fd(),
        stdout: &mut stdout,
        stderr: Some(&mut stderr),
        output_limit: limits.output,
    };
    let facts = engine.builder.sandbox.stage(&execution)?.run(&execution.launch, streams);
    if stdout.is_closed {
        return Ok(Exit::Success);
    }
    let facts = facts?;
    stdout.finish()?;
    let stderr = stderr.into_bytes();
    if !stderr.is_empty() {
        console::note(program.readable_stderr(&stderr).trim_end());
    }

    let usage = format!("{} · {}", show_duration(facts.cpu), facts.memory);
    let any_exit_code = false;
    let Some(failure) = Failure::of_run(&facts, &limits, any_exit_code) else {
        console::note(&format!("exit code 0 · {usage}"));
        return Ok(Exit::Success);
    };
    let Failure { verdict, message } =
        program.recognise_memory_failure(failure, &facts, &limits, &stderr);
    if verdict == Verdict::JudgeError {
        bail!(message);
    }
    reject(&format!("{verdict}  {message} · {usage}"))
}

/// Ends the command with a line that says how the program failed.
fn reject(summary: &str) -> Result<Exit> {
    console::note(summary);
    Ok(Exit::Rejected)
}

fn is_stdin_a_file() -> io::Result<bool> {
    Ok(File::from(io::stdin().as_fd().try_clone_to_owned()?).metadata()?.is_file())
}

/// Returns a pipe that passes on standard input as it comes, so that the program never holds the
/// user's terminal itself.
fn relay_stdin() -> io::Result<OwnedFd> {
    if io::stdin().is_terminal() {
        console::note("type the input; Ctrl-D ends it");
    }
    let (reader, writer) = pipe()?;
    std::thread::Builder::new()
        .spawn(move || io::copy(&mut io::stdin(), &mut File::from(writer)))?;
    Ok(reader)
}
