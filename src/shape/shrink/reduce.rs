//! The shrinker's second and third stages, which keep an input's structure and propose simpler
//! values for it.
//!
//! The simplest value of an occurrence is the one in its range that is nearest to zero. For a word
//! or a letter, that is the first that the shape lists. An occurrence is one value in the input,
//! as `validate/trace.rs` records it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::dimension::dimensions;
use super::input::{Edit, Proposals, TracedInput, halvings};
use crate::shape::validate::Occurrence;

/// The indices of some occurrences that are edited together.
type Group = Arc<[usize]>;

/// Proposes to give stretches of one variable's values the simplest value, the longest first. For
/// each variable, it also proposes to replace all the values by their ranks.
pub fn zeroings(input: Arc<TracedInput>) -> Proposals {
    let mut sweeps = Vec::new();
    for group in group_by(&input, &reducible(&input), |occurrence| occurrence.variable) {
        for width in halvings(group.len()) {
            sweeps.push((width, group.clone()));
        }
    }
    sweeps.sort_by_key(|&(width, _)| Reverse(width));

    Box::new(sweeps.into_iter().flat_map(move |(width, group)| {
        let input = input.clone();
        let ranks = (width == group.len()).then(|| set_to_ranks(&input, &group));
        let stretches = (0..group.len()).step_by(width).map(move |start| {
            let end = group.len().min(start + width);
            set_each(&input, &group[start..end], simplest)
        });
        stretches.chain(ranks)
    }))
}

/// Proposes to move values towards their simplest: all the way, then by half, by a quarter, and so
/// on. At each step it tries a variable's values together, equal values together, and each alone.
pub fn lowerings(input: Arc<TracedInput>) -> Proposals {
    let indices = reducible(&input);
    let by_value = |occurrence: &Occurrence| {
        // Equal indices into different words or alphabets are not equal values.
        let variable = input.variable_of(occurrence);
        let choices = variable.is_choice().then_some(occurrence.variable);
        (occurrence.units, variable.decimals, choices)
    };
    let mut groups = group_by(&input, &indices, |occurrence| occurrence.variable);
    groups.extend(group_by(&input, &indices, by_value));
    groups.retain(|group| group.len() > 1);
    // No two occurrences start at the same byte, so this adds each one as a group of its own.
    groups.extend(group_by(&input, &indices, |occurrence| occurrence.span.start));

    Box::new((0..i128::BITS).flat_map(move |shift| {
        // A group drops out once the steps of all its values have become zero.
        let step = move |occurrence: &Occurrence| distance(occurrence) >> shift;
        groups.retain(|group| group.iter().any(|&index| step(&input.occurrences[index]) > 0));

        let input = input.clone();
        groups.clone().into_iter().map(move |group| {
            set_each(&input, &group, |occurrence| lowered(&input, occurrence, step(occurrence)))
        })
    }))
}

/// Returns a value that is `step` units nearer to zero, without any decimals finer than the step.
fn lowered(input: &TracedInput, occurrence: &Occurrence, step: i128) -> i128 {
    let units = occurrence.units - occurrence.units.signum() * step;
    let dropped_decimals = step.max(1).ilog10().min(input.variable_of(occurrence).decimals);
    units - units % 10i128.pow(dropped_decimals)
}

fn simplest(occurrence: &Occurrence) -> i128 {
    occurrence.range.nearest_to(0)
}

/// Returns how many units an occurrence is from its simplest value.
fn distance(occurrence: &Occurrence) -> i128 {
    (occurrence.units - simplest(occurrence)).abs()
}

/// Returns the indices of the occurrences that can become simpler with no change of structure.
fn reducible(input: &TracedInput) -> Vec<usize> {
    let counts = dimensions(input);
    let mut indices = Vec::new();
    for (index, occurrence) in input.occurrences.iter().enumerate() {
        let is_written = !occurrence.span.is_empty();
        if is_written && distance(occurrence) > 0 && !counts.contains_key(&index) {
            indices.push(index);
        }
    }
    indices
}

/// Groups occurrences by a key. The groups are in the order of their keys.
fn group_by<K: Ord>(
    input: &TracedInput,
    indices: &[usize],
    key: impl Fn(&Occurrence) -> K,
) -> Vec<Group> {
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    for &index in indices {
        groups.entry(key(&input.occurrences[index])).or_default().push(index);
    }
    groups.into_values().map(Group::from).collect()
}

/// Returns the edits that give each occurrence its new value, or the nearest to that in its range.
fn set_each(
    input: &TracedInput,
    indices: &[usize],
    new_units: impl Fn(&Occurrence) -> i128,
) -> Vec<Edit> {
    let set = |&index: &usize| {
        let occurrence = &input.occurrences[index];
        input.set(occurrence, occurrence.range.nearest_to(new_units(occurrence)))
    };
    indices.iter().map(set).collect()
}

/// Closes the gaps between values, and keeps their order and signs: 50, -7, 900 become 2, -1, 3.
fn set_to_ranks(input: &TracedInput, indices: &[usize]) -> Vec<Edit> {
    let mut distances: Vec<_> =
        indices.iter().map(|&index| distance(&input.occurrences[index])).collect();
    distances.sort_unstable();
    distances.dedup();

    set_each(input, indices, |occurrence| {
        let old_distance = distance(occurrence);
        let rank = distances.partition_point(|&other| other <= old_distance) as i128;
        let one = 10i128.pow(input.variable_of(occurrence).decimals);
        simplest(occurrence) + occurrence.units.signum() * old_distance.min(rank * one)
    })
}
