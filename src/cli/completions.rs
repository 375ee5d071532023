//! `tribunal completions`

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Cli, Exit, console};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "tribunal", &mut script);
    console::print_raw(&script)?;
    Ok(Exit::Success)
}
