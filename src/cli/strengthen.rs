//! `tribunal strengthen` proposes the cases that a problem lacks, and can save them. The search is in
//! [`crate::strengthen`].

#[cfg(feature = "web")]
mod database;
mod submissions;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::grade::Layout;
use super::{Exit, OutputFormat, RunFlags, console, loading};
use crate::model::ProblemFormat;
use crate::problem;
use crate::report::{strengthening_json, terminal};
use crate::strengthen::{Options, strengthen};
use crate::text::shell_word;
use crate::units::{parse_duration, show_duration};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's path, or its id
    problem: PathBuf,
    #[command(flatten)]
    lookup: loading::LookupFlag,
    /// Also try these: a class's download, or the data folder of `serve`
    #[arg(long, value_name = "PATH")]
    submissions: Option<PathBuf>,
    /// How the download is laid out [default: as its names show]
    #[arg(long, requires = "submissions")]
    layout: Option<Layout>,
    /// How long to search; the runs that confirm what is found come on top
    #[arg(long = "for", value_name = "TIME", default_value = "60s", value_parser = parse_duration)]
    time: Duration,
    /// Try other inputs and mutants
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Propose at most this many cases, unless the submissions need more
    #[arg(long, value_name = "N", default_value_t = 10)]
    max_cases: usize,
    /// Add the proposed cases to the problem
    #[arg(long)]
    save: bool,
    /// What to print
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    run: RunFlags,
}

pub fn main(args: Args) -> Result<Exit> {
    let path = args.lookup.locate(&args.problem)?;
    let engine = args.run.engine_for(&path)?;
    let cache = &engine.builder.cache;
    let loaded = problem::load_unfinished(&path, Vec::new(), cache);
    let (problem, mut report) = loading::prepare_one(&args.run, &engine, loaded);
    let Some(problem) = problem else { return Ok(Exit::Error) };
    if args.save {
        problem::check_writable(&path, cache)?;
    }

    let scratch = cache.scratch()?;
    let mut jobs = Vec::new();
    if let Some(path) = &args.submissions {
        ensure!(
            problem.spec.build.suite.is_none(),
            "no unit test can be written from a submission; leave out --submissions"
        );
        engine.hide([path]);
        jobs = submissions::read(&engine, &problem, path, args.layout, scratch.path())?;
    }
    if io::stderr().is_terminal() {
        console::note(&format!(
            "looking for missing cases, for up to {}",
            show_duration(args.time)
        ));
    }
    let options = Options { seed: args.seed, time: args.time, max_cases: args.max_cases };
    let found = loading::with_progress(&mut report, |report, observer| {
        strengthen(&engine, &problem, &jobs, options, &mut report.warnings, observer)
    })?;
    match args.format {
        OutputFormat::Json => console::print_raw(strengthening_json(&found, &report.warnings))?,
        OutputFormat::Text => console::print(&terminal::strengthening(&problem.info.id, &found))?,
    }

    if found.cases.is_empty() {
        return Ok(Exit::success_if(found.doubts.is_empty()));
    }
    if !args.save {
        console::note(if problem.info.format == ProblemFormat::Native {
            "nothing was changed; --save adds such cases to the problem"
        } else {
            "nothing was changed, since a package is never written to; --format json has the cases in full"
        });
        return Ok(Exit::Rejected);
    }
    for case in &found.cases {
        let (file, is_new) =
            problem::add_case(&problem, &case.group, &case.input, &case.answer, cache)?;
        if is_new {
            console::note(&format!("saved {}", file.display()));
        }
    }
    console::note(&format!(
        "check the labels with: tribunal verify {}",
        shell_word(&path.to_string_lossy())
    ));
    Ok(Exit::Rejected)
}
