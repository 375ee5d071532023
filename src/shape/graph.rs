//! Checks and builds the edges of trees and graphs, over vertices that count from 0.

use std::collections::{HashMap, HashSet};

use super::plan::GraphKind;
use super::random::Random;

/// Disjoint sets, each known by its least member.
pub struct Components(Vec<usize>);

impl Components {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn find(&mut self, mut vertex: usize) -> usize {
        while self.0[vertex] != vertex {
            self.0[vertex] = self.0[self.0[vertex]];
            vertex = self.0[vertex];
        }
        vertex
    }

    /// Whether the two were apart.
    pub fn join(&mut self, u: usize, v: usize) -> bool {
        let (u, v) = (self.find(u), self.find(v));
        self.0[u.max(v)] = u.min(v);
        u != v
    }
}

/// The fault comes with the edge that shows it, where one does.
pub fn check(
    kind: GraphKind,
    vertices: i128,
    edges: &[[i128; 2]],
) -> Result<(), (Option<usize>, &'static str)> {
    // Vertices are renumbered as they appear, since there may be far more of them than of edges.
    let mut numbers = HashMap::new();
    let mut number = |vertex| {
        let next = numbers.len();
        *numbers.entry(vertex).or_insert(next)
    };
    let first = number(0);
    let edges: Vec<_> = edges.iter().map(|edge| edge.map(&mut number)).collect();
    let (mut components, mut seen, mut joins) = (Components::new(numbers.len()), HashSet::new(), 0);
    let (mut entering, mut leaving) = (vec![0; numbers.len()], vec![Vec::new(); numbers.len()]);
    for (index, &[u, v]) in edges.iter().enumerate() {
        let joined = components.join(u, v);
        joins += i128::from(joined);
        entering[v] += 1;
        leaving[u].push(v);
        let fault = if u == v && (kind.simple || kind.acyclic) {
            "this edge joins a vertex to itself"
        } else if kind.simple
            && !seen.insert(if kind.directed { (u, v) } else { (u.min(v), u.max(v)) })
        {
            "this edge came before"
        } else if !joined && (kind.tree || (kind.acyclic && !kind.directed)) {
            "this edge closes a cycle"
        } else if kind.tree && kind.directed && (v == first || entering[v] > 1) {
            "edges must lead away from the first vertex, but this gives a vertex a parent too many"
        } else {
            continue;
        };
        return Err((Some(index), fault));
    }
    if kind.connected && joins < vertices - 1 {
        return Err((None, "the graph is not connected"));
    }
    if kind.acyclic && kind.directed {
        let mut ready: Vec<_> =
            (0..entering.len()).filter(|&vertex| entering[vertex] == 0).collect();
        while let Some(vertex) = ready.pop() {
            for &next in &leaving[vertex] {
                entering[next] -= 1;
                ready.extend((entering[next] == 0).then_some(next));
            }
        }
        if entering.iter().any(|&left| left > 0) {
            return Err((None, "the graph has a cycle"));
        }
    }
    Ok(())
}

/// `None` where no such graph exists. With `plain`, there are no loops and a parent precedes its children.
pub fn build(
    random: &mut Random,
    kind: GraphKind,
    vertices: usize,
    count: usize,
    plain: bool,
) -> Option<Vec<[usize; 2]>> {
    let forest = kind.acyclic && !kind.directed;
    let two_way = kind.directed && !kind.acyclic;
    let loops = !kind.simple && !kind.acyclic && !plain;
    let spanning = vertices.saturating_sub(1);
    let pairs = vertices * spanning / if two_way { 1 } else { 2 };
    let most = match () {
        () if forest => spanning,
        () if kind.simple || vertices == 0 || (vertices == 1 && !loops) => pairs,
        () => usize::MAX,
    };
    if count > most || (kind.connected && count < spanning) {
        return None;
    }
    let mut edges = Vec::new();
    if kind.connected || forest || random.one_in(2) {
        let form = random.below(8);
        let mut parent = |child: usize| match form {
            0 | 1 => child - 1,
            2 => 0,
            3 => (child - 1) / 2,
            4 => (child - 1).saturating_sub(random.below(3)),
            5 => (child - 1).min(vertices / 2),
            _ => random.below(child),
        };
        edges.extend((1..vertices).map(|child| [parent(child), child]));
        if count < spanning {
            random.shuffle(&mut edges);
            edges.truncate(count);
        }
    }
    let mut seen: HashSet<_> =
        edges.iter().copied().filter(|_| kind.simple && edges.len() < count).collect();
    if kind.simple && count > edges.len() && count > pairs / 2 {
        let all = (0..vertices).flat_map(|u| (0..vertices).map(move |v| [u, v]));
        let mut free: Vec<_> = all
            .filter(|&[u, v]| (u < v || (two_way && u > v)) && !seen.contains(&[u, v]))
            .collect();
        random.shuffle(&mut free);
        edges.extend(free.into_iter().take(count - edges.len()));
    }
    while edges.len() < count {
        let (u, v) = (random.below(vertices), random.below(vertices));
        let edge = if two_way { [u, v] } else { [u.min(v), u.max(v)] };
        if (u != v || loops) && (!kind.simple || seen.insert(edge)) {
            edges.push(edge);
        }
    }
    if !plain && !random.one_in(3) {
        let mut labels: Vec<_> = (0..vertices).collect();
        random.shuffle(&mut labels[usize::from(kind.tree && kind.directed).min(vertices)..]);
        for edge in &mut edges {
            *edge = edge.map(|end| labels[end]);
            if !kind.directed && random.one_in(2) {
                edge.reverse();
            }
        }
    }
    if !random.one_in(3) {
        random.shuffle(&mut edges);
    }
    Some(edges)
}
