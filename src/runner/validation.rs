//! Builds a problem's input validators once, and runs them on any number of inputs.
//!
//! A validator that ends by itself has decided, even if it crashed, since that is how assertions
//! fail. A validator that exceeds a limit, or that gets a signal from outside, has not decided.

use std::fs;
use std::io::{self, Read};

use super::tool::{self, LIMITS, SIGNALLED, STAGING_SPACE};
use super::{RunError, file_error};
use crate::cache::Key;
use crate::digest::Digester;
use crate::language::{
    BuildError, Builder, Checktestdata, Program, looks_like_python_2, ran_like_python_2,
};
use crate::model::{Case, Failure, Problem, Validator, ValidatorKind, Verdict};
use crate::sandbox::{Capture, Contents, Ending, RunFacts, describe_signal, sealed_file};
use crate::text::{WithFinalNewline, clip, open_case, visible};

/// The name of a Checktestdata script in its interpreter's working folder.
const SCRIPT_NAME: &str = "validator.ctd";
/// How many lines are quoted from each end of a validator's output, and how much of each.
const QUOTED_LINES: usize = 2;
const QUOTED_WIDTH: usize = 160;

/// The validators' decision about an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Validity {
    Valid,
    /// The named validator refused the input. Its `reason` is one line, with unprintable characters
    /// escaped.
    Invalid {
        validator: String,
        reason: String,
    },
    /// A validator could not decide, for this reason, and none refused the input.
    Unknown(String),
}

/// All of a problem's validators.
pub struct Validators<'a> {
    pub ready: Vec<BuiltValidator<'a>>,
    /// The name of each validator that cannot run on this machine, with the reason.
    pub absent: Vec<(String, String)>,
}

/// A validator that is ready to run.
pub struct BuiltValidator<'a> {
    pub validator: &'a Validator,
    builder: &'a Builder,
    code: Code<'a>,
    /// Whether an input reaches the validator byte for byte. A testlib validator otherwise gets it
    /// cleaned by `text::open_case`, as submissions do.
    reads_raw: bool,
}

/// What is run for a validator.
enum Code<'a> {
    Program(Program<'a>),
    /// An interpreter, and the text of the script that it runs.
    Script(Checktestdata<'a>, Vec<u8>),
}

/// How a validator ended, and a quotation of what it printed.
struct ValidatorRun {
    facts: RunFacts,
    output: String,
}

impl<'a> Validators<'a> {
    /// Builds every validator. An error means that a validator is broken. A validator that this
    /// machine cannot run is no error, and is listed in `absent`.
    pub fn build(builder: &'a Builder, problem: &'a Problem) -> Result<Self, BuildError> {
        let mut validators = Self { ready: Vec::new(), absent: Vec::new() };
        for validator in &problem.authoring.validators {
            let name = validator.name.clone();
            match BuiltValidator::build(builder, problem, validator) {
                Ok(built) => validators.ready.push(built),
                Err(BuildError::NoToolchain(reason)) => validators.absent.push((name, reason)),
                Err(BuildError::Internal(log)) if looks_like_python_2(&log) => {
                    validators.absent.push((name, "it is in Python 2".to_owned()));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(validators)
    }

    /// An input is valid if there is a ready validator and every one accepts it. The validators get
    /// the arguments and files of `case`.
    pub fn check_bytes(&self, input: &[u8], case: &Case) -> Validity {
        if self.ready.is_empty() {
            return Validity::Unknown("no validator can be run".to_owned());
        }
        let mut first_unknown = None;
        for validator in &self.ready {
            match validator.check_bytes(input, case) {
                Validity::Valid => {}
                unknown @ Validity::Unknown(_) => first_unknown = first_unknown.or(Some(unknown)),
                invalid => return invalid,
            }
        }
        first_unknown.unwrap_or(Validity::Valid)
    }
}

impl<'a> BuiltValidator<'a> {
    fn build(
        builder: &'a Builder,
        problem: &Problem,
        validator: &'a Validator,
    ) -> Result<Self, BuildError> {
        let code = match validator.kind {
            ValidatorKind::Viva => {
                return Err(BuildError::NoToolchain("Tribunal cannot run Viva scripts".into()));
            }
            ValidatorKind::Checktestdata => {
                let interpreter = builder.checktestdata().map_err(BuildError::NoToolchain)?;
                let path = &validator.tool.path;
                let mut script = Vec::new();
                let raw = false;
                open_case(path, raw)
                    .and_then(|file| WithFinalNewline::new(file).read_to_end(&mut script))
                    .map_err(|error| BuildError::Internal(file_error(path)(error).to_string()))?;
                Code::Script(interpreter, script)
            }
            _ => Code::Program(builder.build_tool(&validator.tool, "validator")?),
        };
        let reads_raw =
            validator.kind != ValidatorKind::Testlib || problem.spec.check.comparison.reads_raw();
        let built = Self { validator, builder, code, reads_raw };
        if let Code::Script(interpreter, script) = &built.code {
            built.test_script(interpreter, script)?;
        }
        Ok(built)
    }

    /// Checks that the interpreter starts and can parse the script. Either failure would otherwise
    /// look like a fault of every input.
    fn test_script(
        &self,
        interpreter: &Checktestdata<'_>,
        script: &[u8],
    ) -> Result<(), BuildError> {
        let key = Key::of("sound script").part(interpreter.fingerprint()).part(script).finish();
        if self.builder.cache.read_note(key).is_some() {
            return Ok(());
        }
        let run_script = |script| {
            self.run(io::empty(), &Case::default(), Some(script)).map_err(|error| error.to_string())
        };

        let ValidatorRun { facts, output } =
            run_script(b"EOF\n").map_err(BuildError::NoToolchain)?;
        if facts.ending != Ending::Exit(0) {
            let cause = format!("Checktestdata is installed, but fails in the sandbox: {output}");
            return Err(BuildError::NoToolchain(cause));
        }

        // The interpreter exits with 2 if it cannot parse the script.
        let ValidatorRun { facts, output } = run_script(script).map_err(BuildError::Internal)?;
        if facts.ending == Ending::Exit(2) {
            let path = self.validator.tool.path.display();
            return Err(BuildError::Internal(format!(
                "the validator {path} has a fault: {output}"
            )));
        }
        self.builder.cache.store_note(key, b"");
        Ok(())
    }

    /// Returns a key that is equal for two checks only if they must have the same result. `input`
    /// stands for the input's contents.
    pub fn key(&self, input: Key, case: &Case) -> io::Result<Key> {
        let mut key = Key::of("validation");
        match &self.code {
            Code::Program(program) => key.part(program.identity().unwrap_or_default()),
            Code::Script(interpreter, script) => key.part(interpreter.fingerprint()).part(script),
        };
        key.part(format!("{:?}", (self.validator.kind, self.reads_raw, self.arguments(case))));
        key.part(input).part(Digester::default().of(&case.files)?.as_bytes());
        Ok(key.finish())
    }

    /// Checks a case's input as submissions get it. A cleaned input also gets a final newline,
    /// because a testlib validator would refuse a file that was only saved without one.
    pub fn check_case(&self, case: &Case) -> Validity {
        self.validity(self.run_on(case))
    }

    /// Is like [`Self::check_case`], but fails if the machine cannot run the validator at all.
    pub fn try_check_case(&self, case: &Case) -> Result<Validity, RunError> {
        Ok(self.validity(Ok(self.run_on(case)?)))
    }

    fn run_on(&self, case: &Case) -> Result<ValidatorRun, RunError> {
        let input = open_case(&case.input, self.reads_raw).map_err(file_error(&case.input))?;
        if self.reads_raw {
            self.run(input, case, None)
        } else {
            self.run(WithFinalNewline::new(input), case, None)
        }
    }

    /// Checks the input of a case that is meant to be invalid, and that cleaning could make valid.
    pub fn check_uncleaned(&self, case: &Case) -> Validity {
        match fs::read(&case.input) {
            Ok(input) => self.check_bytes(&input, case),
            Err(error) => self.validity(Err(file_error(&case.input)(error))),
        }
    }

    /// Checks an input as it is, except that a testlib validator gets LF in place of CRLF.
    fn check_bytes(&self, input: &[u8], case: &Case) -> Validity {
        if self.reads_raw || !input.contains(&b'\r') {
            return self.validity(self.run(input, case, None));
        }
        let kept = (0..input.len()).filter(|&index| !input[index..].starts_with(b"\r\n"));
        let with_line_feeds: Vec<_> = kept.map(|index| input[index]).collect();
        self.validity(self.run(with_line_feeds.as_slice(), case, None))
    }

    /// Returns the arguments that this validator gets for `case`.
    fn arguments<'c>(&self, case: &'c Case) -> Vec<&'c String> {
        let given = &case.validator_args;
        let own = given.by_name.get(&self.validator.name).unwrap_or(&given.all);
        match self.validator.kind {
            ValidatorKind::Icpc => own.iter().chain(&case.args).collect(),
            ValidatorKind::Testlib => own.iter().collect(),
            ValidatorKind::Checktestdata | ValidatorKind::Viva => Vec::new(),
        }
    }

    /// Runs the validator on an input. `other_script` replaces a Checktestdata validator's own.
    fn run(
        &self,
        input: impl Read,
        case: &Case,
        other_script: Option<&[u8]>,
    ) -> Result<ValidatorRun, RunError> {
        let stdin = sealed_file(input).map_err(file_error(&case.input))?;
        let mut execution = match &self.code {
            Code::Program(program) => tool::execution(program, &LIMITS),
            Code::Script(interpreter, _) => interpreter.execution(&LIMITS),
        };
        tool::add_files(&mut execution, &case.files);
        if let Code::Script(_, script) = &self.code {
            execution.setup.staging_space = STAGING_SPACE;
            execution.add_file(SCRIPT_NAME, Contents::Bytes(other_script.unwrap_or(script)));
            execution.add_arguments([SCRIPT_NAME]);
        }
        execution.add_arguments(self.arguments(case));
        execution.stdin = Some(&stdin);
        execution.capture = Capture::JoinedEnds;

        let finished = self.builder.sandbox.run(&execution)?;
        let output = match &self.code {
            Code::Program(program) => program.readable_stderr(&finished.stderr),
            Code::Script(..) => visible(&finished.stderr),
        };
        Ok(ValidatorRun { facts: finished.facts, output: quote(&output) })
    }

    /// Reads the validator's decision from how it ended.
    fn validity(&self, run: Result<ValidatorRun, RunError>) -> Validity {
        let Validator { name, kind, .. } = self.validator;
        let unknown = |cause: &str| Validity::Unknown(format!("{name} gave no answer: {cause}"));
        let ValidatorRun { facts, output } = match run {
            Ok(run) => run,
            Err(error) => return unknown(&error.to_string()),
        };
        if facts.was_signalled() && facts.stop.is_none() {
            return unknown(format!("{SIGNALLED}. {output}").trim_end());
        }
        // A crash is a refusal, but exceeding a limit is no decision.
        let any_exit_code = true;
        if let Some(failure) = Failure::of_run(&facts, &LIMITS, any_exit_code)
            && (facts.stop.is_some() || failure.verdict != Verdict::RuntimeError)
        {
            return unknown(&failure.message);
        }
        if ran_like_python_2(&output) {
            return unknown("it is in Python 2");
        }
        let ending = match (kind, facts.ending) {
            (ValidatorKind::Icpc, Ending::Exit(42)) => return Validity::Valid,
            (ValidatorKind::Icpc, Ending::Exit(0)) => {
                "exit code 0; under the ICPC protocol, valid is 42".to_owned()
            }
            (_, Ending::Exit(0)) => return Validity::Valid,
            (ValidatorKind::Checktestdata, ending) if ending != Ending::Exit(1) => {
                return unknown(&output);
            }
            (ValidatorKind::Testlib, Ending::Exit(42)) => {
                "exit code 42; under the testlib protocol, valid is 0".to_owned()
            }
            (_, Ending::Exit(code)) => format!("exit code {code}"),
            (_, Ending::Signal(signal)) => describe_signal(signal),
        };
        let reason = if output.is_empty() { ending } else { format!("{output} ({ending})") };
        Validity::Invalid { validator: name.clone(), reason }
    }
}

/// Quotes both ends of an output on one line. Java names a failed assertion first, and Python last.
fn quote(output: &str) -> String {
    let mut lines: Vec<_> = output.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    if lines.len() > 2 * QUOTED_LINES + 1 {
        lines.splice(QUOTED_LINES..lines.len() - QUOTED_LINES, ["…"]);
    }
    let clipped: Vec<_> = lines.iter().map(|line| clip(line.as_bytes(), 1, QUOTED_WIDTH)).collect();
    clipped.join(" / ")
}
