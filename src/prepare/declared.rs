//! Makes the inputs of the cases that problem.toml declares, into the cache.
//!
//! A fixed series of seeds gives candidate inputs, and the case gets the first one that the problem
//! accepts. So a case is the same on every machine. If a validator cannot answer, nothing is made.

use std::fs;
use std::path::PathBuf;

use super::error::PrepareError;
use super::generator::{STDOUT_FILE, run_generator};
use super::parallel::try_map;
use crate::cache::Key;
use crate::check::values::validate_input;
use crate::language::Builder;
use crate::model::{Case, Declaration, InputSource, Problem, Submission};
use crate::runner::file_error;
use crate::runner::validation::{Validators, Validity};
use crate::sandbox::host;
use crate::solvers;

/// Makes a candidate input from a seed, or says why it cannot.
type MakeInput<'a> = Box<dyn Fn(u64) -> Result<Vec<u8>, String> + 'a>;

pub fn make_inputs(builder: &Builder, problem: &mut Problem) -> Result<(), PrepareError> {
    for (index, input) in inputs(builder, problem)? {
        problem.spec.cases[index].input = input;
    }
    Ok(())
}

/// Returns the index of each declared case, with the path of its input.
fn inputs(builder: &Builder, problem: &Problem) -> Result<Vec<(usize, PathBuf)>, PrepareError> {
    let declared: Vec<_> = problem.declared().collect();
    let Some((first, _)) = declared.first() else { return Ok(Vec::new()) };
    let validators = Validators::build(builder, problem)?;
    if let Some((name, reason)) = validators.absent.first() {
        let cause = format!("the validator {name}, which chooses it, cannot run: {reason}");
        return Err(PrepareError::Input { case: first.case.clone(), cause });
    }
    try_map(&declared, |&(declaration, index)| {
        let case = &problem.spec.cases[index];
        Ok((index, cached_input(builder, problem, &validators, declaration, case)?))
    })
}

fn cached_input(
    builder: &Builder,
    problem: &Problem,
    validators: &Validators<'_>,
    declaration: &Declaration,
    case: &Case,
) -> Result<PathBuf, PrepareError> {
    let mut key = Key::of("declared input");
    let make: MakeInput<'_> = match &declaration.source {
        InputSource::Shape { shape, scale } => Box::new(|seed| shape.generate(seed, *scale)),
        InputSource::Program(call) => {
            let program = builder.build_tool(&call.generator, "generator")?;
            key.part(program.identity().unwrap_or_default());
            Box::new(move |seed| run_generator(&program, call, seed))
        }
    };
    // Shapes and built-in solvers are Tribunal's own code, so the key depends on this very binary.
    key.part(host::own_binary_id()?);
    key.part(format!("{:?}", (&declaration.source, declaration.seed)));
    // The key also holds all that `refusal` asks.
    let shape = problem.authoring.shape_of(&case.group);
    key.part(format!("{:?}", (shape, &problem.authoring.reference, &problem.spec.build.function)));
    for validator in &validators.ready {
        key.part(validator.key(key.finish(), case).map_err(file_error(&case.input))?);
    }

    let input_error = |cause| PrepareError::Input { case: case.name.clone(), cause };
    let folder = builder.cache.entry(key.finish(), |folder| {
        let mut first_refusal = None;
        for seed in declaration.seeds() {
            let input = make(seed).map_err(input_error)?;
            match refusal(problem, validators, case, &input).map_err(input_error)? {
                Some(reason) => first_refusal = first_refusal.or(Some(reason)),
                None => return Ok(fs::write(folder.join(STDOUT_FILE), input)?),
            }
        }
        Err(input_error(format!(
            "none of {} seeds gives a valid input; change its bounds or its generator\n\
             with seed {}, {}",
            Declaration::MAX_SEEDS,
            declaration.seed,
            first_refusal.unwrap_or_default()
        )))
    })?;
    Ok(folder.join(STDOUT_FILE))
}

/// Says what refuses the input and why, if anything does. An error says why that cannot be told.
fn refusal(
    problem: &Problem,
    validators: &Validators<'_>,
    case: &Case,
    input: &[u8],
) -> Result<Option<String>, String> {
    if let Some(shape) = problem.authoring.shape_of(&case.group)
        && let Err(cause) = shape.validate(input)
    {
        return Ok(Some(format!("it does not fit the shape: {cause}")));
    }
    if let Some(function) = &problem.spec.build.function
        && let Err(cause) = validate_input(function, input)
    {
        return Ok(Some(format!("it does not fit [function]: {cause}")));
    }
    if let Some(Submission::Builtin(name)) = &problem.authoring.reference
        && let Some(solver) = solvers::find(name)
        && let Err(cause) = (solver.solve)(&String::from_utf8_lossy(input))
    {
        return Ok(Some(format!("builtin:{name} says: {cause}")));
    }
    if validators.ready.is_empty() {
        return Ok(None);
    }
    match validators.check_bytes(input, case) {
        Validity::Valid => Ok(None),
        Validity::Invalid { validator, reason } => Ok(Some(format!("{validator} says: {reason}"))),
        Validity::Unknown(reason) => Err(reason),
    }
}
