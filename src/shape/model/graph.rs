//! The graph types that the validator, the generator and the shrinker share.

use std::collections::HashMap;

/// The two ends of an edge, as vertices that count from 0. A directed edge leaves the first.
pub type Edge = [usize; 2];

/// The properties that a shape demands of a graph.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GraphKind {
    /// A tree is also simple, connected and acyclic. If directed, its first vertex is the root.
    pub tree: bool,
    /// A simple graph has no loops and no duplicate edges.
    pub simple: bool,
    /// A connected graph is in one piece if the directions of its edges are ignored.
    pub connected: bool,
    pub directed: bool,
    pub acyclic: bool,
    /// In a star, one vertex is an end of every edge.
    pub star: bool,
    /// The most edges that may meet at a vertex, whichever way they point.
    pub max_degree: Option<usize>,
}

impl GraphKind {
    pub fn is_undirected_forest(self) -> bool {
        self.acyclic && !self.directed
    }

    /// Returns whether `[u, v]` and `[v, u]` can both be present as different edges.
    pub fn allows_opposite_edges(self) -> bool {
        self.directed && !self.acyclic
    }

    /// Returns a form of the edge that is the same for all its duplicates.
    pub fn edge_key<T: Ord>(self, mut ends: [T; 2]) -> [T; 2] {
        if !self.directed {
            ends.sort();
        }
        ends
    }
}

/// A graph whose vertices are renumbered from 0 in the order in which its edges mention them.
///
/// An input may claim far more vertices than it has edges, so tables are sized by these numbers.
pub struct CompactGraph {
    /// The original number of each vertex.
    pub labels: Vec<i128>,
    pub edges: Vec<Edge>,
}

/// Counts the edges that meet at each vertex. A loop counts twice.
pub fn degrees(edges: &[Edge], vertex_count: usize) -> Vec<usize> {
    let mut degrees = vec![0; vertex_count];
    for &end in edges.as_flattened() {
        degrees[end] += 1;
    }
    degrees
}

impl CompactGraph {
    /// Builds the graph from the ends of its edges, two for each edge.
    pub fn new(ends: Vec<i128>) -> Self {
        let mut labels = Vec::new();
        let mut numbers = HashMap::new();
        let mut edges = vec![[0; 2]; ends.len() / 2];
        for (end, label) in edges.iter_mut().flatten().zip(ends) {
            *end = *numbers.entry(label).or_insert(labels.len());
            if *end == labels.len() {
                labels.push(label);
            }
        }
        Self { labels, edges }
    }
}

/// A union-find structure over vertices. The smallest member of each set represents it.
pub struct DisjointSets {
    parent: Vec<usize>,
}

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self { parent: (0..count).collect() }
    }

    /// Returns the representative of the set that holds `vertex`.
    pub fn find(&mut self, mut vertex: usize) -> usize {
        let parent = &mut self.parent;
        while parent[vertex] != vertex {
            parent[vertex] = parent[parent[vertex]];
            vertex = parent[vertex];
        }
        vertex
    }

    /// Merges the sets of two vertices, and returns whether they were different sets.
    pub fn union(&mut self, u: usize, v: usize) -> bool {
        let u = self.find(u);
        let v = self.find(v);
        self.parent[u.max(v)] = u.min(v);
        u != v
    }
}
