//! Makes a problem of a bank's folder, or says why it cannot be judged reliably.

use std::time::Duration;

use super::files::Files;
use super::metadata::Metadata;
use crate::model::{
    Case, CaseOrigin, CaseRecipe, Checker, CheckerProtocol, ComparisonMode, GeneratorCall,
    GivenInput, GivenSource, Limits, PackageCheckerRules, PerLanguage, Problem, ProblemFormat,
    Statement, Tool, Validator, ValidatorKind,
};
use crate::problem::{Folder, LoadError, Location, Result, testlib};
use crate::units::ByteSize;

/// GCC 11 and Clang 13 know C++23 only by this name.
const CPP_STANDARD: &str = "-std=gnu++2b";
/// Most solutions were written for this, and some mean something else since. `cin >> array`, for one, now
/// stops short of the array's end.
const ORIGINAL_CPP_STANDARD: &str = "-std=gnu++17";
const CHECKER_TIME: Duration = Duration::from_secs(20);
const CHECKER_MEMORY: ByteSize = ByteSize::mib(1024);

pub fn load(location: &Location, folder: &Folder) -> Result<Problem> {
    let metadata = Metadata::read(folder)?;
    let mut files = Files::of(folder, &metadata, testlib::find(&folder.path));
    if metadata.output_only {
        let name = "no-input".to_owned();
        files.given =
            vec![GivenInput { name, source: GivenSource::Empty, answer: None, is_sample: false }];
    }
    if let Some(reason) = why_not_offered(&files, &metadata) {
        return Err(LoadError::NotOffered(location.path.clone(), reason));
    }

    let mut problem = location.new_problem(metadata.title.as_deref());
    let Problem { info, spec, authoring } = &mut problem;
    info.format = ProblemFormat::Bank;
    info.link.clone_from(&metadata.external_link);
    info.case_origin = Some(CaseOrigin::Pending);
    info.statements.extend(files.statement.map(|path| Statement { language: None, path }));

    spec.run = metadata.run_spec(&info.id);
    spec.build.flags.by_id.insert("cpp".to_owned(), vec![CPP_STANDARD.to_owned()]);
    // The original judge offers both, and a program that is meant for PyPy is often too slow without it.
    spec.build.prefers.insert("python".to_owned(), "pypy".to_owned());
    spec.check.comparison.mode = ComparisonMode::Tokens;
    spec.check.checker = files.checker.map(checker);
    spec.cases = files.given.iter().filter_map(answered_sample).collect();
    spec.scoring.root = CaseRecipe::scoring(spec.cases.iter().map(|case| case.group.as_str()));

    let mut calls = files.generators.iter().map(|tool| GeneratorCall {
        generator: tool.clone(),
        args: Vec::new(),
        files: Vec::new(),
        output: None,
    });
    authoring.generator = calls.next();
    authoring.further_generators = calls.collect();
    authoring.validators.extend(files.validator.map(|tool| Validator {
        name: "validator.cpp".to_owned(),
        tool,
        kind: ValidatorKind::Testlib,
    }));
    authoring.solutions = [files.right.as_slice(), &files.rejected].concat();
    let original_flags = authoring.original_flags.insert(PerLanguage::default());
    original_flags.by_id.insert("cpp".to_owned(), vec![ORIGINAL_CPP_STANDARD.to_owned()]);
    authoring.judging_needs_solutions = true;
    authoring.pending_cases = Some(Box::new(CaseRecipe {
        given: files.given,
        generators: files.generators,
        solutions: files.right,
        run: spec.run.clone(),
    }));
    Ok(problem)
}

fn why_not_offered(files: &Files, metadata: &Metadata) -> Option<&'static str> {
    if files.right.is_empty() {
        Some("the bank has no right solution to give its answers")
    } else if metadata.is_special_judge && files.checker.is_none() {
        Some("several outputs can be right, and the bank has no checker for it")
    } else if files.given.is_empty() && files.generators.is_empty() {
        Some("the bank has no input and no generator for it")
    } else {
        None
    }
}

fn checker(program: Tool) -> Checker {
    Checker {
        program,
        protocol: CheckerProtocol::Testlib,
        interactive: false,
        passes: 1,
        args: Vec::new(),
        score_unit: None,
        result_checker: None,
        limits: Limits { time: CHECKER_TIME, memory: CHECKER_MEMORY, ..Limits::default() },
        // Many of the bank's checkers reject a space at the end of a line, which its own judge removes.
        package_rules: Some(PackageCheckerRules {
            trims_outputs: true,
            ..PackageCheckerRules::default()
        }),
    }
}

/// Returns the case of a sample that has its answer, and so can be shown before the others are made.
fn answered_sample(given: &GivenInput) -> Option<Case> {
    if !given.is_sample {
        return None;
    }
    let GivenSource::File(input) = &given.source else { return None };
    Some(CaseRecipe::case(CaseRecipe::SAMPLE, &given.name, input.clone(), given.answer.clone()?))
}
