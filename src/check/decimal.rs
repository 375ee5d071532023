//! Exact values of decimal numbers, for the comparisons in which a double's rounding would matter.
//!
//! [`Decimal`] parses a number without allocating, and [`Magnitude`] does arithmetic on it digit by
//! digit. A number's length and exponent are both limited, so an output cannot make the arithmetic
//! arbitrarily slow.

use std::ops::Range;

/// The most bytes that a number may have. Anything longer is compared as text.
pub const MAX_NUMBER_LEN: usize = 4096;
/// The largest exponent that a number may be written with, in either direction.
const MAX_EXPONENT: u32 = 9999;

/// Returns whether both texts are decimal numbers with the same value, such as `2.50` and `25e-1`.
pub fn same_value(left: &[u8], right: &[u8]) -> bool {
    let (Some(left), Some(right)) = (Decimal::parse(left), Decimal::parse(right)) else {
        return false;
    };
    left.digits().eq(right.digits())
        && left.negative == right.negative
        && left.exponent == right.exponent
}

/// Returns the value of a decimal number that is whole and fits 64 bits, such as `3.0` or `1e3`.
pub fn whole_value(text: &[u8]) -> Option<i64> {
    let number = Decimal::parse(text)?;
    // The last significant digit is not zero, so a negative exponent means a fraction.
    let scale = 10_i64.checked_pow(number.exponent.try_into().ok()?)?;

    // Each digit carries the sign, because `i64::MIN` has no positive counterpart.
    let sign = if number.negative { -1 } else { 1 };
    let mut value = 0_i64;
    for digit in number.digits() {
        value = value.checked_mul(10)?.checked_add(i64::from(sign * digit))?;
    }
    value.checked_mul(scale)
}

/// A number as a sign, an integer and a power of ten. The default is zero, which has no digits and
/// is never negative.
#[derive(Default)]
pub struct Decimal<'a> {
    negative: bool,
    /// The text of the integer, from the first digit that is not zero to the last. If the decimal
    /// point lies in between, it is included but means nothing.
    significant: &'a [u8],
    /// The power of ten of the last significant digit.
    exponent: i32,
}

impl<'a> Decimal<'a> {
    /// Parses a text such as `12`, `+1.`, `-.5` or `1.5E-3`, with nothing around it.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        if text.len() > MAX_NUMBER_LEN {
            return None;
        }

        // The mantissa is `text[start..end]`. Its decimal point is, or would be, at `point`.
        let digits_end =
            |from| from + text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let start = usize::from(matches!(text.first()?, b'+' | b'-'));
        let point = digits_end(start);
        let end = if text.get(point) == Some(&b'.') { digits_end(point + 1) } else { point };

        let written_exponent: i32 = match &text[end..] {
            [] => 0,
            [b'e' | b'E', exponent @ ..] => str::from_utf8(exponent).ok()?.parse().ok()?,
            _ => return None,
        };
        if written_exponent.unsigned_abs() > MAX_EXPONENT || matches!(text[start..end], [] | [b'.'])
        {
            return None;
        }

        let mut nonzero_digits = (start..end).filter(|&index| text[index] > b'0');
        let Some(first) = nonzero_digits.next() else { return Some(Self::default()) };
        let last = nonzero_digits.next_back().unwrap_or(first);
        // The digit just before the point has the power 0, and the one just after it has -1.
        let last_power = point as i32 - last as i32 - i32::from(last < point);
        Some(Self {
            negative: text[0] == b'-',
            significant: &text[first..=last],
            exponent: written_exponent + last_power,
        })
    }

    /// Returns the significant digits, the highest first.
    fn digits(&self) -> impl DoubleEndedIterator<Item = i32> {
        self.significant.iter().filter(|&&byte| byte != b'.').map(|byte| i32::from(byte - b'0'))
    }

    /// Returns the absolute value.
    pub fn magnitude(&self) -> Magnitude {
        Magnitude { digits: self.digits().rev().collect(), exponent: self.exponent }
    }

    /// Returns the absolute value of the difference.
    pub fn distance_to(&self, other: &Self) -> Magnitude {
        let left = self.magnitude();
        let right = other.magnitude();
        if self.negative != other.negative {
            left.add_signed(1, &right)
        } else if left.at_most(&right) {
            right.add_signed(-1, &left)
        } else {
            left.add_signed(-1, &right)
        }
    }
}

/// An exact number that is not negative.
pub struct Magnitude {
    /// The decimal digits, the lowest first. There may be zeros at either end.
    digits: Vec<i32>,
    /// The power of ten of the lowest digit.
    exponent: i32,
}

impl Magnitude {
    /// Turns the column sums of a written calculation into digits, by carrying and borrowing. The
    /// last column must have room for the final carry.
    fn from_columns(mut digits: Vec<i32>, exponent: i32) -> Self {
        let mut carry = 0;
        for digit in &mut digits {
            let sum = *digit + carry;
            *digit = sum.rem_euclid(10);
            carry = sum.div_euclid(10);
        }
        Self { digits, exponent }
    }

    /// Returns the digit at a power of ten, which is 0 beyond the stored digits.
    fn digit(&self, power: i32) -> i32 {
        let Ok(index) = usize::try_from(power - self.exponent) else { return 0 };
        *self.digits.get(index).unwrap_or(&0)
    }

    /// Returns the powers of ten that span the digits of both numbers, and one more for a carry.
    fn powers(&self, other: &Self) -> Range<i32> {
        let end = |number: &Self| number.exponent + number.digits.len() as i32;
        self.exponent.min(other.exponent)..end(self).max(end(other)) + 1
    }

    pub fn at_most(&self, other: &Self) -> bool {
        for power in self.powers(other).rev() {
            if self.digit(power) != other.digit(power) {
                return self.digit(power) < other.digit(power);
            }
        }
        true
    }

    /// Returns `self + sign * other`, where `sign` is 1 or -1. The result must not be negative.
    fn add_signed(&self, sign: i32, other: &Self) -> Self {
        let powers = self.powers(other);
        let columns = powers.clone().map(|power| self.digit(power) + sign * other.digit(power));
        Self::from_columns(columns.collect(), powers.start)
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut columns = vec![0; self.digits.len() + other.digits.len()];
        for (shift, factor) in self.digits.iter().enumerate() {
            for (column, digit) in columns[shift..].iter_mut().zip(&other.digits) {
                *column += factor * digit;
            }
        }
        Self::from_columns(columns, self.exponent + other.exponent)
    }
}
