//! A problem with everything built that is needed to test a program on a new input.
//!
//! An input is first validated, then answered by the reference (a solution that is trusted to be
//! right), and only then given to the program. Inputs and answers stay in memory, so nothing is
//! written to the problem's folder.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use super::StressError;
use super::cross_check::CrossCheck;
use super::reference::Reference;
use super::sources::InputSources;
use crate::check::protocol::FeedbackFiles;
use crate::judge::Engine;
use crate::language::Program;
use crate::model::{
    Case, CheckerProtocol, Counterexample, Problem, ScoreUnit, Solution, Submission, Verdict,
};
use crate::problem::{gives_own_points, group_for};
use crate::runner::validation::{Validators, Validity};
use crate::runner::{Batch, CaseRunner, PreparedProblem, ProblemTools, Screen, open_case_file};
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
    pub sources: InputSources<'a>,
    pub reference: Reference<'a>,
    tools: ProblemTools<'a>,
    validators: Validators<'a>,
    /// The problem's reference, if it is a built-in solver. It also refuses inputs that the
    /// statement rules out. It is called directly, since its time is of no interest.
    solver: Option<&'static Solver>,
    /// Whether a new case must have no answer, because the interactor does without answers.
    omits_answer: bool,
    /// The [`token_hash`] of each input that must not be tried.
    hidden_inputs: HashSet<blake3::Hash>,
    cross_check: CrossCheck<'a>,
}

/// A program that is ready to be run on new inputs.
pub struct TestedProgram<'a> {
    pub runner: CaseRunner<'a>,
    pub screen: Option<Screen<'a>>,
}

/// An input that may be tried.
pub struct ValidInput {
    pub bytes: Vec<u8>,
    /// Its answer, if a built-in solver gives the answers and so has made it already.
    pub answer: Option<Vec<u8>>,
}

/// A case whose files are in memory. Its paths work only while those are open.
struct MemoryCase {
    case: Case,
    _files: Vec<File>,
}

impl<'a> StressProblem<'a> {
    /// Builds the problem's programs. Answers come from `against` if it is given, and otherwise
    /// from the problem's [`Reference`]. With `avoids_hidden`, the input of a hidden case is
    /// never tried, so a student cannot be shown one.
    pub fn new(
        engine: &'a Engine,
        problem: &'a PreparedProblem,
        against: Option<Solution>,
        avoids_hidden: bool,
    ) -> Result<Self, StressError> {
        let builder = &engine.builder;
        let Problem { spec, authoring, .. } = &**problem;
        check_takes_new_inputs(problem)?;
        let solver = match &authoring.reference {
            Some(Submission::Builtin(name)) => solvers::find(name),
            _ => None,
        };
        let is_reference_own = against.is_none();
        let reference = match against {
            Some(solution) => Reference::build(builder, problem, solution)?,
            None => Reference::choose(builder, problem)?,
        };

        let validators = Validators::build(builder, problem)?;
        if let Some((name, reason)) = validators.absent.first() {
            return Err(StressError::Tool(format!(
                "the validator {name} cannot be run, so inputs might be invalid: {reason}"
            )));
        }
        let mut hidden_inputs = HashSet::new();
        for case in spec.input_cases().filter(|case| avoids_hidden && !case.sample) {
            hidden_inputs.insert(token_hash(&read_all(open_case_file(spec, &case.input)?)?));
        }
        let sources = InputSources::build(builder, problem, avoids_hidden)?;
        let tools = ProblemTools::build(builder, problem)?;
        let mut cross_check = CrossCheck::default();
        if sources.has_chooser() && is_reference_own {
            cross_check = CrossCheck::build(builder, problem, &tools, &reference);
        }
        Ok(Self {
            engine,
            prepared: problem,
            sources,
            reference,
            tools,
            validators,
            solver,
            omits_answer: spec.is_interactive() && spec.has_no_answers(),
            hidden_inputs,
            cross_check,
        })
    }

    /// Makes a runner for `program` under the problem's limits.
    pub fn runner(&'a self, program: Program<'a>) -> CaseRunner<'a> {
        CaseRunner::new(&self.tools, program)
    }

    pub fn tested(&self, runner: CaseRunner<'a>) -> TestedProgram<'a> {
        TestedProgram { screen: Screen::of_runner(&self.engine.builder, &runner), runner }
    }

    pub fn reference_screen(&'a self) -> Option<Screen<'a>> {
        self.tested(self.runner(self.reference.program.clone())).screen
    }

    /// Reads the input of one of the problem's cases.
    pub fn input_of(&self, case: &Case) -> Result<Vec<u8>, StressError> {
        Ok(read_all(open_case_file(self.tools.spec, &case.input)?)?)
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
        let input = self.validate(input)?;
        self.cross_checked(self.run(runner, &input.bytes, &self.answer(&input)?)?)
    }

    /// Refuses a failure on an input that may break a promise of the statement; see `cross_check`.
    pub fn cross_checked(
        &self,
        failure: Option<Counterexample>,
    ) -> Result<Option<Counterexample>, StressError> {
        let Some(Counterexample { input, answer, .. }) = &failure else { return Ok(None) };
        for runner in self.cross_check.runners(&self.tools, &self.reference) {
            if self.run(&runner, input, answer)?.is_some() {
                let reason = "right solutions disagree on it, or a sanitizer stops the reference";
                return Err(StressError::InvalidInput(reason.to_owned()));
            }
        }
        Ok(failure)
    }

    /// Checks that an input may be tried.
    pub fn validate(&self, input: Vec<u8>) -> Result<ValidInput, StressError> {
        let refuse = |reason| Err(StressError::InvalidInput(reason));
        if !self.hidden_inputs.is_empty() && self.hidden_inputs.contains(&token_hash(&input)) {
            return refuse("it is one of the hidden cases".to_owned());
        }
        let mut answer = None;
        if let Some(solver) = self.solver {
            let own_reference = self.prepared.authoring.reference.as_ref();
            match (solver.solve)(&decode(&input)) {
                Ok(text) if own_reference == Some(&self.reference.solution.submission) => {
                    answer = Some(text.into())
                }
                Ok(_) => {}
                Err(error) => return refuse(format!("the reference refuses it at {error}")),
            }
        }
        let no_group = "";
        match self.validity_in(no_group, &input) {
            Validity::Valid => Ok(ValidInput { bytes: input, answer }),
            Validity::Invalid { validator, reason } => {
                refuse(format!("{validator} says: {reason}"))
            }
            Validity::Unknown(reason) => Err(StressError::Tool(reason)),
        }
    }

    /// Returns the group in which a new case with this input belongs, if any allows it.
    pub fn group_for(&self, input: &[u8]) -> Option<&'a str> {
        group_for(self.prepared, input, |group| self.validity_in(group, input) == Validity::Valid)
    }

    /// Asks the validators about an input, with a group's arguments.
    fn validity_in(&self, group: &str, input: &[u8]) -> Validity {
        if self.validators.ready.is_empty() {
            return Validity::Valid;
        }
        self.validators.check_bytes(input, &self.prepared.authoring.validator_case(group))
    }

    /// Returns an input's answer, from an ordinary run of the reference.
    pub fn answer(&self, input: &ValidInput) -> Result<Vec<u8>, StressError> {
        if let Some(answer) = &input.answer {
            return Ok(answer.clone());
        }
        let program = &self.reference.program;
        let memory = self.case(&input.bytes, None)?;
        let run = self.runner(program.clone()).solve(&memory.case, &mut FeedbackFiles::new())?;
        let Some(failure) = run.failure else {
            return Ok(if self.omits_answer { Vec::new() } else { read_all(run.output.reader())? });
        };
        if let Verdict::TimeLimit | Verdict::MemoryLimit = failure.verdict {
            return Err(StressError::InputTooLarge);
        }
        // The user of a bank cannot mend it, and its validators do not check every promise of a statement.
        if self.prepared.info.case_origin.is_some() {
            return Err(StressError::InvalidInput(format!(
                "the reference fails: {}",
                failure.message
            )));
        }
        let description = format!("{}\n{}", failure.message, program.stderr_excerpt(&run.stderr));
        Err(StressError::ReferenceFailed {
            name: self.reference.solution.display_name(),
            failure: description.trim_end().to_owned(),
            input: excerpt(&input.bytes),
        })
    }

    /// Gives a program an ordinary run. Returns how it failed, or `None` if it was accepted.
    pub fn run(
        &self,
        runner: &CaseRunner,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Option<Counterexample>, StressError> {
        let memory = self.case(input, Some(answer))?;
        let judge_error =
            |cause: &str| StressError::Tool(format!("{cause}\nThe input was:\n{}", excerpt(input)));
        let checked =
            runner.run_and_check(&memory.case).map_err(|error| judge_error(&error.to_string()))?;
        let Some(failure) = &checked.run.failure else { return Ok(None) };
        if failure.verdict == Verdict::JudgeError {
            return Err(judge_error(&failure.message));
        }
        let output = read_all(checked.run.output.reader())?;
        let result = runner.case_result(&memory.case, checked)?;
        Ok(Some(Counterexample { input: input.into(), answer: answer.into(), output, result }))
    }

    /// Whether the screened output at `index` of a program's batch is right.
    pub fn passes_screen(
        &self,
        tested: &TestedProgram,
        batch: &mut Batch,
        index: usize,
        input: &[u8],
        answer: &[u8],
    ) -> bool {
        let Some(output) = batch.take_output(index) else { return false };
        let passes = self.accepts_output(input, answer, &output, &tested.runner.program);
        if !passes && let Some(screen) = &tested.screen {
            screen.count_miss();
        }
        passes
    }

    /// Whether `output`, which `author` printed, is accepted where `answer` is the answer.
    pub fn accepts_output(
        &self,
        input: &[u8],
        answer: &[u8],
        output: &[u8],
        author: &Program,
    ) -> bool {
        let check = |memory: MemoryCase| self.tools.check_bytes(&memory.case, output, Some(author));
        output == answer
            || self
                .case(input, Some(answer))
                .is_ok_and(|case| check(case).is_ok_and(|it| it.accepted))
    }

    fn case(&self, input: &[u8], answer: Option<&[u8]>) -> io::Result<MemoryCase> {
        let mut files = vec![sealed_file(input)?];
        let mut case =
            self.tools.spec.new_sample(CASE_NAME, host::path_of(&files[0]), PathBuf::new());
        if let Some(answer) = answer
            && !self.omits_answer
        {
            files.push(sealed_file(answer)?);
            case.answer = host::path_of(&files[1]);
        }
        Ok(MemoryCase { case, _files: files })
    }
}

fn check_takes_new_inputs(Problem { info, spec, authoring }: &Problem) -> Result<(), StressError> {
    let path = info.path.display().to_string();
    if !authoring.makes_inputs() {
        let has_settings = info.case_origin.is_none();
        return Err(if has_settings {
            StressError::NoInputs(path)
        } else {
            StressError::OnlyFixedInputs(path)
        });
    }
    if spec.cases.iter().any(|case| !case.args.is_empty() || !case.files.is_empty()) {
        return Err(StressError::CasesHaveFiles(path));
    }
    if let Some(checker) = &spec.check.checker
        && checker.protocol == CheckerProtocol::Testlib
        && checker.score_unit == Some(ScoreUnit::Points)
        // Points are a package's default, so there only the checker's source tells.
        && (checker.package_rules.is_none() || gives_own_points(checker))
    {
        return Err(StressError::ScoresInPoints(path));
    }
    Ok(())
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
pub fn excerpt(input: &[u8]) -> String {
    clip(input, EXCERPT_LINES, EXCERPT_WIDTH)
}

fn read_all(mut reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}
