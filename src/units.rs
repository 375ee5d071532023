//! Parses sizes and durations as people write them, and formats sizes, durations and scores.
//!
//! Flags and settings files share these parsers. A parsed value is never zero and never above
//! [`MAX_SIZE`] or [`MAX_DURATION`].

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

/// The longest duration that a limit may name.
pub const MAX_DURATION: Duration = Duration::from_hours(24);
/// The largest size that a limit may name, which is 1024 GiB.
pub const MAX_SIZE: ByteSize = ByteSize(1024 * GIB);

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// A number of bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn kib(count: u64) -> Self {
        Self(count * KIB)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count * MIB)
    }

    /// Returns the number of whole KiB.
    pub const fn as_kib(self) -> u64 {
        self.0 / KIB
    }

    /// Returns the number of whole MiB.
    pub const fn as_mib(self) -> u64 {
        self.0 / MIB
    }
}

/// Shows the size in the largest unit that it fills, as in `1.5 MiB` or `128 MiB`.
impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (unit_bytes, unit) = match self.0 {
            0..KIB => (1, "B"),
            KIB..MIB => (KIB, "KiB"),
            MIB..GIB => (MIB, "MiB"),
            _ => (GIB, "GiB"),
        };
        let value = self.0 as f64 / unit_bytes as f64;
        let decimals = if value < 10.0 || unit_bytes == GIB { 1 } else { 0 };
        f.pad(&format!("{} {unit}", show_decimal(value, decimals)))
    }
}

/// The reason why a size or a duration could not be parsed.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum UnitError {
    #[error("expected a duration such as \"2s\", \"1.5s\" or \"500ms\"")]
    NotDuration,
    #[error("expected a size such as \"256MiB\" or \"1GiB\"")]
    NotSize,
    #[error("a duration must be between 1 ms and 24 hours")]
    DurationRange,
    #[error("a size must be between 1 byte and 1024 GiB; a bare number counts MiB")]
    SizeRange,
    #[error("write the number with a decimal point and no comma, as in 1.5 or 1500")]
    Comma,
}

/// Parses a size. A bare number counts MiB, and `MB` means MiB, as it does in problem statements.
impl FromStr for ByteSize {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let (number, unit) = split_number_and_unit(text, UnitError::NotSize)?;
        let unit_bytes = match unit.as_str() {
            "b" | "byte" | "bytes" => 1,
            "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => KIB,
            "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" => MIB,
            "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => GIB,
            _ => return Err(UnitError::NotSize),
        };
        let bytes = (number * unit_bytes as f64).round();
        if !(1.0..=MAX_SIZE.0 as f64).contains(&bytes) {
            return Err(UnitError::SizeRange);
        }
        Ok(Self(bytes as u64))
    }
}

/// Parses a duration, to the nearest microsecond. A bare number counts seconds.
pub fn parse_duration(text: &str) -> Result<Duration, UnitError> {
    let (number, unit) = split_number_and_unit(text, UnitError::NotDuration)?;
    let seconds = match unit.as_str() {
        "ms" | "msec" | "millisecond" | "milliseconds" => number / 1000.0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
        "m" | "min" | "mins" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        _ => return Err(UnitError::NotDuration),
    };
    if !(0.001..=MAX_DURATION.as_secs_f64()).contains(&seconds) {
        return Err(UnitError::DurationRange);
    }
    Ok(Duration::from_micros((seconds * 1e6).round() as u64))
}

/// Splits `1.5 MB` into the number and the unit in lower case, which may be empty. The error is
/// `not_a_number` if the text does not start with a number.
fn split_number_and_unit(text: &str, not_a_number: UnitError) -> Result<(f64, String), UnitError> {
    // "1,500" is one and a half in much of the world, so it is refused rather than guessed.
    if text.contains(',') {
        return Err(UnitError::Comma);
    }
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number = number.trim().parse().map_err(|_| not_a_number)?;
    Ok((number, unit.trim().to_lowercase()))
}

/// A duration or a size that deserializes from what people write in a settings file: a bare
/// number, or a string with a unit. It serializes as the plain value, for use in cache keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Quantity<T>(pub T);

impl<'de> Deserialize<'de> for Quantity<Duration> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(QuantityVisitor(parse_duration))
    }
}

impl<'de> Deserialize<'de> for Quantity<ByteSize> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(QuantityVisitor(str::parse))
    }
}

/// A visitor that hands a string, or the text of a number, to the parser that it holds.
struct QuantityVisitor<T>(fn(&str) -> Result<T, UnitError>);

impl<T> de::Visitor<'_> for QuantityVisitor<T> {
    type Value = Quantity<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, or a number and its unit in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Quantity<T>, E> {
        let Self(parse) = self;
        parse(text).map(Quantity).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Quantity<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Quantity<T>, E> {
        self.visit_str(&number.to_string())
    }
}

/// Shows a duration as `0.6 ms`, `41 ms` or `1.25 s`.
pub fn show_duration(duration: Duration) -> String {
    let millis = duration.as_secs_f64() * 1000.0;
    // Anything longer would round to `1000 ms`.
    if millis < 999.5 {
        let decimals = if millis < 10.0 { 1 } else { 0 };
        show_decimal(millis, decimals) + " ms"
    } else {
        show_decimal(millis / 1000.0, 2) + " s"
    }
}

/// Shows a score with at most two decimal places.
pub fn show_score(score: f64) -> String {
    show_decimal(score, 2)
}

/// Rounds `value` to `decimals` places, and leaves out zeros at the end of its fraction.
fn show_decimal(value: f64, decimals: usize) -> String {
    // Adding zero turns the negative zero of an empty sum into a plain one.
    let text = format!("{:.decimals$}", value + 0.0);
    if decimals == 0 {
        return text;
    }
    text.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_statements_write_them() {
        for text in ["128", "128MiB", "128 MB", " 128m ", "0.125GiB", "131072 kb"] {
            assert_eq!(text.parse(), Ok(ByteSize::mib(128)), "{text}");
        }
        assert_eq!("268435456".parse::<ByteSize>(), Err(UnitError::SizeRange));
        assert_eq!("-1".parse::<ByteSize>(), Err(UnitError::SizeRange));
        assert_eq!("nan".parse::<ByteSize>(), Err(UnitError::NotSize));
    }

    #[test]
    fn durations_are_read_as_statements_write_them() {
        for text in ["1.5", "1.5s", "1500 ms", "1.5 Seconds", "0.025min"] {
            assert_eq!(parse_duration(text), Ok(Duration::from_millis(1500)), "{text}");
        }
        assert_eq!(parse_duration("1,5s"), Err(UnitError::Comma));
        assert_eq!(parse_duration("0"), Err(UnitError::DurationRange));
        assert_eq!(parse_duration("inf"), Err(UnitError::NotDuration));
    }

    #[test]
    fn shown_values_drop_needless_digits() {
        assert_eq!(ByteSize::mib(128).to_string(), "128 MiB");
        assert_eq!(ByteSize::kib(1536).to_string(), "1.5 MiB");
        assert_eq!(show_duration(Duration::from_secs(2)), "2 s");
        assert_eq!(show_duration(Duration::from_micros(41_200)), "41 ms");
        assert_eq!(show_score(100.0), "100");
        assert_eq!(show_score(200.0 / 3.0), "66.67");
        assert_eq!(show_score(-0.0), "0");
    }
}
