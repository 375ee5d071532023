//! Holds a function-style problem's cases to its signature, so that a bad one is never blamed on
//! a submission.

use std::path::Path;

use crate::check::values::{validate_answer, validate_input};
use crate::model::{Case, Signature};
use crate::text::open_case;

/// Larger files are not read, which keeps loading quick.
const MAX_BYTES: u64 = 1 << 20;

/// A sentence for each input that does not fit, and with `answers`, for each answer.
pub fn misfits(signature: &Signature, cases: &[Case], answers: bool) -> Vec<String> {
    let misfit = |path: &Path, validate: fn(&Signature, _) -> Result<(), String>| {
        path.metadata().ok().filter(|file| file.len() <= MAX_BYTES)?;
        let file = open_case(path, false).map_err(|error| error.to_string());
        let cause = file.and_then(|file| validate(signature, file)).err()?;
        Some(format!("{} does not fit [function]: {cause}", path.display()))
    };
    let of_case = |case: &Case| {
        let answer = answers.then(|| misfit(&case.answer, validate_answer)).flatten();
        [misfit(&case.input, validate_input), answer]
    };
    cases.iter().flat_map(of_case).flatten().collect()
}
