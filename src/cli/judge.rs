//! `tribunal judge` judges one submission on one problem, once or after every save.
//!
//! It has three forms: a problem and a submission, a problem and a command, or a source alone. A
//! source alone is judged on the cases that lie beside it.

mod selection;
mod watch;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Error, Result, bail};

use super::publish::Publisher;
use super::{Exit, ReportFlags, RunFlags, console, loading, operands};
use crate::judge::{Engine, Job};
use crate::model::{Outcome, Report, Row, Submission, Verdict, Workflow};
use crate::problem;
use crate::report::terminal;
use watch::WatchList;

#[derive(clap::Args)]
#[command(override_usage = "tribunal judge [OPTIONS] <PROBLEM> <SUBMISSION>
       tribunal judge [OPTIONS] <PROBLEM> -- <COMMAND>...
       tribunal judge [OPTIONS] <SUBMISSION>")]
pub struct Args {
    /// A problem's path, or its id. Alone, a submission with its cases beside it
    problem: PathBuf,
    /// A source file, a folder or zip of sources, or an executable
    submission: Option<PathBuf>,
    /// A command to judge in place of a submission
    #[arg(last = true, conflicts_with_all = ["submission", "language"])]
    command: Vec<OsString>,
    #[command(flatten)]
    lookup: loading::LookupFlag,
    /// Run only these cases or groups, as in small/5, sample or 'large/1*'; may be repeated
    #[arg(long = "case", value_name = "NAME", value_delimiter = ',')]
    cases: Vec<String>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
    /// Do not look for the cause of a failure
    #[arg(long)]
    no_advice: bool,
    /// Judge again whenever the submission or the problem is saved
    #[arg(long)]
    watch: bool,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// Show every case, and every failure in full
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    run: RunFlags,
    #[command(flatten)]
    report: ReportFlags,
}

pub fn main(args: Args) -> Result<Exit> {
    let publisher = args.report.open()?;
    let submission = args.submission()?;
    let mut path = args.problem.clone();
    if !args.is_source_alone() {
        path = args.lookup.locate(&path).unwrap_or(path);
    }
    let engine = args.run.engine_for(&path)?;
    if let Some(name) = &args.language {
        engine.builder.catalog.named(name).map_err(Error::msg)?;
    }
    if !args.watch {
        return judge_once(&args, &engine, &submission, &publisher);
    }

    loop {
        // The list is made again for each round, since a change may add files to it.
        let mut list = WatchList::new(&path, &submission, &args.report.reports);
        if args.is_source_alone() {
            list.add_cases_beside(&path, &engine.builder.cache);
        }
        list.run_then_wait(|| {
            judge_once(&args, &engine, &submission, &publisher).unwrap_or_else(console::fail);
        })?;
    }
}

impl Args {
    /// Returns whether the only operand is a source. That source is then in the field `problem`.
    fn is_source_alone(&self) -> bool {
        self.submission.is_none() && self.command.is_empty()
    }

    fn submission(&self) -> Result<Submission> {
        let first = &self.problem;
        if !self.command.is_empty() {
            return Ok(Submission::Command(self.command.clone()));
        }
        if let Some(path) = &self.submission {
            operands::check_order("judge", first, path)?;
            return operands::submission_at(path);
        }
        let is_problem_id = !first.exists() && self.lookup.locate(first).is_ok();
        if is_problem_id || first.join("problem.toml").exists() {
            bail!(
                "{0} is a problem; name a submission too, as in `tribunal judge {0} solution.py`",
                first.display()
            );
        }
        operands::submission_at(first)
    }
}

/// Loads the problem afresh, judges the submission and publishes the result.
fn judge_once(
    args: &Args,
    engine: &Engine,
    submission: &Submission,
    publisher: &Publisher,
) -> Result<Exit> {
    let cache = &engine.builder.cache;
    let loaded = if args.is_source_alone() {
        problem::load_beside(&args.problem, cache).map_err(|mut error| {
            if let Some(command) = operands::command_for_same_name(&args.problem) {
                error.message += &format!("\ndid you mean `{command}`?");
            }
            error
        })
    } else {
        args.lookup.locate(&args.problem).and_then(|path| problem::load(&path, cache))
    };
    let (problem, mut report) = loading::prepare_one(&args.run, engine, loaded);

    if let Some(problem) = &problem {
        let mut job = Job::new(problem, submission.clone());
        job.options.language = args.language.clone();
        job.options.gives_advice = !args.no_advice;
        job.options.fail_fast = args.fail_fast;
        if !args.cases.is_empty() {
            job.options.selection = Some(selection::select_cases(problem, &args.cases)?);
        }
        let leaves_cases_out = job.options.selection.iter().flatten().any(|is_run| !is_run);
        let mut results =
            loading::with_progress(&mut report, |_, observer| engine.judge(&[job], observer));
        let mut result = results.remove(0);
        result.is_partial = leaves_cases_out && !result.cases().is_empty();
        report.rows.push(Row::new(result, Workflow::Judge));
    }
    let to_text = |report: &Report| {
        report.rows.iter().map(|row| terminal::judgement(row, args.verbose)).collect()
    };
    publisher.publish(&report, to_text)?;

    let Some(row) = report.rows.first() else { return Ok(Exit::Error) };
    if let Outcome::Unreadable(_) = row.outcome
        && let Some(hint) = operands::unreadable_hint(submission, args.language.as_deref())
    {
        console::note(hint);
    }
    Ok(match row.verdict() {
        None | Some(Verdict::JudgeError) => Exit::Error,
        Some(verdict) => Exit::success_if(verdict == Verdict::Accepted),
    })
}
