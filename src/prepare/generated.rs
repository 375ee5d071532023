//! Makes the inputs that a package's generators print or write, and keeps them in the cache.
//!
//! One run of a generator can write the inputs of several cases. Its folder in the cache is keyed
//! by the generator's build, its arguments and its files.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::error::PrepareError;
use super::generator::{self, MADE_FILE};
use super::parallel::try_map;
use crate::cache::Key;
use crate::digest::Digester;
use crate::language::{Builder, Program};
use crate::model::{Case, GeneratorCall, Problem};

/// One run of a generator, and the cases that take their inputs from it.
struct GeneratorRun<'a> {
    call: &'a GeneratorCall,
    /// The name of the first of those cases, for messages.
    first_case: &'a str,
    /// Each case's index, with the file that is its input. `None` is what the generator prints.
    cases: Vec<(usize, Option<&'a Path>)>,
}

/// Makes each pending input, and points its case at the file.
pub fn make_inputs(builder: &Builder, problem: &mut Problem) -> Result<(), PrepareError> {
    let runs = generator_runs(&problem.spec.cases);
    let mut tools = Vec::new();
    for run in &runs {
        if !tools.contains(&&run.call.generator) {
            tools.push(&run.call.generator);
        }
    }
    let programs = try_map(&tools, |tool| Ok(builder.build_tool(tool, "generator")?))?;
    let inputs = try_map(&runs, |run| {
        let index = tools.iter().position(|&tool| *tool == run.call.generator);
        run.inputs(builder, &programs[index.expect("every generator has been built")])
    })?;
    problem.authoring.generator_runs = runs.iter().map(|run| run.call.clone()).collect();
    for (index, input) in inputs.into_iter().flatten() {
        let case = &mut problem.spec.cases[index];
        case.input = input;
        case.pending.input = None;
    }
    Ok(())
}

/// Groups the cases that lack their input by the run that makes it.
fn generator_runs(cases: &[Case]) -> Vec<GeneratorRun<'_>> {
    let mut runs = Vec::<GeneratorRun<'_>>::new();
    for (index, case) in cases.iter().enumerate() {
        let Some(call) = &case.pending.input else { continue };
        let member = (index, call.output.as_deref());
        match runs.iter_mut().find(|run| run.is_run_of(call)) {
            Some(run) => run.cases.push(member),
            None => runs.push(GeneratorRun { call, first_case: &case.name, cases: vec![member] }),
        }
    }
    runs
}

impl GeneratorRun<'_> {
    /// Whether `other` differs from this run's call at most in its output file.
    fn is_run_of(&self, other: &GeneratorCall) -> bool {
        let own = self.call;
        own.args == other.args && own.generator == other.generator && own.files == other.files
    }

    /// Returns each case's index with the path of its input in the cache.
    fn inputs(
        &self,
        builder: &Builder,
        program: &Program<'_>,
    ) -> Result<Vec<(usize, PathBuf)>, PrepareError> {
        let outputs: BTreeSet<_> = self.cases.iter().map(|(_, output)| *output).collect();
        let mut key = Key::of("generated inputs");
        key.part(format!("{:?}", (program.identity(), &self.call.args, &outputs)));
        key.part(Digester::default().of(&self.call.files)?.as_bytes());

        match builder.cache.entry(key.finish(), |folder| self.execute(program, &outputs, folder)) {
            Ok(folder) => {
                let input = |&(index, output)| (index, folder.join(stored_name(output)));
                Ok(self.cases.iter().map(input).collect())
            }
            Err(error @ PrepareError::Generator { .. }) => Err(PrepareError::Input {
                case: self.first_case.to_owned(),
                cause: error.to_string(),
            }),
            Err(error) => Err(error),
        }
    }

    /// Runs the generator, and copies each of `outputs` into `folder`.
    fn execute(
        &self,
        program: &Program<'_>,
        outputs: &BTreeSet<Option<&Path>>,
        folder: &Path,
    ) -> Result<(), PrepareError> {
        let finished = generator::run(program, self.call, generator::LIMITS.output)?;
        for &output in outputs {
            let mut stored = File::create(folder.join(stored_name(output)))?;
            let Some(name) = output else {
                io::copy(&mut finished.stdout.reader(), &mut stored)?;
                continue;
            };
            let Some(mut written) = finished.scratch()?.open(name) else {
                let cause = format!("wrote no file named {}", name.display());
                return Err(generator::error(self.call, cause));
            };
            io::copy(&mut written, &mut stored)?;
        }
        Ok(())
    }
}

/// Returns an output's name in the cache, which is a plain file name whatever path the generator
/// wrote to.
fn stored_name(output: Option<&Path>) -> String {
    match output {
        Some(name) => blake3::hash(name.as_os_str().as_encoded_bytes()).to_string(),
        None => MADE_FILE.to_owned(),
    }
}
