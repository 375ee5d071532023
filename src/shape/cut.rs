//! Takes positions out of a dimension: the elements, rows, columns, blocks or vertices there.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::expr::Expr;
use super::graph::Components;
use super::plan::Graph;
use super::read::Cell;
use super::survey::{Dimension, Edit, Survey};

/// The other way to cut takes columns from the far side of a square grid, and merges the vertices
/// of a graph that need not stay connected.
pub fn cut(
    survey: &Survey,
    dimension: &Dimension,
    gone: Range<usize>,
    other_way: bool,
) -> Vec<Edit> {
    let cells = &survey.trace.cells;
    let owner = &cells[dimension.owner];
    let mut edits = vec![survey.rewrite(owner, owner.units - gone.len() as i128)];
    let mut reranked: HashSet<usize> = HashSet::new();
    for &(run, slope) in &dimension.runs {
        let (elements, extent) = (&survey.trace.runs[run].elements, survey.extent(run));
        let count = gone.len().saturating_mul(slope).min(elements.len());
        let mut first = gone.start.saturating_mul(slope).min(elements.len() - count);
        if other_way && !survey.input[extent.clone()].contains(&b'\n') {
            first = elements.len() - count - first;
        }
        edits.extend(
            removal(survey, elements, first..first + count).map(|span| (span, String::new())),
        );

        let from =
            dimension.positions.partition_point(|&cell| cells[cell].span.start < extent.start);
        let to = dimension.positions.partition_point(|&cell| cells[cell].span.start < extent.end);
        let members = &dimension.positions[from..to];
        let values: HashSet<_> = members.iter().map(|&cell| cells[cell].units).collect();
        // A permutation closes up over the values that leave it, not over their positions.
        if [members.len(), values.len(), owner.units as usize] == [elements.len(); 3] {
            let mut lost: Vec<_> =
                members[first..first + count].iter().map(|&cell| cells[cell].units).collect();
            lost.sort_unstable();
            for cell in members.iter().map(|&cell| &cells[cell]) {
                edits.push(survey.rewrite(
                    cell,
                    cell.units - lost.partition_point(|&it| it < cell.units) as i128,
                ));
            }
            reranked.extend(members);
        }
    }
    for cell in dimension
        .positions
        .iter()
        .filter(|cell| !reranked.contains(*cell))
        .map(|&cell| &cells[cell])
    {
        let position = cell.units - cell.range.0.clamp(0, 1);
        edits.push(survey.rewrite(cell, cell.units - passed(position, &gone)));
    }
    for &(run, graph) in &dimension.graphs {
        cut_vertices(survey, run, graph, &gone, graph.kind.connected || other_way, &mut edits);
    }
    edits
}

/// How many of the positions that go lie before this one.
fn passed(position: i128, gone: &Range<usize>) -> i128 {
    (position - gone.start as i128).clamp(0, gone.len() as i128)
}

/// The bytes of some elements, with the separators that they leave over.
fn removal(survey: &Survey, elements: &[Range<usize>], gone: Range<usize>) -> Option<Range<usize>> {
    let (start, end) = (elements[gone.clone()].first()?.start, elements[gone.clone()].last()?.end);
    let space = |at: usize| !survey.shape.json && survey.input.get(at) == Some(&b' ');
    Some(match (elements[..gone.start].last(), elements.get(gone.end)) {
        (_, Some(after)) => start..after.start,
        (Some(before), None) => before.end..end,
        (None, None) if start > 0 && space(start - 1) => start - 1..end,
        (None, None) => start..end + usize::from(space(end)),
    })
}

/// With `merge`, a vertex that goes hands its edges to a neighbour.
fn cut_vertices(
    survey: &Survey,
    run: usize,
    graph: &Graph,
    gone: &Range<usize>,
    merge: bool,
    edits: &mut Vec<Edit>,
) {
    let (cells, run) = (&survey.trace.cells, &survey.trace.runs[run]);
    let before = &cells[..run.length];
    let mut ends: Vec<&Cell> = before
        .iter()
        .rev()
        .filter(|cell| graph.ends.contains(&cell.slot))
        .take(2 * run.elements.len())
        .collect();
    ends.reverse();
    let vertex = |cell: &Cell| cell.units - cell.range.0;

    let mut numbers = HashMap::new();
    let mut number = |cell| {
        let next = numbers.len();
        *numbers.entry(vertex(cell)).or_insert(next)
    };
    let numbered: Vec<_> = ends.iter().map(|&cell| number(cell)).collect();
    // The vertex that stays, if any, for each set of merged ones.
    let mut heirs = vec![None; numbers.len()];
    for (cell, &number) in ends.iter().zip(&numbered) {
        heirs[number] =
            Some(vertex(cell)).filter(|&it| !(gone.start as i128..gone.end as i128).contains(&it));
    }
    let (mut sets, mut merged) = (Components::new(heirs.len()), vec![false; run.elements.len()]);
    for (edge, pair) in numbered.chunks(2).enumerate().filter(|_| merge) {
        let (u, v) = (sets.find(pair[0]), sets.find(pair[1]));
        if (heirs[u].is_none() || heirs[v].is_none()) && sets.join(u, v) {
            heirs[u.min(v)] = heirs[u].or(heirs[v]);
            merged[edge] = true;
        }
    }

    let (mut seen, mut kept) = (HashSet::new(), 0);
    for (edge, line) in run.elements.iter().enumerate() {
        let [u, v] = [0, 1].map(|side| heirs[sets.find(numbered[2 * edge + side])]);
        let key = if graph.kind.directed { (u, v) } else { (u.min(v), u.max(v)) };
        match u.zip(v) {
            Some((u, v))
                if !merged[edge] && (!graph.kind.simple || (u != v && seen.insert(key))) =>
            {
                kept += 1;
                for (cell, heir) in ends[2 * edge..].iter().zip([u, v]) {
                    edits.push(survey.rewrite(cell, cell.range.0 + heir - passed(heir, gone)));
                }
            }
            _ => edits.push((line.clone(), String::new())),
        }
    }
    if let (false, Some(Expr::Name(slot))) =
        (graph.kind.tree, survey.shape.variables[graph.count].exact())
    {
        edits.extend(
            before.iter().rfind(|cell| cell.slot == *slot).map(|count| survey.rewrite(count, kept)),
        );
    }
}
