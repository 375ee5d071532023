//! Tests of the built-in checker, and the shorthands that they share.

mod icpc;
mod messages;
mod model;
mod properties;
mod settings;
mod unicode;
mod verdicts;

use super::Comparer;
use crate::check::Difference;
use crate::model::{Comparison, ComparisonMode};

const MODES: [ComparisonMode; 5] = [
    ComparisonMode::Exact,
    ComparisonMode::Lines,
    ComparisonMode::Tokens,
    ComparisonMode::Contains,
    ComparisonMode::Numbers,
];

/// Returns the settings of a mode with no other options.
fn plain(mode: ComparisonMode) -> Comparison {
    Comparison { mode, ..Comparison::default() }
}

/// Returns the settings of a mode with an absolute tolerance.
fn with_tolerance(mode: ComparisonMode, tolerance: f64) -> Comparison {
    Comparison { abs_tolerance: Some(tolerance), ..plain(mode) }
}

fn compare(
    settings: &Comparison,
    answer: impl AsRef<[u8]>,
    output: impl AsRef<[u8]>,
) -> Option<Difference> {
    Comparer::new(settings).unwrap().compare(answer.as_ref(), output.as_ref()).unwrap()
}

/// Asserts that each output is accepted or rejected as listed.
#[track_caller]
fn assert_verdicts(settings: &Comparison, answer: &str, accepted: &[&str], rejected: &[&str]) {
    for output in accepted {
        assert_eq!(compare(settings, answer, output), None, "{settings:?} {output:.80}");
    }
    for output in rejected {
        assert!(compare(settings, answer, output).is_some(), "{settings:?} {output:.80}");
    }
}
