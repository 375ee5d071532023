//! `tribunal grade`

use std::path::PathBuf;

use anyhow::{Context, ensure};

use super::Exit;
use super::flags::RunFlags;
use super::publish::{ReportFlags, announce, with_progress};
use crate::report::terminal;
use crate::{class, problem};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// A folder with one folder per student
    #[arg(default_value = "submissions")]
    submissions: PathBuf,
    /// A problem, a folder of problems or an id under problems/; may be repeated
    #[arg(long, value_name = "PATH", default_value = "problems")]
    problems: Vec<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let publisher = args.report.open()?;
    let paths: Vec<_> = args.problems.into_iter().map(problem::path_or_id).collect();
    let (config, cache) = (args.run.config(&paths[0])?, args.run.cache()?);
    let (mut problems, mut report) =
        announce(problem::reject_duplicate_ids(problem::discover(&paths, &cache)));
    args.run.adjust(&mut problems);
    let engine = args.run.engine(&config, cache)?;

    let folder = &args.submissions;
    let layout = format!("expected files such as {}", folder.join("STUDENT/PROBLEM.py").display());
    with_progress(&mut report, |report, observer| {
        class::grade(&engine, folder, &problems, report, observer)
    })
    .with_context(|| format!("cannot read {} ({layout})", folder.display()))?;
    ensure!(
        problems.is_empty() || !report.results.is_empty(),
        "no students in {}; {layout}",
        folder.display()
    );
    publisher.publish(&report, terminal::class)?;
    Ok(Exit::Success.unless_troubled(&report))
}
