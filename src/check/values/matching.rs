//! Pairs each element of the answer's array with an equal element of the output's, for problems
//! that allow the elements in any order.
//!
//! An element is given as its tokens. [`pair_sorted`] is enough where equal elements sort to the
//! same place. [`pair_within_tolerance`] handles the rest, such as points with inexact coordinates.
//! Both take two lists of the same length, and return `None` if every element has a partner.

use std::collections::{BTreeSet, VecDeque};

use super::token::{Token, values_equal};
use crate::check::tolerance::Tolerance;

/// How many of an element's first floats are considered as the coordinate to sort by.
const MAX_AXES: usize = 8;

/// An element of each list that was left without a partner.
pub struct Unpaired {
    /// An index into the answer's elements.
    pub missing: usize,
    /// An index into the output's elements.
    pub extra: usize,
}

/// Pairs two sorted lists by walking them in step.
pub fn pair_sorted(
    expected: &[&[Token]],
    actual: &[&[Token]],
    tolerance: Option<Tolerance>,
) -> Option<Unpaired> {
    let mut left = 0;
    let mut right = 0;
    let mut missing = None;
    let mut extra = None;
    while left < expected.len() && right < actual.len() {
        if values_equal(expected[left], actual[right], tolerance) {
            left += 1;
            right += 1;
        } else if expected[left] < actual[right] {
            missing.get_or_insert(left);
            left += 1;
        } else {
            extra.get_or_insert(right);
            right += 1;
        }
    }

    if missing.is_none() && extra.is_none() {
        return None;
    }
    // If only one list had an element skipped, the other has elements left at its end.
    Some(Unpaired { missing: missing.unwrap_or(left), extra: extra.unwrap_or(right) })
}

/// Pairs elements that hold floats, by finding a maximum bipartite matching.
///
/// Being within a tolerance is not transitive, so an early pair may have to be undone to make room
/// for a later one. Each expected element therefore starts a breadth-first search for an augmenting
/// path: a chain of pairs that can each be changed, and that ends at a free element of the output.
///
/// Below, a `left` is an index into `expected`, and a `right` is an index into `sorted`.
pub fn pair_within_tolerance(
    expected: &[&[Token]],
    actual: &[&[Token]],
    tolerance: Tolerance,
) -> Option<Unpaired> {
    // Sorting the output along the axis with the most clusters puts an element's possible partners
    // together.
    let axis = (0..MAX_AXES).max_by_key(|&axis| cluster_count(expected, axis, tolerance))?;
    let mut sorted = Vec::new();
    for (index, element) in actual.iter().enumerate() {
        sorted.push(Candidate { index, coordinate: coordinate(element, axis) });
    }
    sorted.sort_by(|a, b| a.coordinate.total_cmp(&b.coordinate));
    let nearby = |left: usize| {
        let centre = coordinate(expected[left], axis);
        // Twice the allowed distance, and a little more, is safely beyond any rounding.
        let reach = 2.0 * tolerance.max_distance(centre) + 1e-15 * centre.abs() + f64::MIN_POSITIVE;
        sorted.partition_point(|candidate| candidate.coordinate < centre - reach)
            ..sorted.partition_point(|candidate| candidate.coordinate <= centre + reach)
    };

    // A `right` is free until it has a partner. `reached_from` is the `left` that a search came by.
    let mut free: BTreeSet<_> = (0..actual.len()).collect();
    let mut unvisited = free.clone();
    let mut partner_of_left = vec![None; expected.len()];
    let mut partner_of_right = vec![0; actual.len()];
    let mut reached_from = vec![0; actual.len()];
    let mut missing = None;
    for start in 0..expected.len() {
        // The search goes from an element to those that it accepts, and on to their partners.
        let mut queue = VecDeque::from([start]);
        let mut visited = Vec::new();
        let mut path_end = None;
        while let Some(left) = queue.pop_front() {
            let accepts = |&right: &usize| {
                values_equal(expected[left], actual[sorted[right].index], Some(tolerance))
            };
            path_end = free.range(nearby(left)).copied().find(accepts);
            if let Some(right) = path_end {
                reached_from[right] = left;
                free.remove(&right);
                break;
            }
            for right in unvisited.extract_if(nearby(left), accepts) {
                reached_from[right] = left;
                visited.push(right);
                queue.push_back(partner_of_right[right]);
            }
        }

        // The elements that a failed search visited can never lead to a free one, so they stay
        // visited.
        if path_end.is_none() {
            missing.get_or_insert(start);
            continue;
        }
        unvisited.extend(visited);

        // Going back along the path, each element takes its new partner and releases its old one.
        while let Some(right) = path_end {
            let left = reached_from[right];
            partner_of_right[right] = left;
            path_end = partner_of_left[left].replace(right);
        }
    }
    Some(Unpaired { missing: missing?, extra: sorted[*free.first()?].index })
}

/// An element of the output, with the coordinate that it is sorted by.
struct Candidate {
    /// An index into the output's elements.
    index: usize,
    coordinate: f64,
}

/// Returns the float at index `axis` among an element's floats, or 0 if it has too few.
fn coordinate(element: &[Token], axis: usize) -> f64 {
    let mut floats = element.iter().filter_map(|token| match token {
        Token::Float(float) => Some(*float),
        _ => None,
    });
    floats.nth(axis).unwrap_or(0.0)
}

/// Returns how many groups the elements form along an axis, where the coordinates of a group are
/// within the tolerance of its first. The more groups, the better the axis tells elements apart.
fn cluster_count(elements: &[&[Token]], axis: usize, tolerance: Tolerance) -> usize {
    let mut coordinates: Vec<_> =
        elements.iter().map(|element| coordinate(element, axis)).collect();
    coordinates.sort_unstable_by(f64::total_cmp);
    coordinates.dedup_by(|next, kept| *next - *kept <= tolerance.max_distance(*kept));
    coordinates.len()
}
