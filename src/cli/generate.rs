//! `tribunal generate`

mod declared;

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use rayon::prelude::*;

use super::flags::RunFlags;
use super::judge::submission_at;
use super::{Exit, console};
use crate::judge::Engine;
use crate::language::BuildRequest;
use crate::model::{Case, Evidence, Problem, Submission, Verdict};
use crate::prepare::{Draft, DraftKind, draft_answer};
use crate::problem;
use crate::report::terminal;
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools};
use crate::text::{visible, visible_line};

#[derive(Debug, clap::Args)]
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
    #[command(flatten)]
    run: RunFlags,
}

/// What to do with the answers that exist.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Ask,
    Replace,
}

pub fn main(args: Args) -> anyhow::Result<Exit> {
    let path = problem::locate(&args.problem)?;
    let engine = args.run.engine(&args.run.config(&path)?, args.run.cache()?)?;
    let load = || -> anyhow::Result<_> {
        let mut problem = problem::load_unanswered(&path, &engine.builder.cache)?;
        args.run.adjust([&mut problem]);
        Ok(problem)
    };
    let mut problem = load()?;
    problem.info.warnings.iter().for_each(|warning| console::warn(warning));
    let named = args.from.as_deref().map(submission_at).transpose()?;
    let existing = match (args.update, args.yes) {
        (false, _) => Existing::Keep,
        (true, false) => Existing::Ask,
        (true, true) => Existing::Replace,
    };
    let (has_declared, mut exit) = (!problem.authoring.declarations.is_empty(), Exit::Success);
    if wanting(&problem, existing).is_empty() {
        if !has_declared {
            console::print(
                "every case has its answer; --update checks them against the solution\n",
            )?;
        }
    } else if let Some(solution) = named.or_else(|| own_model(&problem)) {
        exit = generate(&engine, &problem, &solution, existing)?;
        // A checker's first answers decide whether declared cases get any.
        if has_declared && problem.spec.check.answers_optional {
            problem = load()?;
        }
    } else if !has_declared {
        bail!("{} has no reference; name a model solution with --from SOLUTION", path.display());
    }
    if has_declared {
        exit = exit.max(declared::generate(&engine, &problem, existing, args.write_cases)?);
    } else if args.write_cases {
        console::note("no declared case is left to write out");
    }
    Ok(exit)
}

/// The reference, or else the first accepted solution, which is then named. Only a reference
/// answers declared cases, so without one a checker's other cases must stay unanswered too.
fn own_model(problem: &Problem) -> Option<Submission> {
    if !problem.authoring.declarations.is_empty() {
        return problem.authoring.reference.clone();
    }
    let model = problem.authoring.model_solution()?.submission;
    if problem.authoring.reference.is_none() {
        console::note(&format!("there is no `reference`, so answers come from {model}"));
    }
    Some(model)
}

/// The cases with files that the solution is to run on.
fn wanting(problem: &Problem, existing: Existing) -> Vec<&Case> {
    let is_file =
        |case: &&Case| problem.authoring.declarations.iter().all(|it| it.case != case.name);
    let is_wanted = |case: &&Case| existing != Existing::Keep || !case.answer.exists();
    problem.spec.cases.iter().filter(is_file).filter(is_wanted).collect()
}

pub fn generate(
    engine: &Engine,
    problem: &Problem,
    solution: &Submission,
    existing: Existing,
) -> anyhow::Result<Exit> {
    let problem = &PreparedProblem::new(problem.clone(), &engine.builder.sandbox);
    let cases = wanting(problem, existing);
    let request = BuildRequest::for_problem(solution, &problem);
    let program = engine
        .builder
        .build(request)
        .program
        .map_err(|error| anyhow!("cannot build {solution}\n{error}"))?;
    let panel = ProblemTools::build(&engine.builder, problem)?;
    let exam = CaseRunner::new(&panel, program);
    let draft = |&case| draft_answer(&exam, case);
    let drafts: Vec<Draft<'_>> =
        engine.in_parallel(|| cases.par_iter().map(draft).collect::<Result<_, _>>())?;

    let (mut exit, mut written, mut failed, mut changed) = (Exit::Success, 0, 0, Vec::new());
    for draft in &drafts {
        let (name, answer) = (visible_line(draft.case.name.as_bytes()), shown(&draft.case.answer));
        match &draft.kind {
            DraftKind::Same => {}
            DraftKind::New { empty } => {
                save(draft)?;
                written += 1;
                console::print(&format!("wrote {answer}\n"))?;
                if *empty {
                    console::warn(&format!(
                        "{answer} is empty, because the solution printed nothing"
                    ));
                }
            }
            DraftKind::Changed(difference) => {
                let difference = difference.clone();
                let evidence = Evidence {
                    answer: difference.answer,
                    output: difference.output,
                    diff: difference.diff,
                    ..Evidence::default()
                };
                let heading = if problem.spec.check.checker.is_some() {
                    let words = visible_line(difference.message.as_bytes());
                    format!("{answer} does not suit the solution's output: {words}")
                } else {
                    format!("{answer} differs from the solution's output")
                };
                console::print(&(terminal::change(&heading, &evidence) + "\n"))?;
                changed.push(draft);
            }
            DraftKind::Failed(failure, stderr) => {
                failed += 1;
                exit = exit.max(if failure.verdict == Verdict::JudgeError {
                    Exit::Trouble
                } else {
                    Exit::Rejected
                });
                let message = format!(
                    "no answer for case {name}: {}: {}\n{stderr}",
                    failure.verdict.description(),
                    failure.message
                );
                console::tell(&terminal::error(visible(message.as_bytes()).trim_end()));
            }
        }
    }

    let mut summary = format!("{written} written");
    if failed > 0 {
        summary += &format!(", {failed} failed");
    }
    if existing == Existing::Replace
        || (!changed.is_empty() && console::confirm("Replace these answers?"))
    {
        changed.iter().try_for_each(|draft| save(draft))?;
        summary += &format!(", {} replaced", changed.len());
    } else if !changed.is_empty() {
        summary += &format!(", {} would change; add --yes to replace them", changed.len());
        exit = exit.max(Exit::Rejected);
    } else if existing == Existing::Ask && failed == 0 {
        summary += ", none would change";
    }
    console::print(&format!("answers: {summary}\n"))?;
    Ok(exit)
}

fn save(draft: &Draft<'_>) -> anyhow::Result<()> {
    draft.save().with_context(|| format!("cannot write {}", draft.case.answer.display()))
}

fn shown(path: &Path) -> String {
    visible_line(path.as_os_str().as_encoded_bytes())
}
