//! The specification of the built-in checker.

mod icpc;
mod model;
mod verdicts;
mod wording;

use super::Comparer;
use crate::check::Difference;
use crate::model::{Comparison, Mode};

const MODES: [Mode; 5] = [Mode::Exact, Mode::Lines, Mode::Tokens, Mode::Contains, Mode::Numbers];

fn plain(mode: Mode) -> Comparison {
    Comparison { mode, ..Comparison::default() }
}

fn within(mode: Mode, tolerance: f64) -> Comparison {
    Comparison { abs_tolerance: Some(tolerance), ..plain(mode) }
}

fn compare(
    settings: &Comparison,
    answer: impl AsRef<[u8]>,
    output: impl AsRef<[u8]>,
) -> Option<Difference> {
    Comparer::new(settings).unwrap().compare(answer.as_ref(), output.as_ref()).unwrap()
}

#[track_caller]
fn judges(settings: &Comparison, answer: &str, accepted: &[&str], rejected: &[&str]) {
    for output in accepted {
        assert_eq!(compare(settings, answer, output), None, "{settings:?} {output:.80}");
    }
    for output in rejected {
        assert!(compare(settings, answer, output).is_some(), "{settings:?} {output:.80}");
    }
}
