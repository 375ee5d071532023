//! Makes the large and the extreme cases from the validator, one for each style of the chooser.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::case_files::case_in;
use super::vetting::{Strictness, Vetting, VettingResult};
use crate::model::{Case, CaseRecipe, ReachedSize};
use crate::prepare::chooser::{Chooser, Style};
use crate::prepare::error::PrepareError;
use crate::prepare::parallel::try_map;

/// Each style's case is named after it.
pub const STYLES: [Style; 5] =
    [Style::Least, Style::Random, Style::Highest, Style::Ordered, Style::Inner];
const SEED: u64 = 1;
/// If a random input is too hard for a right solution, its sizes are divided by this.
const SHRINK_FACTOR: i64 = 4;
const MAX_SHRINKS: usize = 3;

#[derive(Default)]
pub struct ChosenCases {
    pub cases: Vec<Case>,
    /// The most that any of the cases has of each size.
    pub sizes: Vec<ReachedSize>,
}

/// An input that has passed the vetting.
struct VettedInput {
    case: Case,
    hash: blake3::Hash,
    sizes: Vec<ReachedSize>,
}

/// The cases' files are written into `folder`.
pub fn make(
    chooser: &Chooser,
    vetting: &Vetting,
    folder: &Path,
) -> Result<ChosenCases, PrepareError> {
    let (vetted, _) = rayon::join(
        || try_map(&STYLES, |&style| make_one(chooser, vetting, folder, style)),
        || vetting.sanitized_reference(),
    );

    let mut chosen_cases = ChosenCases::default();
    let mut inputs = HashSet::new();
    for VettedInput { case, hash, sizes } in vetted?.into_iter().flatten() {
        let is_least = case.group == CaseRecipe::SMALL;
        if inputs.insert(hash) {
            chosen_cases.cases.push(case);
        }
        // The least input reaches no bound, and must not decide which size is the main one.
        if is_least {
            continue;
        }
        for size in sizes {
            match chosen_cases.sizes.iter_mut().find(|known| known.name == size.name) {
                Some(known) => {
                    known.largest = known.largest.max(size.largest);
                    known.bound = known.bound.max(size.bound);
                }
                None => chosen_cases.sizes.push(size),
            }
        }
    }
    Ok(chosen_cases)
}

fn make_one(
    chooser: &Chooser,
    vetting: &Vetting,
    folder: &Path,
    style: Style,
) -> Result<Option<VettedInput>, PrepareError> {
    let group = if style == Style::Least { CaseRecipe::SMALL } else { CaseRecipe::LARGE };
    let case = case_in(folder, &format!("{group}/{}", style.name()));
    let shrinks = if matches!(style, Style::Random | Style::Inner) { MAX_SHRINKS } else { 0 };
    let mut max_size = i64::MAX;
    let mut last_hash = None;
    for _ in 0..=shrinks {
        let Some(chosen) = chooser.choose(style, SEED, max_size)? else { break };
        let hash = blake3::hash(&chosen.input);
        if last_hash.replace(hash) == Some(hash) {
            break;
        }
        fs::write(&case.input, &chosen.input)?;
        match vetting.vet(&case, Strictness::Strict)? {
            VettingResult::Sound => {
                return Ok(Some(VettedInput { case, hash, sizes: chosen.sizes }));
            }
            VettingResult::Unsound(_) => break,
            VettingResult::TooHard(_) => {}
        }
        if case.answer.exists() {
            fs::remove_file(&case.answer)?;
        }
        max_size = chosen.sizes.iter().map(|size| size.largest).max().unwrap_or(0) / SHRINK_FACTOR;
    }
    Ok(None)
}
