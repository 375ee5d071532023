//! `tribunal stress` looks for a small input on which one submission fails, and can save that
//! input as a new case. The search itself is in [`crate::stress`].

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::{Exit, OutputFormat, RunFlags, console, loading, operands};
use crate::language::{BuildError, BuildRequest};
use crate::model::{Label, Solution, Verdict};
use crate::problem;
use crate::report::{search_json, terminal};
use crate::stress::{SearchOptions, StressProblem, Threading};
use crate::units::{parse_duration, show_duration};

#[derive(clap::Args)]
pub struct Args {
    /// A problem's path, or its id
    problem: PathBuf,
    #[command(flatten)]
    lookup: loading::LookupFlag,
    /// A source file, a folder of sources, or an executable
    submission: PathBuf,
    /// Try the same inputs as an earlier search [default: a new seed, which is shown]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search; shrinking comes after
    #[arg(long = "for", value_name = "TIME", default_value = "10s", value_parser = parse_duration)]
    time: Duration,
    /// Take answers from this solution instead of the reference
    #[arg(long, value_name = "SOLUTION")]
    against: Option<PathBuf>,
    /// Add the failing input to the problem's cases
    #[arg(long)]
    save: bool,
    /// The submission's language, where its extension does not tell
    #[arg(long, value_name = "ID")]
    language: Option<String>,
    /// What to print
    #[arg(long, default_value = "text")]
    format: OutputFormat,
    #[command(flatten)]
    run: RunFlags,
}

pub fn main(args: Args) -> Result<Exit> {
    operands::check_order("stress", &args.problem, &args.submission)?;
    let path = args.lookup.locate(&args.problem)?;
    let submission = operands::submission_at(&args.submission)?;
    let mut against = None;
    if let Some(operand) = &args.against {
        let label = Label::expecting("against", Verdict::Accepted);
        against = Some(Solution::new(operands::submission_at(operand)?, label));
    }

    let engine = args.run.engine_for(&path)?;
    let builder = &engine.builder;
    let loaded = problem::load_unfinished(&path, Vec::new(), &builder.cache);
    // The error of a broken problem has been printed, so the report is not needed.
    let (problem, _report) = loading::prepare_one(&args.run, &engine, loaded);
    let Some(problem) = problem else { return Ok(Exit::Error) };
    if args.save {
        problem::check_writable(&path, &builder.cache)?;
    }
    let avoids_hidden = false;
    let stress_problem = StressProblem::new(&engine, &problem, against, avoids_hidden)?;

    let language = args.language.as_deref();
    let build = builder
        .build(BuildRequest { language, ..BuildRequest::for_problem(&submission, &problem) });
    let program = match build.program {
        Ok(program) => program,
        Err(BuildError::Rejected(log)) => {
            bail!("{submission} does not compile, so no input can be tried\n{log}")
        }
        Err(error) => return Err(operands::with_hint(error, &submission, language)),
    };

    // A new seed is random, but short enough to type again.
    let seed = args.seed.unwrap_or(RandomState::new().hash_one(()) % 1_000_000);
    if io::stderr().is_terminal() {
        let time = show_duration(args.time);
        console::note(&format!("searching for up to {time} with seed {seed}"));
    }
    let search = stress_problem.search(
        program,
        SearchOptions {
            seed,
            time: args.time,
            threading: Threading::AllThreads,
            tries_cases: args.against.is_none(),
        },
    )?;
    match args.format {
        OutputFormat::Json => console::print_raw(search_json(&search))?,
        OutputFormat::Text => {
            let name = submission.to_string();
            let mut heading = vec![problem.info.id.as_str(), &name];
            if let Some(toolchain) = build.toolchain {
                heading.push(&toolchain.description);
            }
            console::print(&terminal::search(&heading, &search))?;
        }
    }

    let Some(found) = search.counterexample else { return Ok(Exit::Success) };
    if args.save {
        if args.against.is_some()
            && let Some(model) = problem.authoring.model_solution()
        {
            let program = builder.build_solution(&problem, &model).program?;
            ensure!(
                stress_problem.accepts(program, found.input.clone())?,
                "nothing was saved, because the problem's own {} does not agree with the answer from --against",
                model.submission
            );
        }
        let group = stress_problem
            .group_for(&found.input)
            .context("nothing was saved, because no group's bounds allow this input")?;
        let (file, is_new) =
            problem::add_case(&problem, group, &found.input, &found.answer, &builder.cache)?;
        let outcome = if is_new { "saved as" } else { "this is already the case" };
        console::note(&format!("{outcome} {}", file.display()));
    }
    Ok(Exit::Rejected)
}
