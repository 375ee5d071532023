//! `tribunal generate --print` shows a case's input or answer, which for a declared case is in no file of
//! the problem.

use std::fs;

use anyhow::{Context, Result, bail};

use crate::cli::{Exit, console};
use crate::judge::Engine;
use crate::model::{Case, Problem};
use crate::prepare::{describe_drift, make_cases_ignoring_pins, pin_of};
use crate::text::suggest;

/// `name` is a case's name, perhaps followed by `.in` or `.out`.
pub fn print_case(engine: &Engine, mut problem: Problem, name: &str) -> Result<Exit> {
    engine.in_parallel(|| make_cases_ignoring_pins(&engine.builder, &mut problem))?;
    let named = |name: &str| problem.spec.input_cases().find(|case: &&Case| case.name == name);
    let input = named(name).or_else(|| named(name.strip_suffix(".in")?)).map(|case| &case.input);
    let answer = || named(name.strip_suffix(".out")?).map(|case| &case.answer);
    let Some(path) = input.or_else(answer) else {
        let remedy = match suggest(name, problem.spec.input_cases().map(|case| case.name.as_str()))
        {
            Some(similar) => format!("did you mean `{similar}`?"),
            None => "name it as `verify --format json` does, such as `large/random-1`".to_owned(),
        };
        bail!("{} has no case `{name}`; {remedy}", problem.info.path.display());
    };
    // A setter must be able to look at a changed case before accepting the change.
    for (declaration, index) in problem.declared() {
        if let Some(change) = describe_drift(declaration, pin_of(&problem.spec.cases[index])?) {
            console::warn(&change);
        }
    }
    console::print_raw(fs::read(path).with_context(|| format!("cannot read {name}"))?)?;
    Ok(Exit::Success)
}
