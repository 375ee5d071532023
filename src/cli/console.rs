//! Standard output and error: colour, closed pipes, notices and questions.

use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::Context;

use super::Exit;
use crate::report::{Progress, terminal};
use crate::text::visible;

pub fn choose_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => ColorChoice::Auto,
        clap::ColorChoice::Always => ColorChoice::Always,
        clap::ColorChoice::Never => ColorChoice::Never,
    }
    .write_global();
}

/// Prints styled text as a result.
pub fn print(text: &str) -> anyhow::Result<()> {
    forgive_closed_pipe(anstream::stdout().lock().write_all(text.as_bytes()))
}

/// Prints bytes as a result, exactly as they are.
pub fn print_raw(bytes: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    forgive_closed_pipe(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// A reader such as `head` may leave early. The exit code still tells the result.
fn forgive_closed_pipe(result: io::Result<()>) -> anyhow::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        other => other.context("cannot write to standard output"),
    }
}

/// Prints styled text to stderr. If that fails, there is nowhere left to say so.
pub fn tell(text: &str) {
    let _ = anstream::stderr().lock().write_all(text.as_bytes());
}

pub fn note(text: &str) {
    tell(&format!("{}\n", visible(text.as_bytes())));
}

pub fn warn(text: &str) {
    tell(&terminal::warning(text));
}

/// Wipes the progress line, for a notice that may come while it is drawn. It returns by itself.
#[cfg(any(feature = "cluster", feature = "web"))]
pub fn make_way() {
    if io::stderr().is_terminal() && std::env::var_os("TERM").is_some_and(|kind| kind != "dumb") {
        let _ = io::stderr().write_all(b"\r\x1B[2K");
    }
}

pub fn fail(error: &anyhow::Error) -> Exit {
    tell(&terminal::error(&format!("{error:#}")));
    Exit::Trouble
}

pub fn progress() -> Progress {
    Progress::new(AutoStream::choice(&io::stderr()) != ColorChoice::Never)
}

/// Asks a yes-or-no question. With nobody at a terminal, the answer is no.
pub fn confirm(question: &str) -> bool {
    if !io::stdin().is_terminal() {
        return false;
    }
    tell(&format!("{question} [y/N] "));
    let mut answer = String::new();
    io::stdin().read_line(&mut answer).is_ok()
        && matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}
