//! Turns submissions into a ranked scoreboard, in one pass and without allocating for each
//! submission.
//!
//! This is arithmetic only. `scores` feeds it from the database, and applies freezes.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;

use super::Contest;
use super::store::ScoreEntry;
use crate::model::Verdict;

/// One account's row of a scoreboard.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Standing {
    /// Ranks count from 1. Tied accounts share a rank, and the ranks after it are skipped.
    pub rank: usize,
    pub account: i64,
    pub solved: usize,
    pub score: f64,
    /// This is zero with points scoring.
    pub penalty_minutes: i64,
    /// One cell for each of the scoreboard's problems, in their order.
    pub cells: Vec<ScoreCell>,
}

/// The summary of one account's submissions to one problem.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScoreCell {
    /// The judged submissions up to and including the first accepted one. Compile errors do not
    /// count.
    pub tries: u32,
    /// The submissions that could still change this cell: unjudged or frozen ones, and judge errors.
    pub pending: u32,
    /// The whole minutes from the contest's start to the first acceptance. On the practice
    /// scoreboard this is 0.
    pub solved_minute: Option<i64>,
    pub best_score: Option<f64>,
    /// Whether this account was the first that is known to have solved the problem.
    pub is_first: bool,
}

/// A scoreboard that submissions are being added to.
pub struct Scoreboard<'a> {
    /// The column of each problem's id.
    columns: HashMap<&'a str, usize>,
    /// Whether anybody has solved the problem in each column.
    is_solved: Vec<bool>,
    cells_by_account: HashMap<i64, Vec<ScoreCell>>,
    contest: Option<&'a Contest>,
}

impl ScoreCell {
    pub fn is_solved(&self) -> bool {
        self.solved_minute.is_some()
    }
}

impl<'a> Scoreboard<'a> {
    /// Starts a scoreboard that ranks by points, over all time.
    pub fn for_practice(problems: &'a [String]) -> Self {
        Self {
            columns: problems.iter().map(String::as_str).zip(0..).collect(),
            is_solved: vec![false; problems.len()],
            cells_by_account: HashMap::new(),
            contest: None,
        }
    }

    pub fn for_contest(contest: &'a Contest) -> Self {
        Self { contest: Some(contest), ..Self::for_practice(&contest.problems) }
    }

    /// Whether it ranks by problems solved and penalty time, instead of by points.
    pub fn is_icpc(&self) -> bool {
        self.contest.is_some_and(Contest::is_icpc)
    }

    /// Returns an account's cells, and starts its row if it has none yet.
    pub fn cells_of(&mut self, account: i64) -> &mut [ScoreCell] {
        let empty_row = || vec![ScoreCell::default(); self.is_solved.len()];
        self.cells_by_account.entry(account).or_insert_with(empty_row)
    }

    /// Counts a submission, unless it is for another problem or outside the contest's time.
    /// Submissions must be added oldest first.
    pub fn add(&mut self, entry: ScoreEntry) {
        let Some(&column) = self.columns.get(entry.problem) else { return };
        let mut minute = 0;
        if let Some(contest) = self.contest {
            if !(contest.start..contest.end).contains(&entry.submitted_at) {
                return;
            }
            minute = entry.submitted_at.duration_since(contest.start).as_mins();
        }

        let is_icpc = self.is_icpc();
        let is_first = !self.is_solved[column];
        let cell = &mut self.cells_of(entry.account)[column];
        // With points, later submissions still count, since a checker may give one accepted output
        // more than another.
        if is_icpc && cell.is_solved() {
            return;
        }
        match entry.verdict {
            None | Some(Verdict::JudgeError) => cell.pending += 1,
            Some(Verdict::CompileError | Verdict::Skipped) => {}
            Some(verdict) => {
                if entry.score.is_some_and(f64::is_finite) && entry.score > cell.best_score {
                    cell.best_score = entry.score;
                }
                if cell.is_solved() {
                    return;
                }
                cell.tries += 1;
                if verdict == Verdict::Accepted {
                    cell.solved_minute = Some(minute);
                    cell.is_first = is_first;
                    self.is_solved[column] = true;
                }
            }
        }
    }

    /// Stops counting submissions as pending where an account has a problem's full points, since
    /// they can no longer change anything.
    pub fn clear_pending_after_full_score(&mut self, problem: &str, max_score: f64) {
        if !self.is_icpc()
            && let Some(&column) = self.columns.get(problem)
        {
            for cells in self.cells_by_account.values_mut() {
                if cells[column].best_score >= Some(max_score) {
                    cells[column].pending = 0;
                }
            }
        }
    }

    /// Returns a standing for each account that has submitted, by rank and then by account.
    pub fn into_standings(self) -> Vec<Standing> {
        let icpc_contest = self.contest.filter(|contest| contest.is_icpc());
        let mut standings = Vec::new();
        for (account, cells) in self.cells_by_account {
            let mut standing = Standing { account, cells, ..Standing::default() };
            for cell in &standing.cells {
                standing.score += cell.best_score.unwrap_or(0.0);
                let Some(minute) = cell.solved_minute else { continue };
                standing.solved += 1;
                if let Some(contest) = icpc_contest {
                    let rejected_tries = i64::from(cell.tries - 1);
                    standing.penalty_minutes += minute + rejected_tries * contest.penalty.as_mins();
                }
            }
            standings.push(standing);
        }

        // The better of two standings has the smaller key.
        let rank_key = |standing: &Standing| {
            if icpc_contest.is_none() {
                return (Reverse(hundredths(standing.score)), 0, None);
            }
            let last_acceptance = standing.cells.iter().filter_map(|cell| cell.solved_minute).max();
            (Reverse(standing.solved as i64), standing.penalty_minutes, last_acceptance)
        };
        standings.sort_by_cached_key(|standing| (rank_key(standing), standing.account));
        let mut rank = 1;
        for tied in standings.chunk_by_mut(|a, b| rank_key(a) == rank_key(b)) {
            for standing in &mut *tied {
                standing.rank = rank;
            }
            rank += tied.len();
        }
        standings
    }
}

/// Rounds a total to the two decimal places that are shown. The first rounding keeps the noise of a
/// sum from separating equal totals that lie halfway between two hundredths.
fn hundredths(score: f64) -> i64 {
    ((score * 1e6).round() / 1e4).round_ties_even() as i64
}
