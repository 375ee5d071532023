//! Gathers the suspects, and looks in the pool for a candidate that exposes each.
//!
//! A candidate that has exposed one suspect is likely to expose others, so those are tried first.

use std::io;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::mutants::{Mutant, for_each_mutant};
use super::pool::{Pool, Size};
use super::suspect::{Suspect, with_mutant_time};
use crate::judge::Job;
use crate::locking::lock;
use crate::model::{Case, Solution, SuspectCounts};
use crate::runner::{CaseRunner, EvidenceMode};
use crate::stress::StressProblem;
use crate::text::natural_cmp;

/// Most mutants that pass the cases are as right as their original, and use all of this time.
const TIME_PER_MUTANT: Duration = Duration::from_millis(700);
const SUBMISSION_ROUNDS: [f64; 3] = [0.4, 0.6, 1.0];

pub struct Exposer<'a> {
    problem: &'a StressProblem<'a>,
    pool: &'a Pool,
    order: Vec<usize>,
    /// The candidates that have exposed a suspect.
    useful: Mutex<Vec<usize>>,
}

#[derive(Default)]
pub struct Mutants<'a> {
    pub exposed: Vec<Suspect<'a>>,
    pub counts: SuspectCounts,
}

impl<'a> Exposer<'a> {
    pub fn new(problem: &'a StressProblem<'a>, pool: &'a Pool) -> Self {
        Self { problem, pool, order: pool.order(), useful: Mutex::default() }
    }

    /// Returns a suspect for each job, whose submission must pass every case.
    pub fn submissions(&self, jobs: &[&Job], deadline: Instant) -> Vec<Suspect<'a>> {
        let problem = self.problem;
        let suspect_of = |job: &&Job| {
            let program = problem.engine.builder.build(job.build_request().ok()?).program.ok()?;
            Some(Suspect::submission(job.name.clone(), problem, problem.runner(program)))
        };
        let suspects: Vec<_> = jobs.par_iter().filter_map(suspect_of).collect();
        // Each round shares out a part of the time that is left. The later ones give the first suspects the
        // candidates that have proved useful since, and the time that others did not need.
        for share in SUBMISSION_ROUNDS {
            let open = Vec::from_iter(suspects.iter().filter(|it| it.is_unfinished(self.pool)));
            let time = deadline.saturating_duration_since(Instant::now()).mul_f64(share);
            let time_each = time / open.len().div_ceil(problem.engine.width()).max(1) as u32;
            open.par_iter().with_max_len(1).for_each(|suspect| {
                self.expose(suspect, &self.order, deadline.min(Instant::now() + time_each));
            });
        }
        suspects
    }

    /// Tries the mutants of these solutions that pass every case.
    pub fn mutants(
        &self,
        solutions: &[Solution],
        seed: u64,
        deadline: Instant,
    ) -> io::Result<Mutants<'a>> {
        let Self { problem, pool, .. } = *self;
        let builder = &problem.engine.builder;
        let mut cases = Vec::from_iter(problem.prepared.spec.input_cases());
        cases.sort_by_cached_key(|case| bytes_of(case));
        let mut large_first = self.order.clone();
        large_first.sort_by_key(|&index| !pool.candidates[index].is_large());

        let found = Mutex::new(Mutants::default());
        let unfinished = for_each_mutant(problem.engine, solutions, seed, deadline, |mutant| {
            let Mutant { name, mistake, solution, .. } = &mutant;
            let Ok(program) = builder.build_solution(problem.prepared, solution).program else {
                return;
            };
            let runner = problem.runner(program);
            lock(&found).counts.tried += 1;
            if !cases.iter().all(|case| passes(&runner, case)) {
                return;
            }
            lock(&found).counts.passing += 1;
            let suspect = Suspect::mutant(name.clone(), problem, runner);
            let order = if mistake.needs_large_input() { &large_first } else { &self.order };
            self.expose(&suspect, order, Instant::now() + TIME_PER_MUTANT);
            if !suspect.exposures().is_empty() {
                lock(&found).exposed.push(suspect);
            }
        })?;
        let mut found = std::mem::take(&mut *lock(&found));
        found.exposed.sort_by(|a, b| natural_cmp(&a.name, &b.name));
        found.counts.unfinished = unfinished;
        Ok(found)
    }

    /// Tries the useful candidates, the smallest first, and then those of `order`.
    fn expose(&self, suspect: &Suspect, order: &[usize], deadline: Instant) {
        let mut indices = lock(&self.useful).clone();
        indices.sort_by_key(|&index| self.pool.candidates[index].bytes());
        let others = Vec::from_iter(order.iter().copied().filter(|index| !indices.contains(index)));
        suspect.try_to_expose(self.pool, &[indices, others].concat(), deadline);

        let mut useful = lock(&self.useful);
        for index in suspect.exposures() {
            if !useful.contains(&index) {
                useful.push(index);
            }
        }
    }
}

fn bytes_of(case: &Case) -> usize {
    let files = [&case.input, &case.answer].into_iter().flat_map(|path| path.metadata());
    files.map(|file| file.len() as usize).sum()
}

fn passes(mutant: &CaseRunner, case: &Case) -> bool {
    let runner = with_mutant_time(mutant, Size::of(bytes_of(case)));
    !runner.judge_case(case, EvidenceMode::OnFailure).verdict.is_failure()
}
