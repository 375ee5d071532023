//! Holds a learner's own input to the problem's signature, shape and validators. On an input that
//! breaks them, the reference's answer means nothing.
//!
//! The signature is public. A shape's bounds and a validator's words are not, so only staff read
//! them.

use std::collections::HashSet;

use super::app::App;
use super::reply::Refusal;
use crate::check::values::validate_input;
use crate::model::{Case, Problem};
use crate::runner::validation::{Validators, Validity};

/// The most sets of validators' arguments that are tried, since each case may have its own.
const MOST_ARGUMENTS: usize = 8;

/// A function cannot even be called with other arguments than its own.
pub fn check_arguments(problem: &Problem, input: &str) -> Result<(), Refusal> {
    let mut signature = problem.spec.build.function.iter();
    signature.try_for_each(|signature| validate_input(signature, input.as_bytes())).map_err(
        |cause| Refusal::invalid(format!("Your input is not valid for this problem: {cause}.")),
    )
}

/// The input as programs should get it, or why the output on it cannot be checked. `like` is the
/// case that will hold it.
pub fn validated(
    app: &App,
    problem: &Problem,
    (typed, like): (&str, &Case),
    is_staff: bool,
) -> Result<String, String> {
    let invalid = |detail: &str| {
        format!("Your input is not valid for this problem{detail}. Check it against the statement.")
    };
    let unknown = |why: &dyn std::fmt::Display| {
        (app.warn)(&format!("an input of {} cannot be validated: {why}", problem.info.id));
        "The problem's validator could not tell whether your input is valid.".to_owned()
    };
    if let Some(misfit) =
        problem.authoring.shape.as_ref().and_then(|s| s.validate(typed.as_bytes()).err())
    {
        return Err(invalid(&match is_staff {
            true => format!(", at {misfit}"),
            false => format!(", at line {}, column {}", misfit.line, misfit.column),
        }));
    }
    let validators =
        Validators::build(&app.engine.builder, problem).map_err(|error| unknown(&error))?;
    let mut readings = readings(typed, problem.authoring.shape.is_some());
    if validators.ready.is_empty() {
        return Ok(if problem.authoring.shape.is_some() {
            readings.remove(0)
        } else {
            typed.to_owned()
        });
    }
    // An input is valid if any group would take it, and the last is likely to take the most.
    let mut seen = HashSet::new();
    let arguments = problem.spec.cases.iter().rev().map(|case| &case.validator_args);
    let mut complaint = None;
    for arguments in arguments.filter(|arguments| seen.insert(*arguments)).take(MOST_ARGUMENTS) {
        let case = Case { validator_args: arguments.clone(), ..like.clone() };
        let mut said = String::new();
        for reading in &readings {
            match validators.check_bytes(reading.as_bytes(), &case) {
                Validity::Valid => return Ok(reading.clone()),
                Validity::Invalid { validator, reason: words } => {
                    said = format!("; {validator} says: {words}")
                }
                Validity::Unknown(why) => return Err(unknown(&why)),
            }
        }
        complaint.get_or_insert(said);
    }
    Err(invalid(&complaint.filter(|_| is_staff).unwrap_or_default()))
}

/// What may be meant by the text in a box, whose spaces at the ends cannot be seen. The most
/// literal comes first, since those spaces may be data, unless a shape says that they are not.
fn readings(typed: &str, has_shape: bool) -> Vec<String> {
    let with = |tidy: fn(&str) -> &str, text: &str| -> String {
        text.lines().flat_map(|line| [tidy(line), "\n"]).collect()
    };
    let mut readings = Vec::from_iter((!has_shape).then(|| with(|line| line, typed)));
    readings.extend([typed, typed.trim_ascii_end()].map(|text| with(str::trim_ascii_end, text)));
    readings.dedup();
    readings
}
