//! A shortcut for tolerances: reads everyday decimals, eight digits at a time, as exact counts of
//! 10^-16. It only ever accepts; whatever it does not is left to `decimal`.

use super::batch::{Run, View, first_bytes};
use super::decimal::Tolerance;
use super::scan::{ZEROS, leading_digits, not_digits};

const FRACTION_DIGITS: usize = 16;
const ONE: i128 = 10_i128.pow(FRACTION_DIGITS as u32);

/// A tolerance, rounded down.
#[derive(Clone, Copy, Debug)]
pub struct FixedTolerance {
    absolute: u128,
    /// In units of 2^-44. A number here is under 2^80, so the product fits.
    relative: u64,
}

impl FixedTolerance {
    pub fn new(tolerance: Tolerance) -> Self {
        // A double is displayed as the shortest digits that give it, and without an exponent.
        let written = tolerance.absolute.clamp(0.0, 1e9).abs().to_string();
        let (whole, fraction) = written.split_once('.').unwrap_or((&written, ""));
        let absolute = format!("{whole}{fraction:0<FRACTION_DIGITS$.FRACTION_DIGITS$}");
        let relative = (tolerance.relative.min(1.0) * 2_f64.powi(44)) as u64;
        Self { absolute: absolute.parse().unwrap_or(0), relative: relative.saturating_sub(1) }
    }

    /// Whether two runs are short decimals that are surely close enough.
    #[inline(never)]
    pub fn allows(&self, answer: View, left: Run, output: View, right: Run) -> bool {
        let Some(expected) = parse(answer, left) else { return false };
        let Some(actual) = parse(output, right) else { return false };
        let distance = expected.abs_diff(actual);
        distance <= self.absolute
            || distance <= (expected.unsigned_abs() * u128::from(self.relative)) >> 44
    }
}

/// Reads a minus, 1 to 8 digits and a fraction.
#[inline(always)]
fn parse(view: View, [start, end]: Run) -> Option<i128> {
    let text = view.at(start.into());
    let negative = text[0] == b'-';
    let text = &text[usize::from(negative)..];
    let length = usize::from(end - start) - usize::from(negative);
    let first = u64::from_le_bytes(*text.first_chunk()?);
    let point = leading_digits(first);
    let places = length.saturating_sub(point + 1);
    if point == 0 || (point != length && text[point] != b'.') || places > FRACTION_DIGITS {
        return None;
    }
    let zeros = u128::from(ZEROS) << 64 | u128::from(ZEROS);
    let fraction =
        first_bytes(u128::from_le_bytes(*text[point + 1..].first_chunk()?) ^ zeros, places);
    let (high, low) = (fraction as u64, (fraction >> 64) as u64);
    if not_digits(high) | not_digits(low) != 0 {
        return None;
    }
    let whole = value((first ^ ZEROS) << (64 - 8 * point));
    let magnitude = i128::from(whole) * ONE + i128::from(value(high) * 100_000_000 + value(low));
    Some(if negative { -magnitude } else { magnitude })
}

/// The number that eight bytes from 0 to 9 spell, the lowest byte first. Each step joins
/// neighbours: into pairs, fours, and then all eight.
#[inline(always)]
fn value(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}
