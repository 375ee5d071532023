//! Writes results to standard output, and notes, warnings, errors and questions to standard error.
//!
//! Styled text loses its colours where they are not wanted. A closed pipe is never an error.
//!
//! A note is a plain line of information, with no `warning:` or `error:` before it.

use std::io::{self, IsTerminal, Write};

use anstream::ColorChoice;
use anyhow::{Context, Result};

use super::Exit;
use crate::report::terminal;
use crate::text::visible;

/// Applies `--color` to all later output.
pub fn choose_colour(flag: clap::ColorChoice) {
    let choice = match flag {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    };
    choice.write_global();
}

/// Prints styled text to standard output.
pub fn print(text: &str) -> Result<()> {
    write_result(anstream::stdout().lock(), text.as_bytes())
}

/// Prints bytes to standard output exactly as they are.
pub fn print_raw(bytes: impl AsRef<[u8]>) -> Result<()> {
    write_result(io::stdout(), bytes.as_ref())
}

fn write_result(mut stdout: impl Write, bytes: &[u8]) -> Result<()> {
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        // A reader such as `head` may leave early. The exit code still gives the result.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Prints styled text to standard error. If that fails, there is nowhere left to report it.
fn print_to_stderr(text: &str) {
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

/// Prints a line of plain text to standard error, with its control characters escaped.
pub fn note(text: &str) {
    print_to_stderr(&format!("{}\n", visible(text.as_bytes())));
}

pub fn warn(text: &str) {
    print_to_stderr(&terminal::warning(text));
}

pub fn error(text: &str) {
    print_to_stderr(&terminal::error(text));
}

/// Prints the error that ended a command, with its causes, and returns the exit code for it.
pub fn fail(cause: anyhow::Error) -> Exit {
    error(&format!("{cause:#}"));
    Exit::Error
}

/// Erases the progress line, so that a message can take its place. The line redraws itself.
#[cfg(any(feature = "cluster", feature = "web"))]
pub fn clear_progress_line() {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|kind| kind != "dumb") {
        let _ = io::stderr().write_all(b"\r\x1B[2K");
    }
}

/// Asks a yes-or-no question. If standard input is not a terminal, the answer is no.
pub fn confirm(question: &str) -> bool {
    if !io::stdin().is_terminal() {
        return false;
    }
    print_to_stderr(&format!("{question} [y/N] "));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok()
        && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
