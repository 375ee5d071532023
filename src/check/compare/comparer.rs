//! The entry point of the built-in checker. It validates a problem's comparison settings once, and
//! then compares any number of outputs with their answers.

use std::io::{self, Read};

use regex::bytes::Regex;

use super::ignore::WithoutPatterns;
use super::modes::first_mismatch;
use super::rules::Rules;
use crate::check::Difference;
use crate::model::{Comparison, ComparisonMode};
use crate::text::visible_line;

/// Why a [`Comparison`] cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum InvalidComparison {
    #[error(
        "the ignored pattern `{pattern}` is not a valid regular expression: {cause}; \
         to match punctuation itself, put a backslash before it"
    )]
    Pattern { pattern: String, cause: String },
    #[error("the {kind} tolerance is {value}; use a finite number that is 0 or more, such as 1e-6")]
    Tolerance { kind: &'static str, value: f64 },
    #[error("mode `exact` compares bytes and cannot {0}; drop that setting, or use `lines`")]
    ConflictsWithExact(&'static str),
}

/// A [`Comparison`] that has been validated and compiled.
#[derive(Clone, Debug)]
pub struct Comparer {
    rules: Rules,
    ignored_patterns: Vec<Regex>,
}

impl Comparer {
    pub fn new(settings: &Comparison) -> Result<Self, InvalidComparison> {
        validate(settings)?;
        let ignored_patterns = settings.ignore.iter().map(|pattern| compile(pattern));
        Ok(Self {
            rules: Rules::new(settings),
            ignored_patterns: ignored_patterns.collect::<Result<_, _>>()?,
        })
    }

    /// Returns the first difference, or `None` if the output is right. An error means that there is
    /// no verdict.
    ///
    /// Both streams are taken as they are. To normalise an answer file's encoding and line
    /// endings, open it with [`open_case`](crate::text::open_case).
    pub fn compare(
        &self,
        mut answer: impl Read,
        mut output: impl Read,
    ) -> io::Result<Option<Difference>> {
        let ignores_text = !self.ignored_patterns.is_empty();
        let mismatch = if ignores_text {
            let mut answer = WithoutPatterns::new(answer, &self.ignored_patterns);
            let mut output = WithoutPatterns::new(output, &self.ignored_patterns);
            first_mismatch(&self.rules, &mut answer, &mut output)?
        } else {
            first_mismatch(&self.rules, &mut answer, &mut output)?
        };
        Ok(mismatch.map(|mismatch| mismatch.describe(&self.rules, ignores_text)))
    }
}

/// Checks that the tolerances are usable, and that the settings do not contradict the mode.
fn validate(settings: &Comparison) -> Result<(), InvalidComparison> {
    for (kind, tolerance) in
        [("absolute", settings.abs_tolerance), ("relative", settings.rel_tolerance)]
    {
        if let Some(value) = tolerance
            && (!value.is_finite() || value < 0.0)
        {
            return Err(InvalidComparison::Tolerance { kind, value });
        }
    }

    // Under the ICPC's rules, mode `exact` is exact only about whitespace.
    let conflict = match settings.mode {
        ComparisonMode::Exact if settings.has_tolerance() && !settings.icpc => "allow a tolerance",
        ComparisonMode::Exact if settings.ignore_case && !settings.icpc => "ignore letter case",
        ComparisonMode::Exact if !settings.ignore.is_empty() => "ignore patterns",
        _ => return Ok(()),
    };
    Err(InvalidComparison::ConflictsWithExact(conflict))
}

fn compile(pattern: &str) -> Result<Regex, InvalidComparison> {
    Regex::new(pattern).map_err(|error| {
        // A syntax error quotes the pattern first, and names the cause on its last line.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let pattern = visible_line(pattern.as_bytes());
        InvalidComparison::Pattern { pattern, cause: cause.to_owned() }
    })
}
