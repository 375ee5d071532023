//! Decides the cases that check how a submission is written.
//!
//! Students see these in full. So a finding on a hidden case is only a kind from a fixed list, and a line.

use super::suite::test_ids;
use crate::language::{BuildRequest, Builder, Remark};
use crate::model::{Case, CaseResult, Check, Evidence, Failure, SuppliedFile, Verdict, Words};
use crate::runner::{CaseRunner, tool};
use crate::sandbox::{Capture, Ending};
use crate::text::clip;

const LEAK: &str = "a memory leak";
/// Words in a sanitizer's report, each with what a student is told.
const MEMORY_ERRORS: [(&str, &str); 7] = [
    ("leak", LEAK),
    ("buffer-overflow", "an access beyond an array or a block"),
    ("out of bounds", "an access beyond an array or a block"),
    ("use-after", "a use of memory that is gone"),
    ("free", "a wrong or second free"),
    ("SEGV", "an access through a bad pointer"),
    ("null pointer", "an access through a null pointer"),
];
/// A shell's exit codes for a program that it cannot start.
const CANNOT_START: [i32; 2] = [126, 127];
const EXCERPT_LINES: usize = 30;
const EXCERPT_WIDTH: usize = 160;

/// Why a check failed, with the text that shows it.
struct CheckFailure {
    failure: Failure,
    excerpt: String,
    is_leak: bool,
}

/// Makes the checks on one built submission.
pub struct CheckRunner<'a> {
    pub runner: &'a CaseRunner<'a>,
    pub builder: &'a Builder,
    /// The request that built the submission.
    pub request: BuildRequest<'a>,
}

impl CheckFailure {
    fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self { failure: Failure::new(verdict, message), excerpt: String::new(), is_leak: false }
    }

    fn wrong(message: impl ToString, excerpt: &str) -> Self {
        let excerpt = clip(excerpt.trim_end().as_bytes(), EXCERPT_LINES, EXCERPT_WIDTH);
        Self { excerpt, ..Self::new(Verdict::WrongAnswer, message) }
    }
}

impl CheckRunner<'_> {
    pub fn judge(&self, case: &Case, check: &Check) -> CaseResult {
        let program = &self.runner.program;
        let mut result = CaseResult::skipped(case);
        if program.staged_code().is_empty() {
            result.message = "the program has no sources to check".to_owned();
            return result;
        }
        let finding = match check {
            Check::Memory => self.memory_error(),
            Check::Warnings if program.warnings().is_empty() => None,
            Check::Warnings => {
                Some(CheckFailure::wrong("the compiler gives warnings", program.warnings()))
            }
            Check::Forbid(words) => self.forbidden_word(words),
            Check::Require(words) => self.missing_word(words),
            Check::Command { words, files } => self.lint(words, files),
        };
        let Some(CheckFailure { failure, excerpt, .. }) = finding else {
            return CaseResult { verdict: Verdict::Accepted, fraction: 1.0, ..result };
        };
        let evidence = Some(Box::new(Evidence { details: excerpt, ..Evidence::default() }));
        CaseResult { verdict: failure.verdict, message: failure.message, evidence, ..result }
    }

    fn forbidden_word(&self, Words { names, imports }: &Words) -> Option<CheckFailure> {
        let program = &self.runner.program;
        let used = names.iter().filter_map(|name| Some(("uses", name, program.find_name(name)?)));
        let imported =
            imports.iter().filter_map(|name| Some(("imports", name, program.find_import(name)?)));
        let (verb, name, line) = used.chain(imported).next()?;
        Some(CheckFailure::wrong(
            format!("it {verb} `{name}` in {line}, which this problem forbids"),
            "",
        ))
    }

    fn missing_word(&self, Words { names, imports }: &Words) -> Option<CheckFailure> {
        let program = &self.runner.program;
        let unused =
            names.iter().filter(|name| program.find_name(name).is_none()).map(|name| ("use", name));
        let not_imported = imports
            .iter()
            .filter(|name| program.find_import(name).is_none())
            .map(|name| ("import", name));
        let (verb, name) = unused.chain(not_imported).next()?;
        Some(CheckFailure::wrong(
            format!("it does not {verb} `{name}`, which this problem requires"),
            "",
        ))
    }

    fn lint(&self, command: &[String], settings: &[SuppliedFile]) -> Option<CheckFailure> {
        let program = &self.runner.program;
        let sources = program.own_sources();
        let run =
            program.linter_execution(command, &sources, &tool::LIMITS).and_then(|mut execution| {
                tool::add_files(&mut execution, settings);
                execution.capture = Capture::JoinedEnds;
                execution.keeps_dev_link = false;
                let finished =
                    program.sandbox().run(&execution).map_err(|error| error.to_string())?;
                Ok((finished.facts, program.readable_stderr(&finished.stderr)))
            });
        let (facts, report) = match run {
            Ok(run) => run,
            Err(cause) => return Some(CheckFailure::new(Verdict::JudgeError, cause)),
        };
        let words = command.iter().flat_map(|word| word.split_whitespace());
        if let Some(name) = tool::missing_program(words, &report) {
            let message = format!("`{name}` is not installed; install it");
            return Some(CheckFailure::new(Verdict::JudgeError, message));
        }
        let any_exit_code = !CANNOT_START.map(Ending::Exit).contains(&facts.ending);
        if let Some(Failure { message, .. }) = tool::failure(&facts, &tool::LIMITS, any_exit_code) {
            let finding = CheckFailure::wrong("", &report);
            return Some(CheckFailure {
                failure: Failure::new(
                    Verdict::JudgeError,
                    format!("`{}` failed: {message}", command[0]),
                ),
                ..finding
            });
        }
        (facts.ending != Ending::Exit(0))
            .then(|| CheckFailure::wrong(format!("`{}` objects to the code", command[0]), &report))
    }

    /// Runs all other cases under sanitizers. A language that has none has no such errors either.
    fn memory_error(&self) -> Option<CheckFailure> {
        if !self.runner.program.can_be_diagnosed() {
            return None;
        }
        let program = match self
            .builder
            .build(BuildRequest { is_diagnostic: true, ..self.request })
            .program
        {
            Ok(program) => program.with_leak_check(),
            Err(error) => {
                return Some(CheckFailure::new(
                    Verdict::JudgeError,
                    format!(
                        "it cannot be built with sanitizers: {}",
                        error.to_string().replace('\n', " ")
                    ),
                ));
            }
        };
        let runner = self.runner.for_sanitized(program);
        if runner.program.suite().is_some() {
            return memory_error_in_tests(&runner, &test_ids(runner.tools.spec.cases.iter()));
        }
        runner.tools.spec.input_cases().find_map(|case| match runner.run_and_check(case) {
            Ok(checked) => sanitizer_failure(&runner, &checked.run.stderr, case.sample),
            Err(error) => Some(CheckFailure::new(Verdict::JudgeError, error)),
        })
    }
}

fn memory_error_in_tests(runner: &CaseRunner<'_>, ids: &[&str]) -> Option<CheckFailure> {
    let shows_report =
        runner.tools.spec.build.suite.as_ref().is_some_and(|suite| !suite.has_hidden_tests());
    let (outcomes, stderr) = runner.run_tests(ids);
    if let Some(unknown) = outcomes.iter().find(|outcome| outcome.verdict == Verdict::JudgeError) {
        return Some(CheckFailure::new(Verdict::JudgeError, &unknown.details.message));
    }
    let finding = sanitizer_failure(runner, &stderr, shows_report)?;
    // A test that fails may stop before it frees what it has made.
    let passed: Vec<_> = ids
        .iter()
        .zip(&outcomes)
        .filter(|(_, outcome)| outcome.has_passed)
        .map(|(id, _)| *id)
        .collect();
    if finding.is_leak && passed.len() < ids.len() {
        return memory_error_in_tests(runner, &passed);
    }
    Some(finding)
}

fn sanitizer_failure(
    runner: &CaseRunner<'_>,
    stderr: &[u8],
    shows_report: bool,
) -> Option<CheckFailure> {
    let stderr = runner.program.readable_stderr(stderr);
    if stderr.contains("LeakSanitizer has encountered a fatal error") {
        return Some(CheckFailure::new(
            Verdict::JudgeError,
            "the leak check cannot run here; set kernel.yama.ptrace_scope to 1",
        ));
    }
    let Remark { line, message } = runner.program.sanitizer_report(&stderr)?;
    let known = MEMORY_ERRORS.iter().find(|(word, _)| message.contains(word));
    let kind = known.map_or("undefined behaviour", |(_, kind)| kind);
    let place = match line {
        Some(line) if kind == LEAK => format!(" of what was allocated in {line}"),
        Some(line) => format!(" in {line}"),
        None => String::new(),
    };
    let report = stderr.find(&message).map_or("", |start| &stderr[start..]);
    let failure =
        CheckFailure::wrong(format!("{kind}{place}"), if shows_report { report } else { "" });
    Some(CheckFailure { is_leak: kind == LEAK, ..failure })
}
