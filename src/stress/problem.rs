//! A problem with everything built that is needed to test a program on a new input.
//!
//! An input is first validated, then answered by the reference (a solution that is trusted to be
//! right), and only then given to the program. Inputs and answers stay in memory, so nothing is
//! written to the problem's folder.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::PathBuf;

use super::StressError;
use crate::check::protocol::FeedbackFiles;
use crate::judge::Engine;
use crate::language::Program;
use crate::model::{
    Case, CheckerProtocol, Counterexample, Problem, ScoreUnit, Solution, Submission, Verdict,
};
use crate::runner::validation::{Validators, Validity};
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools, open_case_file};
use crate::sandbox::{host, sealed_file};
use crate::solvers::{self, Solver};
use crate::text::{clip, decode};

/// The name that reports give to the case which is made of a generated input.
const CASE_NAME: &str = "failing input";
/// The size of the excerpt of an input in an error message.
const EXCERPT_LINES: usize = 12;
const EXCERPT_WIDTH: usize = 100;

/// A problem that is ready for stress tests of any number of programs.
pub struct StressProblem<'a> {
    pub engine: &'a Engine,
    pub prepared: &'a PreparedProblem,
    /// The problem's generator program. Without one, inputs come from the problem's shape, which is
    /// its description of valid inputs.
    pub generator: Option<Program<'a>>,
    tools: ProblemTools<'a>,
    validators: Validators<'a>,
    /// The problem's reference, if it is a built-in solver. It also refuses inputs that the
    /// statement rules out. It is called directly, since its time is of no interest.
    solver: Option<&'static Solver>,
    /// The program that gives the answers, with its name. Without one, `solver` gives them.
    reference: Option<(Program<'a>, String)>,
    /// Whether a new case must have no answer, because the interactor does without answers.
    omits_answer: bool,
    /// The [`token_hash`] of each input that must not be tried.
    hidden_inputs: HashSet<blake3::Hash>,
}

impl<'a> StressProblem<'a> {
    /// Builds the problem's programs. Answers come from `against` if it is given, and otherwise
    /// from the problem's model solution. With `avoids_hidden`, the input of a hidden case is
    /// never tried, so a student cannot be shown one.
    pub fn new(
        engine: &'a Engine,
        problem: &'a PreparedProblem,
        against: Option<Solution>,
        avoids_hidden: bool,
    ) -> Result<Self, StressError> {
        let builder = &engine.builder;
        let Problem { info, spec, authoring } = &**problem;
        let path = info.path.display().to_string();
        if !authoring.makes_inputs() {
            return Err(StressError::NoInputs(path));
        }
        if spec.cases.iter().any(|case| !case.args.is_empty() || !case.files.is_empty()) {
            return Err(StressError::CasesHaveFiles(path));
        }
        if let Some(checker) = &spec.check.checker
            && checker.protocol == CheckerProtocol::Testlib
            && checker.score_unit == Some(ScoreUnit::Points)
        {
            return Err(StressError::ScoresInPoints(path));
        }

        let solver = match &authoring.reference {
            Some(Submission::Builtin(name)) => solvers::find(name),
            _ => None,
        };
        let mut reference = None;
        if against.is_some() || solver.is_none() {
            let solution =
                against.or(authoring.model_solution()).ok_or(StressError::NoReference(path))?;
            let name = solution.submission.to_string();
            match builder.build_solution(problem, &solution).program {
                Ok(program) => reference = Some((program, name)),
                Err(error) => return Err(StressError::ReferenceBuild(name, error)),
            }
        }

        let validators = Validators::build(builder, problem)?;
        if let Some((name, reason)) = validators.absent.first() {
            return Err(StressError::Tool(format!(
                "the validator {name} cannot be run, so inputs might be invalid: {reason}"
            )));
        }
        let tools = ProblemTools::build(builder, problem)?;

        let mut hidden_inputs = HashSet::new();
        for case in &spec.cases {
            if avoids_hidden && !case.sample {
                hidden_inputs.insert(token_hash(&read_all(open_case_file(spec, &case.input)?)?));
            }
        }
        let generator = match &authoring.generator {
            Some(call) => Some(builder.build_tool(&call.generator, "generator")?),
            None => None,
        };
        Ok(Self {
            engine,
            prepared: problem,
            generator,
            tools,
            validators,
            solver,
            reference,
            omits_answer: spec.is_interactive() && spec.has_no_answers(),
            hidden_inputs,
        })
    }

    /// Makes a runner for `program` under the problem's limits.
    pub fn runner(&'a self, program: Program<'a>) -> CaseRunner<'a> {
        CaseRunner::new(&self.tools, program)
    }

    /// Whether `input` is valid and `program` is accepted on it.
    pub fn accepts(&self, program: Program, input: Vec<u8>) -> Result<bool, StressError> {
        match self.test(&self.runner(program), input) {
            Ok(failure) => Ok(failure.is_none()),
            Err(StressError::InvalidInput(_) | StressError::InputTooLarge) => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Runs a program on one input. Returns how it failed, or `None` if it was accepted.
    pub fn test(
        &self,
        runner: &CaseRunner,
        input: Vec<u8>,
    ) -> Result<Option<Counterexample>, StressError> {
        // The case's paths work only while these two files are open.
        let input_file = sealed_file(input.as_slice())?;
        let answer_file;
        let mut case =
            self.tools.spec.new_sample(CASE_NAME, host::path_of(&input_file), PathBuf::new());
        let mut answer = self.validate_and_answer(&input, &case)?;
        if self.omits_answer {
            answer.clear();
        } else {
            answer_file = sealed_file(answer.as_slice())?;
            case.answer = host::path_of(&answer_file);
        }

        let judge_error = |cause: &str| {
            StressError::Tool(format!("{cause}\nThe input was:\n{}", excerpt(&input)))
        };
        let checked =
            runner.run_and_check(&case).map_err(|error| judge_error(&error.to_string()))?;
        let Some(failure) = &checked.run.failure else { return Ok(None) };
        if failure.verdict == Verdict::JudgeError {
            return Err(judge_error(&failure.message));
        }
        let output = read_all(checked.run.output.reader())?;
        let result = runner.case_result(&case, checked)?;
        Ok(Some(Counterexample { input, answer, output, result }))
    }

    /// Checks that `input` may be tried, and returns its answer. `input` is the contents of the
    /// input file of `case`.
    fn validate_and_answer(&self, input: &[u8], case: &Case) -> Result<Vec<u8>, StressError> {
        let refuse = |reason| Err(StressError::InvalidInput(reason));
        if !self.hidden_inputs.is_empty() && self.hidden_inputs.contains(&token_hash(input)) {
            return refuse("it is one of the hidden cases".to_owned());
        }
        let mut solver_answer = String::new();
        if let Some(solver) = self.solver {
            match (solver.solve)(&decode(input)) {
                Ok(answer) => solver_answer = answer,
                Err(error) => return refuse(format!("the reference refuses it at {error}")),
            }
        }
        if !self.validators.ready.is_empty() {
            // No case has arguments or files of its own, so the first one serves for all.
            match self.validators.check_bytes(input, &self.tools.spec.cases[0]) {
                Validity::Valid => {}
                Validity::Invalid { validator, reason } => {
                    return refuse(format!("{validator} says: {reason}"));
                }
                Validity::Unknown(reason) => return Err(StressError::Tool(reason)),
            }
        }

        let Some((program, name)) = &self.reference else { return Ok(solver_answer.into()) };
        let run = self.runner(program.clone()).solve(case, &mut FeedbackFiles::new())?;
        let Some(failure) = run.failure else { return Ok(read_all(run.output.reader())?) };
        if let Verdict::TimeLimit | Verdict::MemoryLimit = failure.verdict {
            return Err(StressError::InputTooLarge);
        }
        let description = format!("{}\n{}", failure.message, program.stderr_excerpt(&run.stderr));
        Err(StressError::ReferenceFailed {
            name: name.clone(),
            failure: description.trim_end().to_owned(),
            input: excerpt(input),
        })
    }
}

/// Hashes an input so that spacing and commas make no difference.
fn token_hash(input: &[u8]) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new();
    for token in input.split(|byte| byte.is_ascii_whitespace() || *byte == b',') {
        if !token.is_empty() {
            hasher.update(token).update(b" ");
        }
    }
    hasher.finalize()
}

/// Returns as much of an input as an error message shows.
fn excerpt(input: &[u8]) -> String {
    clip(input, EXCERPT_LINES, EXCERPT_WIDTH)
}

fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}
