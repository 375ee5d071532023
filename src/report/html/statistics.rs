//! Computes the overview's figures about a whole class.
//!
//! An unknown total or score is left out of every figure. It never counts as a zero.

use super::widgets::Bar;
use crate::model::{Class, Verdict};
use crate::report::grouping::group_by;

const BIN_COUNT: usize = 10;

/// The distribution of the totals that are known.
#[derive(Default)]
pub struct Distribution {
    pub known_count: usize,
    pub mean: Option<f64>,
    pub median: Option<f64>,
    pub bins: Vec<Bin>,
}

/// The totals from `from` up to `to`. Only the last bin includes its upper end.
pub struct Bin {
    pub from: f64,
    pub to: f64,
    pub count: usize,
    /// The count as a percentage of the fullest bin's.
    pub height: f64,
}

impl Distribution {
    pub fn new(class: &Class) -> Self {
        let mut totals: Vec<_> = class.students.iter().filter_map(|graded| graded.total).collect();
        totals.sort_by(f64::total_cmp);

        let known_count = totals.len();
        let mut distribution = Self { known_count, ..Self::default() };
        if known_count > 0 {
            distribution.mean = Some(totals.iter().sum::<f64>() / known_count as f64);
            let middle_sum = totals[(known_count - 1) / 2] + totals[known_count / 2];
            distribution.median = Some(middle_sum / 2.0);
        }

        let lower_edge = |bin: usize| class.max_total * bin as f64 / BIN_COUNT as f64;
        let mut counts = [0; BIN_COUNT];
        for total in totals {
            // A sum of shares can fall a rounding error short of the edge that it is shown as.
            let bin = (1..BIN_COUNT).filter(|&bin| total + 1e-9 >= lower_edge(bin)).count();
            counts[bin] += 1;
        }
        let max_count = counts.into_iter().fold(0, usize::max);
        for (bin, count) in counts.into_iter().enumerate() {
            distribution.bins.push(Bin {
                from: lower_edge(bin),
                to: lower_edge(bin + 1),
                count,
                height: Bar::new(count as f64, max_count as f64).percent,
            });
        }
        distribution
    }
}

/// How many submissions passed one case, among those for which it was neither skipped nor a judge
/// error.
pub struct PassRate<'a> {
    pub name: &'a str,
    pub passed: usize,
    pub ran: usize,
    pub bar: Bar,
}

/// Returns the id of each problem on which any case was run, with the pass rates of its cases.
pub fn pass_rates(class: &Class) -> Vec<(&str, Vec<PassRate<'_>>)> {
    let mut problems = Vec::new();
    for (index, problem) in class.problems.iter().enumerate() {
        let rows = class.students.iter().filter_map(|graded| graded.rows().nth(index));
        let mut rates = Vec::new();
        for (name, results) in group_by(rows.flat_map(|row| row.cases()), |case| &case.name) {
            let count = |verdict| results.iter().filter(|case| case.verdict == verdict).count();
            let passed = count(Verdict::Accepted);
            let ran = results.len() - count(Verdict::Skipped) - count(Verdict::JudgeError);
            rates.push(PassRate { name, passed, ran, bar: Bar::new(passed as f64, ran as f64) });
        }
        if !rates.is_empty() {
            problems.push((&*problem.id, rates));
        }
    }
    problems
}
