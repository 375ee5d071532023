//! `tribunal export` packs problems as a zip: for Gradescope to grade with, or for students to start from.

mod contents;
mod gradescope;
mod scripts;
mod starter;
mod zip_file;

use anyhow::Result;

use super::Exit;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    kind: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    /// Write an autograder zip that holds the problems and this program
    Gradescope(gradescope::Args),
    /// Write a zip of what students may have, with which they can check their work
    Starter(starter::Args),
}

pub fn main(args: Args) -> Result<Exit> {
    match args.kind {
        Kind::Gradescope(args) => gradescope::main(args),
        Kind::Starter(args) => starter::main(args),
    }
}
