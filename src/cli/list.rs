//! `tribunal list` prints a table of problems. It loads them, but builds and runs nothing.

use std::path::PathBuf;

use anyhow::Result;

use super::{Exit, OutputFormat, cache, console, loading};
use crate::report::{problems_json, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Problems, folders of problems, or ids [default: all under --problems]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    lookup: loading::LookupFlag,
    /// What to print
    #[arg(long, default_value = "text")]
    format: OutputFormat,
}

pub fn main(args: Args) -> Result<Exit> {
    let loaded = args.lookup.discover(&args.lookup.resolve(&args.paths), &cache::open()?);
    let (problems, report) = loading::start_report(loaded);
    match args.format {
        OutputFormat::Text => console::print(&terminal::problems(&problems))?,
        OutputFormat::Json => console::print_raw(problems_json(&problems, &report.errors))?,
    }
    Ok(Exit::Success.unless_errors_in(&report))
}
