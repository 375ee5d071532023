//! Turns submissions into a scoreboard, in one pass and without allocating for each.
//!
//! Nothing in the rows depends on the verdict or score of a frozen entry.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::Range;

use jiff::Timestamp;

use super::contest::{Contest, Scoring};
use crate::model::Verdict;

/// One submission.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    pub account: i64,
    pub problem: &'a str,
    pub at: Timestamp,
    /// `None` until it is judged.
    pub verdict: Option<Verdict>,
    pub score: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// From 1. Ties share a rank, and the ranks after them are skipped.
    pub rank: usize,
    pub account: i64,
    pub solved: usize,
    pub score: f64,
    /// Zero with points scoring.
    pub penalty_minutes: i64,
    /// One for each problem, in order.
    pub cells: Vec<Cell>,
}

/// How one account stands on one problem.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cell {
    /// Those that count, up to and including the first accepted one.
    pub tries: u32,
    /// Entries that are unjudged, `JE` or frozen, and could still change this cell.
    pub pending: u32,
    /// Whole minutes since the start, or 0 in practice.
    pub solved_minute: Option<i64>,
    /// The best.
    pub score: Option<f64>,
    /// Whether this is the problem's earliest entry that is known to be accepted.
    pub is_first: bool,
}

/// A scoreboard in the making.
#[derive(Clone, Debug)]
pub struct Tally {
    columns: HashMap<String, usize>,
    /// For each column, whether anybody has solved it.
    is_solved: Vec<bool>,
    accounts: HashMap<i64, Vec<Cell>>,
    scoring: Scoring,
    penalty_minutes: i64,
    window: Option<Range<Timestamp>>,
    frozen_since: Option<Timestamp>,
}

impl Tally {
    /// Points scoring, over all time.
    pub fn practice(problems: &[String]) -> Self {
        Self {
            columns: problems.iter().cloned().zip(0..).collect(),
            is_solved: vec![false; problems.len()],
            accounts: HashMap::new(),
            scoring: Scoring::Points,
            penalty_minutes: 0,
            window: None,
            frozen_since: None,
        }
    }

    /// Entries from `frozen_since` on count as pending.
    pub fn contest(contest: &Contest, frozen_since: Option<Timestamp>) -> Self {
        Self {
            scoring: contest.scoring,
            penalty_minutes: contest.penalty.as_mins(),
            window: Some(contest.start..contest.end),
            frozen_since,
            ..Self::practice(&contest.problems)
        }
    }

    /// Takes entries in order of submission, and ignores those of other problems or times.
    pub fn add(&mut self, entry: Entry<'_>) {
        let minute = match &self.window {
            None => 0,
            Some(window) if window.contains(&entry.at) => {
                entry.at.duration_since(window.start).as_mins()
            }
            Some(_) => return,
        };
        let Some(&column) = self.columns.get(entry.problem) else { return };
        let blank = || vec![Cell::default(); self.is_solved.len()];
        let cell = &mut self.accounts.entry(entry.account).or_insert_with(blank)[column];
        let is_open = cell.solved_minute.is_none();
        // With points, a checker may give one accepted output more than another.
        if !is_open && self.scoring == Scoring::Icpc {
            return;
        }
        let is_frozen = self.frozen_since.is_some_and(|since| entry.at >= since);
        match entry.verdict.filter(|_| !is_frozen) {
            None | Some(Verdict::JudgeError) => cell.pending = cell.pending.saturating_add(1),
            Some(Verdict::CompileError | Verdict::Skipped) => {}
            Some(verdict) => {
                if let Some(score) = entry.score.filter(|score| score.is_finite()) {
                    cell.score = Some(cell.score.map_or(score, |best| best.max(score)));
                }
                cell.tries = cell.tries.saturating_add(is_open.into());
                if is_open && verdict == Verdict::Accepted {
                    cell.solved_minute = Some(minute);
                    cell.is_first = !std::mem::replace(&mut self.is_solved[column], true);
                }
            }
        }
    }

    /// With points, nothing that is pending can improve on a problem's full `worth`.
    pub fn settle(&mut self, worth: impl Fn(&str) -> Option<f64>) {
        for (id, &column) in self.columns.iter().filter(|_| self.scoring == Scoring::Points) {
            let Some(worth) = worth(id) else { continue };
            let cells = self.accounts.values_mut().map(|cells| &mut cells[column]);
            cells.filter(|cell| cell.score >= Some(worth)).for_each(|cell| cell.pending = 0);
        }
    }

    /// A row for each account with an entry, by rank and then by account.
    pub fn rows(self) -> Vec<Row> {
        let Self { accounts, scoring, penalty_minutes: per_try, .. } = self;
        let row = |(account, cells): (i64, Vec<Cell>)| {
            let cost = |cell: &Cell| {
                let rejected = per_try.saturating_mul(i64::from(cell.tries) - 1);
                Some(rejected.saturating_add(cell.solved_minute?))
            };
            let solved = cells.iter().filter(|cell| cell.solved_minute.is_some()).count();
            let score = cells.iter().filter_map(|cell| cell.score).fold(0.0, |sum, s| sum + s);
            let (merit, penalty_minutes, last) = match scoring {
                Scoring::Icpc => (
                    solved as i64,
                    cells.iter().filter_map(cost).fold(0, i64::saturating_add),
                    cells.iter().filter_map(|cell| cell.solved_minute).max(),
                ),
                Scoring::Points => (hundredths(score), 0, None),
            };
            let row = Row { rank: 0, account, solved, score, penalty_minutes, cells };
            ((Reverse(merit), penalty_minutes, last), row)
        };
        let mut rows: Vec<_> = accounts.into_iter().map(row).collect();
        rows.sort_unstable_by_key(|(standing, row)| (*standing, row.account));
        let mut rank = 1;
        for tied in rows.chunk_by_mut(|a, b| a.0 == b.0) {
            tied.iter_mut().for_each(|(_, row)| row.rank = rank);
            rank += tied.len();
        }
        rows.into_iter().map(|(_, row)| row).collect()
    }
}

/// A total to the two places that are shown. The first rounding keeps the noise of a sum from
/// parting equal totals that lie halfway between two hundredths.
fn hundredths(score: f64) -> i64 {
    ((score * 1e6).round() / 1e4).round_ties_even() as i64
}
