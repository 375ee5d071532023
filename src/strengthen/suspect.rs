//! A *suspect* is a program that passes every case, and may still be wrong: a mutant or a submission.
//! It is *exposed* by a candidate of the pool on which it fails in an ordinary run.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::pool::{Candidate, Pool, Size};
use crate::locking::lock;
use crate::model::{Counterexample, Verdict};
use crate::runner::{Batch, CaseRunner};
use crate::stress::{StressProblem, TestedProgram};

/// A mutant often loops for ever, so it gets only this long on a small input, and on a large one.
/// Exceeding that proves nothing.
const MUTANT_TIME: Duration = Duration::from_millis(400);
const MUTANT_TIME_IF_LARGE: Duration = Duration::from_secs(2);

pub struct Suspect<'a> {
    pub name: String,
    pub is_submission: bool,
    problem: &'a StressProblem<'a>,
    pub tested: TestedProgram<'a>,
    /// What each candidate that it has been tried on gave, by the candidate's index.
    results: Mutex<HashMap<usize, RunResult>>,
}

#[derive(Clone, Copy, PartialEq)]
enum RunResult {
    Passed,
    Failed(Verdict),
    /// A mutant ran out of its short time, or the run could not be judged.
    Unknown,
}

/// Returns a runner with a mutant's short time limit for an input of this size.
pub fn with_mutant_time<'a>(runner: &CaseRunner<'a>, size: Size) -> CaseRunner<'a> {
    let time = if size == Size::Large { MUTANT_TIME_IF_LARGE } else { MUTANT_TIME };
    let mut limited = runner.clone();
    limited.limits.time = runner.limits.time.min(time);
    limited
}

impl<'a> Suspect<'a> {
    pub fn mutant(name: String, problem: &'a StressProblem<'a>, runner: CaseRunner<'a>) -> Self {
        Self {
            name,
            is_submission: false,
            problem,
            tested: problem.tested(runner),
            results: Mutex::default(),
        }
    }

    pub fn submission(
        name: String,
        problem: &'a StressProblem<'a>,
        runner: CaseRunner<'a>,
    ) -> Self {
        Self { is_submission: true, ..Self::mutant(name, problem, runner) }
    }

    /// Whether it has been neither exposed nor tried on the whole pool.
    pub fn is_unfinished(&self, pool: &Pool) -> bool {
        self.exposures().is_empty() && lock(&self.results).len() < pool.candidates.len()
    }

    pub fn fails_on(&self, candidate: usize) -> bool {
        matches!(lock(&self.results).get(&candidate), Some(RunResult::Failed(_)))
    }

    /// Returns the candidates that are known to expose it.
    pub fn exposures(&self) -> Vec<usize> {
        let results = lock(&self.results);
        let mut failed = Vec::from_iter(
            results.keys().copied().filter(|it| matches!(results[it], RunResult::Failed(_))),
        );
        failed.sort_unstable();
        failed
    }

    /// Whether one of its runs has used up a time limit, as another may well do.
    pub fn is_costly(&self) -> bool {
        lock(&self.results).values().any(|result| {
            matches!(result, RunResult::Unknown | RunResult::Failed(Verdict::TimeLimit))
        })
    }

    /// Tries it on all these candidates, until the deadline or until it has used up a time limit.
    pub fn try_on(&self, pool: &Pool, indices: &[usize], deadline: Instant) {
        self.try_until(pool, indices, deadline, Self::is_costly);
    }

    /// Tries it on these candidates until one exposes it, or the deadline.
    pub fn try_to_expose(&self, pool: &Pool, indices: &[usize], deadline: Instant) {
        self.try_until(pool, indices, deadline, Self::is_settled);
    }

    /// Passes over the candidates that it has been tried on.
    fn try_until(
        &self,
        pool: &Pool,
        indices: &[usize],
        deadline: Instant,
        is_done: fn(&Self) -> bool,
    ) {
        let mut untried = indices.to_vec();
        untried.retain(|index| !lock(&self.results).contains_key(index));
        let inputs = untried.iter().map(|&index| pool.candidates[index].input.as_slice());
        let screen = if untried.len() > 1 { self.tested.screen.as_ref() } else { None };
        let mut batch = Batch::of_inputs(screen, inputs).until(deadline);
        for (position, &index) in untried.iter().enumerate() {
            // What has been screened already costs next to nothing.
            if is_done(self) || (Instant::now() > deadline && !batch.has_reached(position)) {
                return;
            }
            let candidate @ Candidate { input, answer, .. } = &pool.candidates[index];
            let passes =
                self.problem.passes_screen(&self.tested, &mut batch, position, input, answer);
            let result = if passes { RunResult::Passed } else { self.run(candidate).0 };
            lock(&self.results).insert(index, result);
        }
    }

    fn is_settled(&self) -> bool {
        lock(&self.results).values().any(|&result| result != RunResult::Passed)
    }

    /// Gives it an ordinary run, and returns how it failed, if it did.
    pub fn failure_on(&self, candidate: &Candidate) -> Option<Counterexample> {
        self.run(candidate).1
    }

    fn run(&self, candidate: &Candidate) -> (RunResult, Option<Counterexample>) {
        let runner = &self.tested.runner;
        let runner =
            if self.is_submission { runner } else { &with_mutant_time(runner, candidate.size()) };
        match self.problem.run(runner, &candidate.input, &candidate.answer) {
            Ok(None) => (RunResult::Passed, None),
            Ok(Some(failure))
                if self.is_submission || failure.result.verdict != Verdict::TimeLimit =>
            {
                (RunResult::Failed(failure.result.verdict), Some(failure))
            }
            _ => (RunResult::Unknown, None),
        }
    }
}
