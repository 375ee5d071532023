//! `tribunal verify`

use std::path::PathBuf;
use std::time::Duration;

use super::Exit;
use super::flags::RunFlags;
use super::nats::BatchFlags;
use super::publish::{ReportFlags, announce, complete, with_progress};
use crate::report::wording::line;
use crate::report::{effort, terminal};
use crate::units::parse_duration;
use crate::{problem, verify};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Problems, folders of problems, or ids under problems/
    #[arg(value_name = "PATH", default_value = "problems")]
    paths: Vec<PathBuf>,
    /// Fail on skipped solutions and on warnings too
    #[arg(long)]
    strict: bool,
    /// Also attack the accepted solutions with generated inputs, for this long each
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "2s", value_parser = parse_duration)]
    stress: Option<Duration>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    cluster: BatchFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let publisher = args.report.open()?;
    let paths: Vec<_> = args.paths.into_iter().map(problem::path_or_id).collect();
    let (config, cache) = (args.run.config(&paths[0])?, args.run.cache()?);
    let (mut problems, mut report) = announce(problem::discover(&paths, &cache));
    args.run.adjust(&mut problems);
    let mut engine = args.run.engine(&config, cache)?;
    args.cluster.delegate(&mut engine, &config)?;

    let completion = complete(&engine, problems, &mut report);
    let searches = with_progress(&mut report, |report, observer| {
        verify::verify(&engine, completion, args.stress, report, observer)
    });
    for (solution, search) in &searches {
        super::console::note(&format!("{}: {}", line(solution), effort(search)));
    }
    publisher.publish(&report, terminal::verification)?;
    let passed = verify::passed(&report, args.strict);
    if !passed && verify::passed(&report, false) {
        super::console::note("--strict fails on skipped solutions and warnings");
    }
    if report.results.iter().any(|row| row.verdict().is_none()) {
        return Ok(Exit::Trouble);
    }
    Ok(Exit::success_if(passed).unless_troubled(&report))
}
