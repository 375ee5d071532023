//! The shrinker's removal of vertices from a tree or a graph in an input.
//!
//! A removed vertex either takes its edges with it, or is merged into a neighbour that inherits
//! them, which keeps the graph connected. The remaining vertices are renumbered to close the gap.

use std::collections::HashSet;
use std::ops::Range;

use super::input::{Edit, TracedInput};
use crate::shape::model::{CompactGraph, DisjointSets, Expr};
use crate::shape::validate::Sequence;

/// Returns how many of the `removed` positions lie before `position`. All count from 0.
pub fn removed_before(position: i128, removed: &Range<usize>) -> i128 {
    (position - removed.start as i128).clamp(0, removed.len() as i128)
}

/// Adds the edits that take the `removed` vertices, counted from 0, out of a list of edges. They
/// are merged into neighbours if `always_merge` is set or the graph must be connected.
pub fn remove_vertices(
    input: &TracedInput,
    edge_list: &Sequence,
    removed: &Range<usize>,
    always_merge: bool,
    edits: &mut Vec<Edit>,
) {
    let Some(graph) = edge_list.graph else { return };
    let kind = graph.kind;

    // The ends of the edges are the last such occurrences before the list's length.
    let earlier = &input.occurrences[..edge_list.length_index];
    let ends_backwards = earlier.iter().rev().filter(|end| graph.ends.contains(&end.variable));
    let mut ends: Vec<_> = ends_backwards.take(2 * edge_list.items.len()).collect();
    ends.reverse();

    let compact = CompactGraph::new(ends.iter().map(|end| end.units - end.range.low).collect());
    let new_edges = edges_after_removal(compact, removed, always_merge || kind.connected);

    let mut seen = HashSet::new();
    let mut kept = 0;
    for (index, new_edge) in new_edges.into_iter().enumerate() {
        if let Some([u, v]) = new_edge
            && (!kind.simple || (u != v && seen.insert(kind.edge_key([u, v]))))
        {
            kept += 1;
            for (end, vertex) in ends[2 * index..].iter().zip([u, v]) {
                let renumbered = vertex - removed_before(vertex, removed);
                edits.push(input.set(end, end.range.low + renumbered));
            }
        } else {
            edits.push(Edit::delete(edge_list.items[index].clone()));
        }
    }

    // If a number in the input gives the count of edges, it must become the new count.
    if !kind.tree
        && let Some(&Expr::Variable(id)) = input.shape.variables[graph.edge_count].exact()
        && let Some(edge_count) = earlier.iter().rfind(|occurrence| occurrence.variable == id)
    {
        edits.push(input.set(edge_count, kept));
    }
}

/// Returns the ends that each edge has after the removal, by their old labels, or `None` for an
/// edge that goes.
fn edges_after_removal(
    CompactGraph { labels, edges }: CompactGraph,
    removed: &Range<usize>,
    merge: bool,
) -> Vec<Option<[i128; 2]>> {
    // A survivor is a vertex that is not removed. Each set of merged vertices has at most one,
    // whose label is stored at the index of the set's representative.
    let mut sets = DisjointSets::new(labels.len());
    let removed = removed.start as i128..removed.end as i128;
    let mut survivors = Vec::new();
    for label in labels {
        survivors.push(if removed.contains(&label) { None } else { Some(label) });
    }

    let mut is_contracted = vec![false; edges.len()];
    if merge {
        for (index, &[u, v]) in edges.iter().enumerate() {
            let u = sets.find(u);
            let v = sets.find(v);
            if (survivors[u].is_none() || survivors[v].is_none()) && sets.union(u, v) {
                survivors[u.min(v)] = survivors[u].or(survivors[v]);
                is_contracted[index] = true;
            }
        }
    }

    let new_ends = |([u, v], is_contracted): ([usize; 2], bool)| {
        if is_contracted {
            None
        } else {
            Some([survivors[sets.find(u)]?, survivors[sets.find(v)]?])
        }
    };
    edges.into_iter().zip(is_contracted).map(new_ends).collect()
}
