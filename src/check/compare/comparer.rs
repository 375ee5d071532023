//! The entry point of the built-in checker. It validates a problem's comparison settings once, and
//! then compares any number of outputs with their answers.

use std::io::{self, Read};

use regex::bytes::Regex;
use unicode_normalization::UnicodeNormalization;

use super::extract::{Extracted, answer_values};
use super::ignore::WithoutPatterns;
use super::modes::first_mismatch;
use super::normalize::{NormalForm, Normalized};
use super::rules::Rules;
use super::unordered::compare_unordered;
use crate::check::Difference;
use crate::model::{Comparison, ComparisonMode};
use crate::text::visible_line;

/// Why a [`Comparison`] cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum InvalidComparison {
    #[error(
        "the pattern `{pattern}` is not a valid regular expression: {cause}; \
         to match punctuation itself, put a backslash before it"
    )]
    Pattern { pattern: String, cause: String },
    #[error("the {kind} tolerance is {value}; use a finite number that is 0 or more, such as 1e-6")]
    Tolerance { kind: &'static str, value: f64 },
    #[error("mode `exact` compares bytes and cannot {0}; drop that setting, or use `lines`")]
    ConflictsWithExact(&'static str),
    #[error("the ICPC's comparison cannot {0}; drop that setting")]
    ConflictsWithIcpc(&'static str),
    #[error(
        "mode `{0}` cannot take lines in any order; drop that setting, or use `lines` or `tokens`"
    )]
    NeedsOrder(&'static str),
    #[error("the pattern to extract by is empty; write one such as 'sum is (\\d+)', or drop it")]
    EmptyExtract,
}

/// A [`Comparison`] that has been validated and compiled.
#[derive(Clone, Debug)]
pub struct Comparer {
    rules: Rules,
    /// The form that both sides get from their first byte on, if a setting depends on it. Otherwise
    /// they get theirs only from where they differ.
    early_form: Option<NormalForm>,
    ignored_patterns: Vec<Regex>,
    extract_pattern: Option<Regex>,
    any_order: bool,
}

impl Comparer {
    pub fn new(settings: &Comparison) -> Result<Self, InvalidComparison> {
        validate(settings)?;
        let ignored_patterns = settings.ignore.iter().map(|pattern| compile(pattern));
        let needs_form = reshaping_setting(settings).is_some() || !settings.ignore.is_empty();
        let form = NormalForm { plain_minus: false, decimal_point: settings.decimal_comma };
        let flags = if settings.ignore_case { "(?i)" } else { "" };
        let extract = settings.extract.as_ref().map(|pattern| format!("{flags}{pattern}"));
        Ok(Self {
            rules: Rules::new(settings),
            early_form: (needs_form && !settings.icpc).then_some(form),
            ignored_patterns: ignored_patterns.collect::<Result<_, _>>()?,
            extract_pattern: extract.as_deref().map(compile).transpose()?,
            any_order: settings.any_order,
        })
    }

    /// Returns the first difference, or `None` if the output is right. An error means that there is
    /// no verdict.
    ///
    /// Neither stream is cleaned as a case file is. To tidy an answer file's encoding and line
    /// endings, open it with [`open_case`](crate::text::open_case).
    pub fn compare(&self, answer: impl Read, output: impl Read) -> io::Result<Option<Difference>> {
        let mut answer = self.filtered(answer);
        let mut output = self.filtered(output);
        let Some(pattern) = &self.extract_pattern else {
            return self.compare_filtered(&mut answer, &mut output);
        };

        let values = answer_values(answer, pattern)?;
        let mut output = Extracted::new(output, pattern);
        let difference = self.compare_filtered(&mut values.as_slice(), &mut output)?;
        Ok(difference.map(|difference| output.explain(difference)))
    }

    /// Returns one side in its early form, and without the ignored text.
    fn filtered<'a>(&'a self, side: impl Read + 'a) -> Box<dyn Read + 'a> {
        let side = Normalized::new(side, self.early_form);
        if self.ignored_patterns.is_empty() {
            Box::new(side)
        } else {
            Box::new(WithoutPatterns::new(side, &self.ignored_patterns))
        }
    }

    fn compare_filtered(
        &self,
        answer: &mut dyn Read,
        output: &mut dyn Read,
    ) -> io::Result<Option<Difference>> {
        if self.any_order {
            return compare_unordered(&self.rules, answer, output);
        }
        let mismatch = first_mismatch(&self.rules, answer, output)?;
        Ok(mismatch.map(|mismatch| mismatch.describe(&self.rules)))
    }
}

/// Says what the first of the settings that rewrite or reorder both sides does, if one is on.
fn reshaping_setting(settings: &Comparison) -> Option<&'static str> {
    if settings.any_order {
        Some("take lines in any order")
    } else if settings.extract.is_some() {
        Some("extract by a pattern")
    } else if settings.decimal_comma {
        Some("take a comma for a decimal point")
    } else {
        None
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

    if settings.extract.as_deref() == Some("") {
        return Err(InvalidComparison::EmptyExtract);
    }
    if let Some(action) = reshaping_setting(settings) {
        match settings.mode {
            _ if settings.icpc => return Err(InvalidComparison::ConflictsWithIcpc(action)),
            ComparisonMode::Exact => return Err(InvalidComparison::ConflictsWithExact(action)),
            ComparisonMode::Contains if settings.any_order => {
                return Err(InvalidComparison::NeedsOrder("contains"));
            }
            ComparisonMode::Numbers if settings.any_order => {
                return Err(InvalidComparison::NeedsOrder("numbers"));
            }
            _ => {}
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

/// Compiles a pattern in the Unicode form of the text that it will see.
fn compile(pattern: &str) -> Result<Regex, InvalidComparison> {
    Regex::new(&pattern.nfc().collect::<String>()).map_err(|error| {
        // A syntax error quotes the pattern first, and names the cause on its last line.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let pattern = visible_line(pattern.as_bytes());
        InvalidComparison::Pattern { pattern, cause: cause.to_owned() }
    })
}
