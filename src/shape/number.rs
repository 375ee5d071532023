//! Exact decimal numbers. Arithmetic saturates far beyond the largest bound that a shape may have.

use std::cmp::Ordering;
use std::fmt;

pub const MAX_PLACES: u32 = 15;
const HUGE: i128 = 10i128.pow(37);

/// `units / 10^places`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Number {
    pub units: i128,
    pub places: u32,
}

impl Number {
    pub const MAX: Self = Self::whole(HUGE);
    pub const MIN: Self = Self::whole(-HUGE);

    pub const fn whole(units: i128) -> Self {
        Self { units, places: 0 }
    }

    pub fn new(units: i128, places: u32) -> Self {
        let units = units.clamp(-HUGE, HUGE);
        match places.saturating_sub(MAX_PLACES) {
            0 => Self { units, places },
            extra => Self {
                units: 10i128.checked_pow(extra).map_or(0, |power| units / power),
                places: MAX_PLACES,
            },
        }
    }

    /// Reads `-12.50` or `1e9`. Places past the most that are kept are dropped.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(small) = text.parse::<i64>() {
            return Some(Self::whole(small.into()));
        }
        let (mantissa, exponent) = match text.split_once(['e', 'E']) {
            Some((mantissa, exponent)) => (mantissa, i64::from(exponent.parse::<i16>().ok()?)),
            None => (text, 0),
        };
        let digits = mantissa.strip_prefix('-').unwrap_or(mantissa);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let all = || whole.bytes().chain(fraction.bytes());
        if whole.is_empty() || digits.ends_with('.') || !all().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let kept = fraction.len().min(20);
        let units = all()
            .take(whole.len() + kept)
            .fold(0, |sum, byte| (sum * 10 + i128::from(byte - b'0')).min(HUGE));
        let units = if mantissa.starts_with('-') { -units } else { units };
        let places = kept as i64 - exponent;
        Some(match u32::try_from(places) {
            Ok(places) => Self::new(units, places),
            Err(_) => Self::new(units.saturating_mul(10i128.saturating_pow(-places as u32)), 0),
        })
    }

    /// In units of `10^-places`, rounded down.
    pub fn floor(self, places: u32) -> i128 {
        match places.cmp(&self.places) {
            Ordering::Equal => self.units,
            Ordering::Greater => {
                self.units.saturating_mul(10i128.pow(places - self.places)).clamp(-HUGE, HUGE)
            }
            Ordering::Less => self.units.div_euclid(10i128.pow(self.places - places)),
        }
    }

    pub fn ceil(self, places: u32) -> i128 {
        -self.negated().floor(places)
    }

    pub fn negated(self) -> Self {
        Self { units: -self.units, ..self }
    }

    /// Both in the same units, and the places of those.
    pub fn aligned(self, other: Self) -> (i128, i128, u32) {
        let places = self.places.max(other.places);
        (self.floor(places), other.floor(places), places)
    }

    pub fn compare(self, other: Self) -> Ordering {
        let (left, right, _) = self.aligned(other);
        left.cmp(&right)
    }

    pub fn min(self, other: Self) -> Self {
        if self.compare(other).is_le() { self } else { other }
    }

    pub fn max(self, other: Self) -> Self {
        if self.compare(other).is_ge() { self } else { other }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.places == 0 {
            return write!(f, "{}", self.units);
        }
        let (size, one) = (self.units.abs(), 10i128.pow(self.places));
        let sign = if self.units < 0 { "-" } else { "" };
        let fraction = format!("{:01$}", size % one, self.places as usize);
        let kept = fraction.trim_end_matches('0').len().max(1);
        write!(f, "{sign}{}.{}", size / one, &fraction[..kept])
    }
}
