//! Finds the dimensions of an input: each count, with everything that must change when it falls.
//!
//! Take the shape `M, N: 1..9`, `grid M by N of 0..1`, `row: 1..M`. The dimension of M has one
//! sequence, the rows, and one position, `row`. The dimension of N has M sequences, the cells of
//! each row. `validate/trace.rs` defines sequences and occurrences.

use std::collections::{BTreeMap, BTreeSet};

use super::input::TracedInput;
use crate::shape::model::{Expr, Number, Role, Variable, VariableId};

/// What depends on one count. Sequences and occurrences are given by their indices in the trace.
#[derive(Default)]
pub struct Dimension {
    /// The sequences whose lengths follow the count.
    pub sequences: Vec<DependentSequence>,
    /// The sequences of edges whose vertices the count numbers.
    pub edge_lists: Vec<usize>,
    /// The occurrences that range up to the count, and so may be positions in its sequences. They
    /// are in the order of the input.
    pub positions: Vec<usize>,
}

pub struct DependentSequence {
    pub index: usize,
    /// How many items it loses when the count falls by one. For a length of `2*N`, that is 2.
    pub slope: usize,
}

/// Returns each dimension under the index of the occurrence that holds its count. That is a number
/// in the input, or the length of a sequence that no number gives.
pub fn dimensions(input: &TracedInput) -> BTreeMap<usize, Dimension> {
    let variables = &input.shape.variables;
    let upper_variables: Vec<_> = variables.iter().map(first_variable_in_upper_bound).collect();
    let mut dimensions: BTreeMap<usize, Dimension> = BTreeMap::new();

    // The loop replays the input, and keeps the latest value and occurrence of each variable.
    let mut bindings = vec![Number::ZERO; variables.len()];
    let mut latest = vec![None; variables.len()];
    let mut sequences = input.sequences.iter().enumerate().peekable();
    for (occurrence_index, occurrence) in input.occurrences.iter().enumerate() {
        let id = occurrence.variable;
        let variable = &variables[id];
        bindings[id] = variable.number(occurrence.units);
        // The rows of a rectangular array must shrink together, so they share the first's length.
        if !variable.is_row_width || latest[id].is_none() {
            latest[id] = Some(occurrence_index);
        }
        // This finds the occurrence that bounds a variable from above, as M does for `row: 1..M`.
        let bounding_count = |id: VariableId| latest[upper_variables[id]?];

        // If this occurrence is a length, it belongs to the next sequence of the trace.
        let measured = sequences.next_if(|(_, sequence)| sequence.length_index == occurrence_index);
        let Some((index, sequence)) = measured else {
            let may_be_position =
                !variable.is_size && variable.decimals == 0 && variable.role != Role::Vertex;
            if may_be_position && let Some(count) = bounding_count(id) {
                dimensions.entry(count).or_default().positions.push(occurrence_index);
            }
            continue;
        };

        let vertex_count = sequence.graph.and_then(|graph| bounding_count(graph.ends[0]));
        if let Some(count) = vertex_count {
            dimensions.entry(count).or_default().edge_lists.push(index);
        }

        let mut add_sequence = |count, slope| {
            dimensions.entry(count).or_default().sequences.push(DependentSequence { index, slope });
        };
        let Some(length) = variable.exact() else {
            add_sequence(latest[id].unwrap_or(occurrence_index), 1);
            continue;
        };
        for used in BTreeSet::from_iter(length.variables()) {
            // A tree's edges follow its vertex count too, but they are removed with the vertices.
            // A length that does not fall with the count is left out as well.
            if let Some(count) = latest[used]
                && Some(count) != vertex_count
                && let Ok(slope @ 1..) = slope(length, used, &mut bindings).try_into()
            {
                add_sequence(count, slope);
            }
        }
    }

    dimensions.retain(|_, found| !found.sequences.is_empty() || !found.edge_lists.is_empty());
    dimensions
}

fn first_variable_in_upper_bound(variable: &Variable) -> Option<VariableId> {
    variable.declared_upper().variables().first().copied()
}

/// Returns how much `length` falls if one variable falls by a unit. The bindings are restored.
fn slope(length: &Expr, id: VariableId, bindings: &mut [Number]) -> i128 {
    let before = length.evaluate(bindings).floor(0);
    bindings[id].units -= 1;
    let after = length.evaluate(bindings).floor(0);
    bindings[id].units += 1;
    before - after
}
