//! Assembles a problem from `problem.xml`, the descriptor of a Polygon package.
//!
//! The order of the steps matters: groups need the cases and the checker, and solutions need the
//! groups. Polygon keeps tests in named *testsets*, of which only one is judged.

use std::path::PathBuf;
use std::time::Duration;

use super::{
    Element, Resources, TESTSET, cases, descriptor, groups, programs, solutions, statements,
};
use crate::model::{Limits, Problem, ProblemFormat, TimeLimitRules};
use crate::problem::{Folder, LoadError, Location, Notes, Result, layout};
use crate::units::{ByteSize, MAX_DURATION, MAX_SIZE};

/// Polygon warns if a right solution takes over half the time limit, or a slow one under twice it.
const TIME_LIMIT_RULES: TimeLimitRules =
    TimeLimitRules { factor: 2.0, margin: 2.0, step: None, scale: 1.0 };
/// Polygon has no limit on output, so this one is generous.
const OUTPUT_LIMIT: ByteSize = ByteSize::mib(256);

/// Whether `name` is what Polygon calls a download of the problem, such as `sum-7$linux` for `sum`.
pub fn is_download_of(name: &str, short_name: &str) -> bool {
    let name = name.split_once('$').map_or(name, |(name, _platform)| name);
    name.rsplit_once('-')
        .is_some_and(|(stem, revision)| stem == short_name && revision.parse::<u32>().is_ok())
}

pub fn load(location: &Location, folder: &Folder, notes: &mut Notes) -> Result<Problem> {
    let entry = folder.named(&layout::POLYGON_MANIFESTS).next().filter(|entry| entry.is_file());
    let file = &entry.ok_or(LoadError::NoProblem(location.path.clone()))?.path;
    let text = descriptor::read(file)?;
    let document = roxmltree::Document::parse(&text).map_err(|error| {
        let file = file.display();
        LoadError::Package(format!("{file} is not valid XML: {error}; download the package again"))
    })?;
    let root = Element { file, folder: &folder.path, node: document.root_element() };

    let mut location = location.clone();
    if let Some(name) =
        root.attribute("short-name").filter(|name| is_download_of(&location.id, name))
    {
        location.id = name.to_owned();
    }
    let mut problem = location.new_problem(statements::title(root));
    problem.info.format = ProblemFormat::Polygon;
    problem.info.tags =
        root.all("tags/tag").filter_map(|tag| tag.attribute("value")).map(String::from).collect();
    problem.authoring.time_limit_rules = Some(TIME_LIMIT_RULES);
    problem.authoring.labels_state_scores = true;
    problem.authoring.judging_needs_solutions = true;

    let judging = root.required("judging")?;
    refuse_unsupported(root, judging)?;
    let testset = judged_testset(judging, notes)?;
    let spec = &mut problem.spec;
    spec.run.limits = limits(testset)?;
    let resources = Resources::read(root, spec)?;
    spec.check.checker = programs::checker(root, judging, &resources)?;
    if !spec.is_interactive() {
        spec.run.staging.input_names.extend(stream_file(judging, "input-file", "stdin")?);
        spec.run.staging.output_name = stream_file(judging, "output-file", "stdout")?;
    }
    spec.cases = cases::read(root, testset, &resources)?;
    spec.scoring.root = groups::arrange(testset, spec)?;

    problem.authoring.validators = programs::validators(root, &resources, notes)?;
    problem.authoring.tool_tests = cases::tool_tests(root, notes)?;
    if problem.spec.check.checker.as_ref().is_some_and(programs::asks_for_group) {
        let tool_cases = problem.authoring.tool_tests.iter_mut().map(|test| &mut test.case);
        for case in problem.spec.cases.iter_mut().chain(tool_cases) {
            // A checker learns its testset and group by the same options as a validator.
            case.checker_args = case.validator_args.all.clone();
        }
    }
    solutions::add(root, &location, &mut problem, notes)?;
    statements::add(root, &mut problem.info)?;
    if problem.spec.is_interactive() {
        // An interactor's input holds the secret that a submission must find, so no case is shown.
        for case in &mut problem.spec.cases {
            case.sample = false;
        }
        problem.info.examples.get_or_insert_default();
    }
    Ok(problem)
}

fn refuse_unsupported(root: Element<'_>, judging: Element<'_>) -> Result<()> {
    if let Some(count) = judging.attribute("run-count").filter(|count| *count != "1") {
        return Err(
            judging.unsupported(format!("running a solution twice (run-count=\"{count}\")"))
        );
    }
    for name in ["scorer", "arbiter", "strategy", "programs"] {
        if let Some(asset) = root.first(&format!("assets/{name}")) {
            return Err(asset.unsupported(format!("<{name}>")));
        }
    }
    Ok(())
}

/// Returns the testset named `tests`, or else the only one. Each other testset gets a remark.
fn judged_testset<'a>(judging: Element<'a>, notes: &mut Notes) -> Result<Element<'a>> {
    let mut testsets: Vec<_> = judging.all("testset").collect();
    let judged = match testsets.iter().position(|testset| testset.has("name", TESTSET)) {
        Some(index) => testsets.remove(index),
        None if testsets.len() == 1 => testsets.remove(0),
        None => return Err(judging.error("no testset is named `tests`; rename one")),
    };
    for other in testsets {
        let name = other.attribute("name").unwrap_or_default();
        other.remark(notes, format!("the testset `{name}` is not used; only `{TESTSET}` is"));
    }
    Ok(judged)
}

fn limits(testset: Element<'_>) -> Result<Limits> {
    let millis = testset.required("time-limit")?.positive_number(MAX_DURATION.as_secs() * 1000)?;
    let bytes = testset.required("memory-limit")?.positive_number(MAX_SIZE.0)?;
    Ok(Limits {
        time: Duration::from_millis(millis),
        memory: ByteSize(bytes),
        output: OUTPUT_LIMIT,
    })
}

/// Returns the file that the attribute `key` names in place of a standard stream, if it names one.
fn stream_file(judging: Element<'_>, key: &str, stream: &str) -> Result<Option<PathBuf>> {
    let name = judging.attribute(key).filter(|name| *name != stream);
    name.map(|name| judging.relative_path(name)).transpose()
}
