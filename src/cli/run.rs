//! `tribunal run`

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};

use super::flags::RunFlags;
use super::judge::{submission_at, unbuilt};
use super::{Exit, console};
use crate::language::{BuildError, BuildRequest};
use crate::model::{Failure, Problem, Verdict};
use crate::sandbox::{HeadAndTail, Streams, pipe, sealed_file};
use crate::text::{open_case, read_case, visible};
use crate::units::{MAX_DURATION, show_duration};

/// No problem sets a limit here, and a program is often tried on more than it was written for.
const DEFAULT_TIME: std::time::Duration = std::time::Duration::from_secs(10);

#[derive(Debug, clap::Args)]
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

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let submission = submission_at(&args.submission)?;
    let mut problem = Problem::default();
    problem.spec.run.limits.time = DEFAULT_TIME;
    args.run.adjust([&mut problem]);
    let limits = problem.spec.run.limits;
    let engine = args.run.engine(&args.run.config(&args.submission)?, args.run.cache()?)?;
    let request = BuildRequest {
        language: args.language.as_deref(),
        ..BuildRequest::new(&submission, "", &problem.spec.build)
    };
    let program = match engine.builder.build(request).program {
        Ok(program) => program,
        Err(BuildError::Rejected(log)) => {
            return Ok(conclude(format!("{log}\n\nCE  compile error"), false));
        }
        Err(BuildError::TooLarge(cause)) => return Ok(conclude(format!("MLE  {cause}"), false)),
        Err(error) => return Err(unbuilt(error, &submission, args.language.as_deref())),
    };

    let mut execution = program.execution(&limits);
    let stdin = match args.input.as_deref().filter(|&path| path != Path::new("-")) {
        Some(path) => {
            let copy = open_case(path, false).and_then(sealed_file);
            copy.with_context(|| format!("cannot read {}", path.display()))?.into()
        }
        None if File::from(io::stdin().as_fd().try_clone_to_owned()?).metadata()?.is_file() => {
            read_case(io::stdin(), false)
                .and_then(sealed_file)
                .context("cannot read standard input")?
                .into()
        }
        None => {
            // The program may be waiting for a person to type.
            execution.launch.wall = MAX_DURATION;
            relay_stdin()?
        }
    };
    let (mut stdout, mut stderr) = (Echo::new(io::stdout()), HeadAndTail::default());
    let streams = Streams {
        stdin: stdin.as_fd(),
        stdout: &mut stdout,
        stderr: Some(&mut stderr),
        output_limit: limits.output,
    };
    let facts = engine.builder.sandbox.stage(&execution)?.run(&execution.launch, streams);
    if stdout.closed {
        return Ok(Exit::Success);
    }
    let (facts, stderr) = (facts?, stderr.into_bytes());
    stdout.finish()?;
    if !stderr.is_empty() {
        console::note(program.readable_stderr(&stderr).trim_end());
    }

    let usage = format!("{} · {}", show_duration(facts.cpu), facts.memory);
    match Failure::of_run(&facts, &limits, false)
        .map(|failure| program.recognise_memory_failure(failure, &facts, &limits, &stderr))
    {
        None => Ok(conclude(format!("exit code 0 · {usage}"), true)),
        Some(Failure { verdict: Verdict::JudgeError, message }) => bail!(message),
        Some(Failure { verdict, message }) => {
            Ok(conclude(format!("{verdict}  {message} · {usage}"), false))
        }
    }
}

fn conclude(summary: String, passed: bool) -> Exit {
    console::note(&summary);
    Exit::success_if(passed)
}

/// Passes input on as it comes. The program never holds the user's terminal itself.
fn relay_stdin() -> io::Result<OwnedFd> {
    if io::stdin().is_terminal() {
        console::note("type the input; Ctrl-D ends it");
    }
    let (reader, writer) = pipe()?;
    std::thread::Builder::new()
        .spawn(move || io::copy(&mut io::stdin(), &mut File::from(writer)))?;
    Ok(reader)
}

/// Shows output as it comes: unchanged to a file or pipe, and as visible text to a terminal.
struct Echo {
    stdout: io::Stdout,
    to_terminal: bool,
    /// The start of a character whose end has not come yet.
    pending: Vec<u8>,
    in_mid_line: bool,
    closed: bool,
}

impl Echo {
    fn new(stdout: io::Stdout) -> Self {
        Self {
            to_terminal: stdout.is_terminal(),
            stdout,
            pending: Vec::new(),
            in_mid_line: false,
            closed: false,
        }
    }

    fn show(&mut self, bytes: &[u8]) -> io::Result<()> {
        let shown = self.stdout.write_all(bytes).and_then(|()| self.stdout.flush());
        self.closed = shown.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        shown
    }

    fn finish(&mut self) -> io::Result<()> {
        let rest = visible(&self.pending) + if self.in_mid_line { "\n" } else { "" };
        self.show(rest.as_bytes())
    }
}

impl Write for Echo {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.to_terminal {
            self.in_mid_line = bytes.last().map_or(self.in_mid_line, |&last| last != b'\n');
            self.pending.extend_from_slice(bytes);
            let unfinished =
                self.pending.utf8_chunks().last().map_or(0, |chunk| chunk.invalid().len());
            let whole: Vec<_> = self.pending.drain(..self.pending.len() - unfinished).collect();
            self.show(visible(&whole).as_bytes())?;
        } else {
            self.show(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
