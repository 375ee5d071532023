//! `tribunal judge`

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::flags::RunFlags;
use super::publish::{Publisher, ReportFlags, announce, complete, with_progress};
use super::{Exit, console, watch};
use crate::judge::{Engine, Job};
use crate::model::{Case, Problem, Report, Status, Submission, Verdict};
use crate::report::terminal;
use crate::text::nearest;
use crate::{problem, solvers};

#[derive(Debug, clap::Args)]
#[command(override_usage = "tribunal judge [OPTIONS] PROBLEM SUBMISSION
       tribunal judge [OPTIONS] PROBLEM -- COMMAND...
       tribunal judge [OPTIONS] SUBMISSION")]
pub struct Args {
    /// A problem's path, or its id under problems/. Alone, a submission with its cases beside it
    problem: PathBuf,
    /// A source file, a folder of sources, or an executable
    submission: Option<PathBuf>,
    /// A command to judge in place of a submission
    #[arg(last = true, conflicts_with_all = ["submission", "language"])]
    command: Vec<OsString>,
    /// Run only these cases or groups, as in small/5, sample or 'large/1*'; may be repeated
    #[arg(long = "case", value_name = "NAME", value_delimiter = ',')]
    cases: Vec<String>,
    /// Stop at the first failure
    #[arg(long)]
    fail_fast: bool,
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

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let publisher = args.report.open()?;
    let submission = match &args.submission {
        _ if !args.command.is_empty() => Submission::Command(args.command.clone()),
        Some(path) => submission_at(path)?,
        None => {
            let is_problem = !args.problem.exists() && problem::locate(&args.problem).is_ok();
            let name = args.problem.display();
            ensure!(
                !is_problem && !args.problem.join("problem.toml").exists(),
                "{name} is a problem; name a submission too, as in `tribunal judge {name} solution.py`"
            );
            submission_at(&args.problem)?
        }
    };
    let place = if args.is_alone() {
        args.problem.clone()
    } else {
        problem::path_or_id(args.problem.clone())
    };
    let engine = args.run.engine(&args.run.config(&place)?, args.run.cache()?)?;
    if let Some(name) = &args.language {
        engine.builder.catalog.named(name).map_err(|message| anyhow!(message))?;
    }

    let round = || judge_once(&args, &engine, &submission, &publisher);
    if !args.watch {
        return round();
    }
    let mut watched = match &submission {
        Submission::Path(path) => vec![path.clone()],
        Submission::Command(words) => {
            words.iter().map(PathBuf::from).filter(|path| path.is_file()).collect()
        }
        Submission::Builtin(_) => Vec::new(),
    };
    let beside =
        || problem::beside(&args.problem, &engine.builder.cache).ok().map(|problem| problem.path);
    watched.extend(if args.is_alone() { beside() } else { Some(place) });
    watch::repeat(&watched, publisher.paths(), || {
        round().unwrap_or_else(|error| console::fail(&error));
    })
}

impl Args {
    fn is_alone(&self) -> bool {
        self.submission.is_none() && self.command.is_empty()
    }
}

/// The submission that a command-line argument names: a path, or `builtin:NAME`.
pub fn submission_at(path: &Path) -> anyhow::Result<Submission> {
    match path.to_str().and_then(|text| text.strip_prefix("builtin:")) {
        _ if path.exists() => Ok(Submission::Path(path.to_owned())),
        Some(name) if solvers::find(name).is_some() => Ok(Submission::Builtin(name.to_owned())),
        _ => bail!(
            "{} does not exist; name a source file, a folder of sources or an executable",
            path.display()
        ),
    }
}

fn judge_once(
    args: &Args,
    engine: &Engine,
    submission: &Submission,
    publisher: &Publisher,
) -> anyhow::Result<Exit> {
    let cache = &engine.builder.cache;
    let loaded = if args.is_alone() {
        problem::beside(&args.problem, cache)
    } else {
        problem::locate(&args.problem).and_then(|path| problem::load(&path, cache))
    };
    let (mut problems, mut report) = announce(vec![loaded]);
    args.run.adjust(&mut problems);
    if let Some(problem) = complete(engine, problems, &mut report).problems.first() {
        let selection = select(problem, &args.cases)?;
        let job = Job {
            language: args.language.as_deref(),
            selection: selection.as_deref(),
            fail_fast: args.fail_fast,
            ..Job::new(problem, submission.clone())
        };
        with_progress(&mut report, |report, observer| {
            report.results = engine.judge(&[job], observer)
        });
    }
    let view = |report: &Report| {
        report.results.iter().map(|row| terminal::judgement(row, args.verbose)).collect()
    };
    publisher.publish(&report, view)?;
    Ok(match report.results.first().filter(|row| row.status == Status::Judged) {
        Some(row) => {
            Exit::success_if(row.verdict == Some(Verdict::Accepted)).unless_troubled(&report)
        }
        None => Exit::Trouble,
    })
}

fn select(problem: &Problem, patterns: &[String]) -> anyhow::Result<Option<Vec<bool>>> {
    let mut selection = vec![false; problem.cases.len()];
    for pattern in patterns {
        let pattern = pattern.trim().trim_end_matches('/');
        let parts: Vec<_> = pattern.split('*').map(regex::escape).collect();
        let glob = regex::Regex::new(&format!("^{}$", parts.join(".*")))?;
        let in_full = |case: &Case| {
            glob.is_match(&case.name) || case.group == pattern || case.input.ends_with(pattern)
        };
        let by_last_part =
            |case: &Case| case.name.rsplit('/').next().is_some_and(|last| glob.is_match(last));
        let matches: &dyn Fn(&Case) -> bool =
            if problem.cases.iter().any(in_full) { &in_full } else { &by_last_part };
        if !problem.cases.iter().any(matches) {
            let names =
                problem.cases.iter().flat_map(|case| [case.name.as_str(), case.group.as_str()]);
            let hint = match nearest(pattern, names.clone()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!(
                    "its cases have names like `{}`",
                    names.clone().next().unwrap_or_default()
                ),
            };
            bail!("{} has no case or group `{pattern}`; {hint}", problem.id);
        }
        selection
            .iter_mut()
            .zip(&problem.cases)
            .for_each(|(chosen, case)| *chosen |= matches(case));
    }
    Ok((!patterns.is_empty()).then_some(selection))
}
