//! Reads the deadlines and percentages of an assignment.

use std::ops::Range;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use toml::{Spanned, Value};

use super::PolicyError;
use crate::config::times::{self, DayAlone, Length, text_of};
use crate::text::{Diagnostic, TomlFile};

/// The settings file, for pointing at a fault in it.
#[derive(Clone, Debug)]
pub struct Source(pub TomlFile);

/// A moment, given outright or as a length of time after the deadline.
#[derive(Clone, Copy, Debug)]
pub enum When {
    At(Timestamp),
    After(Length),
}

impl When {
    pub fn given(self, deadline: Timestamp, zone: &TimeZone) -> Timestamp {
        match self {
            Self::At(moment) => moment,
            Self::After(length) => length.after(deadline, zone),
        }
    }
}

impl From<Diagnostic> for PolicyError {
    fn from(fault: Diagnostic) -> Self {
        Self(fault.to_string())
    }
}

impl Source {
    pub fn error(
        &self,
        span: Range<usize>,
        title: impl AsRef<str>,
        label: impl AsRef<str>,
    ) -> PolicyError {
        self.0.error(span, title, label).into()
    }

    pub fn percent(&self, value: &Spanned<Value>) -> Result<f64, PolicyError> {
        let number = text_of(value).trim_end_matches(['%', ' ']).parse().ok();
        number.filter(|number| (0.0..=100.0).contains(number)).ok_or_else(|| {
            self.error(value.span(), "this is not a percentage", "write a number from 0 to 100")
        })
    }

    /// A day alone means its end.
    pub fn moment(
        &self,
        value: &Spanned<Value>,
        zone: Option<&TimeZone>,
    ) -> Result<Timestamp, PolicyError> {
        Ok(times::moment(&self.0, value, zone, DayAlone::LastSecond)?)
    }

    pub fn when(
        &self,
        value: &Spanned<Value>,
        zone: Option<&TimeZone>,
    ) -> Result<When, PolicyError> {
        if text_of(value).contains(['-', '/', ':']) {
            self.moment(value, zone).map(When::At)
        } else {
            Ok(When::After(times::length(&self.0, value)?))
        }
    }
}
