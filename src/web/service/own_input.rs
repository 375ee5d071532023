//! Turns an input that a user typed into a case, with the reference solution's answer to it.
//!
//! The input must first pass the problem's shape (its input format, see `docs/shapes.md`) and
//! validators, because the reference's answer to an invalid input means nothing. An input that gets
//! no answer is still run, but its output is not checked. Every `Err(String)` in this file is the
//! sentence that tells the user why the input has no answer.
//!
//! A shape's bounds and a validator's messages are not public, so only staff read them.

use std::collections::HashSet;
use std::fmt::Display;
use std::{fs, io};

use tracing::warn;

use super::{RunRequest, Service};
use crate::language::Builder;
use crate::model::{Case, Submission};
use crate::prepare::{DraftKind, draft_answer};
use crate::runner::validation::{Validators, Validity};
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools};
use crate::stress::Reference;

/// The most sets of validator arguments that are tried. Each case may have a set of its own.
const MAX_ARGUMENT_SETS: usize = 8;

/// Writes `typed`, tidied, as the input of `problem`'s only case, and writes the case's answer.
/// Returns the reason if the case is left without an answer.
pub fn prepare_case(
    service: &Service,
    request: &RunRequest,
    problem: &PreparedProblem,
    typed: &str,
) -> io::Result<Option<String>> {
    let case = &problem.spec.cases[0];
    // At a terminal the user would have ended the last line with Enter.
    let typed = &format!("{}\n", typed.strip_suffix('\n').unwrap_or(typed));
    fs::write(&case.input, typed)?;

    if !request.may_use_reference {
        return Ok(Some("The reference gives no answers during a contest.".to_owned()));
    }
    let builder = &service.engine.builder;
    service.engine.in_turn(|| match validate(builder, request, case, typed) {
        Ok(input) => {
            fs::write(&case.input, input)?;
            Ok(write_answer(builder, request, problem).err())
        }
        // A built-in reference may tell a student more about what is wrong.
        Err(reason) if matches!(problem.authoring.reference, Some(Submission::Builtin(_))) => {
            Ok(write_answer(builder, request, problem).err().or(Some(reason)))
        }
        Err(reason) => Ok(Some(reason)),
    })
}

/// Returns the input as programs should get it in `case`, if it is valid.
fn validate(
    builder: &Builder,
    request: &RunRequest,
    case: &Case,
    typed: &str,
) -> Result<String, String> {
    let problem = &request.problem;
    let invalid = |detail: String| {
        format!("Your input is not valid for this problem{detail}. Check it against the statement.")
    };
    let undecided = |error: &dyn Display| {
        warn!("an input of {} cannot be validated: {error}", problem.info.id);
        "The problem's validator could not tell whether your input is valid.".to_owned()
    };

    let shape = &problem.authoring.shape;
    if let Some(shape) = shape
        && let Err(error) = shape.validate(typed.as_bytes())
    {
        return Err(invalid(if request.is_for_staff {
            format!(", at {error}")
        } else {
            format!(", at line {}, column {}", error.line, error.column)
        }));
    }

    let validators = Validators::build(builder, problem).map_err(|error| undecided(&error))?;
    let mut candidates = candidate_inputs(typed, shape.is_some());
    if validators.ready.is_empty() {
        return Ok(if shape.is_some() { candidates.remove(0) } else { typed.to_owned() });
    }

    // An input is valid if the validators accept it with any group's arguments. The last group is
    // likely to accept the most, so it is tried first, and its complaint is the one that staff
    // read.
    let mut seen = HashSet::new();
    let without_cases = problem.spec.cases.is_empty().then_some(case);
    let all_sets =
        problem.spec.cases.iter().rev().chain(without_cases).map(|case| &case.validator_args);
    let distinct_sets = all_sets.filter(|arguments| seen.insert(*arguments));
    let mut complaint = String::new();
    for (index, arguments) in distinct_sets.take(MAX_ARGUMENT_SETS).enumerate() {
        let case = Case { validator_args: arguments.clone(), ..case.clone() };
        for candidate in &candidates {
            match validators.check_bytes(candidate.as_bytes(), &case) {
                Validity::Valid => return Ok(candidate.clone()),
                Validity::Invalid { validator, reason } if index == 0 && request.is_for_staff => {
                    complaint = format!("; {validator} says: {reason}");
                }
                Validity::Invalid { .. } => {}
                Validity::Unknown(error) => return Err(undecided(&error)),
            }
        }
    }
    Err(invalid(complaint))
}

/// Returns what the user may have meant by `typed`, since a text box does not show the spaces at
/// the ends of lines or blank lines at the end. The most literal candidate comes first, because
/// those spaces may be data. In a problem with a shape, they are never data.
fn candidate_inputs(typed: &str, has_shape: bool) -> Vec<String> {
    let trim_lines =
        |text: &str| text.lines().flat_map(|line| [line.trim_ascii_end(), "\n"]).collect();
    let mut candidates = vec![trim_lines(typed), trim_lines(typed.trim_ascii_end())];
    if !has_shape {
        candidates.insert(0, typed.lines().flat_map(|line| [line, "\n"]).collect());
    }
    candidates.dedup();
    candidates
}

/// Has the reference solution write the answer of the problem's one case.
fn write_answer(
    builder: &Builder,
    request: &RunRequest,
    problem: &PreparedProblem,
) -> Result<(), String> {
    if problem.spec.is_interactive() && problem.spec.check.answers_optional {
        return Ok(());
    }
    if problem.authoring.model_solution().is_none() {
        return Err("This problem has no reference solution to compare with.".to_owned());
    }
    let broken = |error: &dyn Display| {
        warn!("the reference of {} does not run: {error}", problem.info.id);
        "The reference solution could not be run.".to_owned()
    };

    let tools = ProblemTools::build(builder, problem).map_err(|error| broken(&error))?;
    let whole = request.problem.for_run(&builder.sandbox);
    let reference = Reference::choose(builder, &whole).map_err(|error| broken(&error))?;
    let runner = CaseRunner::new(&tools, reference.program.clone());
    let draft = draft_answer(&runner, &problem.spec.cases[0]).map_err(|error| broken(&error))?;
    let DraftKind::Failed(_, reason) = &draft.kind else {
        return draft.save().map_err(|error| broken(&error));
    };

    // What a teacher's reference prints could show its source, so only a built-in one is quoted.
    if reference.is_built_in() && !reason.is_empty() {
        let reason = reason.trim_start_matches("error: ");
        return Err(format!("The reference refused this input: {reason}"));
    }
    Err("The reference gave no answer for this input. Check it against the statement.".to_owned())
}
