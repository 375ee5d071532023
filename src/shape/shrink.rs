//! The shrinker. It proposes edits to an input's text, and offers those that prove valid and simpler.
//!
//! Simpler means fewer values, or as many but nearer to zero in all, so no chain of steps is endless.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::number::Number;
use super::plan::Role;
use super::read::{self, Cell, Trace};
use super::survey::{Edit, Survey};
use super::{Shape, cut};

/// The bytes of proposals that may prove useless in a row before their stage is given up.
const PATIENCE: usize = 8 << 20;

type Proposals<'a> = Box<dyn Iterator<Item = Vec<Edit>> + Send + 'a>;

pub fn smaller<'a>(
    shape: &'a Shape,
    input: &[u8],
) -> impl Iterator<Item = Vec<u8>> + Send + use<'a> {
    Survey::new(shape, input).map(Arc::new).into_iter().flat_map(|survey| {
        let mut proposals = [cuts, zeroings, lowerings].into_iter().map({
            let survey = survey.clone();
            move |stage| stage(survey.clone())
        });
        let (limit, mut seen) = (complexity(&survey.trace), HashSet::new());
        let mut stage = proposals.next();
        std::iter::from_fn(move || {
            loop {
                let patience = PATIENCE / (survey.input.len() + 1) + 16;
                let found = stage.as_mut()?.take(patience).find_map(|edits| {
                    let (input, trace) = mended(&survey, edited(&survey.input, edits))?;
                    let mut hasher = DefaultHasher::new();
                    input.hash(&mut hasher);
                    (complexity(&trace) < limit && seen.insert(hasher.finish())).then_some(input)
                });
                if found.is_some() {
                    return found;
                }
                stage = proposals.next();
            }
        })
    })
}

fn complexity(trace: &Trace) -> (usize, u128) {
    let distances =
        trace.cells.iter().map(|cell| 2 * cell.units.unsigned_abs() + u128::from(cell.units < 0));
    (trace.cells.len(), distances.fold(0, u128::saturating_add))
}

/// An edit within bytes that another replaces is dropped.
fn edited(input: &[u8], mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|(span, text)| (span.start, Reverse(span.end), !text.is_empty()));
    let (mut output, mut at) = (Vec::with_capacity(input.len()), 0);
    for (span, text) in edits {
        if span.start >= at {
            output.extend_from_slice(&input[at..span.start]);
            output.extend_from_slice(text.as_bytes());
        }
        at = at.max(span.end);
    }
    output.extend_from_slice(&input[at..]);
    output
}

/// The input if it is valid, or becomes so once values that an edit left out of range are moved in.
fn mended(survey: &Survey, input: Vec<u8>) -> Option<(Vec<u8>, Trace)> {
    if let Some(trace) = read::trace(survey.shape, &input, false) {
        return Some((input, trace));
    }
    let moved = |cell: &&Cell| {
        let variable = &survey.shape.variables[cell.slot];
        let written = str::from_utf8(&input[cell.span.clone()]).ok().and_then(Number::parse);
        variable.role != Role::Choice
            && written.is_some_and(|number| number.floor(variable.places) != cell.units)
    };
    let trace = read::trace(survey.shape, &input, true)?;
    let input = edited(
        &input,
        trace.cells.iter().filter(moved).map(|cell| survey.rewrite(cell, cell.units)).collect(),
    );
    read::trace(survey.shape, &input, false).map(|trace| (input, trace))
}

/// `most`, about half of it, and so on down to 1.
fn halvings(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((most > 0).then_some(most), |&width| {
        (width > 1).then(|| width.div_ceil(2))
    })
}

/// Removes stretches of each dimension, those that hold the most bytes first.
fn cuts<'a>(survey: Arc<Survey<'a>>) -> Proposals<'a> {
    let mut sweeps = Vec::new();
    for (index, dimension) in survey.dimensions.iter().enumerate() {
        let owner = &survey.trace.cells[dimension.owner];
        let Ok(count) = u32::try_from(owner.units).map(|count| count as usize) else { continue };
        let spare = (owner.units - owner.range.0.max(0)) as usize;
        let runs = dimension
            .runs
            .iter()
            .map(|run| run.0)
            .chain(dimension.graphs.iter().map(|graph| graph.0));
        let bytes: usize = runs.map(|run| survey.extent(run).len()).sum();
        let square = dimension.runs.len() == count + 1;
        let ways = 1 + usize::from(
            square || dimension.graphs.iter().any(|(_, graph)| !graph.kind.connected),
        );
        // All that can go, then halves of the whole.
        let widths = halvings(spare).take(1).chain(halvings(count).filter(|&width| width < spare));
        sweeps.extend(widths.map(|width| {
            (Reverse(bytes.saturating_mul(width) / count), index, count, width, ways)
        }));
    }
    sweeps.sort_by_key(|sweep| sweep.0);
    Box::new(sweeps.into_iter().flat_map(move |(_, index, count, width, ways)| {
        let survey = survey.clone();
        (0..count.div_ceil(width) * ways).map(move |step| {
            let end = (count - step / ways * width).max(width);
            cut::cut(&survey, &survey.dimensions[index], end - width..end, step % ways == 1)
        })
    }))
}

/// The simplest value that a cell may hold.
fn simplest(cell: &Cell) -> i128 {
    0.clamp(cell.range.0, cell.range.1)
}

/// The cells whose value can fall with no change of structure, grouped by a key.
fn grouped<K: Ord>(survey: &Survey, key: impl Fn(&Cell) -> K) -> Vec<Vec<usize>> {
    let counts: HashSet<_> = survey.dimensions.iter().map(|dimension| dimension.owner).collect();
    let mut groups: BTreeMap<K, Vec<usize>> = BTreeMap::new();
    for (index, cell) in survey.trace.cells.iter().enumerate() {
        if !cell.span.is_empty() && cell.units != simplest(cell) && !counts.contains(&index) {
            groups.entry(key(cell)).or_default().push(index);
        }
    }
    groups.into_values().collect()
}

fn rewritten(survey: &Survey, cells: &[usize], value: impl Fn(&Cell) -> i128) -> Vec<Edit> {
    let cells = cells.iter().map(|&cell| &survey.trace.cells[cell]);
    cells.map(|cell| survey.rewrite(cell, value(cell).clamp(cell.range.0, cell.range.1))).collect()
}

/// Makes stretches of one name's values the simplest, or replaces them all by their ranks.
fn zeroings<'a>(survey: Arc<Survey<'a>>) -> Proposals<'a> {
    let groups = Arc::new(grouped(&survey, |cell| cell.slot));
    let mut sweeps = Vec::new();
    for (index, group) in groups.iter().enumerate() {
        sweeps.extend(halvings(group.len()).map(|width| (Reverse(width), index)));
    }
    sweeps.sort_unstable();
    Box::new(sweeps.into_iter().flat_map(move |(Reverse(width), index)| {
        let (survey, groups) = (survey.clone(), groups.clone());
        let (group, stretches) = (&groups[index], groups[index].len().div_ceil(width));
        let ranks = (width == group.len()).then(|| ranked(&survey, group));
        (0..stretches)
            .map(move |step| {
                rewritten(&survey, groups[index].chunks(width).nth(step).unwrap_or(&[]), simplest)
            })
            .chain(ranks)
    }))
}

/// Keeps the values' order and signs, and closes the gaps between them.
fn ranked(survey: &Survey, cells: &[usize]) -> Vec<Edit> {
    let distance = |cell: &Cell| (cell.units - simplest(cell)).abs();
    let distances: BTreeSet<_> =
        cells.iter().map(|&cell| distance(&survey.trace.cells[cell])).collect();
    let distances = Vec::from_iter(distances);
    rewritten(survey, cells, |cell| {
        let rank = distances.partition_point(|&other| other <= distance(cell)) as i128;
        let one = 10i128.pow(survey.shape.variables[cell.slot].places);
        simplest(cell) + cell.units.signum() * (rank * one).min(distance(cell))
    })
}

/// Lowers a name's values together, equal values together, and single values, by ever smaller steps.
fn lowerings<'a>(survey: Arc<Survey<'a>>) -> Proposals<'a> {
    let variables = &survey.shape.variables;
    let alike = |cell: &Cell| {
        let variable = &variables[cell.slot];
        (cell.units, variable.places, (variable.role == Role::Choice).then_some(cell.slot))
    };
    let mut groups = grouped(&survey, |cell| cell.slot);
    groups.extend(grouped(&survey, alike));
    groups.retain(|group| group.len() > 1);
    groups.extend(grouped(&survey, |cell| cell.span.start));
    let distance = |cell: &Cell| (cell.units - simplest(cell)).unsigned_abs();
    let bits = |group: &Vec<usize>| {
        group.iter().map(|&cell| distance(&survey.trace.cells[cell]).ilog2()).max()
    };
    let groups: Arc<Vec<_>> =
        Arc::new(groups.into_iter().map(|group| (bits(&group).unwrap_or(0), group)).collect());
    let deepest = groups.iter().map(|group| group.0).max().unwrap_or(0);
    Box::new((0..=deepest).flat_map(move |shift| {
        let (survey, groups) = (survey.clone(), groups.clone());
        (0..groups.len()).filter_map(move |index| {
            let (bits, group) = &groups[index];
            let lowered = |cell: &Cell| {
                let step = (distance(cell) >> shift) as i128;
                let value = cell.units - cell.units.signum() * step;
                // A decimal loses the digits that are finer than the step.
                let places = survey.shape.variables[cell.slot].places;
                value - value % 10i128.pow(step.max(1).ilog10().min(places))
            };
            (shift <= *bits).then(|| rewritten(&survey, group, lowered))
        })
    }))
}
