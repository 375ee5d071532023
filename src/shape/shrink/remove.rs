//! The shrinker's first stage, which proposes to remove a stretch of one dimension: some elements,
//! lines, blocks, rows, columns or vertices.
//!
//! A proposal also lowers the dimension's count, and renumbers the values that are positions in it,
//! so that they still refer to the same items. `dimension.rs` explains dimensions and positions,
//! and `validate/trace.rs` defines sequences and occurrences.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use super::dimension::{Dimension, dimensions};
use super::input::{Edit, Proposals, TracedInput, halvings};
use super::vertices::{remove_vertices, removed_before};
use crate::shape::validate::Sequence;

/// A pass over one dimension, from its end to its start, that removes `width` items at a time.
struct Sweep {
    /// The index of the occurrence that holds the dimension's count.
    count_index: usize,
    count: usize,
    width: usize,
    /// An estimate of how many bytes one removal saves.
    saving: usize,
    /// The number of ways to remove each stretch. It is 2 if [`remove`] has an alternative way.
    ways: usize,
}

/// Proposes removals from all dimensions, starting with those that save the most bytes.
pub fn removals(input: Arc<TracedInput>) -> Proposals {
    let dimensions = Arc::new(dimensions(&input));
    let mut sweeps = Vec::new();
    for (&count_index, dimension) in dimensions.iter() {
        sweeps.extend(plan_sweeps(&input, count_index, dimension));
    }
    sweeps.sort_by_key(|sweep| Reverse(sweep.saving));

    Box::new(sweeps.into_iter().flat_map(
        move |Sweep { count_index, count, width, ways, .. }| {
            let input = input.clone();
            let dimensions = dimensions.clone();
            (0..count.div_ceil(width) * ways).map(move |step| {
                let stretches_done = step / ways;
                let end = width.max(count - stretches_done * width);
                let alternative = step % ways == 1;
                remove(
                    &input,
                    count_index,
                    &dimensions[&count_index],
                    end - width..end,
                    alternative,
                )
            })
        },
    ))
}

/// Plans to remove as much as the count's lower bound allows, then halves of the whole, and so on.
fn plan_sweeps(input: &TracedInput, count_index: usize, dimension: &Dimension) -> Vec<Sweep> {
    let occurrence = &input.occurrences[count_index];
    let max_width = (occurrence.units - occurrence.range.low.max(0)) as usize;
    if max_width == 0 || u32::try_from(occurrence.units).is_err() {
        return Vec::new();
    }
    let count = occurrence.units as usize;

    // A square grid has one sequence for each row, and one more for the rows themselves.
    let mut has_alternative = dimension.sequences.len() == count + 1;
    let mut bytes = 0;
    for dependent in &dimension.sequences {
        bytes += input.sequences[dependent.index].span().len();
    }
    for &index in &dimension.edge_lists {
        let edges = &input.sequences[index];
        bytes += edges.span().len();
        has_alternative |= edges.graph.is_some_and(|graph| !graph.kind.connected);
    }
    let ways = if has_alternative { 2 } else { 1 };

    let sweep = |width| Sweep {
        count_index,
        count,
        width,
        saving: bytes.saturating_mul(width) / count,
        ways,
    };
    let narrower = halvings(count).filter(|&width| width < max_width);
    [max_width].into_iter().chain(narrower).map(sweep).collect()
}

/// Returns the edits that take the `removed` items, counted from 0, out of a dimension.
///
/// The `alternative` way takes the columns of a square grid from the opposite side to its rows, and
/// merges the vertices of a graph even if it need not stay connected.
fn remove(
    input: &TracedInput,
    count_index: usize,
    dimension: &Dimension,
    removed: Range<usize>,
    alternative: bool,
) -> Vec<Edit> {
    let count = &input.occurrences[count_index];
    let mut edits = vec![input.set(count, count.units - removed.len() as i128)];
    let mut in_permutations: HashSet<usize> = HashSet::new();

    for dependent in &dimension.sequences {
        let sequence = &input.sequences[dependent.index];
        let length = sequence.items.len();
        let lost = removed.len().saturating_mul(dependent.slope).min(length);
        let mut first = removed.start.saturating_mul(dependent.slope).min(length - lost);
        // A sequence within one line is a row, whose items are the columns.
        if alternative && !input.bytes[sequence.span()].contains(&b'\n') {
            first = length - lost - first;
        }
        if lost > 0 {
            edits.push(Edit::delete(span_to_delete(input, &sequence.items, first..first + lost)));
        }

        let members = positions_within(input, &dimension.positions, sequence);
        let values: Vec<_> = members.iter().map(|&index| input.occurrences[index].units).collect();
        let is_permutation = length == count.units as usize
            && values.len() == length
            && HashSet::<_>::from_iter(&values).len() == length;
        if is_permutation {
            // To keep it a permutation, each value falls by the number of lost values below it.
            let mut lost_values = values[first..first + lost].to_vec();
            lost_values.sort_unstable();
            for &index in members {
                let member = &input.occurrences[index];
                let lost_below = lost_values.partition_point(|&value| value < member.units);
                edits.push(input.set(member, member.units - lost_below as i128));
            }
            in_permutations.extend(members);
        }
    }

    for index in &dimension.positions {
        if !in_permutations.contains(index) {
            let position = &input.occurrences[*index];
            // The lower bound shows whether positions count from 0 or from 1.
            let zero_based = position.units - position.range.low.clamp(0, 1);
            edits.push(input.set(position, position.units - removed_before(zero_based, &removed)));
        }
    }

    for &index in &dimension.edge_lists {
        remove_vertices(input, &input.sequences[index], &removed, alternative, &mut edits);
    }
    edits
}

/// Returns those of a dimension's positions that are written inside a sequence.
fn positions_within<'a>(
    input: &TracedInput,
    positions: &'a [usize],
    sequence: &Sequence,
) -> &'a [usize] {
    let count_before =
        |offset| positions.partition_point(|&index| input.occurrences[index].span.start < offset);
    let span = sequence.span();
    &positions[count_before(span.start)..count_before(span.end)]
}

/// Returns the bytes of one or more neighbouring items, with a separator that they would leave
/// over.
fn span_to_delete(input: &TracedInput, items: &[Range<usize>], lost: Range<usize>) -> Range<usize> {
    let start = items[lost.start].start;
    let end = items[lost.end - 1].end;
    if let Some(next) = items.get(lost.end) {
        return start..next.start;
    }
    if let Some(previous) = items[..lost.start].last() {
        return previous.end..end;
    }

    // All the items go, and so does a space between them and another value on their line.
    let is_plain = !input.shape.json;
    if is_plain && input.bytes[..start].ends_with(b" ") {
        start - 1..end
    } else if is_plain && input.bytes[end..].starts_with(b" ") {
        start..end + 1
    } else {
        start..end
    }
}
