//! Proves that a problem's inputs are valid, and that its probes get the answers they should.
//!
//! What passed is remembered by the contents of all that took part. What failed is tried again.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use rayon::prelude::*;

use crate::cache::{Cache, Key};
use crate::check::protocol::FeedbackFiles;
use crate::digest::Digester;
use crate::judge::Engine;
use crate::language::{BuildError, Builder};
use crate::model::{Case, Problem, ProblemError, Report, ToolExpectation};
use crate::runner::validation::{BuiltValidator, Validators, Validity};
use crate::runner::{CaseInput, CheckResult, PreparedProblem, ProblemTools, RunError};
use crate::sandbox::Spool;
use crate::text::open_case;

const MOST_LISTED: usize = 10;

/// One line of what is reported about a problem.
enum Remark {
    Fault(String),
    /// Something could not be checked.
    Doubt(String),
}

/// Adds to `report` at most one error for each problem, and a warning for what was not checked.
pub fn check(engine: &Engine, problems: &[PreparedProblem], report: &mut Report) {
    let has_work = |problem: &&PreparedProblem| {
        problem.authoring.shape.is_some()
            || !problem.authoring.validators.is_empty()
            || !problem.authoring.tool_tests.is_empty()
    };
    let problems: Vec<_> = problems.iter().filter(has_work).collect();
    let found: Vec<_> = engine.in_parallel(|| {
        problems.par_iter().map(|problem| examine(&engine.builder, problem)).collect()
    });
    for (problem, remarks) in problems.into_iter().zip(found) {
        let (mut faults, mut doubts) = (Vec::new(), Vec::new());
        for remark in remarks {
            match remark {
                Remark::Fault(line) => faults.push(line),
                Remark::Doubt(line) => doubts.push(line),
            }
        }
        let path = problem.info.path.display();
        if !doubts.is_empty() {
            report.warnings.push(format!("{path} is not fully validated:{}", list(&doubts)));
        }
        if !faults.is_empty() {
            let message = format!(
                "{path} fails validation; mend these files, or what judges them:{}",
                list(&faults)
            );
            let (problem, path) = (problem.info.id.clone(), problem.info.path.clone());
            report.errors.push(ProblemError { problem, path, message });
        }
    }
}

pub(super) fn list(lines: &[String]) -> String {
    let more = lines.len().checked_sub(MOST_LISTED).filter(|&more| more > 0);
    let more = more.map(|more| format!("and {more} more"));
    lines.iter().take(MOST_LISTED).chain(&more).flat_map(|line| ["\n  ", line]).collect()
}

fn examine(builder: &Builder, problem: &PreparedProblem) -> Vec<Remark> {
    let cases = problem.spec.cases.par_iter();
    let mut remarks: Vec<_> = cases.filter_map(|case| misfit(problem, case)).collect();
    match Validators::build(builder, problem) {
        Ok(validators) => {
            remarks.extend(validators.absent.iter().map(|(name, why)| {
                Remark::Doubt(format!("inputs were not validated by {name}: {why}"))
            }));
            remarks.extend(valid_inputs(&builder.cache, problem, &validators));
            remarks.extend(invalid_inputs(&builder.cache, problem, &validators));
        }
        Err(error) => remarks.push(Remark::Fault(error.to_string())),
    }
    remarks.extend(outputs(builder, problem));
    remarks
}

/// How an input breaks the shape, or else its group's bounds.
fn misfit(problem: &Problem, case: &Case) -> Option<Remark> {
    let (shape, name) = (problem.authoring.shape.as_ref()?, name_of(problem, case, &case.input));
    let input = match read(problem, case) {
        Ok(input) => input,
        Err(error) => return Some(Remark::Fault(format!("cannot read {name}: {error}"))),
    };
    let in_group = problem.authoring.shape_of(&case.group)?.validate(&input).err()?;
    Some(Remark::Fault(match shape.validate(&input) {
        Err(misfit) => format!("{name} does not fit the shape: {misfit}"),
        Ok(()) => format!("{name} is outside the bounds of group {}: {in_group}", case.group),
    }))
}

/// An input as programs get it.
pub(super) fn read(problem: &Problem, case: &Case) -> io::Result<Vec<u8>> {
    let mut input = Vec::new();
    open_case(&case.input, problem.spec.check.comparison.reads_raw())?.read_to_end(&mut input)?;
    Ok(input)
}

/// A file that was unpacked or generated has no path that its author would know.
pub(super) fn name_of(problem: &Problem, case: &Case, file: &Path) -> String {
    if file.starts_with(&problem.info.path) {
        file.display().to_string()
    } else {
        format!("case {}", case.name)
    }
}

fn contents(path: &Path) -> io::Result<Key> {
    Ok(Key::of("contents").file(path)?.finish())
}

/// The complaint of `test`, which is not run if it once had none. Without a key it always is.
fn unless_passed<T>(
    cache: &Cache,
    key: Option<Key>,
    test: impl FnOnce() -> Option<T>,
) -> Option<T> {
    if key.is_some_and(|key| cache.read_note(key).is_some()) {
        return None;
    }
    let complaint = test();
    if let (Some(key), None) = (key, &complaint) {
        cache.store_note(key, b"");
    }
    complaint
}

fn valid_inputs(cache: &Cache, problem: &Problem, validators: &Validators<'_>) -> Vec<Remark> {
    if validators.ready.is_empty() {
        return Vec::new();
    }
    let probes = problem
        .authoring
        .tool_tests
        .iter()
        .filter(|p| p.tests_input && p.expectation != ToolExpectation::InvalidInput);
    let cases: Vec<_> = problem.spec.cases.iter().chain(probes.map(|probe| &probe.case)).collect();
    let checks: Vec<(&Case, &BuiltValidator<'_>, Option<Key>)> = (cases.par_iter())
        .flat_map_iter(|&case| {
            let input = contents(&case.input).ok();
            let key = move |inspector: &BuiltValidator<'_>| inspector.key(input?, case).ok();
            validators.ready.iter().map(move |inspector| (case, inspector, key(inspector)))
        })
        .collect();

    // Each check takes the result of the first that has its key.
    let mut seen = HashMap::new();
    let firsts: Vec<_> = (checks.iter().enumerate())
        .map(|(at, (.., key))| key.map_or(at, |key| *seen.entry(key).or_insert(at)))
        .collect();
    let complaints: Vec<_> = (checks.par_iter().enumerate().with_max_len(1))
        .map(|(at, &(case, inspector, key))| {
            let test = || Some(inspector.check_case(case)).filter(|it| *it != Validity::Valid);
            (firsts[at] == at).then(|| unless_passed(cache, key, test)).flatten()
        })
        .collect();

    let remarks = checks.iter().zip(firsts).filter_map(|((case, inspector, _), first)| {
        let (name, validator) = (name_of(problem, case, &case.input), &inspector.validator.name);
        match complaints[first].as_ref()? {
            Validity::Valid => None,
            Validity::Unknown(why) => Some(Remark::Doubt(format!("{name}: {why}"))),
            Validity::Invalid { reason: words, .. } => {
                Some(Remark::Fault(format!("{name} is invalid, says {validator}: {words}")))
            }
        }
    });
    remarks.collect()
}

fn invalid_inputs(cache: &Cache, problem: &Problem, validators: &Validators<'_>) -> Vec<Remark> {
    let probes = problem
        .authoring
        .tool_tests
        .par_iter()
        .filter(|p| p.expectation == ToolExpectation::InvalidInput);
    let remarks = probes.filter_map(|probe| {
        let (case, input) = (&probe.case, contents(&probe.case.input).ok());
        let mut doubt = validators.absent.first().map(|(name, _)| format!("{name} was not asked"));
        for inspector in &validators.ready {
            let key = input.and_then(|input| inspector.key(input, case).ok());
            let key = key.map(|key| Key::of("invalid input").part(key).finish());
            let is_miss = |found: &Validity| !matches!(found, Validity::Invalid { .. });
            let test = || Some(inspector.check_uncleaned(case)).filter(is_miss);
            if let Validity::Unknown(why) = unless_passed(cache, key, test)? {
                doubt = Some(why);
            }
        }
        let name = name_of(problem, case, &case.input);
        let miss = format!("{name} must be invalid, but no validator rejects it");
        Some(match doubt {
            Some(why) => Remark::Doubt(format!("{miss}; {why}")),
            None => Remark::Fault(miss),
        })
    });
    remarks.collect()
}

fn outputs(builder: &Builder, problem: &PreparedProblem) -> Vec<Remark> {
    let probes = problem.authoring.tool_tests.iter().filter_map(|probe| match &probe.expectation {
        ToolExpectation::ValidInput | ToolExpectation::InvalidInput => None,
        ToolExpectation::AcceptedOutput(output) => Some((&probe.case, output, true)),
        ToolExpectation::RejectedOutput(output) => Some((&probe.case, output, false)),
    });
    let probes: Vec<_> = probes.collect();
    let untried = |why: &str| vec![Remark::Doubt(format!("the checker was not tested: {why}"))];
    if probes.is_empty() {
        return Vec::new();
    }
    let panel = match ProblemTools::build(builder, problem) {
        Ok(panel) => panel,
        Err(BuildError::NoToolchain(why)) => return untried(&why),
        Err(error) => return vec![Remark::Fault(error.to_string())],
    };
    if problem
        .spec
        .check
        .checker
        .as_ref()
        .is_some_and(|it| it.interactive && it.result_checker.is_none())
    {
        return untried("an interactor cannot judge a saved output");
    }
    let remarks = probes.into_par_iter().filter_map(|(case, output, is_right)| {
        let key = output_key(&panel, case, output, is_right).ok();
        let fault = unless_passed(&builder.cache, key, || match judge(&panel, case, output) {
            Ok(finding) if finding.accepted == is_right => None,
            Ok(CheckResult { accepted: true, .. }) => {
                Some("must be rejected, but is accepted".into())
            }
            Ok(CheckResult { difference, .. }) => {
                Some(format!("must be accepted, but is rejected: {}", difference.message))
            }
            Err(error) => Some(format!("cannot be checked: {error}")),
        })?;
        Some(Remark::Fault(format!("{} {fault}", name_of(problem, case, output))))
    });
    remarks.collect()
}

fn judge(panel: &ProblemTools<'_>, case: &Case, path: &Path) -> Result<CheckResult, RunError> {
    let mut output = Spool::default();
    let copied = File::open(path).and_then(|mut file| io::copy(&mut file, &mut output));
    copied.map_err(|error| RunError::File(path.to_owned(), error))?;
    panel.check(&CaseInput::of(panel.spec, case)?, &output, &mut FeedbackFiles::new())
}

fn output_key(
    panel: &ProblemTools<'_>,
    case: &Case,
    output: &Path,
    is_right: bool,
) -> io::Result<Key> {
    let programs: Vec<_> = panel.identities().collect();
    let digest =
        Digester::default().of(&(&panel.spec.check, panel.spec.case_inputs(case), is_right))?;
    Ok(Key::of("probed output")
        .part(format!("{programs:?}"))
        .part(digest.as_bytes())
        .file(output)?
        .finish())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::config::Config;
    use crate::language::Catalog;
    use crate::model::{Tool, ToolTest, Validator, ValidatorKind};
    use crate::sandbox::Sandbox;

    /// For problems with one probe, whose answer is `5`.
    struct Scene {
        folder: tempfile::TempDir,
        engine: Engine,
    }

    impl Scene {
        fn new() -> Self {
            let catalog = Catalog::new(&Config::default()).unwrap();
            let builder =
                Builder::new(catalog, Cache::temporary().unwrap(), Sandbox::unconfined(0));
            Self { folder: tempfile::tempdir().unwrap(), engine: Engine::new(builder, 1).unwrap() }
        }

        fn file(&self, name: &str, text: &str) -> std::path::PathBuf {
            let path = self.folder.path().join(name);
            fs::write(&path, text).unwrap();
            path
        }

        fn probe(&self, expectation: ToolExpectation, validators: Vec<Validator>) -> Report {
            let (input, answer) = (self.file("in", "2 3\n"), self.file("ans", "5\n"));
            let probes = vec![ToolTest {
                case: Case { input, answer, ..Case::default() },
                expectation,
                tests_input: true,
            }];
            let path = self.folder.path().to_owned();
            let mut report = Report::default();
            let mut problem = Problem::default();
            problem.info.path = path;
            problem.authoring.tool_tests = probes;
            problem.authoring.validators = validators;
            let problem = PreparedProblem::new(problem, &self.engine.builder.sandbox);
            check(&self.engine, &[problem], &mut report);
            report
        }
    }

    #[test]
    fn an_output_must_get_its_verdict_whatever_passed_before() {
        let scene = Scene::new();
        let fault = |expect: fn(_) -> ToolExpectation, output| {
            let mut report = scene.probe(expect(scene.file("out", output)), Vec::new());
            report.errors.pop().map(|error| error.message).unwrap_or_default()
        };
        assert_eq!(fault(ToolExpectation::AcceptedOutput, "5"), "");
        assert_eq!(fault(ToolExpectation::RejectedOutput, "6"), "");
        assert!(fault(ToolExpectation::RejectedOutput, "5").contains("out must be rejected"));
        assert!(fault(ToolExpectation::AcceptedOutput, "6").contains("expected 5, got 6"));
    }

    #[test]
    fn an_invalid_input_that_nobody_rejects_is_an_error_unless_a_validator_could_not_run() {
        let scene = Scene::new();
        let report = scene.probe(ToolExpectation::InvalidInput, Vec::new());
        assert!(report.errors[0].message.contains("in must be invalid"));

        let tool = Tool::at(scene.file("v.viva", ""));
        let viva = Validator { name: "v.viva".into(), tool, kind: ValidatorKind::Viva };
        let report = scene.probe(ToolExpectation::InvalidInput, vec![viva]);
        assert_eq!(report.errors, []);
        assert!(report.warnings[0].contains("not validated by v.viva"));
    }
}
