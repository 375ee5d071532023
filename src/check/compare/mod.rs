//! The built-in checker: compares an output with an answer as two streams, in bounded memory.
//!
//! A mode walks two [`Window`]s to the first [`Mismatch`], which `describe` and `diff` put into
//! words. A result depends on the bytes alone, never on the sizes in which they were read.

mod batch;
mod contains;
mod decimal;
mod describe;
mod diff;
mod fixed;
mod ignore;
mod mismatch;
mod numbers;
mod rules;
mod scan;
#[cfg(test)]
mod tests;
mod walk;
mod window;

use std::io::{self, Read};

use regex::bytes::Regex;

pub(super) use self::decimal::{Tolerance, whole_value};
use self::ignore::WithoutPatterns;
use self::mismatch::Mismatch;
use self::rules::Rules;
pub(super) use self::rules::fold;
use self::walk::Pair;
use self::window::Window;
use super::Difference;
use crate::model::{Comparison, Mode};
use crate::text::visible_line;

/// Settings that cannot be used for comparing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidComparison {
    #[error(
        "the ignored pattern `{pattern}` is not a valid regular expression: {cause}; \
         to match punctuation itself, put a backslash before it"
    )]
    Pattern { pattern: String, cause: String },
    #[error("the {kind} tolerance is {value}; use a finite number that is 0 or more, such as 1e-6")]
    Tolerance { kind: &'static str, value: f64 },
    #[error("mode `exact` compares bytes and cannot {wish}; drop that setting, or use `lines`")]
    Exact { wish: &'static str },
}

/// A [`Comparison`] that is checked and ready to use on any number of cases.
#[derive(Clone, Debug)]
pub struct Comparer {
    rules: Rules,
    patterns: Vec<Regex>,
}

impl Comparer {
    pub fn new(settings: &Comparison) -> Result<Self, InvalidComparison> {
        let &Comparison { mode, ignore_case, abs_tolerance, rel_tolerance, icpc, .. } = settings;
        for (kind, value) in [("absolute", abs_tolerance), ("relative", rel_tolerance)] {
            if let Some(value) = value.filter(|value| !value.is_finite() || *value < 0.0) {
                return Err(InvalidComparison::Tolerance { kind, value });
            }
        }
        let wishes = [
            (settings.has_tolerance() && !icpc, "allow a tolerance"),
            (ignore_case && !icpc, "ignore letter case"),
            (!settings.ignore.is_empty(), "ignore patterns"),
        ];
        if let Some((_, wish)) = wishes.iter().find(|(wished, _)| *wished && mode == Mode::Exact) {
            return Err(InvalidComparison::Exact { wish });
        }
        let patterns = settings.ignore.iter().map(|text| compile(text));
        let rules = Rules::new(settings);
        Ok(Self { rules, patterns: patterns.collect::<Result<_, _>>()? })
    }

    /// The first difference, or `None` if the output is right. The caller cleans the answer with
    /// [`open_case`](crate::text::open_case). An error means that there is no verdict.
    pub fn compare(
        &self,
        mut answer: impl Read,
        mut output: impl Read,
    ) -> io::Result<Option<Difference>> {
        let filtered = !self.patterns.is_empty();
        let mismatch = if filtered {
            let mut answer = WithoutPatterns::new(answer, &self.patterns);
            let mut output = WithoutPatterns::new(output, &self.patterns);
            first_mismatch(&self.rules, &mut answer, &mut output)?
        } else {
            first_mismatch(&self.rules, &mut answer, &mut output)?
        };
        Ok(mismatch.map(|mismatch| describe::difference(&mismatch, &self.rules, filtered)))
    }
}

fn compile(pattern: &str) -> Result<Regex, InvalidComparison> {
    Regex::new(pattern).map_err(|error| {
        // A syntax error draws the pattern first, and names the cause on its last line.
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        let pattern = visible_line(pattern.as_bytes());
        InvalidComparison::Pattern { pattern, cause: cause.to_owned() }
    })
}

fn first_mismatch(
    rules: &Rules,
    answer: &mut dyn Read,
    output: &mut dyn Read,
) -> io::Result<Option<Mismatch>> {
    let (answer, output) = (Window::new(answer), Window::new(output));
    let mut pair = Pair { rules, answer, output, runs: Default::default() };
    match rules.mode {
        Mode::Exact if rules.is_lenient() => pair.exact_spacing(),
        Mode::Exact => pair.exact(),
        Mode::Lines => pair.lines(),
        Mode::Tokens => pair.tokens(),
        Mode::Contains => contains::search(&mut pair),
        Mode::Numbers => numbers::walk(&mut pair),
    }
}
