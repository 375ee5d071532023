//! The validator's check that a list of edges forms the kind of graph that the shape demands.

use std::collections::HashSet;
use std::ops::Range;

use super::error::{ReadResult, mismatch};
use crate::shape::model::{CompactGraph, DisjointSets, GraphKind, degrees};

/// Checks a graph whose vertices are labelled from 0 to `vertex_count - 1`.
///
/// An error points at the edge that causes it, by `edge_lines`. If no single edge does, it points
/// at `start`, where the graph begins in the input.
pub fn check_graph(
    kind: GraphKind,
    vertex_count: i128,
    CompactGraph { labels, edges }: CompactGraph,
    edge_lines: &[Range<usize>],
    start: usize,
) -> ReadResult {
    let highest_degree = degrees(&edges, labels.len()).into_iter().max().unwrap_or(0);
    if let Some(max) = kind.max_degree.filter(|&max| highest_degree > max) {
        return mismatch(
            start,
            format!("a vertex has {highest_degree} edges, but may have at most {max}"),
        );
    }
    if kind.star && highest_degree < edges.len() {
        return mismatch(start, "the graph is not a star");
    }

    let mut components = DisjointSets::new(labels.len());
    let mut component_count = vertex_count;
    let mut seen = HashSet::new();
    let mut in_degrees = vec![0; labels.len()];
    let mut successors = vec![Vec::new(); labels.len()];

    for ([u, v], line) in edges.into_iter().zip(edge_lines) {
        if u == v && (kind.simple || kind.acyclic) {
            return mismatch(line.start, "this edge joins a vertex to itself");
        }
        if kind.simple && !seen.insert(kind.edge_key([u, v])) {
            return mismatch(line.start, "this edge came before");
        }
        if components.union(u, v) {
            component_count -= 1;
        } else if kind.tree || kind.is_undirected_forest() {
            return mismatch(line.start, "this edge closes a cycle");
        }
        if kind.tree && kind.directed && (labels[v] == 0 || in_degrees[v] > 0) {
            let message = "edges must lead away from the first vertex, \
                           but this gives a vertex a parent too many";
            return mismatch(line.start, message);
        }
        in_degrees[v] += 1;
        successors[u].push(v);
    }

    if kind.connected && component_count > 1 {
        return mismatch(start, "the graph is not connected");
    }
    if kind.acyclic && kind.directed && has_directed_cycle(&successors, in_degrees) {
        return mismatch(start, "the graph has a cycle");
    }
    Ok(())
}

/// Removes vertices that no edge enters until none is left. Any edges that remain form a cycle.
fn has_directed_cycle(successors: &[Vec<usize>], mut in_degrees: Vec<usize>) -> bool {
    let mut sources: Vec<_> = (0..in_degrees.len()).filter(|&v| in_degrees[v] == 0).collect();
    while let Some(u) = sources.pop() {
        for &v in &successors[u] {
            in_degrees[v] -= 1;
            if in_degrees[v] == 0 {
                sources.push(v);
            }
        }
    }
    in_degrees.iter().any(|&degree| degree > 0)
}
