//! A problem that is ready to be attacked, and the trial of one input on it.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use super::{Attack, Pace, StressError};
use crate::check::protocol::FeedbackFiles;
use crate::judge::Engine;
use crate::language::Program;
use crate::model::{
    Case, Checker, CheckerProtocol, Counterexample, Failure, ScoreUnit, Solution, Submission,
    Verdict,
};
use crate::runner::validation::{Validators, Validity};
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools, open_case_file};
use crate::sandbox::{host, sealed_file};
use crate::solvers::{self, Solver};
use crate::text::clip;

/// What reports call the failing input.
const NAME: &str = "failing input";

pub struct Target<'a> {
    pub(super) engine: &'a Engine,
    pub(super) problem: &'a PreparedProblem,
    pub(super) panel: ProblemTools<'a>,
    pub(super) generator: Option<Program<'a>>,
    validators: Validators<'a>,
    /// The problem's built-in reference, which refuses what the statement rules out. It is called
    /// directly, since its time is of no interest.
    solver: Option<&'static Solver>,
    /// What answers, unless `solver` does, and its name.
    reference: Option<(Program<'a>, String)>,
    /// Whether an interactor's result file is compared with nothing, since no case has an answer.
    is_unanswered: bool,
    /// Inputs that must not be shown, by [`essence`].
    hidden: HashSet<blake3::Hash>,
}

/// What became of one input.
pub(super) enum Probe {
    /// Why it is not one to try.
    Refused(String),
    /// The reference is too slow for it.
    TooLarge,
    Passed,
    Failed(Box<Counterexample>),
}

/// The same for two inputs that differ only in spacing.
fn essence(input: &[u8]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for token in input
        .split(|byte| byte.is_ascii_whitespace() || *byte == b',')
        .filter(|token| !token.is_empty())
    {
        hasher.update(token).update(b" ");
    }
    hasher.finalize()
}

/// A file in memory, and a path that opens it afresh while it lives.
fn in_memory(bytes: &[u8]) -> io::Result<(File, PathBuf)> {
    let file = sealed_file(bytes)?;
    let path = host::path_of(&file);
    Ok((file, path))
}

impl<'a> Target<'a> {
    /// With `avoids_hidden`, no hidden case's input is ever tried, so none can be shown.
    pub fn new(
        engine: &'a Engine,
        problem: &'a PreparedProblem,
        against: Option<Solution>,
        avoids_hidden: bool,
    ) -> Result<Self, StressError> {
        let (builder, path) = (&engine.builder, || problem.info.path.display().to_string());
        if !problem.authoring.makes_inputs() {
            return Err(StressError::NoInputs(path()));
        }
        if problem.spec.cases.iter().any(|case| !case.args.is_empty() || !case.files.is_empty()) {
            return Err(StressError::OwnFiles(path()));
        }
        let gives_points = |checker: &Checker| {
            checker.protocol == CheckerProtocol::Testlib
                && checker.score_unit == Some(ScoreUnit::Points)
        };
        if problem.spec.check.checker.as_ref().is_some_and(gives_points) {
            return Err(StressError::Points(path()));
        }
        let solver = match &problem.authoring.reference {
            Some(Submission::Builtin(name)) => solvers::find(name),
            _ => None,
        };
        let reference = match (against, solver) {
            (None, Some(_)) => None,
            (against, _) => {
                let solution = against
                    .or_else(|| problem.authoring.model_solution())
                    .ok_or_else(|| StressError::NoReference(path()))?;
                let name = solution.submission.to_string();
                match builder.build_solution(problem, &solution).program {
                    Ok(program) => Some((program, name)),
                    Err(error) => return Err(StressError::Reference(name, error)),
                }
            }
        };
        let validators = Validators::build(builder, problem)?;
        if let Some((name, why)) = validators.absent.first() {
            return Err(StressError::Judging(format!(
                "the validator {name} cannot be run, so inputs might be invalid: {why}"
            )));
        }
        let generator = problem
            .authoring
            .generator
            .as_ref()
            .map(|made| builder.build_tool(&made.generator, "generator"));
        let (panel, mut hidden) = (ProblemTools::build(builder, problem)?, HashSet::new());
        for case in problem.spec.cases.iter().filter(|case| avoids_hidden && !case.sample) {
            let mut input = Vec::new();
            open_case_file(&problem.spec, &case.input)?.read_to_end(&mut input)?;
            hidden.insert(essence(&input));
        }
        Ok(Self {
            engine,
            problem,
            panel,
            generator: generator.transpose()?,
            validators,
            solver,
            reference,
            is_unanswered: problem.spec.is_interactive() && problem.spec.has_no_answers(),
            hidden,
        })
    }

    /// The answer, or what became of the input instead.
    fn answer(&self, input: &[u8], case: &Case) -> Result<Result<Vec<u8>, Probe>, StressError> {
        if !self.hidden.is_empty() && self.hidden.contains(&essence(input)) {
            return Ok(Err(Probe::Refused("it is one of the hidden cases".to_owned())));
        }
        let solved = self.solver.map(|solver| (solver.solve)(&String::from_utf8_lossy(input)));
        let solved = match solved.transpose() {
            Ok(solved) => solved,
            Err(invalid) => {
                return Ok(Err(Probe::Refused(format!("the reference refuses it at {invalid}"))));
            }
        };
        if !self.validators.ready.is_empty() {
            let validator_args = self.problem.spec.cases[0].validator_args.clone();
            match self.validators.check_bytes(input, &Case { validator_args, ..Case::default() }) {
                Validity::Valid => {}
                Validity::Invalid { validator, reason: words } => {
                    return Ok(Err(Probe::Refused(format!("{validator} says: {words}"))));
                }
                Validity::Unknown(why) => return Err(StressError::Judging(why)),
            }
        }
        let Some((program, name)) = &self.reference else {
            return Ok(Ok(solved.unwrap_or_default().into_bytes()));
        };
        let exam = CaseRunner::new(&self.panel, program.clone());
        let trial = exam.solve(case, &mut FeedbackFiles::new())?;
        match trial.failure {
            Some(Failure { verdict: Verdict::TimeLimit | Verdict::MemoryLimit, .. }) => {
                Ok(Err(Probe::TooLarge))
            }
            Some(Failure { message, .. }) => {
                let failure =
                    format!("{message}\n{}", program.excerpt(&trial.stderr)).trim_end().to_owned();
                Err(StressError::Unanswered {
                    name: name.clone(),
                    failure,
                    input: clip(input, 12, 100),
                })
            }
            None => {
                let mut answer = Vec::new();
                trial.output.reader().read_to_end(&mut answer)?;
                Ok(Ok(answer))
            }
        }
    }
}

impl Attack<'_> {
    pub(super) fn in_turn<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.plan.pace == Pace::InTurn { self.target.engine.in_turn(work) } else { work() }
    }

    /// Tries one input on the program, under the limits of `exam`.
    pub(super) fn probe(
        &self,
        exam: &CaseRunner<'_>,
        input: Vec<u8>,
    ) -> Result<Probe, StressError> {
        let (_input_file, path) = in_memory(&input)?;
        let mut case = self.target.problem.spec.new_sample(NAME, path, PathBuf::new());
        self.in_turn(|| {
            let mut answer = match self.target.answer(&input, &case)? {
                Ok(answer) => answer,
                Err(probe) => return Ok(probe),
            };
            let _answer_file;
            if self.target.is_unanswered {
                answer.clear();
            } else {
                (_answer_file, case.answer) = in_memory(&answer)?;
            }
            let undecided = |cause: &dyn std::fmt::Display| {
                StressError::Judging(format!("{cause}\nThe input was:\n{}", clip(&input, 12, 100)))
            };
            let sitting = exam.run_and_check(&case).map_err(|error| undecided(&error))?;
            let Some(failure) = &sitting.run.failure else { return Ok(Probe::Passed) };
            if failure.verdict == Verdict::JudgeError {
                return Err(undecided(&failure.message));
            }
            let mut output = Vec::new();
            sitting.run.output.reader().read_to_end(&mut output)?;
            let result = exam.case_result(&case, sitting)?;
            Ok(Probe::Failed(Box::new(Counterexample { input, answer, output, result })))
        })
    }
}
