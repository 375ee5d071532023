//! A fast test for whether two everyday decimals, such as `-12.345`, are within a tolerance.
//!
//! It reads eight digits at a time, and holds each number exactly as a count of 10^-16. The test
//! can only accept: a pair that it does not accept goes on to the slower [`Tolerance`].
//! It is part of the fast step. `compare/mod.rs` defines "fast step" and "item".

use super::batch::{Item, keep_low_bytes};
use super::scan::{ASCII_ZEROS, bytes_above_nine, leading_digits};
use crate::check::tolerance::Tolerance;

/// How many digits a fixed-point number has after its point.
const FRACTION_DIGITS: usize = 16;
/// The number 1 in fixed point.
const ONE: i128 = 10_i128.pow(FRACTION_DIGITS as u32);
/// How many binary places a relative tolerance has. A parsed number is under 2^80, so its product
/// with the tolerance fits 128 bits.
const RELATIVE_BITS: i32 = 44;

/// A [`Tolerance`] as integers. Both limits are rounded down, so it never allows more.
#[derive(Clone, Debug)]
pub struct FixedPointTolerance {
    /// The absolute limit, in units of 10^-16.
    absolute: u128,
    /// The relative limit, in units of 2^-44.
    relative: u64,
}

impl FixedPointTolerance {
    pub fn new(tolerance: Tolerance) -> Self {
        // A double is displayed as the shortest digits that round to it, with no exponent. Those
        // are the digits that the author wrote. `abs` removes the sign of -0.
        let written = tolerance.absolute.clamp(0.0, 1e9).abs().to_string();
        let (whole, fraction) = written.split_once('.').unwrap_or((&written, ""));
        // The fraction is padded with zeros, or cut, to exactly `FRACTION_DIGITS`.
        let absolute = format!("{whole}{fraction:0<FRACTION_DIGITS$.FRACTION_DIGITS$}");

        // The double may be slightly above what the author wrote, so one unit is taken off.
        let relative = (tolerance.relative.min(1.0) * 2_f64.powi(RELATIVE_BITS)) as u64;
        Self { absolute: absolute.parse().unwrap_or(0), relative: relative.saturating_sub(1) }
    }

    /// Returns whether both items are short decimals that are certainly close enough.
    #[inline(never)]
    pub fn allows(&self, answer: Item, output: Item) -> bool {
        let Some(expected) = parse(answer) else { return false };
        let Some(actual) = parse(output) else { return false };
        let distance = expected.abs_diff(actual);
        distance <= self.absolute
            || distance <= (expected.unsigned_abs() * u128::from(self.relative)) >> RELATIVE_BITS
    }
}

/// Parses an optional minus, 1 to 8 digits, and optionally a point and up to 16 more digits.
/// Returns the value in units of 10^-16.
#[inline(always)]
fn parse(item: Item) -> Option<i128> {
    let negative = item.padded[0] == b'-';
    let text = &item.padded[usize::from(negative)..];
    let length = item.len - usize::from(negative);

    let first_word = u64::from_le_bytes(*text.first_chunk()?);
    let whole_len = leading_digits(first_word);
    let fraction_len = length.saturating_sub(whole_len + 1);
    if whole_len == 0
        || (whole_len != length && text[whole_len] != b'.')
        || fraction_len > FRACTION_DIGITS
    {
        return None;
    }

    // Clearing the bytes after the fraction pads it with zeros to 16 digits.
    let zeros = u128::from_le_bytes([b'0'; 16]);
    let after_point = u128::from_le_bytes(*text[whole_len + 1..].first_chunk()?);
    let fraction_digits = keep_low_bytes(after_point ^ zeros, fraction_len);
    let first_eight = fraction_digits as u64;
    let last_eight = (fraction_digits >> 64) as u64;
    if bytes_above_nine(first_eight) | bytes_above_nine(last_eight) != 0 {
        return None;
    }

    // The shift drops the bytes after the whole part, and pads it with leading zeros.
    let whole = eight_digit_value((first_word ^ ASCII_ZEROS) << (64 - 8 * whole_len));
    let fraction = eight_digit_value(first_eight) * 100_000_000 + eight_digit_value(last_eight);
    let magnitude = i128::from(whole) * ONE + i128::from(fraction);
    Some(if negative { -magnitude } else { magnitude })
}

/// Returns the number that eight bytes from 0 to 9 spell, where the lowest byte is the first digit.
#[inline(always)]
fn eight_digit_value(digits: u64) -> u64 {
    // Each multiplication joins neighbours: first into pairs, then into fours, then all eight.
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
