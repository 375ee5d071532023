//! `tribunal export gradescope` packs an assignment as an autograder: this binary, the problems, and
//! the two scripts that Gradescope runs.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::contents::Contents;
use super::scripts;
use super::zip_file::{Entry, ZipFile};
use crate::class::policy::Policy;
use crate::cli::{Exit, cache, console, flags, loading};
use crate::config::Config;
use crate::language::{Builder, Catalog};
use crate::model::{CaseKind, Problem};
use crate::prepare::make_cases;
use crate::problem;
use crate::sandbox::Sandbox;
use crate::units::{ByteSize, show_score};

const SIGNATURE: &str = "Written by tribunal export gradescope";

/// Gradescope's default limits on an autograder.
const CONTAINER_MEMORY: ByteSize = ByteSize::mib(768);
const CONTAINER_MINUTES: u64 = 10;
/// The memory that Tribunal needs beside a program's.
const OWN_MEMORY: ByteSize = ByteSize::mib(128);
/// A program is stopped at 1.25 times its limit, and Gradescope gives it half a core.
const WALL_TIME_PER_LIMIT: f64 = 2.5;

#[derive(clap::Args)]
pub struct Args {
    /// A problem, a folder of problems or an id under problems/; may be repeated
    #[arg(long, value_name = "PATH", default_value = "problems")]
    problems: Vec<PathBuf>,
    /// The table of tribunal.toml to use [default: the one named after the problems' folder]
    #[arg(long, value_name = "NAME")]
    assignment: Option<String>,
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,
    /// Have the autograder run programs unconfined: they can then read answers and alter results
    #[arg(long)]
    no_sandbox: bool,
    /// The settings file [default: the nearest tribunal.toml at or above the problems]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn main(args: Args) -> Result<Exit> {
    let zip = ZipFile::at(&args.out, SIGNATURE)?;
    let paths = loading::resolve_ids(&args.problems);
    let config = flags::read_config(args.config.as_deref(), &paths[0])?;
    let cache = cache::open()?;
    let (problems, report) =
        loading::start_report(problem::for_grading(problem::discover(&paths, &cache)));
    ensure!(report.errors.is_empty(), "nothing was exported; mend the broken problems first");
    let prepared = problems.iter().map(|problem| with_cases(problem, &config));
    let prepared: Vec<_> = prepared.collect::<Result<_>>()?;

    let broken_ids = &[];
    let policy =
        Policy::new(&config, args.assignment.as_deref(), &paths[0], &prepared, broken_ids)?;
    if let Some(warning) = policy.disclosure_warning() {
        console::warn(&warning);
    }
    warn_of_container_limits(&prepared);

    let contents = Contents::gather(&problems, &args.out, &cache)?;
    let generated = [
        ("setup.sh", scripts::setup(&Catalog::new(&config)?, &prepared)),
        ("run_autograder", scripts::run_autograder(&contents.problem_paths, args.no_sandbox)?),
        ("tribunal.toml", scripts::settings(&config, &policy)?),
    ];
    let mut entries =
        Vec::from(generated.map(|(name, text)| (name.to_owned(), Entry::Bytes(text.into()))));
    entries.push(("tribunal".to_owned(), Entry::Binary(std::env::current_exe()?)));
    entries.extend(contents.files.into_iter().map(|(name, path)| (name, Entry::File(path))));
    let out = args.out.display();
    zip.write(&entries).with_context(|| format!("cannot write {out}"))?;

    if !policy.rubric.is_empty() {
        console::warn("the rubric is not exported; mark by hand in Gradescope");
    }
    let ids: Vec<_> = problems.into_iter().map(|problem| problem.info.id).collect();
    console::note(&format!(
        "wrote {out} with {}; set the autograder's points in Gradescope to {}",
        ids.join(", "),
        show_score(policy.max_judged())
    ));
    Ok(Exit::Success)
}

/// Warns if a slow or greedy submission would meet one of Gradescope's default limits before the
/// problems' own. Gradescope then ends the whole autograder, and gives 0.
fn warn_of_container_limits(problems: &[Problem]) {
    let memory = problems.iter().map(|problem| problem.spec.run.limits.memory).max();
    let memory = ByteSize(memory.unwrap_or_default().0 + OWN_MEMORY.0);
    if memory > CONTAINER_MEMORY {
        console::warn(&format!(
            "judging may need {memory}, and Gradescope gives {CONTAINER_MEMORY} by default; raise that in its Autograder Settings"
        ));
    }
    let longest_time = |Problem { spec, .. }: &Problem| {
        let limits = spec.cases.iter().map(|case| match &case.kind {
            CaseKind::Command(command) => command.time_limit.unwrap_or(spec.run.limits.time),
            _ => spec.run.limits.time,
        });
        limits.sum::<Duration>().mul_f64(WALL_TIME_PER_LIMIT)
    };
    let minutes = problems.iter().map(longest_time).sum::<Duration>().as_secs().div_ceil(60);
    if minutes >= CONTAINER_MINUTES {
        console::warn(&format!(
            "a slow submission may take {minutes} minutes, and Gradescope gives it 0 after {CONTAINER_MINUTES} by default; \
             raise the timeout in its Autograder Settings, or lower the time limits"
        ));
    }
}

/// Returns a problem with its unit tests listed, and with the cases that `problem.toml` declares. That
/// checks those against their pins (the hashes recorded there). The autograder makes them for itself,
/// and would fail every student on a stale pin.
fn with_cases(problem: &Problem, config: &Config) -> Result<Problem> {
    let mut prepared = problem.clone();
    let has_tests = problem.authoring.pending_tests.is_some();
    if problem.authoring.declarations.is_empty() && !has_tests {
        return Ok(prepared);
    }
    match Sandbox::isolated(1) {
        Ok(sandbox) => make_cases(
            &Builder::new(Catalog::new(config)?, cache::open()?, sandbox),
            &mut prepared,
        )?,
        Err(error) if has_tests => return Err(error.into()),
        Err(_) => console::warn(&format!(
            "the declared cases of {} were not checked, since programs cannot be isolated here",
            problem.info.path.display()
        )),
    }
    Ok(prepared)
}
