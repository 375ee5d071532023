//! Makes cases of the inputs that a bank has, and of those that its generators print.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::case_files::case_in;
use super::large::STYLES;
use super::vetting::{Strictness, Vetting, VettingResult};
use crate::language::Program;
use crate::model::{Case, CaseRecipe, GeneratorCall, GivenInput, GivenSource, Tool};
use crate::prepare::error::PrepareError;
use crate::prepare::generator;
use crate::prepare::parallel::try_map;

/// The generators share this many seeds.
const SEEDS: usize = 20;
const MIN_SEEDS_EACH: usize = 5;
const MIN_SURE_CASES: usize = 3;
/// A larger input goes into the group of large cases.
const MAX_SMALL_BYTES: usize = 50_000;

/// An input that has not been vetted.
struct Draft<'a> {
    name: String,
    input: Vec<u8>,
    given: Option<&'a GivenInput>,
}

impl Draft<'_> {
    fn is_sample(&self) -> bool {
        self.given.is_some_and(|given| given.is_sample)
    }
}

/// Returns the samples and then the other cases, with their files in `folder`.
pub fn make(
    recipe: &CaseRecipe,
    generators: &[(&Tool, Program)],
    vetting: &Vetting,
    folder: &Path,
) -> Result<Vec<Case>, PrepareError> {
    let mut drafts = given_drafts(recipe, generators)?;
    drafts.extend(seeded_drafts(recipe, generators)?);
    // Of equal inputs the first is kept, which must be the sample.
    drafts.sort_by_key(|draft| !draft.is_sample());
    let mut inputs = HashSet::new();
    drafts.retain(|draft| inputs.insert(blake3::hash(&draft.input)));

    let results = try_map(&drafts, |draft| {
        let is_sample = draft.is_sample();
        let group = match draft.input.len() {
            _ if is_sample => CaseRecipe::SAMPLE,
            0..=MAX_SMALL_BYTES => CaseRecipe::SMALL,
            _ => CaseRecipe::LARGE,
        };
        let case = case_in(folder, &format!("{group}/{}", draft.name));
        fs::write(&case.input, &draft.input)?;
        if let Some(answer) = draft.given.and_then(|given| given.answer.as_ref()) {
            fs::write(&case.answer, fs::read(answer)?)?;
        }
        let strictness = if is_sample { Strictness::Sample } else { Strictness::Ordinary };
        Ok((vetting.vet(&case, strictness)?, case))
    })?;

    let mut cases = Vec::new();
    let mut first_refusal = None;
    for (decision, case) in results {
        match decision {
            VettingResult::Sound => cases.push(case),
            VettingResult::TooHard(reason) | VettingResult::Unsound(reason) => {
                first_refusal.get_or_insert(reason);
            }
        }
    }
    // Where most inputs are refused, the rest are in doubt too.
    if cases.len() * 2 <= drafts.len() {
        let cause = first_refusal.unwrap_or("its generators print nothing".to_owned());
        return Err(PrepareError::UnsoundInputs(cause));
    }
    Ok(cases)
}

/// Leaves out the cases whose answers are in doubt. If nearly all are, the reference has a fault that does
/// not depend on the input. The original judge accepted it with that, so all the cases stay.
pub fn remove_doubtful(cases: &mut Vec<Case>, vetting: &Vetting) -> Result<(), PrepareError> {
    let doubts = try_map(cases, |case| vetting.is_answer_in_doubt(case))?;
    let sure = cases.iter().zip(doubts).filter(|(_, is_in_doubt)| !is_in_doubt);
    let sure = Vec::from_iter(sure.map(|(case, _)| case.clone()));
    if sure.iter().filter(|case| !case.sample).count() >= MIN_SURE_CASES {
        *cases = sure;
    }
    Ok(())
}

fn given_drafts<'a>(
    recipe: &'a CaseRecipe,
    generators: &[(&Tool, Program)],
) -> Result<Vec<Draft<'a>>, PrepareError> {
    let inputs = try_map(&recipe.given, |given| match &given.source {
        GivenSource::File(path) => Ok(Some(fs::read(path)?)),
        GivenSource::Program(tool) => printed_by(tool, generators, None),
        GivenSource::Empty => Ok(Some(Vec::new())),
    })?;
    let mut drafts = Vec::<Draft>::new();
    for (number, (given, input)) in (1..).zip(recipe.given.iter().zip(inputs)) {
        // Two files may differ only in their extensions, or be named like a case that is made here.
        let is_taken = drafts.iter().any(|draft| draft.name == given.name)
            || given.name.starts_with("generated")
            || STYLES.iter().any(|style| style.name() == given.name);
        let name = if is_taken { format!("{number}-{}", given.name) } else { given.name.clone() };
        drafts.extend(input.map(|input| Draft { name, input, given: Some(given) }));
    }
    Ok(drafts)
}

fn seeded_drafts<'a>(
    recipe: &CaseRecipe,
    generators: &[(&Tool, Program)],
) -> Result<Vec<Draft<'a>>, PrepareError> {
    let seed_count = MIN_SEEDS_EACH.max(SEEDS / recipe.generators.len().max(1));
    let mut runs = Vec::new();
    for tool in &recipe.generators {
        runs.extend((1..=seed_count).map(|seed| (tool, seed)));
    }
    let inputs = try_map(&runs, |&(tool, seed)| printed_by(tool, generators, Some(seed)))?;
    let draft = |(number, input)| Draft { name: format!("generated-{number}"), input, given: None };
    Ok((1..).zip(inputs.into_iter().flatten()).map(draft).collect())
}

/// Returns what a generator prints, or `None` if it fails or could not be built.
fn printed_by(
    tool: &Tool,
    generators: &[(&Tool, Program)],
    seed: Option<usize>,
) -> Result<Option<Vec<u8>>, PrepareError> {
    let Some((_, program)) = generators.iter().find(|(built, _)| *built == tool) else {
        return Ok(None);
    };
    let args = Vec::from_iter(seed.map(|seed| seed.to_string()));
    let call = GeneratorCall { generator: tool.clone(), args, files: Vec::new(), output: None };
    match generator::run(program, &call, generator::MAX_SEEDED_INPUT) {
        Ok(finished) => Ok(Some(finished.stdout_bytes()?)),
        Err(PrepareError::Generator { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

/// A learner needs an example, so a problem without one shows a short case that is not its only one.
pub fn show_one_as_sample(cases: &mut [Case]) {
    if cases.len() < 2 || cases[0].sample {
        return;
    }
    let size_of = |path: &Path| path.metadata().map_or(0, |file| file.len());
    let mut by_size = Vec::from_iter(0..cases.len());
    by_size.sort_by_cached_key(|&index| size_of(&cases[index].input));
    // The very shortest input is often too plain to explain anything, and so is an empty answer.
    let candidates = &by_size[cases.len() / 4..];
    let answered = candidates.iter().find(|&&index| size_of(&cases[index].answer) > 1);
    let chosen = *answered.unwrap_or(&candidates[0]);
    cases[..=chosen].rotate_right(1);
    cases[0].name = format!("{}/generated", CaseRecipe::SAMPLE);
}
