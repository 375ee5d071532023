//! Finds the cases that a problem lacks, which is the work of `tribunal strengthen`.
//!
//! 1. `pool` makes valid inputs from every source, and `gaps` names what they have that no case has.
//! 2. `exposing` tries the *suspects* on them: submissions and `mutants` that pass every case.
//! 3. `cover` chooses few inputs that catch the suspects and fill the gaps. `vetting` refuses any whose
//!    answer is in doubt.
//! 4. `proposal` shrinks each and confirms its catches, and `moves` finds whose score would change.
//!
//! A suite of unit tests gets only `leads`. Each step has a share of the time, and the result says where
//! that did not suffice. Nothing here writes to the problem's folder.

mod cover;
mod exposing;
mod gaps;
mod leads;
mod moves;
mod mutants;
mod mutation;
mod pool;
mod proposal;
mod suspect;
mod vetting;

use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::judge::{Engine, Job, Observer};
use crate::model::{
    CHECK_PREFIX, JobResult, ProblemError, ProposedCase, Solution, Strengthening, SuspectCounts,
    Verdict,
};
use crate::runner::PreparedProblem;
use crate::stress::{StressError, StressProblem};
use cover::Cover;
use exposing::Exposer;
use gaps::Gaps;
use pool::{Deadlines, Pool};
use proposal::Proposer;
use vetting::Vetting;

// Each step ends when this share of the time has passed. The rest is for the runs that confirm.
const POOL_END: f64 = 0.12;
const LATEST_POOL_END: f64 = 0.35;
const SUBMISSIONS_END: f64 = 0.5;
const MUTANTS_END: f64 = 0.66;
const COVER_END: f64 = 0.78;
const SHRINKING_END: f64 = 0.88;

#[derive(Clone, Copy)]
pub struct Options {
    pub seed: u64,
    /// The time for the search. Judging the submissions, and the runs that confirm, may go beyond it.
    pub time: Duration,
    /// Only submissions that are still uncaught get cases beyond this many.
    pub max_cases: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum StrengthenError {
    #[error(
        "{0} has no solution that passes all its tests, so there is nothing to mutate; add one"
    )]
    NoRightSolution(String),
    #[error("cannot store a mutant: {0}; free some space, or set TRIBUNAL_CACHE to another folder")]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Stress(#[from] StressError),
    #[error(transparent)]
    Problem(#[from] ProblemError),
}

/// The time that the steps share.
#[derive(Clone, Copy)]
struct Schedule {
    start: Instant,
    time: Duration,
}

impl Schedule {
    fn at(self, share: f64) -> Instant {
        self.start + self.time.mul_f64(share)
    }
}

/// Proposes cases for a problem. `submissions` are jobs on that problem.
pub fn strengthen(
    engine: &Engine,
    problem: &PreparedProblem,
    submissions: &[Job],
    options: Options,
    warnings: &mut Vec<String>,
    observer: Observer,
) -> Result<Strengthening, StrengthenError> {
    let before =
        if submissions.is_empty() { Vec::new() } else { engine.judge(submissions, observer) };
    let start = Instant::now();
    let (solutions, results) = right_solutions(engine, problem, warnings);
    if problem.spec.build.suite.is_some() {
        if solutions.is_empty() {
            return Err(StrengthenError::NoRightSolution(problem.info.path.display().to_string()));
        }
        return Ok(leads::find(
            engine,
            problem,
            &solutions,
            &results,
            options.seed,
            start + options.time,
        )?);
    }

    let against = None;
    let avoids_hidden = false;
    let stress_problem = StressProblem::new(engine, problem, against, avoids_hidden)?;
    // A first build may take long, and must leave the search some time.
    let time = options.time.saturating_sub(start.elapsed()).max(options.time / 2);
    let schedule = Schedule { start: Instant::now(), time };
    let mut passing = Vec::new();
    for (job, result) in submissions.iter().zip(&before) {
        if passes(result) {
            passing.push(job);
        }
    }

    let mut found =
        engine.in_parallel(|| search(&stress_problem, &solutions, &passing, options, schedule))?;
    found.submissions.tried = submissions.len();
    found.submissions.passing = passing.len();
    found.moves =
        moves::moved_scores(engine, problem, &found.cases, submissions, &before, observer)?;
    Ok(found)
}

/// Whether a program has run, and has failed no case that has an input or is a test.
fn passes(result: &JobResult) -> bool {
    let mut cases = result.cases().iter().filter(|case| !case.group.starts_with(CHECK_PREFIX));
    // Where the problem has no cases yet, only a message shows that a program cannot run.
    let has_run =
        !result.cases().is_empty() || (result.judgement().is_some() && result.message().is_empty());
    has_run && cases.all(|case| case.verdict == Verdict::Accepted)
}

/// Returns the solutions that are labelled as right and pass every case, with their results.
fn right_solutions(
    engine: &Engine,
    problem: &PreparedProblem,
    warnings: &mut Vec<String>,
) -> (Vec<Solution>, Vec<JobResult>) {
    let authoring = &problem.authoring;
    let mut solutions = Vec::from_iter(authoring.model_solution());
    for solution in authoring.solutions.iter().filter(|solution| solution.label.is_accepted()) {
        if solutions.iter().all(|known| known.submission != solution.submission) {
            solutions.push(solution.clone());
        }
    }
    let job_of = |solution| Job { reuses_results: true, ..Job::of_solution(problem, solution) };
    let results = engine.judge(&Vec::from_iter(solutions.iter().map(job_of)), &|_event| ());

    let (right, left_out): (Vec<_>, Vec<_>) =
        solutions.into_iter().zip(results).partition(|(_, result)| passes(result));
    for (_, result) in left_out {
        warnings.push(format!(
            "{} is left out, since it does not pass every case here; `tribunal verify` says why",
            result.submission
        ));
    }
    right.into_iter().unzip()
}

fn search<'a>(
    problem: &'a StressProblem<'a>,
    solutions: &[Solution],
    submissions: &[&Job],
    Options { seed, max_cases, .. }: Options,
    schedule: Schedule,
) -> Result<Strengthening, StrengthenError> {
    let mut gaps = Gaps::of(problem)?;
    let deadlines =
        Deadlines { usual: schedule.at(POOL_END), latest: schedule.at(LATEST_POOL_END) };
    let pool = Pool::gather(problem, &mut gaps, seed, deadlines)?;
    let exposer = Exposer::new(problem, &pool);
    let submissions = exposer.submissions(submissions, schedule.at(SUBMISSIONS_END));
    let mutants = exposer.mutants(solutions, seed, schedule.at(MUTANTS_END))?;

    let mut right_solutions = Vec::new();
    for solution in
        solutions.iter().filter(|it| it.submission != problem.reference.solution.submission)
    {
        let program = problem.engine.builder.build_solution(problem.prepared, solution).program;
        right_solutions
            .push((solution.display_name(), problem.runner(program.map_err(StressError::from)?)));
    }
    let vetting = Vetting { problem, right_solutions, submissions: &submissions };
    let suspects = submissions.iter().chain(&mutants.exposed).collect();
    let cover = Cover::choose(&pool, suspects, &vetting, max_cases, schedule.at(COVER_END));

    let proposer = Proposer { vetting: &vetting, gaps: &gaps };
    let time_left = schedule.at(SHRINKING_END).saturating_duration_since(Instant::now());
    let rounds = cover.choices.len().div_ceil(problem.engine.width()).max(1);
    let cases = cover.choices.par_iter().with_max_len(1).filter_map(|choice| {
        proposer.propose(
            choice,
            &pool.candidates[choice.candidate],
            Instant::now() + time_left / rounds as u32,
        )
    });
    let mut cases: Vec<_> = cases.collect();
    cases.sort_by_cached_key(|case| (case.input.len() + case.answer.len(), case.input.clone()));
    Ok(Strengthening {
        seed,
        reference: problem.reference.solution.display_name(),
        input_count: pool.made_count,
        has_few_inputs: pool.has_few_inputs,
        mutants: mutants.counts,
        submissions: SuspectCounts {
            unfinished: submissions.iter().filter(|it| it.is_unfinished(&pool)).count(),
            ..SuspectCounts::default()
        },
        cases: merge_equal(cases),
        left_over: cover.left_over,
        doubts: cover.doubts,
        ..Strengthening::default()
    })
}

/// Two cases may have been shrunk to one input.
fn merge_equal(cases: Vec<ProposedCase>) -> Vec<ProposedCase> {
    let mut merged: Vec<ProposedCase> = Vec::new();
    for case in cases {
        match merged.iter_mut().find(|other| other.input == case.input) {
            Some(other) => {
                other.catches.extend(case.catches);
                other.features.extend(case.features);
            }
            None => merged.push(case),
        }
    }
    merged
}
