//! Interprets the times, time zones and lengths of time in `tribunal.toml`.
//!
//! Assignments and contests share these rules. A time is never read in the zone of this machine: it
//! has an offset of its own, or the table names a zone, or it is an error.

use jiff::civil::{self, Date};
use jiff::fmt::temporal::Pieces;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use toml::{Spanned, Value};

use crate::text::{Diagnostic, TomlFile};

/// A length of time. Its days follow the calendar, so one of them may last 23 or 25 hours.
#[derive(Clone, Copy, Debug, Default)]
pub struct CalendarDuration {
    days: i64,
    seconds: i64,
}

/// The moment that a date stands for when it is written without a time of day.
pub enum DateMeaning {
    /// The date means the start of that day.
    Beginning,
    /// The date means 23:59:59 on that day.
    LastSecond,
    /// The date means the start of the next day.
    NextMidnight,
}

impl CalendarDuration {
    /// Parses one or more counts with their units, as in `15 min`, `2 days` or `1d 12h`.
    fn parse(text: &str) -> Option<Self> {
        let mut length = Self::default();
        let mut rest = text;
        loop {
            let (count, after_count) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            let count = i64::from(count.parse::<u16>().ok()?);
            rest = after_count.trim_start_matches(|c: char| !c.is_ascii_digit());
            let unit = after_count.strip_suffix(rest)?;
            match unit.trim().to_lowercase().as_str() {
                "w" | "week" | "weeks" => length.days += count * 7,
                "d" | "day" | "days" => length.days += count,
                "h" | "hour" | "hours" => length.seconds += count * 3600,
                "m" | "min" | "mins" | "minute" | "minutes" => length.seconds += count * 60,
                "s" | "sec" | "second" | "seconds" => length.seconds += count,
                _ => return None,
            }
            if rest.is_empty() {
                return (length.days < 100_000).then_some(length);
            }
        }
    }

    /// Returns the length as a fixed duration, with 24 hours to each day.
    pub fn as_fixed(self) -> SignedDuration {
        SignedDuration::from_secs(self.days * 86_400 + self.seconds)
    }

    /// Returns the moment that is this long after `start`, by the calendar of `zone`. A moment too
    /// late to represent becomes the latest that there is.
    pub fn after(self, start: Timestamp, zone: &TimeZone) -> Timestamp {
        self.checked_after(start, zone).unwrap_or(Timestamp::MAX)
    }

    fn checked_after(
        self,
        mut moment: Timestamp,
        zone: &TimeZone,
    ) -> Result<Timestamp, jiff::Error> {
        // Local time is used only to add days. Converting to it and back would move the first of
        // two moments that share a local time to the second.
        if self.days > 0 {
            let days = SignedDuration::from_hours(self.days * 24);
            let local_time = zone.to_datetime(moment).checked_add(days)?;
            moment = zone.to_ambiguous_timestamp(local_time).later()?;
        }
        moment.checked_add(SignedDuration::from_secs(self.seconds))
    }
}

/// Returns a string, a date or a number as trimmed text, so that it means the same with or without
/// quotes. Any other value gives an empty string.
pub fn text_of(value: &Spanned<Value>) -> String {
    match value.get_ref() {
        Value::String(text) => text.trim().to_owned(),
        Value::Datetime(datetime) => datetime.to_string(),
        Value::Integer(number) => number.to_string(),
        Value::Float(number) => number.to_string(),
        _ => String::new(),
    }
}

/// Returns the zone in which a table's times are read: the one called `name`, or else the offset
/// that `main_time`, its deadline or start, is written with.
pub fn resolve_zone(
    file: &TomlFile,
    name: Option<&Spanned<String>>,
    main_time: Option<&Spanned<Value>>,
) -> Result<Option<TimeZone>, Diagnostic> {
    let Some(name) = name else { return Ok(main_time.and_then(zone_of_offset)) };
    TimeZone::get(name.get_ref()).map(Some).map_err(|_| {
        let label = "expected an IANA name, such as \"America/New_York\" or \"Asia/Seoul\"";
        file.error(name.span(), format!("unknown time zone `{name}`"), label)
    })
}

/// Returns the fixed zone of a time that is written with an offset.
fn zone_of_offset(time: &Spanned<Value>) -> Option<TimeZone> {
    Pieces::parse(&text_of(time)).ok()?.to_numeric_offset().map(TimeZone::fixed)
}

/// Parses `value` as a length of time.
pub fn parse_calendar_duration(
    file: &TomlFile,
    value: &Spanned<Value>,
) -> Result<CalendarDuration, Diagnostic> {
    CalendarDuration::parse(&text_of(value)).ok_or_else(|| {
        let label = "write it as in \"15 min\", \"2 days\" or \"1d 12h\"";
        file.error(value.span(), "this is not a length of time", label)
    })
}

/// Parses `value` as a moment, which is in `default_zone` unless it has an offset of its own. A
/// time that occurs twice, because the clocks go back, means its second occurrence.
pub fn parse_timestamp(
    file: &TomlFile,
    value: &Spanned<Value>,
    default_zone: Option<&TimeZone>,
    date_meaning: DateMeaning,
) -> Result<Timestamp, Diagnostic> {
    let malformed = |_| {
        let label = "write it as in 2026-03-06T23:59:59";
        file.error(value.span(), "this is not a date and time", label)
    };
    let text = text_of(value);
    let pieces = Pieces::parse(&text).map_err(malformed)?;
    let Some(zone) = zone_of_offset(value).or(default_zone.cloned()) else {
        let label = "add `time_zone = \"Europe/Paris\"` or the like to the assignment or contest";
        return Err(file.error(value.span(), "this time has no time zone", label));
    };

    let date = pieces.date();
    let at_time = |time| zone.to_ambiguous_timestamp(date.to_datetime(time)).later();
    let start_of = |day: Date| zone.to_timestamp(day.into());
    let moment = match (pieces.time(), date_meaning) {
        (Some(time), _) => at_time(time),
        (None, DateMeaning::Beginning) => start_of(date),
        (None, DateMeaning::LastSecond) => at_time(civil::time(23, 59, 59, 0)),
        (None, DateMeaning::NextMidnight) => date.tomorrow().and_then(start_of),
    };
    moment.map_err(malformed)
}
