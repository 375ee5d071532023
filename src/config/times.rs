//! Reads the times, time zones and lengths of time in `tribunal.toml`.

use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use toml::{Spanned, Value};

use crate::text::{Diagnostic, TomlFile};

const DAY: i64 = 86_400;

/// Whole days follow the calendar, so one of them may last 23 or 25 hours.
#[derive(Clone, Copy, Debug, Default)]
pub struct Length {
    days: i64,
    seconds: i64,
}

/// The moment that a date without a time stands for.
#[derive(Clone, Copy, Debug)]
pub enum DayAlone {
    Beginning,
    LastSecond,
    NextMidnight,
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

    /// With days of 24 hours.
    pub fn elapsed(self) -> SignedDuration {
        SignedDuration::from_secs(self.days * DAY + self.seconds)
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

/// A value of any scalar type, as text.
pub fn text_of(value: &Spanned<Value>) -> String {
    match value.get_ref() {
        Value::String(text) => text.trim().to_owned(),
        Value::Datetime(moment) => moment.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => String::new(),
    }
}

/// The fixed zone of a time that is written with an offset.
fn own_zone(value: &Spanned<Value>) -> Option<TimeZone> {
    Pieces::parse(&text_of(value)).ok()?.to_numeric_offset().map(TimeZone::fixed)
}

/// The zone of that name, or else the fixed zone of the time `first`.
pub fn zone(
    file: &TomlFile,
    name: Option<&Spanned<String>>,
    first: Option<&Spanned<Value>>,
) -> Result<Option<TimeZone>, Diagnostic> {
    let Some(name) = name else { return Ok(first.and_then(own_zone)) };
    TimeZone::get(name.get_ref()).map(Some).map_err(|_| {
        let label = "expected an IANA name, such as \"America/New_York\" or \"Asia/Seoul\"";
        file.error(name.span(), format!("unknown time zone `{}`", name.get_ref()), label)
    })
}

pub fn length(file: &TomlFile, value: &Spanned<Value>) -> Result<Length, Diagnostic> {
    Length::parse(&text_of(value)).ok_or_else(|| {
        let label = "write it as in \"15 min\", \"2 days\" or \"1d 12h\"";
        file.error(value.span(), "this is not a length of time", label)
    })
}

/// A time that the clocks show twice means the second.
pub fn moment(
    file: &TomlFile,
    value: &Spanned<Value>,
    zone: Option<&TimeZone>,
    day_alone: DayAlone,
) -> Result<Timestamp, Diagnostic> {
    let malformed = |_| {
        file.error(
            value.span(),
            "this is not a date and time",
            "write it as in 2026-03-06T23:59:59",
        )
    };
    let text = text_of(value);
    let pieces = Pieces::parse(&text).map_err(malformed)?;
    let zone = own_zone(value).or_else(|| zone.cloned()).ok_or_else(|| {
        let label = "add `time_zone = \"Europe/Paris\"` or the like to the assignment or contest";
        file.error(value.span(), "this time has no time zone", label)
    })?;
    let date = pieces.date();
    let at = |time| zone.to_ambiguous_timestamp(date.to_datetime(time)).later();
    let dawn = |day: jiff::civil::Date| zone.to_timestamp(day.at(0, 0, 0, 0));
    match (pieces.time(), day_alone) {
        (Some(time), _) => at(time),
        (None, DayAlone::Beginning) => dawn(date),
        (None, DayAlone::LastSecond) => at(jiff::civil::time(23, 59, 59, 0)),
        (None, DayAlone::NextMidnight) => date.tomorrow().and_then(dawn),
    }
    .map_err(malformed)
}
