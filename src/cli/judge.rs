//! `tribunal judge`

mod operands;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail, ensure};

use super::flags::RunFlags;
use super::publish::{Publisher, ReportFlags, announce, complete, with_progress};
use super::watch::{self, Places};
use super::{Exit, console};
use crate::judge::{Engine, Job};
use crate::model::{Case, Outcome, Problem, Report, Row, Submission, Verdict, Workflow};
use crate::problem;
use crate::report::terminal;
use crate::text::suggest;
pub use operands::{check_order, submission_at, unbuilt};

#[derive(Debug, clap::Args)]
#[command(override_usage = "tribunal judge [OPTIONS] <PROBLEM> <SUBMISSION>
       tribunal judge [OPTIONS] <PROBLEM> -- <COMMAND>...
       tribunal judge [OPTIONS] <SUBMISSION>")]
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
        Some(path) => {
            check_order("judge", &args.problem, path)?;
            submission_at(path)?
        }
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
    let places = || watched(&args, &engine, &submission, &place);
    watch::repeat(places, publisher.paths(), || {
        round().unwrap_or_else(|error| console::fail(&error));
    })
}

impl Args {
    fn is_alone(&self) -> bool {
        self.submission.is_none() && self.command.is_empty()
    }
}

/// What `--watch` follows. `place` is the problem, or else the source that is judged alone.
fn watched(args: &Args, engine: &Engine, submission: &Submission, place: &Path) -> Places {
    let mut places = Places { whole: vec![place.to_owned()], ..Places::default() };
    match submission {
        Submission::Path(path) => places.whole.push(path.clone()),
        Submission::Command(words) => {
            places.whole.extend(words.iter().map(PathBuf::from).filter(|path| path.is_file()))
        }
        Submission::Builtin(_) => {}
    }
    if args.is_alone() {
        let home = Path::new(".").join(place.parent().unwrap_or(place));
        let (root, cases) = match problem::beside(place, &engine.builder.cache) {
            Ok(problem) => (problem.info.path, problem.spec.cases),
            Err(error) => (error.path, Vec::new()),
        };
        let files = cases.iter().flat_map(|case| [&case.input, &case.answer]);
        let folders: BTreeSet<_> = files.filter_map(|file| file.parent()).collect();
        places.shallow.extend(folders.into_iter().map(|folder| Path::new(".").join(folder)));
        // A folder that merely holds the source and some cases may hold anything else too.
        if root.join("problem.toml").exists()
            || root.canonicalize().ok() != home.canonicalize().ok()
        {
            places.whole.push(root);
        } else if cases.is_empty() {
            let entries = home.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            places.shallow.extend(entries.filter(|path| is_open_folder(path)));
        }
        places.shallow.push(home);
    }
    places
}

/// Whether cases that are still to come could lie there.
fn is_open_folder(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    !is_hidden && path.read_dir().is_ok()
}

fn judge_once(
    args: &Args,
    engine: &Engine,
    submission: &Submission,
    publisher: &Publisher,
) -> anyhow::Result<Exit> {
    let cache = &engine.builder.cache;
    let loaded = if args.is_alone() {
        problem::beside(&args.problem, cache).map_err(|mut error| {
            error
                .message
                .extend(operands::namesake_hint(&args.problem).map(|hint| format!("\n{hint}")));
            error
        })
    } else {
        problem::locate(&args.problem).and_then(|path| problem::load(&path, cache))
    };
    let (mut problems, mut report) = announce(vec![loaded]);
    args.run.adjust(&mut problems);
    if let Some(problem) = complete(engine, problems, &mut report).problems.first() {
        let selection = select(problem, &args.cases)?;
        let mut job = Job::new(problem, submission.clone());
        job.options.language = args.language.clone();
        job.options.selection = selection;
        job.options.fail_fast = args.fail_fast;
        with_progress(&mut report, |report, observer| {
            let result = engine.judge(&[job], observer).remove(0);
            report.results = vec![Row::new(result, Workflow::Judge)];
        });
    }
    let view = |report: &Report| {
        report.results.iter().map(|row| terminal::judgement(row, args.verbose)).collect()
    };
    publisher.publish(&report, view)?;
    if report.results.iter().any(|row| matches!(row.outcome, Outcome::Unreadable(_))) {
        operands::tell_remedy(submission, args.language.as_deref());
    }
    Ok(match report.results.first().filter(|row| row.verdict().is_some()) {
        Some(row) => {
            Exit::success_if(row.verdict() == Some(Verdict::Accepted)).unless_troubled(&report)
        }
        None => Exit::Trouble,
    })
}

fn select(problem: &Problem, patterns: &[String]) -> anyhow::Result<Option<Vec<bool>>> {
    let mut selection = vec![false; problem.spec.cases.len()];
    for pattern in patterns {
        let pattern = pattern.trim().trim_end_matches('/');
        ensure!(!pattern.is_empty(), "--case has an empty name; look for a stray comma");
        let parts: Vec<_> = pattern.split('*').map(regex::escape).collect();
        let glob = regex::Regex::new(&format!("^{}$", parts.join(".*")))?;
        let in_full = |case: &Case| {
            glob.is_match(&case.name) || case.group == pattern || case.input.ends_with(pattern)
        };
        let by_last_part =
            |case: &Case| case.name.rsplit('/').next().is_some_and(|last| glob.is_match(last));
        let matches: &dyn Fn(&Case) -> bool =
            if problem.spec.cases.iter().any(in_full) { &in_full } else { &by_last_part };
        if !problem.spec.cases.iter().any(matches) {
            let names = problem
                .spec
                .cases
                .iter()
                .flat_map(|case| [case.name.as_str(), case.group.as_str()]);
            let hint = match suggest(pattern, names.clone()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!(
                    "its cases have names like `{}`",
                    names.clone().next().unwrap_or_default()
                ),
            };
            bail!("{} has no case or group `{pattern}`; {hint}", problem.info.id);
        }
        selection
            .iter_mut()
            .zip(&problem.spec.cases)
            .for_each(|(chosen, case)| *chosen |= matches(case));
    }
    Ok((!patterns.is_empty()).then_some(selection))
}
