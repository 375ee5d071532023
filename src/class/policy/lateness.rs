//! Reads an assignment's deadline and late rules, and computes how late an attempt is and what that
//! costs.
//!
//! Nothing is assumed. If the cost depends on a time that is not known, the lateness is unknown.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use toml::{Spanned, Value};

use crate::class::sheets::refers_to;
use crate::config::AssignmentTable;
use crate::config::times::{self, CalendarDuration, DateMeaning};
use crate::model::{Attempt, Extension, Penalty, Student};
use crate::text::{Diagnostic, TomlFile};
use crate::units::show_score;

const SECONDS_PER_HOUR: i64 = 3600;
const SECONDS_PER_DAY: i64 = 86_400;

/// An assignment's deadline, and what it costs to miss it.
pub struct LateRules {
    /// The time zone of the course system's clock, and of the calendar by which days are counted.
    zone: TimeZone,
    pub deadline: Option<Timestamp>,
    /// The students' own deadlines, each with the name or id under which tribunal.toml gives it.
    pub extensions: Vec<(Spanned<String>, LaterTime)>,
    /// How long after the deadline an attempt is still on time.
    grace: CalendarDuration,
    /// The time after which an attempt earns nothing.
    cutoff: Option<LaterTime>,
    flat_percent: f64,
    percent_per_day: f64,
    percent_per_hour: f64,
    max_percent: f64,
}

/// A time that is given either outright or relative to the deadline.
#[derive(Clone, Copy)]
pub enum LaterTime {
    At(Timestamp),
    AfterDeadline(CalendarDuration),
}

/// How late an attempt is.
#[derive(Clone, Copy, PartialEq)]
pub enum Lateness {
    /// The attempt is on time, or it does not matter when it came.
    OnTime,
    /// The course system marks the attempt as late, and every delay costs the same.
    MarkedLate,
    /// The course system marks the attempt as late, and it matters by how much.
    LateByUnknown,
    /// Nothing says when the attempt came.
    Undated,
    /// The attempt came after the deadline, and the student has an extension that cannot be read.
    UnknownExtension,
    /// The same delay in whole days and in whole hours, each rounded up.
    Late {
        days: i64,
        hours: i64,
    },
    PastCutoff,
}

impl Lateness {
    pub fn is_unknown(self) -> bool {
        matches!(self, Self::LateByUnknown | Self::Undated | Self::UnknownExtension)
    }
}

impl LateRules {
    /// Reads the rules from an assignment's table, which is part of `file`.
    pub fn new(table: &AssignmentTable, file: &TomlFile) -> Result<Self, Diagnostic> {
        let late = &table.late;
        let zone = times::resolve_zone(file, table.time_zone.as_ref(), table.deadline.as_ref())?;
        let read_time =
            |value| times::parse_timestamp(file, value, zone.as_ref(), DateMeaning::LastSecond);
        let deadline = table.deadline.as_ref().map(read_time).transpose()?;

        if let (Some(_), Some(per_hour)) = (&late.per_day, &late.per_hour) {
            let title = "both `per_day` and `per_hour` are set";
            return Err(file.error(per_hour.span(), title, "keep one of the two"));
        }
        if let (None, Some(cutoff)) = (deadline, &late.cutoff) {
            let hint = "add `deadline` to the assignment";
            return Err(file.error(cutoff.span(), "a cutoff needs a deadline", hint));
        }

        let read_later_time = |value| {
            // A date has one of these characters, and a length such as `2 days` has none.
            if !times::text_of(value).contains(['-', '/', ':']) {
                return times::parse_calendar_duration(file, value).map(LaterTime::AfterDeadline);
            }
            let time = read_time(value)?;
            if deadline.is_some_and(|deadline| time < deadline) {
                let title = "this is before the deadline";
                return Err(file.error(value.span(), title, "give a later time"));
            }
            Ok(LaterTime::At(time))
        };
        let mut extensions = Vec::new();
        for (student, value) in &table.extensions {
            extensions.push((student.clone(), read_later_time(value)?));
        }

        Ok(Self {
            deadline,
            extensions,
            grace: match &late.grace {
                Some(value) => times::parse_calendar_duration(file, value)?,
                None => CalendarDuration::default(),
            },
            cutoff: late.cutoff.as_ref().map(read_later_time).transpose()?,
            flat_percent: read_percent(file, &late.flat, 0.0)?,
            percent_per_day: read_percent(file, &late.per_day, 0.0)?,
            percent_per_hour: read_percent(file, &late.per_hour, 0.0)?,
            max_percent: read_percent(file, &late.cap, 100.0)?,
            zone: zone.unwrap_or(TimeZone::UTC),
        })
    }

    /// Returns whether being late can cost anything.
    pub fn has_penalty(&self) -> bool {
        self.flat_percent + self.percent_per_day + self.percent_per_hour > 0.0
            || self.cutoff.is_some()
    }

    /// Returns the extension that tribunal.toml gives the student.
    pub fn extension_of(&self, student: &Student) -> Option<LaterTime> {
        let found = self.extensions.iter().find(|(name, _)| refers_to(name.get_ref(), student));
        found.map(|&(_, time)| time)
    }

    pub fn lateness(&self, student: &Student, attempt: &Attempt) -> Lateness {
        let deadline = self.own_deadline(student, attempt.extension);
        if let Some(delay) = attempt.stated_delay {
            if delay.is_zero() {
                return Lateness::OnTime;
            }
            // The delay is counted from the class's deadline, so that a later extension shortens it.
            let common = self.deadline.unwrap_or(Timestamp::UNIX_EPOCH);
            let time = common.checked_add(delay).unwrap_or(Timestamp::MAX);
            return match self.lateness_at(time, deadline.unwrap_or(common)) {
                Lateness::Late { hours, .. } => {
                    Lateness::Late { days: units_begun(hours, 24), hours }
                }
                other => other,
            };
        }
        // If the clocks showed this time twice, the student gets the earlier of the two.
        let by_clock = || self.zone.to_ambiguous_timestamp(attempt.time?).earlier().ok();
        let time = attempt.exact_time.or_else(by_clock);
        let has_extension = self.extension_of(student).is_some();
        let lateness = match time.zip(deadline) {
            Some((time, deadline)) => match self.lateness_at(time, deadline) {
                Lateness::OnTime => Lateness::OnTime,
                _ if attempt.extension == Some(Extension::Unreadable) && !has_extension => {
                    Lateness::UnknownExtension
                }
                late => late,
            },
            None if attempt.marked_late && !has_extension && self.is_flat() => Lateness::MarkedLate,
            None if attempt.marked_late => Lateness::LateByUnknown,
            None if attempt.marked_on_time => Lateness::OnTime,
            None => Lateness::Undated,
        };
        if lateness.is_unknown() && !self.has_penalty() { Lateness::OnTime } else { lateness }
    }

    /// Returns an attempt without files that came at `time`. A deadline includes all of its last second.
    pub fn attempt_at(&self, time: Timestamp) -> Attempt {
        let time = Timestamp::from_second(time.as_second()).unwrap_or(time);
        let by_clock = self.zone.to_datetime(time);
        Attempt { time: Some(by_clock), exact_time: Some(time), ..Attempt::default() }
    }

    pub fn penalty_at(&self, student: &Student, time: Timestamp) -> Option<Penalty> {
        self.penalty(self.lateness(student, &self.attempt_at(time)))
    }

    pub fn deadline_of(&self, student: &Student) -> Option<Timestamp> {
        self.own_deadline(student, None)
    }

    /// Returns the time after which a student with this deadline earns nothing.
    pub fn cutoff_after(&self, deadline: Timestamp) -> Option<Timestamp> {
        self.cutoff.map(|cutoff| self.resolve(cutoff, deadline).max(deadline))
    }

    /// Returns a sentence that tells students what being late costs, if it costs a share of the points.
    pub fn describe_penalty(&self) -> Option<String> {
        let shares = [
            (self.flat_percent, ""),
            (self.percent_per_day, " for each day begun"),
            (self.percent_per_hour, " for each hour begun"),
        ];
        let charged = shares.iter().filter(|(percent, _)| *percent > 0.0);
        let costs = Vec::from_iter(
            charged.map(|(percent, unit)| format!("{}%{unit}", show_score(*percent))),
        );
        let mut sentence =
            format!("If late work counts, the whole assignment loses {}", costs.join(", and "));
        if self.max_percent < 100.0 {
            sentence += &format!(", up to {}%", show_score(self.max_percent));
        }
        (!costs.is_empty()).then_some(sentence + ".")
    }

    /// Returns whether every delay, however short or long, costs the same.
    fn is_flat(&self) -> bool {
        let rate = self.percent_per_day + self.percent_per_hour;
        let grows = rate > 0.0 && self.flat_percent + rate < self.max_percent;
        !self.has_penalty() || (!grows && self.cutoff.is_none() && self.grace.as_fixed().is_zero())
    }

    /// Returns a student's deadline. An extension in tribunal.toml overrides the course system's.
    fn own_deadline(&self, student: &Student, extension: Option<Extension>) -> Option<Timestamp> {
        let deadline = self.deadline?;
        Some(match (self.extension_of(student), extension) {
            (Some(stated), _) => self.resolve(stated, deadline),
            (None, Some(Extension::Until(end))) => self
                .zone
                .to_ambiguous_timestamp(end)
                .later()
                .map_or(deadline, |end| end.max(deadline)),
            _ => deadline,
        })
    }

    /// Returns a student's own deadline as text, if it is not the class's.
    pub fn extension_text(
        &self,
        student: &Student,
        extension: Option<Extension>,
    ) -> Option<String> {
        let own =
            self.own_deadline(student, extension).filter(|&own| Some(own) != self.deadline)?;
        Some(self.zone.to_datetime(own).strftime("%Y-%m-%d %H:%M").to_string())
    }

    /// Returns whether a student's deadline, with any extension, may not have passed by `now`.
    pub fn has_time_left(
        &self,
        student: &Student,
        extension: Option<Extension>,
        now: Timestamp,
    ) -> bool {
        match (self.extension_of(student), extension) {
            (None, None) => self.deadline.is_some_and(|end| end > now),
            (None, Some(Extension::Unreadable)) => true,
            (None, Some(Extension::Until(end))) => end > self.zone.to_datetime(now),
            (Some(LaterTime::At(end)), _) => end > now,
            (Some(_), _) => self.own_deadline(student, extension).is_some_and(|end| end > now),
        }
    }

    fn lateness_at(&self, time: Timestamp, deadline: Timestamp) -> Lateness {
        let zone = &self.zone;
        if time <= self.grace.after(deadline, zone) {
            return Lateness::OnTime;
        }
        if self.cutoff.is_some_and(|cutoff| time > self.resolve(cutoff, deadline)) {
            return Lateness::PastCutoff;
        }
        // Days follow the calendar and hours the elapsed time, which differ when clocks change.
        let by_calendar = zone.to_datetime(time).duration_since(zone.to_datetime(deadline));
        Lateness::Late {
            days: units_begun(by_calendar.as_secs(), SECONDS_PER_DAY),
            hours: units_begun(time.duration_since(deadline).as_secs(), SECONDS_PER_HOUR),
        }
    }

    /// Returns what the lateness costs, with the reason that the student reads, or `None` for an
    /// attempt that is on time or whose lateness is unknown.
    pub fn penalty(&self, lateness: Lateness) -> Option<Penalty> {
        // At most one of the two rates is set.
        let rate = self.percent_per_day + self.percent_per_hour;
        let (units, mut reason) = match lateness {
            Lateness::OnTime
            | Lateness::LateByUnknown
            | Lateness::Undated
            | Lateness::UnknownExtension => return None,
            Lateness::PastCutoff => {
                let reason = "handed in after the cutoff".to_owned();
                return Some(Penalty { percent: 100.0, reason });
            }
            Lateness::MarkedLate => (1, "marked late".to_owned()),
            Lateness::Late { hours, .. } if self.percent_per_hour > 0.0 => {
                (hours, describe_delay(hours, "hour"))
            }
            Lateness::Late { days, .. } => (days, describe_delay(days, "day")),
        };

        let percent = (self.flat_percent + rate * units as f64).min(self.max_percent);
        if percent > 0.0 {
            reason += &format!(": {}% off", show_score(percent));
        }
        Some(Penalty { percent, reason })
    }

    /// Returns the moment that `time` stands for, given the student's deadline.
    fn resolve(&self, time: LaterTime, deadline: Timestamp) -> Timestamp {
        match time {
            LaterTime::At(time) => time,
            LaterTime::AfterDeadline(length) => length.after(deadline, &self.zone),
        }
    }
}

/// Reads a percentage such as `10` or `"10%"`, or returns `default` if the setting is absent.
fn read_percent(
    file: &TomlFile,
    setting: &Option<Spanned<Value>>,
    default: f64,
) -> Result<f64, Diagnostic> {
    let Some(value) = setting else { return Ok(default) };
    match times::text_of(value).trim_end_matches(['%', ' ']).parse() {
        Ok(percent @ 0.0..=100.0) => Ok(percent),
        _ => Err(file.error(
            value.span(),
            "this is not a percentage",
            "write a number from 0 to 100",
        )),
    }
}

/// Returns how many units of time have begun within `length`, which is at least one.
fn units_begun(length: i64, unit: i64) -> i64 {
    ((length + unit - 1) / unit).max(1)
}

fn describe_delay(count: i64, unit: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {unit}{plural} late")
}
