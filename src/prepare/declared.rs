//! Makes the inputs of the cases that problem.toml declares, and keeps them in the cache.
//!
//! A shape or a generator turns a fixed series of seeds into candidate inputs, and the case gets
//! the first valid one. So a case is the same on every machine. If a validator cannot decide, no
//! input is made.

use std::cell::LazyCell;
use std::fs;
use std::path::PathBuf;

use super::error::PrepareError;
use super::generator::{MADE_FILE, run_generator};
use super::parallel::try_map;
use super::pins::short_hash;
use crate::cache::Key;
use crate::check::values::validate_input;
use crate::language::Builder;
use crate::model::{Case, Declaration, InputSource, Problem, Submission};
use crate::runner::file_error;
use crate::runner::validation::{Validators, Validity};
use crate::sandbox::host;
use crate::shape::Shape;
use crate::solvers;
use crate::text::decode;

/// Makes a candidate input from a seed, or says why it cannot.
type MakeInput<'a> = Box<dyn Fn(u64) -> Result<Vec<u8>, String> + 'a>;

/// Makes the input of each declared case, and points the case at the file.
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

/// Returns the path of a declared case's input in the cache, and makes the input if it is not there.
fn cached_input(
    builder: &Builder,
    problem: &Problem,
    validators: &Validators<'_>,
    declaration: &Declaration,
    case: &Case,
) -> Result<PathBuf, PrepareError> {
    let mut key = Key::of("declared input");
    let make: MakeInput<'_> = match &declaration.source {
        InputSource::Shape { shape, scale } => {
            let pin =
                if shape.has_sum_limit() { declaration.pin.map(|pin| pin.input) } else { None };
            key.part(format!("{pin:?}"));
            let pinned = LazyCell::new(move || pinned_input(declaration, shape, *scale, pin?));
            Box::new(move |seed| match &*pinned {
                Some(input) if seed == declaration.seed => Ok(input.clone()),
                _ => shape.generate_varied(seed, *scale),
            })
        }
        InputSource::Program(call) => {
            let program = builder.build_tool(&call.generator, "generator")?;
            key.part(program.identity().unwrap_or_default());
            Box::new(move |seed| run_generator(&program, call, seed))
        }
    };
    // Shapes and built-in solvers are Tribunal's own code, so the key depends on this very binary.
    key.part(host::own_binary_id()?);
    key.part(format!("{:?}", (&declaration.source, declaration.seed)));
    // The chosen seed depends on which candidates are refused. So the key also covers the settings
    // that `built_in_refusal` reads, and every validator.
    let shape = problem.authoring.shape_of(&case.group);
    key.part(format!("{:?}", (shape, &problem.authoring.reference, &problem.spec.build.function)));
    for validator in &validators.ready {
        // A validator's key needs the input's contents. The input does not exist yet, so the key so
        // far, which determines the candidates, stands for its contents.
        let input_key = key.finish();
        let validator_key = validator.key(input_key, case).map_err(file_error(&case.input))?;
        key.part(validator_key);
    }

    let input_error = |cause| PrepareError::Input { case: case.name.clone(), cause };
    let folder = builder.cache.entry(key.finish(), |folder| {
        let mut first_refusal = None;
        for seed in declaration.seeds() {
            let input = make(seed).map_err(input_error)?;
            if let Some(reason) = built_in_refusal(problem, case, &input) {
                first_refusal.get_or_insert(reason);
                continue;
            }
            let validity = if validators.ready.is_empty() {
                Validity::Valid
            } else {
                validators.check_bytes(&input, case)
            };
            match validity {
                Validity::Valid => return Ok(fs::write(folder.join(MADE_FILE), input)?),
                Validity::Invalid { validator, reason } => {
                    first_refusal.get_or_insert(format!("{validator} says: {reason}"));
                }
                Validity::Unknown(reason) => return Err(input_error(reason)),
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
    Ok(folder.join(MADE_FILE))
}

/// Returns the input that a pin stands for. A case keeps its bytes whether or not its number of repeats
/// was varied when it was pinned, so both ways are tried.
fn pinned_input(declaration: &Declaration, shape: &Shape, scale: u8, pin: u64) -> Option<Vec<u8>> {
    let both_ways = |seed| {
        [Shape::generate_varied, Shape::generate]
            .into_iter()
            .flat_map(move |way| way(shape, seed, scale))
    };
    declaration.seeds().flat_map(both_ways).find(|input| short_hash(blake3::hash(input)) == pin)
}

/// Returns the reason why one of Tribunal's own checks refuses the input, if one does. Those are the
/// shape, the function's signature and a built-in reference.
fn built_in_refusal(problem: &Problem, case: &Case, input: &[u8]) -> Option<String> {
    if let Some(shape) = problem.authoring.shape_of(&case.group)
        && let Err(cause) = shape.validate(input)
    {
        return Some(format!("it does not fit the shape: {cause}"));
    }
    if let Some(function) = &problem.spec.build.function
        && let Err(cause) = validate_input(function, input)
    {
        return Some(format!("it does not fit [function]: {cause}"));
    }
    if let Some(Submission::Builtin(name)) = &problem.authoring.reference
        && let Some(solver) = solvers::find(name)
        && let Err(cause) = (solver.solve)(&decode(input))
    {
        return Some(format!("builtin:{name} says: {cause}"));
    }
    None
}
