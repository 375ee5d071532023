//! Makes all the cases of a bank's problem from its recipe, as one entry of the cache.
//!
//! `programs` builds what is needed. `small` gathers the inputs that the bank has or generates, and
//! `large` makes more from the validator. `vetting` decides which of those become cases.

mod case_files;
mod large;
mod programs;
mod small;
mod vetting;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::error::PrepareError;
use crate::cache::Key;
use crate::language::{Builder, chooser_version};
use crate::model::{CaseOrigin, CaseRecipe, Event, GivenSource, Problem, Solution, Submission};
use crate::runner::PreparedProblem;
use case_files::case_in;
use programs::Programs;
use vetting::Vetting;

/// The file of a cache entry that holds its [`Contents`].
const CONTENTS_FILE: &str = "contents.json";

#[derive(Serialize, Deserialize)]
struct Contents {
    /// The names of the cases in their order, each of which starts with its group.
    cases: Vec<String>,
    origin: CaseOrigin,
}

/// Replaces the problem's samples by all its cases.
pub fn make_cases(
    builder: &Builder,
    problem: &mut Problem,
    recipe: &CaseRecipe,
    observer: &(dyn Fn(Event) + Sync),
) -> Result<(), PrepareError> {
    let folder = builder.cache.entry(key(builder, problem, recipe)?, |folder| {
        let announce = |step| observer(Event::Preparing { problem: &problem.info.id, step });
        let contents = fill(builder, problem, recipe, folder, &announce)?;
        let json = serde_json::to_vec(&contents).map_err(io::Error::from)?;
        Ok::<_, PrepareError>(fs::write(folder.join(CONTENTS_FILE), json)?)
    })?;
    let json = fs::read(folder.join(CONTENTS_FILE))?;
    let contents: Contents = serde_json::from_slice(&json).map_err(io::Error::from)?;

    let spec = &mut problem.spec;
    spec.cases = contents.cases.iter().map(|name| case_in(&folder, name)).collect();
    spec.scoring.root = CaseRecipe::scoring(spec.cases.iter().map(|case| case.group.as_str()));
    problem.info.case_origin = Some(contents.origin);
    Ok(())
}

/// Writes the cases' files into `folder`.
fn fill(
    builder: &Builder,
    problem: &Problem,
    recipe: &CaseRecipe,
    folder: &Path,
    announce: &dyn Fn(&'static str),
) -> Result<Contents, PrepareError> {
    let mut with_own_limits = problem.clone();
    with_own_limits.spec.run = recipe.run.clone();
    let problem = PreparedProblem::new(with_own_limits, &builder.sandbox);

    announce("building its programs");
    let mut programs = Programs::build(builder, &problem, recipe)?;
    let drafts = builder.cache.scratch()?;
    let vetting = Vetting::new(&programs.vetting_programs, &problem.spec.cases)?;

    announce("making small cases");
    let mut cases = small::make(recipe, &programs.generators, &vetting, drafts.path())?;
    let mut chosen_cases = large::ChosenCases::default();
    if let Some(chooser) = &mut programs.chooser {
        announce("making large cases");
        for case in &cases {
            chooser.learn_from(&case.input);
        }
        chosen_cases = large::make(chooser, &vetting, drafts.path())?;
    }
    small::remove_doubtful(&mut cases, &vetting)?;
    small::show_one_as_sample(&mut cases);
    cases.extend(chosen_cases.cases);
    let sizes = chosen_cases.sizes;

    let groups = [CaseRecipe::SAMPLE, CaseRecipe::SMALL, CaseRecipe::LARGE];
    cases.sort_by_key(|case| groups.iter().position(|group| case.name.starts_with(group)));
    for case in &cases {
        let kept = case_in(folder, &case.name);
        fs::rename(&case.input, kept.input)?;
        fs::rename(&case.answer, kept.answer)?;
    }
    let has_no_input = recipe.given.iter().any(|given| matches!(given.source, GivenSource::Empty));
    let origin = if has_no_input { CaseOrigin::NoInput } else { CaseOrigin::Generated { sizes } };
    Ok(Contents { cases: cases.into_iter().map(|case| case.name).collect(), origin })
}

/// Hashes every file that the cases depend on. A toolchain counts only by whether it is installed,
/// since right solutions give the same answers with any.
fn key(builder: &Builder, problem: &Problem, recipe: &CaseRecipe) -> io::Result<Key> {
    let mut tools = Vec::from_iter(&recipe.generators);
    tools.extend(problem.authoring.validators.iter().map(|validator| &validator.tool));
    tools.extend(problem.spec.check.checker.as_ref().map(|checker| &checker.program));
    let mut files = Vec::<&PathBuf>::new();
    for given in &recipe.given {
        match &given.source {
            GivenSource::File(path) => files.push(path),
            GivenSource::Program(tool) => tools.push(tool),
            GivenSource::Empty => {}
        }
        files.extend(&given.answer);
    }
    files.extend(tools.iter().flat_map(|tool| &tool.headers));
    let mut sources = Vec::from_iter(tools.iter().map(|tool| (&tool.path, &tool.language)));
    for solution in &recipe.solutions {
        sources.extend(source_of(solution).map(|path| (path, &solution.language)));
    }

    let mut key = Key::of("vetted cases of a recipe");
    key.part(chooser_version()).part(format!("{:?}", recipe.run));
    for (path, language_id) in sources {
        let language = match language_id {
            Some(id) => builder.catalog.named(id).ok(),
            None => builder.catalog.of_file(path),
        };
        let installed = language.filter(|language| builder.toolchain(language).is_ok());
        key.part(installed.map_or("", |language| &language.id));
        files.push(path);
    }
    for path in files {
        key.part(path.file_name().unwrap_or_default().as_encoded_bytes()).file(path)?;
    }
    Ok(key.finish())
}

fn source_of(solution: &Solution) -> Option<&PathBuf> {
    match &solution.submission {
        Submission::Path(path) => Some(path),
        _ => None,
    }
}
