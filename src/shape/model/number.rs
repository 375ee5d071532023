//! The fixed-point decimal numbers that shapes compute with.
//!
//! They are exact up to [`MAX_DECIMALS`] decimals. Arithmetic saturates instead of overflowing, and
//! does so only far beyond the largest bound that a shape may have.

use std::cmp::Ordering;
use std::fmt;

pub const MAX_DECIMALS: u32 = 15;
/// The magnitude at which `units` saturates. The sum of two such values still fits an `i128`.
const MAX_UNITS: i128 = 10i128.pow(37);

/// The number `units / 10^decimals`, so 1.25 is 125 units with 2 decimals.
///
/// `==` compares the fields, and so tells 1.0 from 1. [`Number::compare`] compares the values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Number {
    pub units: i128,
    pub decimals: u32,
}

impl Number {
    pub const MAX: Self = Self::integer(MAX_UNITS);
    pub const MIN: Self = Self::integer(-MAX_UNITS);
    pub const ZERO: Self = Self::integer(0);

    pub const fn integer(units: i128) -> Self {
        Self { units, decimals: 0 }
    }

    /// Makes a number, saturating `units` and dropping the decimals beyond [`MAX_DECIMALS`].
    pub fn new(units: i128, decimals: u32) -> Self {
        let units = units.clamp(-MAX_UNITS, MAX_UNITS);
        if decimals <= MAX_DECIMALS {
            return Self { units, decimals };
        }
        let divisor = 10i128.saturating_pow(decimals - MAX_DECIMALS);
        Self { units: units / divisor, decimals: MAX_DECIMALS }
    }

    /// Parses text such as `7`, `-12.50` or `1e9`.
    pub fn parse(text: &str) -> Option<Self> {
        // Nearly every number in an input takes this fast path.
        if let Ok(small) = text.parse::<i64>() {
            return Some(Self::integer(small.into()));
        }

        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i16 = exponent.parse().ok()?;
        let unsigned = mantissa.strip_prefix('-').unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = whole.bytes().chain(fraction.bytes());
        let only_digits = digits.clone().all(|byte| byte.is_ascii_digit());
        if whole.is_empty() || unsigned.ends_with('.') || !only_digits {
            return None;
        }

        let kept_decimals = fraction.len().min(20);
        let mut units = 0;
        for digit in digits.take(whole.len() + kept_decimals) {
            units = MAX_UNITS.min(units * 10 + i128::from(digit - b'0'));
        }
        if mantissa.starts_with('-') {
            units = -units;
        }

        let decimals = kept_decimals as i32 - i32::from(exponent);
        Some(if decimals >= 0 {
            Self::new(units, decimals as u32)
        } else {
            Self::new(units.saturating_mul(10i128.saturating_pow(-decimals as u32)), 0)
        })
    }

    /// Returns the value in units of `10^-decimals`, rounded down.
    pub fn floor(self, decimals: u32) -> i128 {
        match decimals.cmp(&self.decimals) {
            Ordering::Equal => self.units,
            Ordering::Greater => {
                let factor = 10i128.pow(decimals - self.decimals);
                self.units.saturating_mul(factor).clamp(-MAX_UNITS, MAX_UNITS)
            }
            Ordering::Less => self.units.div_euclid(10i128.pow(self.decimals - decimals)),
        }
    }

    /// Returns the value in units of `10^-decimals`, rounded up.
    pub fn ceil(self, decimals: u32) -> i128 {
        -self.negated().floor(decimals)
    }

    pub fn negated(self) -> Self {
        Self { units: -self.units, ..self }
    }

    pub fn compare(self, other: Self) -> Ordering {
        let decimals = self.decimals.max(other.decimals);
        self.floor(decimals).cmp(&other.floor(decimals))
    }

    pub fn min(self, other: Self) -> Self {
        if self.compare(other).is_le() { self } else { other }
    }

    pub fn max(self, other: Self) -> Self {
        if self.compare(other).is_ge() { self } else { other }
    }
}

/// A number with decimals is written without trailing zeros, but keeps one decimal: `2.5`, `3.0`.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.decimals == 0 {
            return write!(f, "{}", self.units);
        }
        let sign = if self.units < 0 { "-" } else { "" };
        let magnitude = self.units.abs();
        let one = 10i128.pow(self.decimals);
        let fraction = format!("{:01$}", magnitude % one, self.decimals as usize);
        let kept = fraction.trim_end_matches('0').len().max(1);
        write!(f, "{sign}{}.{}", magnitude / one, &fraction[..kept])
    }
}
