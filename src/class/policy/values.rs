//! Reads the times, lengths of time and percentages of an assignment.

use std::ops::Range;

use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use toml::{Spanned, Value};

use super::PolicyError;
use crate::text::TomlFile;

const DAY: i64 = 86_400;

/// The settings file, for pointing at a fault in it.
#[derive(Clone, Debug)]
pub struct Source(pub TomlFile);

/// Whole days follow the calendar, so one of them may last 23 or 25 hours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Length {
    days: i64,
    seconds: i64,
}

/// A moment, given outright or as a length of time after the deadline.
#[derive(Clone, Copy, Debug)]
pub enum When {
    At(Timestamp),
    After(Length),
}

impl Length {
    /// Reads `15 min`, `2 days` or `1d 12h`.
    fn parse(text: &str) -> Option<Self> {
        let mut length = Self::default();
        let text = text.to_lowercase();
        let mut rest = text.trim();
        loop {
            let (count, tail) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            let count = i64::from(count.parse::<u16>().ok()?);
            let (unit, tail) =
                tail.split_at(tail.find(|c: char| c.is_ascii_digit()).unwrap_or(tail.len()));
            match unit.trim() {
                "w" | "week" | "weeks" => length.days += count * 7,
                "d" | "day" | "days" => length.days += count,
                "h" | "hour" | "hours" => length.seconds += count * 3600,
                "m" | "min" | "mins" | "minute" | "minutes" => length.seconds += count * 60,
                "s" | "sec" | "second" | "seconds" => length.seconds += count,
                _ => return None,
            }
            if tail.is_empty() {
                return (length.days < 100_000).then_some(length);
            }
            rest = tail;
        }
    }

    pub fn after(self, start: Timestamp, zone: &TimeZone) -> Timestamp {
        let day = match self.days {
            0 => Ok(start),
            days => (zone.to_datetime(start).checked_add(SignedDuration::from_secs(days * DAY)))
                .and_then(|local| zone.to_ambiguous_timestamp(local).later()),
        };
        day.and_then(|day| day.checked_add(SignedDuration::from_secs(self.seconds)))
            .unwrap_or(Timestamp::MAX)
    }
}

impl When {
    pub fn given(self, deadline: Timestamp, zone: &TimeZone) -> Timestamp {
        match self {
            Self::At(moment) => moment,
            Self::After(length) => length.after(deadline, zone),
        }
    }
}

fn text_of(value: &Spanned<Value>) -> String {
    match value.get_ref() {
        Value::String(text) => text.trim().to_owned(),
        Value::Datetime(moment) => moment.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => String::new(),
    }
}

/// The fixed zone of a time that is written with an offset.
pub fn own_zone(value: &Spanned<Value>) -> Option<TimeZone> {
    Pieces::parse(&text_of(value)).ok()?.to_numeric_offset().map(TimeZone::fixed)
}

impl Source {
    pub fn error(
        &self,
        span: Range<usize>,
        title: impl AsRef<str>,
        label: impl AsRef<str>,
    ) -> PolicyError {
        PolicyError(self.0.error(span, title, label).to_string())
    }

    pub fn percent(&self, value: &Spanned<Value>) -> Result<f64, PolicyError> {
        let number = text_of(value).trim_end_matches(['%', ' ']).parse().ok();
        number.filter(|number| (0.0..=100.0).contains(number)).ok_or_else(|| {
            self.error(value.span(), "this is not a percentage", "write a number from 0 to 100")
        })
    }

    pub fn length(&self, value: &Spanned<Value>) -> Result<Length, PolicyError> {
        Length::parse(&text_of(value)).ok_or_else(|| {
            let label = "write it as in \"15 min\", \"2 days\" or \"1d 12h\"";
            self.error(value.span(), "this is not a length of time", label)
        })
    }

    /// A day alone means its end, and a time that the clocks show twice means the second.
    pub fn moment(
        &self,
        value: &Spanned<Value>,
        zone: Option<&TimeZone>,
    ) -> Result<Timestamp, PolicyError> {
        let malformed = |_| {
            self.error(
                value.span(),
                "this is not a date and time",
                "write it as in 2026-03-06T23:59:59",
            )
        };
        let text = text_of(value);
        let pieces = Pieces::parse(&text).map_err(malformed)?;
        let zone = own_zone(value).or_else(|| zone.cloned()).ok_or_else(|| {
            let label = "add `time_zone = \"Europe/Paris\"` or the like to the assignment";
            self.error(value.span(), "this time has no time zone", label)
        })?;
        let time = pieces.time().unwrap_or(jiff::civil::time(23, 59, 59, 0));
        zone.to_ambiguous_timestamp(pieces.date().to_datetime(time)).later().map_err(malformed)
    }

    pub fn when(
        &self,
        value: &Spanned<Value>,
        zone: Option<&TimeZone>,
    ) -> Result<When, PolicyError> {
        if text_of(value).contains(['-', '/', ':']) {
            self.moment(value, zone).map(When::At)
        } else {
            self.length(value).map(When::After)
        }
    }
}
