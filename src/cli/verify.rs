//! `tribunal verify` checks problems for their setter. The checks are in [`crate::verify`].

use std::path::PathBuf;
use std::time::Duration;

use super::loading::{self, LoadedProblems};
use super::nats::BatchFlags;
use super::{Exit, ReportFlags, RunFlags, console};
use crate::cache::Cache;
use crate::model::ProblemError;
use crate::report::wording::escape_line;
use crate::report::{search_summary, terminal};
use crate::units::parse_duration;
use crate::verify;

#[derive(clap::Args)]
pub struct Args {
    /// Problems, folders of problems, or ids [default: all under --problems]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    lookup: loading::LookupFlag,
    /// Fail on skipped solutions and on warnings too
    #[arg(long)]
    strict: bool,
    /// Also attack the accepted solutions with generated inputs, for this long each
    #[arg(long, value_name = "TIME", num_args = 0..=1, require_equals = true, default_missing_value = "2s", value_parser = parse_duration)]
    stress: Option<Duration>,
    /// Also run the right solutions, the generators and the checker under sanitizers
    #[arg(long)]
    sanitize: bool,
    /// Judge each solution this many times, and fail if its results vary
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    repeat: Option<u16>,
    /// Fail on what has changed or become slower since this JSON report
    #[arg(long, value_name = "REPORT.json")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    report: ReportFlags,
    #[command(flatten)]
    cluster: BatchFlags,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let options = verify::Options {
        stress_time: args.stress,
        sanitizes: args.sanitize,
        run_count: args.repeat.map_or(1, usize::from),
        baseline: args.baseline.as_deref().map(verify::Baseline::read).transpose()?,
        paths: args.lookup.resolve(&args.paths),
    };
    let publisher = args.report.open()?;
    // A problem that is not offered is not broken, so it is passed over with a warning.
    let mut passed_over = Vec::new();
    let discover = |cache: &Cache| {
        let mut loaded = args.lookup.discover(&options.paths, cache);
        let is_not_offered = |result: &mut Result<_, ProblemError>| {
            result.as_ref().is_err_and(|error| error.why_not_offered.is_some())
        };
        passed_over.extend(loaded.extract_if(.., is_not_offered).filter_map(Result::err));
        loaded
    };
    let LoadedProblems { config, mut engine, problems, mut report } =
        loading::load_all(&args.run, &options.paths[0], discover)?;
    for error in passed_over {
        console::warn(&error.message);
        report.warnings.push(error.message);
    }
    args.cluster.delegate(&mut engine, &config)?;
    let preparation = loading::prepare(&engine, problems, &mut report);

    let searches = loading::with_progress(&mut report, |report, observer| {
        verify::verify(&engine, &preparation, &options, report, observer)
    });
    for (solution, search) in &searches {
        console::note(&format!(
            "{}: {} · answers from {}",
            escape_line(solution),
            search_summary(search),
            escape_line(&search.reference)
        ));
    }
    publisher.publish(&report, terminal::verification)?;

    let passed = verify::passed(&report, args.strict);
    let passes_without_strict = verify::passed(&report, false);
    if !passed && passes_without_strict {
        console::note("--strict fails on skipped solutions and warnings");
    }
    // A solution has no verdict if its files hold no program, or several.
    if report.rows.iter().any(|row| row.verdict().is_none()) {
        return Ok(Exit::Error);
    }
    Ok(Exit::success_if(passed).unless_errors_in(&report))
}
