//! Pairs each element of the answer's array with an equal element of the output's, for problems
//! that allow the elements in any order.
//!
//! An element is given as its tokens. [`pair_sorted`] is enough where equal elements sort to the
//! same place. [`pair_within_tolerance`] handles the rest, such as points with inexact coordinates.
//! Both take two lists of the same length, and return `None` if every element has a partner.

use super::token::{Token, values_equal};
use crate::check::tolerance::Tolerance;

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

/// Pairs elements that hold floats, in whatever way leaves none over.
pub fn pair_within_tolerance(
    expected: &[&[Token]],
    actual: &[&[Token]],
    tolerance: Tolerance,
) -> Option<Unpaired> {
    let leftovers = crate::check::matching::pair_within_tolerance(
        expected,
        actual,
        tolerance,
        |element, axis| coordinate(element, axis),
        |expected, actual| values_equal(expected, actual, Some(tolerance)),
    );
    Some(Unpaired { missing: *leftovers.missing.first()?, extra: *leftovers.extra.first()? })
}

/// Returns the float at index `axis` among an element's floats, or 0 if it has too few.
fn coordinate(element: &[Token], axis: usize) -> f64 {
    let mut floats = element.iter().filter_map(|token| match token {
        Token::Float(float) => Some(*float),
        _ => None,
    });
    floats.nth(axis).unwrap_or(0.0)
}
