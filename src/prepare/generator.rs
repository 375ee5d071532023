//! Runs a problem's generator program in the sandbox.

use super::error::{PrepareError, describe_failure};
use crate::language::Program;
use crate::model::{GeneratorCall, Limits};
use crate::runner::tool;
use crate::sandbox::{Execution, Finished, SandboxError};
use crate::text::{shell_word, visible};
use crate::units::ByteSize;

/// The name of a made input or answer within its folder in the cache. The file holds what a
/// generator or the model solution printed, or what a shape generated.
pub const MADE_FILE: &str = "printed";
/// The limits of a generator. The model solution gets at least these when it makes answers.
pub const LIMITS: Limits = Limits { output: ByteSize::mib(1024), ..tool::LIMITS };
/// An input that is made from a seed is held in memory, so it may be only this large.
pub const MAX_SEEDED_INPUT: ByteSize = ByteSize::mib(64);

/// Returns what the generator prints when `seed` is its last argument. An error is a message whose
/// unprintable characters are escaped.
pub fn run_generator(
    program: &Program<'_>,
    call: &GeneratorCall,
    seed: u64,
) -> Result<Vec<u8>, String> {
    let mut seeded = call.clone();
    seeded.args.push(seed.to_string());
    run(program, &seeded, MAX_SEEDED_INPUT)
        .and_then(|finished| Ok(finished.stdout_bytes()?))
        .map_err(|error| visible(error.to_string().trim_end().as_bytes()))
}

/// Runs a generator, which may print `max_output` and write as much again into files.
pub fn run<'a>(
    program: &'a Program<'_>,
    call: &GeneratorCall,
    max_output: ByteSize,
) -> Result<Finished<'a>, PrepareError> {
    let limits = Limits { output: max_output, ..LIMITS };
    let finished = program.sandbox().run(&execution(program, call, &limits))?;
    let any_exit_code = false;
    match tool::failure(&finished.facts, &limits, any_exit_code) {
        Some(failure) => Err(error(call, describe_failure(&failure, program, &finished.stderr))),
        None => Ok(finished),
    }
}

/// Runs a generator, and returns its error output however it ends.
pub fn generator_error_output(
    program: &Program<'_>,
    call: &GeneratorCall,
) -> Result<Vec<u8>, SandboxError> {
    Ok(program.sandbox().run(&execution(program, call, &LIMITS))?.stderr)
}

fn execution<'a>(
    program: &'a Program<'_>,
    call: &'a GeneratorCall,
    limits: &Limits,
) -> Execution<'a> {
    let mut execution = tool::execution(program, limits);
    execution.setup.staging_space = limits.output;
    execution.add_arguments(&call.args);
    tool::add_files(&mut execution, &call.files);
    execution
}

/// Makes an error in which `cause` follows the generator's command line.
pub fn error(call: &GeneratorCall, cause: String) -> PrepareError {
    let name = call.generator.path.file_name().unwrap_or_default();
    let mut command = shell_word(&name.to_string_lossy());
    for argument in &call.args {
        command += &format!(" {}", shell_word(argument));
    }
    PrepareError::Generator { command, cause }
}
