//! Loads a problem that is judged by unit tests.
//!
//! The suite is first read as another tool has laid it out (`exercism`, `classroom`, `gradescope`), if
//! one has. `[tests]` in problem.toml then replaces whatever it states. Loading runs nothing, so most
//! suites have no cases until `prepare` has listed their tests, and `scoring` has made cases of those.

mod classroom;
mod exercism;
mod gradescope;
mod scoring;

use std::path::Path;

use regex::Regex;

use super::files::only_files_under;
use super::layout::{self, SuiteLayout};
use super::manifest::Manifest;
use super::suite_source::{SuiteSource, is_named_like_test};
use super::{
    Folder, LoadError, Location, Notes, Result, is_header, is_source, solutions, statements,
};
use crate::model::{
    COMMAND_FRAMEWORK, Check, ListedTest, OutputMatch, Problem, Statement, Submission, Suite,
    SuppliedFile, TestRules,
};
pub use scoring::add_tests;

pub fn has_known_layout(folder: &Folder) -> bool {
    layout::suite_layout(folder).is_some() && !folder.has_any(&[layout::CASES])
}

pub fn load(location: &Location, manifest: &Manifest<'_>, notes: &mut Notes) -> Result<Problem> {
    let folder = manifest.folder;
    let invalid = |cause: &str| LoadError::invalid(&location.path, cause);
    if folder.has_any(&[layout::CASES]) {
        return Err(invalid(
            "it has both cases/ and [tests]; make two problems, or write the cases as [[tests.commands]]",
        ));
    }
    let mut source = match layout::suite_layout(folder) {
        Some(SuiteLayout::Exercism) => exercism::read(folder)?,
        Some(SuiteLayout::Classroom) => classroom::read(folder, notes)?,
        Some(SuiteLayout::Gradescope) => gradescope::read(folder)?,
        None => with_usual_files(folder)?,
    };
    manifest.apply_tests_table(&mut source)?;
    let rules = manifest.test_rules(source.is_public_by_default)?;

    let mut problem = manifest.problem_without_cases(location)?;
    statements::add(&mut problem.info, manifest)?;
    solutions::read_into(&mut problem.authoring, folder, notes)?;
    add_defaults(&mut problem, &source, manifest);

    let SuiteSource { mut suite, mut tests, .. } = source;
    if let Some(Submission::Path(reference)) = &problem.authoring.reference {
        suite.files.retain(|file| !file.path.starts_with(reference));
        if suite.solution.is_empty() {
            suite.solution = code_names(reference)?;
        }
    }
    if let Some(stem) = suite.solution.first().and_then(|path| Path::new(path).file_stem()) {
        add_alias(&mut problem, &stem.to_string_lossy());
    }
    complete_commands(&mut suite, &mut tests, &rules).map_err(|cause| invalid(&cause))?;
    if suite.framework != COMMAND_FRAMEWORK {
        if suite.files.is_empty() {
            return Err(invalid(
                "no tests were found; name them under [tests], as in `files = [\"tests\"]`",
            ));
        }
        if suite.solution.is_empty() || (tests.is_empty() && problem.authoring.reference.is_none())
        {
            return Err(invalid(
                "the tests are listed by running them on a right solution; name one as `reference` in problem.toml",
            ));
        }
    }

    let is_listed = suite.framework == COMMAND_FRAMEWORK;
    problem.spec.build.suite = Some(suite);
    if is_listed {
        add_tests(&mut problem, tests, &rules).map_err(|cause| invalid(&cause))?;
    } else {
        problem.authoring.pending_tests = Some(TestRules { stated_tests: tests, ..rules });
    }
    Ok(problem)
}

/// Takes for the suite all that is named like tests, such as `tests/` and `stack_test.py`.
fn with_usual_files(folder: &Folder) -> Result<SuiteSource> {
    let mut source = SuiteSource::default();
    for entry in folder.entries.iter().filter(|entry| is_named_like_test(entry.lower_name.as_ref()))
    {
        for SuppliedFile { name, path } in only_files_under(&entry.path)? {
            let name = entry.path.file_name().into_iter().chain(&name).collect();
            source.suite.files.push(SuppliedFile { name, path });
        }
    }
    Ok(source)
}

/// Gives a problem what its suite's layout says, where problem.toml is silent.
fn add_defaults(problem: &mut Problem, source: &SuiteSource, manifest: &Manifest<'_>) {
    let Problem { info, spec, authoring } = problem;
    if authoring.reference.is_none() {
        let accepted = authoring.model_solution().map(|solution| solution.submission);
        authoring.reference = source.reference.clone().map(Submission::Path).or(accepted);
    }
    if info.statements.is_empty() {
        let statement = source.statement.clone();
        info.statements.extend(statement.map(|path| Statement { language: None, path }));
    }
    info.templates.all.clone_from(&source.stub);
    if let Some(limits) = source.limits {
        if manifest.keys.time_limit.is_none() {
            spec.run.limits.time = limits.time;
        }
        if manifest.keys.memory_limit.is_none() {
            spec.run.limits.memory = limits.memory;
        }
    }
}

/// Lets `grade` match a student's file to the problem by the name that the tests expect, unless every
/// problem could have a file of that name.
fn add_alias(problem: &mut Problem, stem: &str) {
    if !["main", "lib", "solution", "index"].contains(&&*stem.to_lowercase()) {
        problem.info.aliases.push(stem.to_owned());
    }
}

/// Returns the names of a reference's sources, and then those of its headers.
fn code_names(reference: &Path) -> Result<Vec<String>> {
    if !reference.is_dir() {
        return Ok(Vec::from_iter(reference.file_name().map(|name| name.display().to_string())));
    }
    let mut names: Vec<_> =
        only_files_under(reference)?.into_iter().map(|file| file.name).collect();
    names.retain(|name| is_source(name) || is_header(name));
    names.sort_by_key(|name| is_header(name));
    Ok(names.iter().map(|name| name.display().to_string()).collect())
}

/// Checks the tests that are commands, and gives each the set-up of those before it.
fn complete_commands(
    suite: &mut Suite,
    tests: &mut [ListedTest],
    rules: &TestRules,
) -> Result<(), String> {
    let has_commands = tests.iter().any(|test| test.command.is_some());
    if has_commands && suite.framework.is_empty() {
        suite.framework = COMMAND_FRAMEWORK.to_owned();
    }
    if has_commands != (suite.framework == COMMAND_FRAMEWORK) {
        return Err(
            "the framework `command` goes with [[tests.commands]] tables; give both or neither"
                .into(),
        );
    }
    if has_commands
        && rules.checks.iter().any(|rule| matches!(rule.check, Check::Memory | Check::Warnings))
    {
        return Err("commands build for themselves, so Tribunal cannot check memory or warnings; add the flags to a command instead".into());
    }

    let mut setups = Vec::new();
    for ListedTest { id, command, .. } in tests {
        let Some(command) = command else { continue };
        if command.comparison == OutputMatch::Regex && Regex::new(&command.output).is_err() {
            return Err(format!(
                "the output of test `{id}` is not a regular expression that can be used; write it without look-around and backreferences"
            ));
        }
        command.earlier_setups =
            setups.iter().filter(|setup| **setup != command.setup).cloned().collect();
        if !command.setup.is_empty() && !setups.contains(&command.setup) {
            setups.push(command.setup.clone());
        }
    }
    Ok(())
}
