//! Learns which unit tests a problem has, by running them all on its reference, and makes them its cases.
//!
//! The list is kept in the cache. A test that is skipped in this run is no case.

use std::path::Path;

use super::error::PrepareError;
use crate::cache::Key;
use crate::language::{BuildRequest, Builder, Framework, SourceFile, TestFiles};
use crate::model::{Limits, ListedTest, Problem, Submission, Suite, TestRules};
use crate::problem::add_tests;
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools, Status};

/// The listing may take this many times the time limit for each test. A slow reference is for `verify`
/// to report.
const LISTING_TIME_FACTOR: u32 = 5;

pub fn list_tests(
    builder: &Builder,
    problem: &mut Problem,
    mut rules: TestRules,
) -> Result<(), PrepareError> {
    let framework = settle_suite(builder, problem)?;
    let files = TestFiles::read(suite_of(problem), framework)?;
    let mut tests = std::mem::take(&mut rules.stated_tests);
    if tests.is_empty() {
        tests = run_reference(builder, problem, &files)?;
    } else {
        for test in &mut tests {
            test.bodies = files.bodies_of(&test.id, None);
        }
    }
    add_tests(problem, tests, &rules).map_err(PrepareError::Suite)?;

    let warning = check_public_part(builder, problem, &files);
    problem.info.warnings.extend(warning);
    Ok(())
}

/// Returns a warning if a public test cannot be run without the hidden ones. Students would then not
/// see why it fails.
fn check_public_part(builder: &Builder, problem: &Problem, files: &TestFiles) -> Option<String> {
    let suite = suite_of(problem);
    let kept = files.public_part(suite).tests;
    if let Some(lost) = suite.tests.iter().find(|test| test.is_public && !kept.contains(test)) {
        return Some(format!(
            "{} has hidden tests that cannot be told apart from its public ones, so students will not see why those fail; give each kind a file of its own",
            problem.info.path.join(lost.file()).display()
        ));
    }
    if kept.is_empty() || !suite.has_hidden_tests() {
        return None;
    }

    let prepared = PreparedProblem::new(problem.clone(), &builder.sandbox);
    let request = BuildRequest::for_problem(problem.authoring.reference.as_ref()?, &prepared);
    let warning = format!(
        "the reference of {} does not pass the public tests with the public files alone; if those need more, list it as `public_files` under [tests]",
        problem.info.path.display()
    );
    let Ok(program) = builder.build(BuildRequest { is_public_only: true, ..request }).program
    else {
        return Some(warning);
    };
    let key = Key::of("public tests pass").part(program.identity()?).finish();
    if builder.cache.read_note(key).is_none() {
        let tools = ProblemTools::build(builder, &prepared).ok()?;
        let ids: Vec<_> = kept.iter().map(|test| test.id.as_str()).collect();
        let (outcomes, _) = CaseRunner::new(&tools, program).run_tests(&ids);
        if !outcomes.iter().all(|outcome| outcome.has_passed) {
            return Some(warning);
        }
        builder.cache.store_note(key, b"yes");
    }
    None
}

fn suite_of(problem: &Problem) -> &Suite {
    problem.spec.build.suite.as_ref().expect("a problem with pending tests has a suite")
}

/// Settles the suite's framework and the problem's languages. A file of the suite that has the name of
/// the solution only shows where that belongs. It may be the teacher's own, so students never get it.
fn settle_suite<'a>(
    builder: &'a Builder,
    problem: &mut Problem,
) -> Result<Framework<'a>, PrepareError> {
    let catalog = &builder.catalog;
    let mut suite = suite_of(problem).clone();
    let files = TestFiles::read_unconverted(&suite)?;
    let decoded: Vec<_> = files.iter().map(SourceFile::decoded).collect();
    if suite.framework.is_empty() {
        let detected = catalog.detect_framework(&decoded, suite.solution[0].as_ref());
        detected.map_err(PrepareError::Suite)?.name.clone_into(&mut suite.framework);
    }
    let framework = catalog
        .framework(&suite.framework, &problem.spec.build, None)
        .map_err(PrepareError::Suite)?;

    for path in &mut suite.solution {
        let is_stub =
            |file: &&SourceFile| file.name.ends_with(&*path) && !framework.may_hold_tests(file);
        if let Some(stub) = decoded.iter().find(is_stub) {
            *path = stub.name.display().to_string();
            suite.files.retain(|file| file.name != stub.name);
        } else if decoded.iter().any(|file| file.name == Path::new(path)) {
            return Err(PrepareError::Suite(format!(
                "{path} is both the solution and a file of tests; move the tests to a file of their own"
            )));
        }
    }

    let build = &mut problem.spec.build;
    if build.languages.is_empty() {
        let language = catalog.of_file(suite.solution[0].as_ref()).unwrap_or(framework.language);
        build.languages.push(language.id.clone());
    }
    build.suite = Some(suite);
    Ok(framework)
}

fn run_reference(
    builder: &Builder,
    problem: &Problem,
    files: &TestFiles,
) -> Result<Vec<ListedTest>, PrepareError> {
    let reference: &Submission =
        problem.authoring.reference.as_ref().expect("the loader requires one");
    let failure = |cause: String| {
        PrepareError::Suite(format!(
            "cannot list the tests with the reference {reference}: {cause}"
        ))
    };
    let prepared = PreparedProblem::new(problem.clone(), &builder.sandbox);
    let build = builder.build(BuildRequest::for_problem(reference, &prepared));
    let program = build.program.map_err(|error| failure(error.to_string()))?;

    let mut key = Key::of("list of tests");
    key.part(program.identity().unwrap_or_default()).part([suite_of(problem).runs_skipped.into()]);
    let key = key.finish();
    if let Some(tests) =
        builder.cache.read_note(key).and_then(|note| serde_json::from_slice(&note).ok())
    {
        return Ok(tests);
    }

    let tools = ProblemTools::build(builder, &prepared)?;
    let mut runner = CaseRunner::new(&tools, program);
    runner.limits = Limits { time: runner.limits.time * LISTING_TIME_FACTOR, ..runner.limits };
    let mut tests = Vec::<ListedTest>::new();
    for test in runner.list_tests().map_err(failure)? {
        if test.status != Some(Status::Skip) {
            let bodies = files.bodies_of(&test.id, test.lines);
            tests.push(ListedTest {
                has_generated_name: !files.spell_out(&test.id),
                id: test.id,
                points: test.points,
                is_public: test.is_public,
                bodies,
                command: None,
            });
        }
    }
    if tests.is_empty() {
        let name = files.framework.name;
        return Err(failure(format!(
            "{name} finds no test that is not skipped; check `files` and `framework` under [tests]"
        )));
    }
    builder.cache.store_note(key, &serde_json::to_vec(&tests).expect("a list is plain data"));
    Ok(tests)
}
