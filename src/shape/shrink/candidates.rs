//! The shrinker's entry point. It turns proposed edits into candidates that are valid, new, and
//! simpler than the input.
//!
//! An input is simpler if it has fewer values, or as many but nearer to zero in total. Every step
//! lowers that measure, so no chain of steps is endless.
//!
//! Proposals come in three stages: `removals`, `zeroings` and `lowerings`. A proposal is useless if
//! its result is invalid, no simpler, or has been offered before.

use std::collections::HashSet;
use std::iter;
use std::sync::Arc;

use super::input::{Proposals, TracedInput};
use super::reduce::{lowerings, zeroings};
use super::remove::removals;
use crate::shape::model::{Number, Shape};
use crate::shape::validate::Mode;

/// A stage is abandoned once useless proposals in a row add up to about this many bytes.
const MAX_USELESS_BYTES: usize = 8 << 20;
/// A stage may make this many useless proposals in a row, however large the input is.
const MIN_USELESS_PROPOSALS: usize = 16;

/// The measure that shrinking lowers. The fields are compared in their order.
#[derive(PartialEq, PartialOrd)]
struct Complexity {
    value_count: usize,
    /// The values' total distance from zero, in which -1 counts as further than 1.
    magnitude: u128,
}

impl Shape {
    /// Lazily yields valid inputs that are strictly simpler than `input`, with the largest
    /// reductions first. An invalid input yields none.
    pub fn shrink_candidates(&self, input: &[u8]) -> Box<dyn Iterator<Item = Vec<u8>> + Send + '_> {
        let Some(original) = TracedInput::new(self, input, Mode::Trace) else {
            return Box::new(iter::empty());
        };
        let original = Arc::new(original);
        let original_complexity = complexity(&original);
        let max_useless = MAX_USELESS_BYTES / (input.len() + 1) + MIN_USELESS_PROPOSALS;

        let mut stages = [removals, zeroings, lowerings].into_iter();
        let mut proposals: Proposals = Box::new(iter::empty());
        let mut offered = HashSet::new();
        // Each call resumes the current stage, and goes on to the next when that one is spent.
        let next_candidate = move || loop {
            // A useful proposal returns, so `take` counts only useless ones in a row.
            for edits in proposals.by_ref().take(max_useless) {
                if let Some(candidate) = validate_or_repair(self, &original.apply(edits))
                    && complexity(&candidate) < original_complexity
                    && offered.insert(blake3::hash(&candidate.bytes))
                {
                    return Some(candidate.bytes);
                }
            }
            let next_stage = stages.next()?;
            proposals = next_stage(original.clone());
        };
        Box::new(iter::from_fn(next_candidate).fuse())
    }
}

fn complexity(input: &TracedInput) -> Complexity {
    let mut magnitude: u128 = 0;
    for occurrence in &input.occurrences {
        let distance = 2 * occurrence.units.unsigned_abs() + u128::from(occurrence.units < 0);
        magnitude = magnitude.saturating_add(distance);
    }
    Complexity { value_count: input.occurrences.len(), magnitude }
}

/// Returns an edited input if it is valid, or if it becomes valid once the numbers that the edits
/// left out of range are moved to their nearest bounds.
fn validate_or_repair<'a>(shape: &'a Shape, bytes: &[u8]) -> Option<TracedInput<'a>> {
    if let Some(valid) = TracedInput::new(shape, bytes, Mode::Trace) {
        return Some(valid);
    }

    // In this mode the trace has the repaired values, while the text still has the old ones.
    let input = TracedInput::new(shape, bytes, Mode::Repair)?;
    let mut edits = Vec::new();
    for occurrence in &input.occurrences {
        let variable = input.variable_of(occurrence);
        let text = str::from_utf8(&bytes[occurrence.span.clone()]).ok()?;
        if !variable.is_choice()
            && let Some(written) = Number::parse(text)
            && written.floor(variable.decimals) != occurrence.units
        {
            edits.push(input.set(occurrence, occurrence.units));
        }
    }
    TracedInput::new(shape, &input.apply(edits), Mode::Trace)
}
