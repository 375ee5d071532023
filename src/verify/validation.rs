//! Checks that a problem's inputs are valid, and that its validators and its checker pass the
//! tests that the problem ships for them ([`ToolTest`]).
//!
//! A check that passes is remembered in the cache, under a key made of its programs, files and
//! settings, and is not run again. A check that fails is run every time.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::messages::{file_name, indented_list, input_name};
use crate::cache::Key;
use crate::check::protocol::FeedbackFiles;
use crate::digest::Digester;
use crate::judge::Engine;
use crate::language::{BuildError, Builder, Program};
use crate::model::{Case, JudgeSpec, Report, ToolExpectation, ToolTest};
use crate::runner::validation::{Validators, Validity};
use crate::runner::{CaseInput, CheckResult, PreparedProblem, ProblemTools, RunError, file_error};
use crate::sandbox::Spool;
use crate::text::open_case;

/// One line of what is reported about a problem.
enum Finding {
    /// A check failed.
    Failed(String),
    /// A check could not be made.
    Unchecked(String),
}

/// A saved output that the checker must accept or reject.
struct OutputTest<'a> {
    case: &'a Case,
    output: &'a Path,
    must_accept: bool,
}

/// The validation of one problem.
struct Validation<'a> {
    builder: &'a Builder,
    problem: &'a PreparedProblem,
}

/// Adds to `report`, for each problem, one error that lists the checks which failed and one warning
/// that lists those which could not be made, if there are any.
pub fn check(engine: &Engine, problems: &[&PreparedProblem], report: &mut Report) {
    let validate = |&problem| Validation { builder: &engine.builder, problem }.run();
    let findings: Vec<_> = engine.in_parallel(|| problems.par_iter().map(validate).collect());
    for (problem, findings) in problems.iter().zip(findings) {
        let mut failed = Vec::new();
        let mut unchecked = Vec::new();
        for finding in findings {
            match finding {
                Finding::Failed(line) => failed.push(line),
                Finding::Unchecked(line) => unchecked.push(line),
            }
        }

        let path = problem.info.path.display();
        if !unchecked.is_empty() {
            let list = indented_list(&unchecked);
            report.warnings.push(format!("{path} is not fully validated:{list}"));
        }
        if !failed.is_empty() {
            report.errors.push(problem.error(format!(
                "{path} fails validation; mend these files, or what judges them:{}",
                indented_list(&failed)
            )));
        }
    }
}

/// Reads a case's input as programs get it.
pub fn read_input(spec: &JudgeSpec, case: &Case) -> io::Result<Vec<u8>> {
    let mut input = Vec::new();
    open_case(&case.input, spec.check.comparison.reads_raw())?.read_to_end(&mut input)?;
    Ok(input)
}

impl Validation<'_> {
    fn run(&self) -> Vec<Finding> {
        let cases = Vec::from_iter(self.problem.spec.input_cases()).into_par_iter();
        let mut findings: Vec<_> =
            cases.filter_map(|case| self.shape_error(case)).map(Finding::Failed).collect();

        match Validators::build(self.builder, self.problem) {
            Ok(validators) => {
                for (name, reason) in &validators.absent {
                    let line = format!("inputs were not validated by {name}: {reason}");
                    findings.push(Finding::Unchecked(line));
                }
                findings.extend(self.check_valid_inputs(&validators));
                let tests = self.problem.authoring.tool_tests.par_iter();
                let invalid =
                    tests.filter(|test| test.expectation == ToolExpectation::InvalidInput);
                findings.par_extend(
                    invalid.filter_map(|test| self.check_invalid_input(&validators, &test.case)),
                );
            }
            Err(error) => findings.push(Finding::Failed(error.to_string())),
        }
        findings.extend(self.check_outputs());
        findings
    }

    /// Says how an input breaks the problem's shape, or else the bounds of its group.
    fn shape_error(&self, case: &Case) -> Option<String> {
        let authoring = &self.problem.authoring;
        let shape = authoring.shape.as_ref()?;
        let name = input_name(self.problem, case);
        let input = match read_input(&self.problem.spec, case) {
            Ok(input) => input,
            Err(error) => return Some(format!("cannot read {name}: {error}")),
        };
        // The group's shape is the narrower one, so an input that fits it fits both.
        let group_error = authoring.shape_of(&case.group)?.validate(&input).err()?;
        Some(match shape.validate(&input) {
            Err(error) => format!("{name} does not fit the shape: {error}"),
            Ok(()) => {
                format!("{name} is outside the bounds of group {}: {group_error}", case.group)
            }
        })
    }

    /// Runs every validator on every input that must be valid.
    fn check_valid_inputs(&self, validators: &Validators) -> Vec<Finding> {
        if validators.ready.is_empty() {
            return Vec::new();
        }
        let mut cases = Vec::from_iter(self.problem.spec.input_cases());
        for test in &self.problem.authoring.tool_tests {
            if test.tests_input && test.expectation != ToolExpectation::InvalidInput {
                cases.push(&test.case);
            }
        }
        // A check is a case, a validator, and the key under which the cache remembers a pass.
        let checks = cases.into_par_iter().flat_map_iter(|case| {
            let input_key = contents_key(&case.input);
            validators.ready.iter().map(move |validator| {
                (case, validator, input_key.and_then(|input| validator.key(input, case).ok()))
            })
        });
        let checks: Vec<_> = checks.collect();

        // Checks with equal keys, such as those of equal inputs, share one run.
        let validity_by_key: HashMap<_, _> =
            checks.iter().filter_map(|&(.., key)| Some((key?, OnceLock::new()))).collect();
        let findings = checks.into_par_iter().with_max_len(1).filter_map(|(case, built, key)| {
            let run = || {
                if self.has_passed(key) {
                    return Validity::Valid;
                }
                let validity = built.check_case(case);
                if validity == Validity::Valid {
                    self.record_pass(key);
                }
                validity
            };
            let validity = match key {
                Some(key) => validity_by_key[&key].get_or_init(run),
                None => &run(),
            };
            let name = input_name(self.problem, case);
            match validity {
                Validity::Valid => None,
                Validity::Unknown(reason) => Some(Finding::Unchecked(format!("{name}: {reason}"))),
                Validity::Invalid { reason, .. } => Some(Finding::Failed(format!(
                    "{name} is invalid, says {}: {reason}",
                    built.validator.name
                ))),
            }
        });
        findings.collect()
    }

    /// Checks that at least one validator rejects an input that must be invalid.
    fn check_invalid_input(&self, validators: &Validators, case: &Case) -> Option<Finding> {
        let input_key = contents_key(&case.input);
        let mut uncertainty =
            validators.absent.first().map(|(name, _)| format!("{name} was not asked"));
        if self.problem.authoring.validators.is_empty() {
            uncertainty = Some("the problem has no input validator".to_owned());
        }
        for validator in &validators.ready {
            let key = input_key.and_then(|input| validator.key(input, case).ok());
            let key = key.map(|key| Key::of("invalid input").part(key).finish());
            if self.has_passed(key) {
                return None;
            }
            match validator.check_uncleaned(case) {
                Validity::Invalid { .. } => {
                    self.record_pass(key);
                    return None;
                }
                Validity::Unknown(reason) => uncertainty = Some(reason),
                Validity::Valid => {}
            }
        }
        let name = input_name(self.problem, case);
        let line = format!("{name} must be invalid, but no validator rejects it");
        Some(match uncertainty {
            Some(reason) => Finding::Unchecked(format!("{line}; {reason}")),
            None => Finding::Failed(line),
        })
    }

    /// Runs the checker on the saved outputs that it must accept or reject.
    fn check_outputs(&self) -> Vec<Finding> {
        let mut tests = Vec::new();
        for ToolTest { case, expectation, .. } in &self.problem.authoring.tool_tests {
            match expectation {
                ToolExpectation::AcceptedOutput(output) => {
                    tests.push(OutputTest { case, output, must_accept: true })
                }
                ToolExpectation::RejectedOutput(output) => {
                    tests.push(OutputTest { case, output, must_accept: false })
                }
                _ => {}
            }
        }
        if tests.is_empty() {
            return Vec::new();
        }

        let untested = |reason: &str| {
            vec![Finding::Unchecked(format!("the checker was not tested: {reason}"))]
        };
        let tools = match ProblemTools::build(self.builder, self.problem) {
            Ok(tools) => tools,
            Err(BuildError::NoToolchain(reason)) => return untested(&reason),
            Err(error) => return vec![Finding::Failed(error.to_string())],
        };
        if let Some(checker) = &tools.spec.check.checker
            && checker.interactive
            && checker.result_checker.is_none()
        {
            return untested("an interactor cannot judge a saved output");
        }

        let author = self.author_of_outputs();
        let author = author.as_ref();
        let findings =
            tests.into_par_iter().filter_map(|OutputTest { case, output, must_accept }| {
                let key = output_key(&tools, author, case, output, must_accept).ok();
                if self.has_passed(key) {
                    return None;
                }
                let error = match run_checker(&tools, author, case, output) {
                    Ok(result) if result.accepted == must_accept => {
                        self.record_pass(key);
                        return None;
                    }
                    Ok(result) if must_accept => {
                        format!("must be accepted, but is rejected: {}", result.difference.message)
                    }
                    Ok(_) => "must be rejected, but is accepted".to_owned(),
                    Err(error) => format!("cannot be checked: {error}"),
                };
                Some(Finding::Failed(format!("{} {error}", file_name(self.problem, case, output))))
            });
        findings.collect()
    }

    /// Returns the program that saved outputs are said to come from, if the checker reads a
    /// submission's files. That is the model solution, whose files the checker must accept.
    fn author_of_outputs(&self) -> Option<Program<'_>> {
        let checker = self.problem.spec.check.checker.as_ref()?;
        if !checker.sees_submission() {
            return None;
        }
        let solution = self.problem.authoring.model_solution()?;
        self.builder.build_solution(self.problem, &solution).program.ok()
    }

    /// Whether the check with this key has passed before. A check has no key if one of its files
    /// cannot be read.
    fn has_passed(&self, key: Option<Key>) -> bool {
        key.is_some_and(|key| self.builder.cache.read_note(key).is_some())
    }

    fn record_pass(&self, key: Option<Key>) {
        if let Some(key) = key {
            self.builder.cache.store_note(key, b"");
        }
    }
}

fn run_checker(
    tools: &ProblemTools,
    author: Option<&Program>,
    case: &Case,
    path: &Path,
) -> Result<CheckResult, RunError> {
    let mut output = Spool::default();
    File::open(path)
        .and_then(|mut file| io::copy(&mut file, &mut output))
        .map_err(file_error(path))?;
    let mut input = CaseInput::of(tools.spec, case)?;
    if let Some(author) = author {
        input = input.given_to(author);
    }
    tools.check(&input, &output, &mut FeedbackFiles::new())
}

/// Returns a key for a file's contents, unless the file cannot be read.
fn contents_key(path: &Path) -> Option<Key> {
    Some(Key::of("contents").file(path).ok()?.finish())
}

/// Returns the key of the check that a saved output is accepted, or that it is rejected.
fn output_key(
    tools: &ProblemTools,
    author: Option<&Program>,
    case: &Case,
    output: &Path,
    must_accept: bool,
) -> io::Result<Key> {
    let programs = Vec::from_iter(tools.identities().chain(author.map(Program::identity)));
    let inputs = (&tools.spec.check, tools.spec.case_inputs(case), must_accept);
    let mut key = Key::of("probed output");
    key.part(format!("{programs:?}")).part(Digester::default().of(&inputs)?.as_bytes());
    Ok(key.file(output)?.finish())
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::PathBuf;

    use super::*;
    use crate::cache::Cache;
    use crate::config::Config;
    use crate::language::Catalog;
    use crate::model::{Problem, Tool, Validator, ValidatorKind};
    use crate::sandbox::Sandbox;

    /// A folder and a cache that last over several validations.
    struct Fixture {
        folder: tempfile::TempDir,
        engine: Engine,
    }

    impl Fixture {
        fn new() -> Self {
            let catalog = Catalog::new(&Config::default()).unwrap();
            let builder =
                Builder::new(catalog, Cache::temporary().unwrap(), Sandbox::without_isolation(0));
            Self { folder: tempfile::tempdir().unwrap(), engine: Engine::new(builder, 1).unwrap() }
        }

        fn file(&self, name: &str, text: &str) -> PathBuf {
            let path = self.folder.path().join(name);
            fs::write(&path, text).unwrap();
            path
        }

        /// Validates a problem with one tool test, whose answer is `5`.
        fn validate(&self, expectation: ToolExpectation, validators: Vec<Validator>) -> Report {
            let input = self.file("in", "2 3\n");
            let answer = self.file("ans", "5\n");
            let case = Case { input, answer, ..Case::default() };
            let mut problem = Problem::default();
            problem.info.path = self.folder.path().to_owned();
            problem.authoring.tool_tests = vec![ToolTest { case, expectation, tests_input: true }];
            problem.authoring.validators = validators;
            let problem = PreparedProblem::new(problem, &self.engine.builder.sandbox);

            let mut report = Report::default();
            check(&self.engine, &[&problem], &mut report);
            report
        }
    }

    #[test]
    fn an_output_must_get_its_verdict_whatever_passed_before() {
        let fixture = Fixture::new();
        let error = |expect: fn(_) -> ToolExpectation, output| {
            let mut report = fixture.validate(expect(fixture.file("out", output)), Vec::new());
            report.errors.pop().map(|error| error.message).unwrap_or_default()
        };
        assert_eq!(error(ToolExpectation::AcceptedOutput, "5"), "");
        assert_eq!(error(ToolExpectation::RejectedOutput, "6"), "");
        assert!(error(ToolExpectation::RejectedOutput, "5").contains("out must be rejected"));
        assert!(error(ToolExpectation::AcceptedOutput, "6").contains("expected 5, got 6"));
    }

    #[test]
    fn an_invalid_input_is_only_a_warning_if_there_is_no_validator() {
        let report = Fixture::new().validate(ToolExpectation::InvalidInput, Vec::new());
        assert_eq!(report.errors, []);
        assert!(report.warnings[0].contains("has no input validator"));
    }

    #[test]
    fn an_invalid_input_is_only_a_warning_if_a_validator_could_not_run() {
        let fixture = Fixture::new();
        let tool = Tool::at(fixture.file("v.viva", ""));
        let viva = Validator { name: "v.viva".into(), tool, kind: ValidatorKind::Viva };
        let report = fixture.validate(ToolExpectation::InvalidInput, vec![viva]);
        assert_eq!(report.errors, []);
        assert!(report.warnings[0].contains("not validated by v.viva"));
    }
}
