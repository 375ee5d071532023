//! A *suspect* is a program that passes every case, and may still be wrong: a mutant or a submission.
//! It is *exposed* by a candidate of the pool on which it fails in an ordinary run.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::pool::{Candidate, Pool};
use crate::locking::lock;
use crate::model::{Counterexample, Verdict};
use crate::runner::{Batch, CaseRunner};
use crate::stress::{StressProblem, Subject};

/// A mutant often loops for ever, so it gets only this long on a small input, and on a large one.
/// Exceeding that proves nothing.
const MUTANT_TIME: Duration = Duration::from_millis(400);
const MUTANT_TIME_IF_LARGE: Duration = Duration::from_secs(2);

pub struct Suspect<'a> {
    pub name: String,
    pub is_submission: bool,
    problem: &'a StressProblem<'a>,
    pub subject: Subject<'a>,
    /// What each candidate that it has been tried on gave, by the candidate's index.
    trials: Mutex<HashMap<usize, Trial>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Trial {
    Passed,
    Failed(Verdict),
    /// A mutant ran out of its short time, or the run could not be judged.
    Unknown,
}

/// Returns a runner with the short time limit of a mutant.
pub fn with_mutant_time<'a>(runner: &CaseRunner<'a>, is_large: bool) -> CaseRunner<'a> {
    let mut hurried = runner.clone();
    hurried.limits.time =
        runner.limits.time.min(if is_large { MUTANT_TIME_IF_LARGE } else { MUTANT_TIME });
    hurried
}

impl<'a> Suspect<'a> {
    pub fn new(
        name: String,
        is_submission: bool,
        problem: &'a StressProblem<'a>,
        runner: CaseRunner<'a>,
    ) -> Self {
        Self {
            name,
            is_submission,
            problem,
            subject: problem.subject(runner),
            trials: Mutex::default(),
        }
    }

    pub fn fails_on(&self, candidate: usize) -> bool {
        matches!(lock(&self.trials).get(&candidate), Some(Trial::Failed(_)))
    }

    /// Returns the candidates that are known to expose it.
    pub fn exposures(&self) -> Vec<usize> {
        let trials = lock(&self.trials);
        let mut failed = Vec::from_iter(
            trials.keys().copied().filter(|it| matches!(trials[it], Trial::Failed(_))),
        );
        failed.sort_unstable();
        failed
    }

    /// Whether one of its runs has used up a time limit, as another may well do.
    pub fn is_costly(&self) -> bool {
        lock(&self.trials)
            .values()
            .any(|trial| matches!(trial, Trial::Unknown | Trial::Failed(Verdict::TimeLimit)))
    }

    /// Tries it on these candidates, apart from those that it has been tried on, while `goes_on` holds.
    pub fn try_on(&self, pool: &Pool, indices: &[usize], goes_on: impl Fn(&Self) -> bool) {
        let mut untried = indices.to_vec();
        untried.retain(|index| !lock(&self.trials).contains_key(index));
        let inputs = untried.iter().map(|&index| pool.candidates[index].input.as_slice());
        let screen = self.subject.screen.as_ref().filter(|_| untried.len() > 1);
        let mut batch = Batch::of_inputs(screen, inputs);
        for (position, &index) in untried.iter().enumerate().take_while(|_| goes_on(self)) {
            let candidate @ Candidate { input, answer, .. } = &pool.candidates[index];
            let trial =
                if self.problem.passes_screen(&self.subject, &mut batch, position, input, answer) {
                    Trial::Passed
                } else {
                    self.run(candidate).0
                };
            lock(&self.trials).insert(index, trial);
        }
    }

    /// Tries it on these candidates until one exposes it, or the deadline.
    pub fn hunt(&self, pool: &Pool, indices: &[usize], deadline: Instant) {
        self.try_on(pool, indices, |it| Instant::now() < deadline && !it.is_settled());
    }

    fn is_settled(&self) -> bool {
        lock(&self.trials).values().any(|&trial| trial != Trial::Passed)
    }

    /// Gives it an ordinary run, and returns how it failed, if it did.
    pub fn failure_on(&self, candidate: &Candidate) -> Option<Counterexample> {
        self.run(candidate).1
    }

    fn run(&self, candidate: &Candidate) -> (Trial, Option<Counterexample>) {
        let runner = &self.subject.runner;
        let runner = if self.is_submission {
            runner
        } else {
            &with_mutant_time(runner, candidate.is_large())
        };
        match self.problem.run(runner, &candidate.input, &candidate.answer) {
            Ok(None) => (Trial::Passed, None),
            Ok(Some(failure))
                if self.is_submission || failure.result.verdict != Verdict::TimeLimit =>
            {
                (Trial::Failed(failure.result.verdict), Some(failure))
            }
            _ => (Trial::Unknown, None),
        }
    }
}
