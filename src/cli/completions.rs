//! `tribunal completions` prints a script that completes Tribunal's commands and flags in a shell.

use super::{Exit, console};

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: clap_complete::Shell,
}

/// `root` is the definition of the whole command line.
pub fn main(args: Args, mut root: clap::Command) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut root, "tribunal", &mut script);
    console::print_raw(script)?;
    Ok(Exit::Success)
}
