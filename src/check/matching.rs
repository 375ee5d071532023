//! Pairs the elements of an answer with those of an output, where they may come in any order and
//! their numbers need only be within a tolerance. An element is a line, or a value in an array.

use std::collections::{BTreeSet, VecDeque};

use super::tolerance::Tolerance;

/// How many of an element's first numbers are considered as the coordinate to sort by.
const MAX_AXES: usize = 8;

/// The elements that are left without a partner, as indices into each list.
pub struct Leftovers {
    pub missing: Vec<usize>,
    pub extra: Vec<usize>,
}

/// Pairs as many elements as possible, by finding a maximum bipartite matching.
///
/// `coordinate` returns an element's number with a given index, or 0 if it has too few. `is_equal`
/// takes an expected element and an actual one, and must accept them only if all their coordinates
/// are within the tolerance.
///
/// Being within a tolerance is not transitive, so an early pair may have to be undone to make room
/// for a later one. Each expected element therefore starts a breadth-first search for an augmenting
/// path: a chain of pairs that can each be changed, and that ends at a free element of the output.
///
/// Below, a `left` is an index into `expected`, and a `right` is an index into `sorted`.
pub fn pair_within_tolerance<T>(
    expected: &[T],
    actual: &[T],
    tolerance: Tolerance,
    coordinate: impl Fn(&T, usize) -> f64,
    is_equal: impl Fn(&T, &T) -> bool,
) -> Leftovers {
    // Sorting the output along the axis with the most clusters puts an element's possible partners
    // together.
    let clusters_along = |&axis: &usize| {
        cluster_count(expected.iter().map(|element| coordinate(element, axis)).collect(), tolerance)
    };
    let axis = (0..MAX_AXES).max_by_key(clusters_along).unwrap_or(0);
    let mut sorted = Vec::new();
    for (index, element) in actual.iter().enumerate() {
        sorted.push(Candidate { index, coordinate: coordinate(element, axis) });
    }
    sorted.sort_by(|a, b| a.coordinate.total_cmp(&b.coordinate));
    let nearby = |left: usize| {
        let centre = coordinate(&expected[left], axis);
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
    let mut missing = Vec::new();
    for start in 0..expected.len() {
        // The search goes from an element to those that it accepts, and on to their partners.
        let mut queue = VecDeque::from([start]);
        let mut visited = Vec::new();
        let mut path_end = None;
        while let Some(left) = queue.pop_front() {
            let accepts = |&right: &usize| is_equal(&expected[left], &actual[sorted[right].index]);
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
            missing.push(start);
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
    Leftovers { missing, extra: free.iter().map(|&right| sorted[right].index).collect() }
}

/// An element of the output, with the coordinate that it is sorted by.
struct Candidate {
    /// An index into the output's elements.
    index: usize,
    coordinate: f64,
}

/// Returns how many groups the elements form along an axis, where the coordinates of a group are
/// within the tolerance of its first. The more groups, the better the axis tells elements apart.
fn cluster_count(mut coordinates: Vec<f64>, tolerance: Tolerance) -> usize {
    coordinates.sort_unstable_by(f64::total_cmp);
    coordinates.dedup_by(|next, kept| *next - *kept <= tolerance.max_distance(*kept));
    coordinates.len()
}
