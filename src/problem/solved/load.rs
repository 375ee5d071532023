//! Makes a problem of one solved folder, and adds such a folder to a problem from elsewhere.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use super::readme::{Judge, Readme, STATEMENT_HEADING};
use super::{examples, function};
use crate::cache::{Cache, Key};
use crate::model::{
    Case, CaseOrigin, CaseRecipe, Label, Problem, ProblemFormat, Scalar, Solution, Statement,
    Submission, Verdict,
};
use crate::problem::{Entry, Folder, LoadError, Location, Result, extension, read_text};
use crate::units::ByteSize;

/// A README gives no limits, and these are enough for any example.
const TIME_LIMIT: Duration = Duration::from_secs(10);
const MEMORY_LIMIT: ByteSize = ByteSize::mib(1024);
const FLOAT_TOLERANCE: f64 = 1e-6;

/// Loads a folder that no bank's problem has been found for.
pub fn load(location: &Location, folder: &Folder, cache: &Cache) -> Result<Problem> {
    let not_offered = |reason| LoadError::NotOffered(location.path.clone(), reason);
    let readme = Readme::of(&folder.path).ok_or(LoadError::NoProblem(location.path.clone()))?;
    match readme.judge {
        Judge::Programmers => {}
        Judge::Baekjoon => {
            return Err(not_offered(
                "its README has no cases, and it is in no bank that was named",
            ));
        }
        Judge::Other => return Err(not_offered("its README has no cases")),
    }
    if folder.files().any(|file| extension(&file.path) == "sql") {
        return Err(not_offered("it is a problem in SQL, which Tribunal does not judge"));
    }

    let mut problem = location.new_problem(Some(&readme.title));
    add_to(&mut problem, &readme, folder);
    let Problem { info, spec, authoring } = &mut problem;
    info.format = ProblemFormat::Solved;
    info.case_origin = Some(CaseOrigin::Examples);
    spec.run.limits.time = TIME_LIMIT;
    spec.run.limits.memory = MEMORY_LIMIT;
    authoring.judging_needs_solutions = true;

    let statement = readme.statement().unwrap_or_default();
    let texts = Vec::from_iter(sources(folder).flat_map(|source| read_text(&source.path)));
    let mut examples = examples::streams(statement);
    if let Some(function) =
        examples::table(statement).and_then(|table| function::of(&table, &texts))
    {
        if function.signature.returns.scalar == Scalar::Float {
            spec.check.comparison.abs_tolerance = Some(FLOAT_TOLERANCE);
            spec.check.comparison.rel_tolerance = Some(FLOAT_TOLERANCE);
        }
        spec.build.function = Some(function.signature);
        examples = function.examples;
    }
    if examples.is_empty() {
        return Err(not_offered("its README has no table of examples that can be read"));
    }
    spec.cases = store(&examples, cache).map_err(|error| {
        LoadError::invalid(&readme.path, format!("cannot store its examples in the cache: {error}"))
    })?;
    spec.scoring.root = CaseRecipe::scoring(spec.cases.iter().map(|case| case.group.as_str()));
    Ok(problem)
}

/// Gives a problem the folder's solutions, and whatever it lacks of the README's facts.
pub fn add_to(Problem { info, spec, authoring }: &mut Problem, readme: &Readme, folder: &Folder) {
    if info.statements.is_empty() && readme.statement().is_some() {
        info.statements
            .push(Statement { language: Some("ko".to_owned()), path: readme.path.clone() });
        info.statement_heading = Some(STATEMENT_HEADING);
    }
    if info.tags.is_empty() {
        info.tags = readme.tags();
    }
    info.link.get_or_insert_with(|| readme.link.clone());
    info.difficulty = info.difficulty.take().or(readme.difficulty.clone());

    for source in sources(folder) {
        let label = Label::expecting("accepted", Verdict::Accepted);
        // Nothing says whether the original judge ran a .py file with CPython or with PyPy.
        let is_unclear =
            extension(&source.path) == "py" && spec.build.prefers.contains_key("python");
        authoring.solutions.push(Solution {
            may_be_unsupported: true,
            other_language: is_unclear.then(|| "python".to_owned()),
            ..Solution::new(Submission::Path(source.path.clone()), label)
        });
    }
}

fn sources(folder: &Folder) -> impl Iterator<Item = &Entry> {
    folder.in_natural_order(|entry| entry.is_file() && entry.may_be_program()).into_iter()
}

/// Writes each example's input and answer into the cache, and returns them as samples.
fn store(examples: &[(String, String)], cache: &Cache) -> std::io::Result<Vec<Case>> {
    let paths = |folder: &std::path::Path, number: usize| -> [PathBuf; 2] {
        ["in", "out"].map(|ending| folder.join(format!("{number}.{ending}")))
    };
    let key = Key::of("examples").part(format!("{examples:?}")).finish();
    let folder = cache.entry(key, |folder| {
        for (number, (input, answer)) in (1..).zip(examples) {
            let [input_path, answer_path] = paths(folder, number);
            fs::write(input_path, input)?;
            fs::write(answer_path, answer)?;
        }
        std::io::Result::Ok(())
    })?;
    let sample = |number| {
        let [input, answer] = paths(&folder, number);
        CaseRecipe::case(CaseRecipe::SAMPLE, &format!("{number}"), input, answer)
    };
    Ok((1..=examples.len()).map(sample).collect())
}
