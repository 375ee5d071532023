//! Compares decimal numbers by their exact values.
//!
//! Floating point decides only where its rounding cannot matter. Near the edge of a tolerance the
//! digits decide, so 0.4 is within 0.3 of 0.1, and 2^53 + 1 is not within 0.5 of 2^53.

use super::scan::is_digit;
use crate::model::Comparison;

/// The most bytes that a number has. Anything longer is compared as text.
pub const MAX_NUMBER: usize = 4096;
/// Bounds the digits that exact arithmetic writes out.
const MAX_EXPONENT: u32 = 9999;

/// How far an output's number may lie from the answer's. Both limits are finite and not negative.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
}

impl Tolerance {
    pub fn of(settings: &Comparison) -> Option<Self> {
        settings.has_tolerance().then(|| Self {
            absolute: settings.abs_tolerance.unwrap_or(0.0),
            relative: settings.rel_tolerance.unwrap_or(0.0),
        })
    }

    /// The distance allowed from `expected`, up to rounding.
    #[inline]
    pub fn limit(self, expected: f64) -> f64 {
        self.absolute.max(self.relative * expected.abs())
    }

    /// Whether both are decimal numbers within the range of a double, and close enough.
    #[inline]
    pub fn allows(self, answer: &[u8], output: &[u8]) -> bool {
        let Some(expected) = approximate(answer) else { return false };
        let Some(actual) = approximate(output) else { return false };
        self.plainly_allows(expected, actual).unwrap_or_else(|| {
            answer == output || self.allows_exactly(answer, output) == Some(true)
        })
    }

    /// Like [`Self::allows`], but both numbers and every step are rounded to doubles.
    #[inline]
    pub fn allows_rounded(self, answer: &[u8], output: &[u8]) -> bool {
        let Some(expected) = approximate(answer) else { return false };
        approximate(output).is_some_and(|actual| (expected - actual).abs() <= self.limit(expected))
    }

    /// A tolerance so much narrower that, among numbers below 10^8, what it allows exactly is
    /// allowed by [`Self::allows_rounded`]. Rounding moves their distance by less than 2 × 10^-8,
    /// and by less than 10^-15 of their size.
    pub fn clear_of_rounding(self) -> Self {
        let is_covered = self.absolute >= 1e-7 || self.relative >= 1e-12;
        let absolute = if is_covered { self.absolute / 2.0 } else { 0.0 };
        Self { absolute, relative: self.relative / 2.0 }
    }

    /// Each finite double stands for its shortest digits, however a language printed it.
    pub fn allows_doubles(self, expected: f64, actual: f64) -> bool {
        expected == actual
            || self.plainly_allows(expected, actual).unwrap_or_else(|| {
                let (answer, output) = (format!("{expected:e}"), format!("{actual:e}"));
                self.allows_exactly(answer.as_bytes(), output.as_bytes()) == Some(true)
            })
    }

    /// `None` where rounding could change the result.
    #[inline(always)]
    fn plainly_allows(self, expected: f64, actual: f64) -> Option<bool> {
        let (distance, limit) = ((expected - actual).abs(), self.limit(expected));
        // The second term covers values too small for a double to hold with full precision.
        let rounding = 4.0 * f64::EPSILON * (expected.abs() + actual.abs() + limit)
            + f64::MIN_POSITIVE * (1.0 + self.relative);
        ((distance - limit).abs() > rounding).then_some(distance < limit)
    }

    #[inline(never)]
    fn allows_exactly(self, answer: &[u8], output: &[u8]) -> Option<bool> {
        let (answer, output) = (Decimal::parse(answer)?, Decimal::parse(output)?);
        let (expected, actual) = (answer.magnitude(), output.magnitude());
        let distance = if answer.negative != output.negative {
            expected.combine(&actual, 1)
        } else if expected.at_most(&actual) {
            actual.combine(&expected, -1)
        } else {
            expected.combine(&actual, -1)
        };
        // The shortest digits that give a double are the ones that its author wrote.
        let written = |limit| Some(Decimal::parse(format!("{limit:e}").as_bytes())?.magnitude());
        Some(
            distance.at_most(&written(self.absolute)?)
                || distance.at_most(&written(self.relative)?.times(&expected)),
        )
    }
}

#[inline]
fn approximate(text: &[u8]) -> Option<f64> {
    // The parser also takes `nan` and `inf`, and turns an overflow into infinity.
    let value: f64 = fast_float2::parse(text).ok()?;
    (value.is_finite() && text.len() <= MAX_NUMBER).then_some(value)
}

/// Whether both are decimal numbers with one value, such as `2.50` and `25e-1`.
pub fn same_value(left: &[u8], right: &[u8]) -> bool {
    let (Some(left), Some(right)) = (Decimal::parse(left), Decimal::parse(right)) else {
        return false;
    };
    left.digits().eq(right.digits())
        && (left.digits().next().is_none()
            || (left.negative, left.exponent) == (right.negative, right.exponent))
}

/// The value of a decimal number that is whole and fits 64 bits, such as `3.0` or `1e3`.
pub fn whole_value(text: &[u8]) -> Option<i64> {
    let number = Decimal::parse(text)?;
    let sign = if number.negative { -1 } else { 1 };
    let append = |value: i64, digit| value.checked_mul(10)?.checked_add(i64::from(sign * digit));
    let scale = 10_i64.checked_pow(number.exponent.try_into().ok()?)?;
    number.digits().try_fold(0, append)?.checked_mul(scale)
}

/// A number as its significant digits, with no zeros at either end, times a power of ten.
struct Decimal<'a> {
    negative: bool,
    /// May hold the decimal point.
    significant: &'a [u8],
    exponent: i32,
}

impl<'a> Decimal<'a> {
    fn parse(text: &'a [u8]) -> Option<Self> {
        if text.len() > MAX_NUMBER {
            return None;
        }
        let digits = |from: usize| text[from..].iter().take_while(|&&byte| is_digit(byte)).count();
        let start = usize::from(matches!(text.first()?, b'+' | b'-'));
        let point = start + digits(start);
        let end =
            if text.get(point) == Some(&b'.') { point + 1 + digits(point + 1) } else { point };
        let exponent: i32 = match &text[end..] {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => str::from_utf8(exponent).ok()?.parse().ok()?,
            _ => return None,
        };
        if exponent.unsigned_abs() > MAX_EXPONENT || matches!(&text[start..end], [] | [b'.']) {
            return None;
        }
        let negative = text[0] == b'-';
        let mut nonzero = (start..end).filter(|&at| text[at] > b'0');
        let Some(first) = nonzero.next() else {
            return Some(Self { negative, significant: &[], exponent: 0 });
        };
        let last = nonzero.next_back().unwrap_or(first);
        let exponent = exponent + point as i32 - last as i32 - i32::from(last < point);
        Some(Self { negative, significant: &text[first..=last], exponent })
    }

    fn digits(&self) -> impl DoubleEndedIterator<Item = i32> {
        self.significant.iter().filter(|&&byte| byte != b'.').map(|byte| i32::from(byte - b'0'))
    }

    fn magnitude(&self) -> Magnitude {
        Magnitude { digits: self.digits().rev().collect(), exponent: self.exponent }
    }
}

/// An exact number that is not negative. The lowest digit comes first.
struct Magnitude {
    digits: Vec<i32>,
    exponent: i32,
}

impl Magnitude {
    /// From sums by column, whose last column has room for the carry.
    fn carried(mut digits: Vec<i32>, exponent: i32) -> Self {
        let mut carry = 0;
        for digit in &mut digits {
            let sum = *digit + carry;
            (*digit, carry) = (sum.rem_euclid(10), sum.div_euclid(10));
        }
        Self { digits, exponent }
    }

    fn digit(&self, power: i32) -> i32 {
        let index = usize::try_from(power - self.exponent).ok();
        index.and_then(|index| self.digits.get(index)).copied().unwrap_or(0)
    }

    /// The powers of ten that either number has a digit for, and one above.
    fn powers(&self, other: &Self) -> std::ops::Range<i32> {
        let top = |number: &Self| number.exponent + number.digits.len() as i32;
        self.exponent.min(other.exponent)..top(self).max(top(other)) + 1
    }

    fn at_most(&self, other: &Self) -> bool {
        let powers = self.powers(other).rev();
        powers.clone().map(|power| self.digit(power)).le(powers.map(|power| other.digit(power)))
    }

    /// Adds `other`, or with a `sign` of -1 subtracts an `other` that is no larger.
    fn combine(&self, other: &Self, sign: i32) -> Self {
        let powers = self.powers(other);
        let columns = powers.clone().map(|power| self.digit(power) + sign * other.digit(power));
        Self::carried(columns.collect(), powers.start)
    }

    fn times(&self, other: &Self) -> Self {
        let mut columns = vec![0; self.digits.len() + other.digits.len()];
        for (shift, factor) in self.digits.iter().enumerate() {
            for (column, digit) in columns[shift..].iter_mut().zip(&other.digits) {
                *column += factor * digit;
            }
        }
        Self::carried(columns, self.exponent + other.exponent)
    }
}
