//! Sizes, durations and scores: how people write them and how they are shown.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, de};

/// The longest duration that a limit may name.
pub const MAX_DURATION: Duration = Duration::from_secs(24 * 60 * 60);
/// The largest size that a limit may name.
pub const MAX_SIZE: ByteSize = ByteSize::mib(1 << 20);

/// A number of bytes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ByteSize(pub u64);

impl ByteSize {
    pub const fn kib(count: u64) -> Self {
        Self(count << 10)
    }

    pub const fn mib(count: u64) -> Self {
        Self(count << 20)
    }

    pub const fn as_kib(self) -> u64 {
        self.0 >> 10
    }

    pub const fn as_mib(self) -> u64 {
        self.0 >> 20
    }
}

impl fmt::Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shift, unit) = match self.0 {
            0..0x400 => (0, "B"),
            0x400..0x10_0000 => (10, "KiB"),
            0x10_0000..0x4000_0000 => (20, "MiB"),
            _ => (30, "GiB"),
        };
        let value = self.0 as f64 / (1u64 << shift) as f64;
        let places = usize::from(value < 10.0 || shift == 30);
        f.pad(&format!("{} {unit}", decimal(value, places)))
    }
}

/// Why a size or duration could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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

/// A bare number is MiB. `MB` means MiB too, as it does in problem statements.
impl FromStr for ByteSize {
    type Err = UnitError;

    fn from_str(text: &str) -> Result<Self, UnitError> {
        let (number, unit) = split_unit(text, UnitError::NotSize)?;
        let shift = match unit.as_str() {
            "b" | "byte" | "bytes" => 0,
            "k" | "kb" | "kib" | "kilobyte" | "kilobytes" => 10,
            "" | "m" | "mb" | "mib" | "megabyte" | "megabytes" => 20,
            "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => 30,
            _ => return Err(UnitError::NotSize),
        };
        let bytes = (number * (1u64 << shift) as f64).round();
        if (1.0..=MAX_SIZE.0 as f64).contains(&bytes) {
            Ok(Self(bytes as u64))
        } else {
            Err(UnitError::SizeRange)
        }
    }
}

/// Reads a duration. A bare number is seconds.
pub fn parse_duration(text: &str) -> Result<Duration, UnitError> {
    let (number, unit) = split_unit(text, UnitError::NotDuration)?;
    let seconds = match unit.as_str() {
        "ms" | "msec" | "millisecond" | "milliseconds" => number / 1000.0,
        "" | "s" | "sec" | "secs" | "second" | "seconds" => number,
        "m" | "min" | "mins" | "minute" | "minutes" => number * 60.0,
        "h" | "hour" | "hours" => number * 3600.0,
        _ => return Err(UnitError::NotDuration),
    };
    if (0.001..=MAX_DURATION.as_secs_f64()).contains(&seconds) {
        Ok(Duration::from_micros((seconds * 1e6).round() as u64))
    } else {
        Err(UnitError::DurationRange)
    }
}

/// A limit in a settings file: a bare number, or a string with a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Written<T>(pub T);

impl<'de> Deserialize<'de> for Written<Duration> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Quantity(parse_duration))
    }
}

impl<'de> Deserialize<'de> for Written<ByteSize> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Quantity(str::parse))
    }
}

struct Quantity<T>(fn(&str) -> Result<T, UnitError>);

impl<T> de::Visitor<'_> for Quantity<T> {
    type Value = Written<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a number and its unit in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Written<T>, E> {
        self.0(text).map(Written).map_err(E::custom)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Written<T>, E> {
        self.visit_str(&number.to_string())
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Written<T>, E> {
        self.visit_str(&number.to_string())
    }
}

fn split_unit(text: &str, malformed: UnitError) -> Result<(f64, String), UnitError> {
    let text = text.trim();
    // "1,500" is one and a half in much of the world, so it is refused rather than guessed.
    if text.contains(',') {
        return Err(UnitError::Comma);
    }
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number = number.trim().parse().map_err(|_| malformed)?;
    Ok((number, unit.to_lowercase()))
}

/// Shows a duration as `0.6 ms`, `41 ms` or `1.25 s`.
pub fn show_duration(duration: Duration) -> String {
    let millis = duration.as_secs_f64() * 1000.0;
    if millis < 999.5 {
        format!("{} ms", decimal(millis, usize::from(millis < 10.0)))
    } else {
        format!("{} s", decimal(millis / 1000.0, 2))
    }
}

/// Shows a score with at most two decimal places.
pub fn show_score(score: f64) -> String {
    decimal(score, 2)
}

fn decimal(value: f64, places: usize) -> String {
    // Adding zero turns the negative zero of an empty sum into a plain one.
    let text = format!("{:.places$}", value + 0.0);
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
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
