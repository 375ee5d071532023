//! Writes the answer files of the cases that have input files, by running a model solution.
//!
//! The solution's output for a case is a `Draft` until it is saved. A missing answer is written at
//! once, so an interrupted run keeps it. Changes to existing answers are all shown first, and then made together or not at all. A
//! case on which the solution fails keeps any answer that it had.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;

use super::Update;
use crate::check::Difference;
use crate::cli::{Exit, console};
use crate::judge::Engine;
use crate::language::BuildRequest;
use crate::model::{Case, Evidence, Problem, Submission, Verdict};
use crate::prepare::{Draft, DraftKind, draft_answer};
use crate::report::terminal;
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools};
use crate::text::{visible, visible_line};

/// Lists the cases with input files that lack an answer, or all of them if answers may be updated.
pub fn cases_to_run(problem: &Problem, update: Update) -> Vec<&Case> {
    let is_wanted = |case: &&Case| {
        let is_declared =
            problem.authoring.declarations.iter().any(|declared| declared.case == case.name);
        !is_declared && (update != Update::Never || !case.answer.exists())
    };
    problem.spec.input_cases().filter(is_wanted).collect()
}

/// Runs `solution` on the [`cases_to_run`], writes its answers, and prints what it did.
pub fn generate(
    engine: &Engine,
    problem: &Problem,
    solution: &Submission,
    update: Update,
) -> Result<Exit> {
    let builder = &engine.builder;
    let problem = &PreparedProblem::new(problem.clone(), &builder.sandbox);
    let build = builder.build(BuildRequest::for_problem(solution, problem));
    let program = build.program.map_err(|error| anyhow!("cannot build {solution}\n{error}"))?;
    let tools = ProblemTools::build(builder, problem)?;
    let runner = CaseRunner::new(&tools, program);
    let draft_and_save = |case| -> Result<Draft> {
        let draft = draft_answer(&runner, case)?;
        if matches!(draft.kind, DraftKind::New { .. }) {
            save(&draft)?;
        }
        Ok(draft)
    };
    let drafts = cases_to_run(problem, update).into_par_iter().map(draft_and_save);
    let drafts: Vec<_> = engine.in_parallel(|| drafts.collect::<Result<_>>())?;

    let mut exit = Exit::Success;
    let mut written = 0;
    let mut failed = 0;
    let mut changed = Vec::new();
    for draft in &drafts {
        let path = visible_path(&draft.case.answer);
        match &draft.kind {
            DraftKind::Same => {}
            DraftKind::New { empty } => {
                written += 1;
                console::print(&format!("wrote {path}\n"))?;
                if *empty {
                    console::warn(&format!(
                        "{path} is empty, because the solution printed nothing"
                    ));
                }
            }
            DraftKind::Changed(difference) => {
                print_change(problem, &path, difference.clone())?;
                changed.push(draft);
            }
            DraftKind::Failed(failure, stderr) => {
                failed += 1;
                let is_judge_error = failure.verdict == Verdict::JudgeError;
                exit = exit.max(if is_judge_error { Exit::Error } else { Exit::Rejected });
                let message = format!(
                    "no answer for case {}: {}: {}\n{stderr}",
                    visible_line(draft.case.name.as_bytes()),
                    failure.verdict.description(),
                    failure.message
                );
                console::error(visible(message.as_bytes()).trim_end());
            }
        }
    }

    let mut summary = format!("{written} written");
    if failed > 0 {
        summary += &format!(", {failed} failed");
    }
    let change_count = changed.len();
    if update.agrees_to(change_count, "Replace these answers?") {
        changed.into_iter().try_for_each(save)?;
        summary += &format!(", {change_count} replaced");
    } else if change_count > 0 {
        summary += &format!(", {change_count} would change; add --yes to replace them");
        exit = exit.max(Exit::Rejected);
    } else if update == Update::Ask && failed == 0 {
        summary += ", none would change";
    }
    console::print(&format!("answers: {summary}\n"))?;
    Ok(exit)
}

/// Shows how the answer at `path` disagrees with the solution's output.
fn print_change(problem: &Problem, path: &str, difference: Difference) -> Result<()> {
    let Difference { message, answer, output, diff } = difference;
    let heading = if problem.spec.check.checker.is_some() {
        format!("{path} does not suit the solution's output: {}", visible_line(message.as_bytes()))
    } else {
        format!("{path} differs from the solution's output")
    };
    let evidence = Evidence { answer, output, diff, ..Evidence::default() };
    console::print(&(terminal::changed_answer(&heading, &evidence) + "\n"))
}

fn save(draft: &Draft) -> Result<()> {
    draft.save().with_context(|| format!("cannot write {}", draft.case.answer.display()))
}

/// Returns a path as one line, with its control characters escaped.
pub fn visible_path(path: &Path) -> String {
    visible_line(path.as_os_str().as_encoded_bytes())
}
