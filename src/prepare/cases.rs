//! Makes the inputs and answers that a problem describes but does not ship, into the cache.
//!
//! An input is keyed by its generator's build, arguments and files. An answer is keyed by the
//! builds of the model solution and the interactor, and all that they are given. A failure is
//! never kept, and the problem's own folder is never written to.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rayon::prelude::*;

use super::fault::{Fault, failed};
use super::{declared, generator, pins};
use crate::cache::Key;
use crate::check::protocol::Feedback;
use crate::exam::{Exam, Panel, add_files, conceal, unusable};
use crate::language::{Builder, Program};
use crate::locking::lock;
use crate::model::{Case, Checker, Generation, Limits, Making, Problem, ProblemError};
use crate::text::visible;
use crate::units::ByteSize;

/// For a generator, and for the model solution unless the problem's own are higher.
pub(super) const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: ByteSize::mib(2048),
    output: ByteSize::mib(1024),
};
/// The name of what a program printed, in its cache entry.
pub(super) const PRINTED: &str = "printed";

/// Makes what each case's [`Making`] asks for, on the current rayon pool, and points the case at it.
/// So it does for declared cases, which must match their pins.
pub fn make_cases(builder: &Builder, problem: &mut Problem) -> Result<(), ProblemError> {
    make_afresh(builder, problem)?;
    pins::check(problem).map_err(|fault| blame(problem, &fault))
}

/// Like [`make_cases`], but declared cases may differ from their pins.
pub fn make_afresh(builder: &Builder, problem: &mut Problem) -> Result<(), ProblemError> {
    if problem.declarations.is_empty()
        && problem.cases.iter().all(|case| case.making == Making::default())
    {
        return Ok(());
    }
    conceal(&builder.sandbox, problem);
    let made = make_inputs(builder, problem)
        .and_then(|()| declared::make_inputs(builder, problem))
        .and_then(|()| make_answers(builder, problem));
    made.map_err(|fault| blame(problem, &fault))
}

fn blame(problem: &Problem, fault: &Fault) -> ProblemError {
    ProblemError {
        problem: problem.id.clone(),
        path: problem.path.clone(),
        message: visible(format!("{}: {fault}", problem.path.display()).trim_end().as_bytes()),
    }
}

/// Stands for the running executable in a key. Two builds may have one version.
pub(super) fn binary() -> io::Result<String> {
    let file = fs::metadata("/proc/self/exe").or_else(|_| std::env::current_exe()?.metadata())?;
    Ok(format!("{:?}", (file.ino(), file.len(), file.modified()?)))
}

/// Works in parallel, but reports the first fault in order, whatever the scheduling.
pub(super) fn each<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U, Fault> + Sync,
) -> Result<Vec<U>, Fault> {
    let results: Vec<_> = items.iter().map(|_| Mutex::new(None)).collect();
    let first_fault = items.par_iter().zip(&results).find_map_first(|(item, result)| {
        let keep = |made| *lock(result) = Some(made);
        work(item).map(keep).err()
    });
    let made = results.into_iter().filter_map(|result| result.into_inner().ok().flatten());
    first_fault.map_or_else(|| Ok(made.collect()), Err)
}

/// One run of a generator, and the cases that take their inputs from it.
struct Batch<'a> {
    generation: &'a Generation,
    /// The first of those cases, for messages.
    case: &'a str,
    cases: Vec<(usize, Option<&'a Path>)>,
}

fn make_inputs(builder: &Builder, problem: &mut Problem) -> Result<(), Fault> {
    let (mut batches, mut generators) = (Vec::<Batch<'_>>::new(), Vec::new());
    for (index, case) in problem.cases.iter().enumerate() {
        let Some(generation) = &case.making.input else { continue };
        let member = (index, generation.output.as_deref());
        let shares = |batch: &&mut Batch<'_>| {
            let Generation { generator, args, files, .. } = batch.generation;
            (args, generator, files) == (&generation.args, &generation.generator, &generation.files)
        };
        match batches.iter_mut().find(shares) {
            Some(batch) => batch.cases.push(member),
            None => batches.push(Batch { generation, case: &case.name, cases: vec![member] }),
        }
        if !generators.contains(&&generation.generator) {
            generators.push(&generation.generator);
        }
    }
    let programs = each(&generators, |tool| Ok(builder.build_tool(tool, "generator")?))?;
    let inputs = each(&batches, |batch| {
        let place = generators.iter().position(|tool| **tool == batch.generation.generator);
        batch.inputs(builder, &programs[place.unwrap_or_default()])
    })?;
    for (index, input) in inputs.into_iter().flatten() {
        let case = &mut problem.cases[index];
        (case.input, case.making.input) = (input, None);
    }
    Ok(())
}

impl Batch<'_> {
    fn inputs(
        &self,
        builder: &Builder,
        program: &Program<'_>,
    ) -> Result<Vec<(usize, PathBuf)>, Fault> {
        let outputs: BTreeSet<_> = self.cases.iter().map(|(_, output)| *output).collect();
        let mut key = Key::of("generated inputs");
        key.part(format!("{:?}", (program.identity(), &self.generation.args, &outputs)));
        add_files(&mut key, &self.generation.files)?;
        let folder = builder.cache.entry(key.finish(), |into| self.run(program, &outputs, into));
        let folder = folder.map_err(|fault| match fault {
            Fault::Generator(..) => Fault::Input(self.case.to_owned(), fault.to_string()),
            other => other,
        })?;
        Ok(self.cases.iter().map(|&(case, output)| (case, folder.join(stored(output)))).collect())
    }

    fn run(
        &self,
        program: &Program<'_>,
        outputs: &BTreeSet<Option<&Path>>,
        into: &Path,
    ) -> Result<(), Fault> {
        let (cell, printed) = generator::run(program, self.generation, LIMITS.output)?;
        for &output in outputs {
            let path = into.join(stored(output));
            match output {
                None => store(printed.reader(), &path)?,
                Some(name) => {
                    let cause = format!("wrote no file named {}", name.display());
                    let absent = || generator::blame(self.generation, cause);
                    store(cell.last_scratch()?.open(name).ok_or_else(absent)?, &path)?;
                }
            }
        }
        Ok(())
    }
}

/// The name in the cache, which is plain whatever the generator's file is called.
fn stored(output: Option<&Path>) -> String {
    let hashed = |name: &Path| blake3::hash(name.as_os_str().as_encoded_bytes()).to_string();
    output.map_or(PRINTED.to_owned(), hashed)
}

fn make_answers(builder: &Builder, problem: &mut Problem) -> Result<(), Fault> {
    let wanted: Vec<_> = problem.cases.iter().filter(|case| case.making.answer).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    let solution = problem.model_solution().ok_or(Fault::NoSolution)?;
    let name = solution.name.clone().unwrap_or_else(|| solution.submission.to_string());
    let lenient = lenient(problem);
    let build = || builder.build_solution(problem, &solution).program;
    let (program, panel) = rayon::join(build, || Panel::new(builder, &lenient));
    let (program, panel) = (program.map_err(|error| Fault::Solution(name.clone(), error))?, panel?);
    let exam = Exam::new(&panel, program);
    let common = common_key(&exam, &name)?;
    let answers = each(&wanted, |case| {
        let mut key = Key::of("made answer");
        key.part(common).part(format!("{:?}", (&case.args, &case.checker_args)));
        key.file(&case.input).map_err(unusable(&case.input))?;
        add_files(&mut key, &case.files)?;
        let folder = builder.cache.entry(key.finish(), |into| solve(&exam, &name, case, into))?;
        Ok(folder.join(PRINTED))
    })?;
    for (case, answer) in problem.cases.iter_mut().filter(|case| case.making.answer).zip(answers) {
        (case.answer, case.making.answer) = (answer, false);
    }
    Ok(())
}

/// The problem with generous limits, and with no checker but an interactor.
fn lenient(problem: &Problem) -> Problem {
    let raise = |limits: Limits| Limits {
        time: limits.time.max(LIMITS.time),
        memory: limits.memory.max(LIMITS.memory),
        output: limits.output.max(LIMITS.output),
    };
    let interactor = problem.checker.clone().filter(|checker| checker.interactive);
    Problem {
        limits: raise(problem.limits),
        checker: interactor.map(|interactor| Checker {
            result_checker: None,
            limits: raise(interactor.limits),
            ..interactor
        }),
        grader: None,
        answers_optional: true,
        ..problem.clone()
    }
}

/// What all answers of a problem depend on.
fn common_key(exam: &Exam<'_>, name: &str) -> Result<Key, Fault> {
    let Problem { staging, checker, comparison, any_exit_code, .. } = exam.panel.problem;
    let interactor: Vec<_> = exam.panel.programs().map(Program::identity).collect();
    let talk = checker.as_ref().map(|checker| (checker.protocol, &checker.args));
    let given = (&staging.input_names, &staging.output_name, &staging.args);
    let mut key = Key::of("model solution");
    match exam.program.identity() {
        Some(build) => key.part(build),
        None => key.part(name).part(binary()?),
    };
    // The mode decides whether inputs are cleaned.
    key.part(format!("{:?}", (interactor, talk, given, comparison.mode, any_exit_code)));
    add_files(&mut key, &staging.files)?;
    Ok(key.finish())
}

fn solve(exam: &Exam<'_>, name: &str, case: &Case, into: &Path) -> Result<(), Fault> {
    let trial = exam.solve(&exam.panel.input(case)?, &mut Feedback::new())?;
    if let Some(failure) = trial.failure {
        let cause = failed(&failure, &exam.program, &trial.stderr);
        return Err(Fault::Answer(case.name.clone(), name.to_owned(), cause));
    }
    Ok(store(trial.output.reader(), &into.join(PRINTED))?)
}

fn store(mut contents: impl Read, path: &Path) -> io::Result<()> {
    io::copy(&mut contents, &mut File::create(path)?).map(drop)
}
