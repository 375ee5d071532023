//! Decides whether a number in an output is close enough to the number in the answer.
//!
//! Floating point decides only where its rounding cannot matter. Near the edge of a tolerance the
//! exact decimal digits decide, so 0.4 is within 0.3 of 0.1, and 2^53 + 1 is not within 0.5 of
//! 2^53. The one exception is [`Tolerance::allows_rounded`], which follows the ICPC's rules.

use super::decimal::{Decimal, MAX_NUMBER_LEN, Magnitude};
use crate::model::Comparison;

/// How far an output's number may lie from the answer's. Meeting either limit is enough. Both
/// limits are finite and not negative.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    pub absolute: f64,
    /// The allowed distance as a fraction of the answer's magnitude.
    pub relative: f64,
}

impl Tolerance {
    /// Returns `None` if the settings have neither kind of tolerance.
    pub fn from_settings(settings: &Comparison) -> Option<Self> {
        settings.has_tolerance().then_some(Self {
            absolute: settings.abs_tolerance.unwrap_or(0.0),
            relative: settings.rel_tolerance.unwrap_or(0.0),
        })
    }

    /// Returns the distance that is allowed from `expected`, rounded to a double.
    #[inline]
    pub fn max_distance(self, expected: f64) -> f64 {
        self.absolute.max(self.relative * expected.abs())
    }

    /// Returns whether both texts are decimal numbers within the range of a double, and their
    /// exact values are close enough.
    #[inline]
    pub fn allows(self, answer: &[u8], output: &[u8]) -> bool {
        let Some(expected) = parse_double(answer) else { return false };
        let Some(actual) = parse_double(output) else { return false };
        self.decide_by_doubles(expected, actual).unwrap_or_else(|| {
            answer == output || self.decide_by_digits(answer, output) == Some(true)
        })
    }

    /// Works like [`Self::allows`], but rounds both numbers and every step to doubles, as the
    /// ICPC default output validator does. Where the answer and the allowed distance are both too
    /// small for a double, the digits decide, so that `1e-4000` does not pass for exactly 0.
    #[inline]
    pub fn allows_rounded(self, answer: &[u8], output: &[u8]) -> bool {
        let Some(expected) = parse_double(answer) else { return false };
        let Some(actual) = parse_double(output) else { return false };
        let limit = self.max_distance(expected);
        if expected.abs() + limit < f64::MIN_POSITIVE {
            return self.allows(answer, output);
        }
        (expected - actual).abs() <= limit
    }

    /// Returns whether two finite doubles are close enough. Each stands for the shortest decimal
    /// that rounds to it, so the result does not depend on how a language printed it.
    pub fn allows_doubles(self, expected: f64, actual: f64) -> bool {
        expected == actual
            || self.decide_by_doubles(expected, actual).unwrap_or_else(|| {
                let answer = format!("{expected:e}");
                let output = format!("{actual:e}");
                self.decide_by_digits(answer.as_bytes(), output.as_bytes()) == Some(true)
            })
    }

    /// Returns a narrower tolerance that an exact shortcut can use in place of
    /// [`Self::allows_rounded`]: among numbers below 10^8, any pair that the result allows
    /// exactly, `self` allows after rounding.
    pub fn with_rounding_margin(self) -> Self {
        // Rounding changes the distance of two such numbers by less than 2 × 10^-8, and by less
        // than 10^-15 of their size. Half of either limit below is more than that.
        let exceeds_rounding = self.absolute >= 1e-7 || self.relative >= 1e-12;
        let absolute = if exceeds_rounding { self.absolute / 2.0 } else { 0.0 };
        Self { absolute, relative: self.relative / 2.0 }
    }

    /// Returns whether the numbers are close enough, or `None` if rounding could change that.
    #[inline(always)]
    fn decide_by_doubles(self, expected: f64, actual: f64) -> Option<bool> {
        let distance = (expected - actual).abs();
        let limit = self.max_distance(expected);
        // The second term covers values too small for a double to hold with full precision.
        let max_rounding_error = 4.0 * f64::EPSILON * (expected.abs() + actual.abs() + limit)
            + f64::MIN_POSITIVE * (1.0 + self.relative);
        ((distance - limit).abs() > max_rounding_error).then_some(distance < limit)
    }

    /// Returns whether the numbers are close enough, or `None` if one is not a [`Decimal`].
    #[inline(never)]
    fn decide_by_digits(self, answer: &[u8], output: &[u8]) -> Option<bool> {
        let expected = Decimal::parse(answer)?;
        let distance = expected.distance_to(&Decimal::parse(output)?);
        Some(
            distance.at_most(&as_written(self.absolute)?)
                || distance.at_most(&as_written(self.relative)?.times(&expected.magnitude())),
        )
    }
}

/// Recovers the decimal that a problem's author wrote for a limit, which is the shortest one that
/// rounds to this double.
fn as_written(limit: f64) -> Option<Magnitude> {
    Some(Decimal::parse(format!("{limit:e}").as_bytes())?.magnitude())
}

/// Parses a decimal number as the nearest finite double.
#[inline]
pub fn parse_double(text: &[u8]) -> Option<f64> {
    // The parser also takes `nan` and `inf`, and turns an overflow into infinity.
    let value: f64 = fast_float2::parse(text).ok()?;
    (value.is_finite() && text.len() <= MAX_NUMBER_LEN).then_some(value)
}
