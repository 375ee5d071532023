//! Gathers the suspects, and looks in the pool for a candidate that exposes each.
//!
//! A candidate that has exposed one suspect is likely to expose others, so those are tried first.

use std::io;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::mutants::{Mutant, for_each_mutant};
use super::pool::Pool;
use super::suspect::{Suspect, with_mutant_time};
use crate::judge::Job;
use crate::locking::lock;
use crate::model::{Case, Solution, SuspectCounts};
use crate::runner::{CaseRunner, EvidenceMode};
use crate::stress::StressProblem;
use crate::text::natural_cmp;

/// Most mutants that pass the cases are as right as their original, and use all of this time.
const TIME_PER_MUTANT: Duration = Duration::from_millis(500);
/// A submission gets at least this time, however many there are.
const MIN_TIME_PER_SUBMISSION: Duration = Duration::from_millis(250);
/// A case with larger files counts as large.
const LARGE_CASE_BYTES: u64 = 8 << 10;

pub struct Hunt<'a> {
    problem: &'a StressProblem<'a>,
    pool: &'a Pool,
    order: Vec<usize>,
    /// The candidates that have exposed a suspect.
    useful: Mutex<Vec<usize>>,
}

impl<'a> Hunt<'a> {
    pub fn new(problem: &'a StressProblem<'a>, pool: &'a Pool) -> Self {
        Self { problem, pool, order: pool.order(), useful: Mutex::default() }
    }

    /// Returns a suspect for each job, whose submission must pass every case. They share the time.
    pub fn submissions(&self, jobs: &[&Job], deadline: Instant) -> Vec<Suspect<'a>> {
        let engine = self.problem.engine;
        let time = deadline.saturating_duration_since(Instant::now()) * engine.width() as u32;
        let time_each = MIN_TIME_PER_SUBMISSION.max(time / jobs.len().max(1) as u32);
        let hunt = |job: &&Job| {
            let program = engine.builder.build(job.build_request().ok()?).program.ok()?;
            let suspect =
                Suspect::new(job.name.clone(), true, self.problem, self.problem.runner(program));
            self.expose(&suspect, &self.order, time_each);
            Some(suspect)
        };
        let suspects: Vec<_> = jobs.par_iter().with_max_len(1).filter_map(hunt).collect();
        // The first suspects have not met the candidates that proved useful later.
        suspects
            .par_iter()
            .with_max_len(1)
            .for_each(|suspect| self.expose(suspect, &[], time_each));
        suspects
    }

    /// Returns the mutants of these solutions that pass every case and have been exposed.
    pub fn mutants(
        &self,
        solutions: &[Solution],
        seed: u64,
        deadline: Instant,
    ) -> io::Result<(Vec<Suspect<'a>>, SuspectCounts)> {
        let Self { problem, pool, .. } = *self;
        let mut cases = Vec::from_iter(problem.prepared.spec.input_cases());
        cases.sort_by_cached_key(|case| size_of_case(case));
        let mut large_first = self.order.clone();
        large_first.sort_by_key(|&index| !pool.candidates[index].is_large());

        let found = Mutex::new((Vec::new(), SuspectCounts::default()));
        for_each_mutant(problem.engine, solutions, seed, deadline, |mutant| {
            let Mutant { name, mistake, solution, .. } = &mutant;
            let Ok(program) =
                problem.engine.builder.build_solution(problem.prepared, solution).program
            else {
                return;
            };
            let runner = problem.runner(program);
            lock(&found).1.tried += 1;
            if !cases.iter().all(|case| passes(&runner, case)) {
                return;
            }
            lock(&found).1.passing += 1;
            let suspect = Suspect::new(name.clone(), false, problem, runner);
            let order = if mistake.needs_large_input() { &large_first } else { &self.order };
            self.expose(&suspect, order, TIME_PER_MUTANT);
            if !suspect.exposures().is_empty() {
                lock(&found).0.push(suspect);
            }
        })?;
        let (mut exposed, counts) = std::mem::take(&mut *lock(&found));
        exposed.sort_by(|a, b| natural_cmp(&a.name, &b.name));
        Ok((exposed, counts))
    }

    /// Tries the useful candidates, the smallest first, and then those of `order`. That takes up to `time`.
    fn expose(&self, suspect: &Suspect, order: &[usize], time: Duration) {
        let mut useful = lock(&self.useful).clone();
        useful.sort_by_key(|&index| self.pool.candidates[index].size());
        let start = Instant::now();
        suspect.hunt(self.pool, &useful, start + time / 2);
        suspect.hunt(self.pool, order, start + time);

        let mut useful = lock(&self.useful);
        for index in suspect.exposures() {
            if !useful.contains(&index) {
                useful.push(index);
            }
        }
    }
}

fn size_of_case(case: &Case) -> u64 {
    [&case.input, &case.answer]
        .into_iter()
        .flat_map(|path| path.metadata())
        .map(|file| file.len())
        .sum()
}

fn passes(mutant: &CaseRunner, case: &Case) -> bool {
    let runner = with_mutant_time(mutant, size_of_case(case) > LARGE_CASE_BYTES);
    !runner.judge_case(case, EvidenceMode::OnFailure).verdict.is_failure()
}
