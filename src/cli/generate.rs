//! `tribunal generate` writes into a problem's folder what its solution and its generators give.
//!
//! A case that has an input file gets its answer file (`answers`). A case that `problem.toml` only
//! declares gets a pin there, which is a hash of its input and answer (`pins`). An answer or a pin
//! that exists is replaced only under `--update`, and only if the user agrees (`update`).

pub mod answers;
mod pins;
mod printing;
mod update;

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Exit, RunFlags, console, operands};
use crate::judge::Engine;
use crate::model::{Problem, Submission};
use crate::problem;
use crate::runner::PreparedProblem;
use crate::stress::Reference;
pub use update::Update;

#[derive(clap::Args)]
pub struct Args {
    /// A problem's path, or its id under problems/
    problem: PathBuf,
    /// The model solution for case files [default: the reference, or else the first accepted solution]
    #[arg(long, value_name = "SOLUTION")]
    from: Option<PathBuf>,
    /// Also show the answers and pins that the solution disagrees with, and offer to replace them
    #[arg(long)]
    update: bool,
    /// Replace them without asking
    #[arg(short, long, requires = "update")]
    yes: bool,
    /// Write the declared cases out as files, which then take their place
    #[arg(long)]
    write_cases: bool,
    /// Print a case's input and write nothing; with NAME.out, print its answer
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from", "update", "write_cases"])]
    print: Option<String>,
    #[command(flatten)]
    run: RunFlags,
}

pub fn main(args: Args) -> Result<Exit> {
    let path = problem::locate(&args.problem)?;
    let engine = args.run.engine_for(&path)?;
    if let Some(name) = &args.print {
        let mut problem = problem::load(&path, &engine.builder.cache)?;
        args.run.apply_limit_flags([&mut problem]);
        return printing::print_case(&engine, problem, name);
    }
    let load = || -> Result<Problem> {
        let mut problem = problem::load_unanswered(&path, &engine.builder.cache)?;
        args.run.apply_limit_flags([&mut problem]);
        Ok(problem)
    };
    let mut problem = load()?;
    for warning in &problem.info.warnings {
        console::warn(warning);
    }
    let named_solution = args.from.as_deref().map(operands::submission_at).transpose()?;
    let update = if !args.update {
        Update::Never
    } else if args.yes {
        Update::Always
    } else {
        Update::Ask
    };
    let has_declared_cases = !problem.authoring.declarations.is_empty();

    let mut exit = Exit::Success;
    if answers::cases_to_run(&problem, update).is_empty() {
        if !has_declared_cases {
            console::print(
                "every case has its answer; --update checks them against the solution\n",
            )?;
        }
    } else if let Some(solution) = named_solution
        .map_or_else(|| default_solution(&engine, &problem, update), |it| Ok(Some(it)))?
    {
        exit = answers::generate(&engine, &problem, &solution, update)?;
        // With a checker, declared cases get answers only if the other cases have them. That may
        // just have changed.
        if has_declared_cases && problem.spec.check.answers_optional {
            problem = load()?;
        }
    } else if !has_declared_cases {
        bail!("{} has no reference; name a model solution with --from SOLUTION", path.display());
    }

    if has_declared_cases {
        exit = exit.max(pins::generate(&engine, &problem, update, args.write_cases)?);
    } else if args.write_cases {
        console::note("no declared case is left to write out");
    }
    Ok(exit)
}

/// Returns the reference, or else the first right solution that passes the cases which have answers. The
/// name of that one is printed.
fn default_solution(
    engine: &Engine,
    problem: &Problem,
    update: Update,
) -> Result<Option<Submission>> {
    let authoring = &problem.authoring;
    // Only a reference answers declared cases. Without one they have no answers, so the other
    // cases must stay unanswered too.
    if authoring.reference.is_some() || !authoring.declarations.is_empty() {
        return Ok(authoring.reference.clone());
    }
    let mut answered = problem.clone();
    answered.spec.cases.retain(|case| case.answer.exists());
    let answered = PreparedProblem::new(answered, &engine.builder.sandbox);
    let Some(first) = authoring.model_solution() else { return Ok(None) };
    let solution = match Reference::choose(&engine.builder, &answered) {
        Ok(reference) => reference.solution.submission,
        // The old answers may be the wrong ones, and the user is shown each that would change.
        Err(_) if update != Update::Never => first.submission,
        Err(error) => return Err(error.into()),
    };
    console::note(&format!("there is no `reference`, so answers come from {solution}"));
    Ok(Some(solution))
}
