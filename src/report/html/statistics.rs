//! The class in numbers. An unknown score counts nowhere, least of all as a zero.

use super::marks::{Bar, points};
use crate::model::{AssignedProblem, Class, Row, Verdict};
use crate::report::grouping::grouped;
use crate::report::wording::line;
use crate::units::show_score;

const BINS: usize = 10;

pub(super) struct Distribution {
    pub known: usize,
    pub mean: String,
    pub median: String,
    pub bins: Vec<Bin>,
}

/// Totals from `from` up to `to`, which only the last bin includes.
pub(super) struct Bin {
    pub from: String,
    pub to: String,
    pub count: usize,
    /// Of the fullest bin.
    pub percent: String,
}

pub(super) struct PassRates {
    pub problem: String,
    pub cases: Vec<PassRate>,
}

pub(super) struct PassRate {
    pub name: String,
    pub passed: usize,
    pub ran: usize,
    pub bar: Bar,
}

impl Distribution {
    pub fn new(class: &Class) -> Self {
        let mut totals: Vec<_> = class.students.iter().filter_map(|graded| graded.total).collect();
        totals.sort_by(f64::total_cmp);
        let known = totals.len();
        let edge = |bin: usize| class.max_total * bin as f64 / BINS as f64;
        let mut counts = [0; BINS];
        for total in &totals {
            // A sum of shares can fall a rounding error short of the edge that it is shown as.
            counts[(1..BINS).filter(|&bin| total + 1e-9 >= edge(bin)).count()] += 1;
        }
        let fullest = counts.into_iter().max().unwrap_or(0);
        let bin = |(bin, count): (usize, usize)| Bin {
            from: show_score(edge(bin)),
            to: show_score(edge(bin + 1)),
            count,
            percent: Bar::new(count as f64, fullest as f64).percent,
        };
        Self {
            known,
            mean: points((known > 0).then(|| totals.iter().sum::<f64>() / known as f64)),
            median: points(
                (known > 0).then(|| (totals[(known - 1) / 2] + totals[known / 2]) / 2.0),
            ),
            bins: counts.into_iter().enumerate().map(bin).collect(),
        }
    }
}

impl PassRates {
    pub fn new(task: &AssignedProblem, rows: &[&Row]) -> Self {
        let cases: Vec<_> = rows.iter().flat_map(|row| row.cases()).collect();
        let mut rates = Vec::new();
        for (name, results) in grouped(&cases, |case| &case.name) {
            let count = |verdict| results.iter().filter(|case| case.verdict == verdict).count();
            let ran = results.len() - count(Verdict::Skipped) - count(Verdict::JudgeError);
            let passed = count(Verdict::Accepted);
            let bar = Bar::new(passed as f64, ran as f64);
            rates.push(PassRate { name: line(name), passed, ran, bar });
        }
        Self { problem: line(&task.id), cases: rates }
    }
}
