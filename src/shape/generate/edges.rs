//! Draws the edges of a random tree or graph, over vertices that count from 0.
//!
//! Until the vertices are relabelled at the end, an edge leads from a smaller vertex to a larger
//! one unless the graph may have directed cycles. That is what keeps a directed graph acyclic. Any
//! change to the draws or to their order changes the bytes that seeds generate.

use std::collections::HashSet;

use super::random::Random;
use crate::shape::model::{Edge, GraphKind, degrees};

/// Under a limit on degrees, drawing gives up after this many unusable edges in a row.
const MAX_MISSES: usize = 200;

/// The graph that is to be drawn.
pub struct GraphRequest {
    pub kind: GraphKind,
    pub vertex_count: usize,
    pub edge_count: usize,
    /// Whether a `where` condition uses an end of the edges. If so, no loops are drawn and parents
    /// stay before their children, which suits the usual conditions, `u != v` and `u < v`.
    pub has_condition: bool,
}

impl GraphRequest {
    /// Draws the edges, or returns `None` if no such graph exists.
    pub fn draw(&self, random: &mut Random) -> Option<Vec<Edge>> {
        let Self { kind, vertex_count, edge_count, has_condition } = *self;
        let tree_edges = vertex_count.saturating_sub(1);
        let has_no_possible_edge = vertex_count == 0 || (vertex_count == 1 && !self.allows_loops());
        let max_edges = if kind.is_undirected_forest() {
            tree_edges
        } else if kind.simple || has_no_possible_edge {
            self.pair_count()
        } else {
            usize::MAX
        };
        if edge_count > max_edges || (kind.connected && edge_count < tree_edges) {
            return None;
        }

        let mut edges = Vec::new();
        // Half of the other graphs also start from a tree, so that paths and stars occur in them too.
        if kind.connected || kind.is_undirected_forest() || random.one_in(2) {
            edges = draw_tree(random, vertex_count);
            self.fit_tree(&mut edges);
            if edge_count < tree_edges {
                random.shuffle(&mut edges);
                edges.truncate(edge_count);
            }
        }
        if let Some(max_degree) = kind.max_degree {
            self.add_edges_within(max_degree, random, &mut edges)?;
        } else if edges.len() < edge_count {
            self.add_edges(random, &mut edges);
        }

        // Each step is left out one time in three, so that some inputs keep their natural order.
        if !has_condition && !random.one_in(3) {
            self.relabel(random, &mut edges);
        }
        if !random.one_in(3) {
            random.shuffle(&mut edges);
        }
        Some(edges)
    }

    /// Gives children other parents, where the graph must be a star or has a limit on degrees.
    fn fit_tree(&self, edges: &mut [Edge]) {
        let mut degrees = vec![0; self.vertex_count];
        for [parent, child] in edges {
            if self.kind.star {
                *parent = 0;
            } else if self.kind.max_degree.is_some_and(|max| degrees[*parent] >= max) {
                // The vertex before a child has no child of its own yet.
                *parent = *child - 1;
            }
            degrees[*parent] += 1;
            degrees[*child] += 1;
        }
    }

    /// Adds random edges between vertices that have room for another, until there are enough.
    fn add_edges_within(
        &self,
        max_degree: usize,
        random: &mut Random,
        edges: &mut Vec<Edge>,
    ) -> Option<()> {
        let mut degrees = degrees(edges, self.vertex_count);
        let mut open =
            Vec::from_iter((0..self.vertex_count).filter(|&it| degrees[it] < max_degree));
        let mut used: HashSet<Edge> = edges.iter().copied().collect();
        let mut misses = 0;
        while edges.len() < self.edge_count {
            if open.len() < 2 || misses == MAX_MISSES {
                return None;
            }
            let mut places = [random.below(open.len()), random.below(open.len())];
            let [u, v] = places.map(|place| open[place]);
            let edge =
                if self.kind.allows_opposite_edges() { [u, v] } else { [u.min(v), u.max(v)] };
            if u == v || (self.kind.simple && !used.insert(edge)) {
                misses += 1;
                continue;
            }
            misses = 0;
            edges.push(edge);
            // The later place goes first, since a removal moves the last vertex.
            places.sort_unstable();
            for place in places.into_iter().rev() {
                degrees[open[place]] += 1;
                if degrees[open[place]] == max_degree {
                    open.swap_remove(place);
                }
            }
        }
        Some(())
    }

    fn allows_loops(&self) -> bool {
        !self.kind.simple && !self.kind.acyclic && !self.has_condition
    }

    /// Returns how many different edges join two different vertices.
    fn pair_count(&self) -> usize {
        let ordered_pairs = self.vertex_count * self.vertex_count.saturating_sub(1);
        if self.kind.allows_opposite_edges() { ordered_pairs } else { ordered_pairs / 2 }
    }

    /// Adds random edges until there are enough.
    fn add_edges(&self, random: &mut Random, edges: &mut Vec<Edge>) {
        let Self { kind, vertex_count, edge_count, .. } = *self;
        let both_ways = kind.allows_opposite_edges();
        let mut used: HashSet<Edge> = HashSet::new();
        if kind.simple {
            used.extend(edges.iter());
        }

        // In a dense simple graph most draws would be duplicates, so the unused edges are listed.
        if kind.simple && edge_count > self.pair_count() / 2 {
            let mut unused = Vec::new();
            for u in 0..vertex_count {
                for v in 0..vertex_count {
                    if (u < v || (both_ways && u > v)) && !used.contains(&[u, v]) {
                        unused.push([u, v]);
                    }
                }
            }
            random.shuffle(&mut unused);
            edges.extend(unused);
            edges.truncate(edge_count);
        }

        while edges.len() < edge_count {
            let u = random.below(vertex_count);
            let v = random.below(vertex_count);
            let edge = if both_ways { [u, v] } else { [u.min(v), u.max(v)] };
            if (u != v || self.allows_loops()) && (!kind.simple || used.insert(edge)) {
                edges.push(edge);
            }
        }
    }

    /// Renumbers the vertices at random, and swaps the ends of about half of any undirected edges.
    fn relabel(&self, random: &mut Random, edges: &mut [Edge]) {
        let kind = self.kind;
        let mut labels: Vec<_> = (0..self.vertex_count).collect();
        match &mut labels[..] {
            // The root of a directed tree must stay the first vertex.
            [_root, others @ ..] if kind.tree && kind.directed => random.shuffle(others),
            all => random.shuffle(all),
        }
        for edge in edges {
            *edge = edge.map(|vertex| labels[vertex]);
            if !kind.directed && random.one_in(2) {
                edge.reverse();
            }
        }
    }
}

/// Draws a spanning tree as `[parent, child]` edges, in which each parent is the smaller vertex.
fn draw_tree(random: &mut Random, vertex_count: usize) -> Vec<Edge> {
    let form = random.below(8);
    let mut edges = Vec::new();
    for child in 1..vertex_count {
        let previous = child - 1;
        let parent = match form {
            0 | 1 => previous,                             // a path
            2 => 0,                                        // a star
            3 => previous / 2,                             // a binary tree
            4 => previous.saturating_sub(random.below(3)), // a deep tree with short branches
            5 => previous.min(vertex_count / 2),           // a path that ends in a star
            _ => random.below(child),
        };
        edges.push([parent, child]);
    }
    edges
}
