//! Pairs arrays of floats that agree within a tolerance, as a bipartite matching.
//!
//! Closeness is not transitive, so an early pair may have to be undone. Augmenting paths do that,
//! and one coordinate narrows down the partners that are tried.

use std::collections::{BTreeSet, VecDeque};

use super::reader::Token;
use crate::check::compare::Tolerance;

/// How many leading floats are considered as the coordinate.
const AXES: usize = 8;

/// A position in each list that is left over, or `None` if all can be paired. The lists have one
/// length.
pub fn unpaired<'a>(
    expected: &[&'a [Token<'a>]],
    got: &[&'a [Token<'a>]],
    tolerance: Tolerance,
    same: impl Fn(&[Token<'_>], &[Token<'_>]) -> bool,
) -> Option<(usize, usize)> {
    let axis = (0..AXES).max_by_key(|&axis| spread(expected, axis, tolerance)).unwrap_or(0);
    let mut order: Vec<_> = got.iter().map(|value| coordinate(value, axis)).zip(0..).collect();
    order.sort_by(|a: &(f64, usize), b| a.0.total_cmp(&b.0));
    let window = |left: usize| {
        let centre = coordinate(expected[left], axis);
        // Twice the limit, and a little more, is safely past any rounding.
        let reach = 2.0 * tolerance.limit(centre) + 1e-15 * centre.abs() + f64::MIN_POSITIVE;
        order.partition_point(|entry| entry.0 < centre - reach)
            ..order.partition_point(|entry| entry.0 <= centre + reach)
    };
    let fits = |left: usize, right: usize| same(expected[left], got[order[right].1]);

    let mut free: BTreeSet<_> = (0..got.len()).collect();
    let mut unvisited = free.clone();
    let (mut owner, mut reached_from) = (vec![0; got.len()], vec![0; got.len()]);
    let mut partner = vec![None; expected.len()];
    let mut missing = None;
    for first in 0..expected.len() {
        let (mut queue, mut visited, mut end) = (VecDeque::from([first]), Vec::new(), None);
        while let Some(left) = queue.pop_front() {
            if let Some(&right) = free.range(window(left)).find(|&&right| fits(left, right)) {
                (reached_from[right], end) = (left, Some(right));
                free.remove(&right);
                break;
            }
            for right in unvisited.extract_if(window(left), |&right| fits(left, right)) {
                reached_from[right] = left;
                visited.push(right);
                queue.push_back(owner[right]);
            }
        }
        // What a failed search visited leads to no free partner later either.
        match end {
            Some(_) => unvisited.extend(visited),
            None => missing = missing.or(Some(first)),
        }
        while let Some(right) = end {
            owner[right] = reached_from[right];
            end = partner[owner[right]].replace(right);
        }
    }
    Some((missing?, order[*free.first()?].1))
}

fn coordinate(value: &[Token<'_>], axis: usize) -> f64 {
    let mut floats = value.iter().filter_map(|token| match token {
        Token::Float(float) => Some(float.0),
        _ => None,
    });
    floats.nth(axis).unwrap_or(0.0)
}

/// The number of gaps that are wider than the tolerance along an axis.
fn spread(values: &[&[Token<'_>]], axis: usize, tolerance: Tolerance) -> usize {
    let mut line: Vec<_> = values.iter().map(|value| coordinate(value, axis)).collect();
    line.sort_unstable_by(f64::total_cmp);
    line.dedup_by(|next, kept| *next - *kept <= tolerance.limit(*kept));
    line.len()
}
