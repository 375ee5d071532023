//! Takes one job from its build to its result, on this machine.
//!
//! Any number of threads may call [`JobRun::step`] at once, each for one run of the program. Runs
//! start in case order, and the thread that ends the last one scores the job.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use super::advice::Adviser;
use super::checks::CheckRunner;
use super::plan::{PlannedRun, plan_runs};
use super::scoring::{self, has_failed};
use super::suite::{judge_command, judge_tests};
use super::{Author, Batch, Executed, Job};
use crate::archive::is_archive;
use crate::cache::Key;
use crate::language::{Build, BuildError, BuildRequest, Builder};
use crate::locking::lock;
use crate::model::{
    Advice, Case, CaseKind, CaseOutcome, CaseResult, Check, Event, JobResult, Judgement, Outcome,
    Submission, Verdict,
};
use crate::runner::{CaseRunner, ProblemTools};

/// The built tools and the planned runs that all jobs on one problem share. Each is made by the
/// first job that needs it.
#[derive(Default)]
pub struct SharedSetup<'a> {
    tools: OnceLock<Result<ProblemTools<'a>, BuildError>>,
    runs: OnceLock<Vec<PlannedRun>>,
}

/// A job whose build is over.
pub struct JobRun<'a> {
    batch: &'a Batch<'a>,
    /// The job's index in the batch.
    index: usize,
    job: &'a Job<'a>,
    build: Build<'a>,
    /// An error means that the submission or one of the problem's tools could not be built.
    runner: Result<CaseRunner<'a>, BuildError>,
    /// There are no runs if there is no runner.
    runs: &'a [PlannedRun],
    /// See [`Executed::fingerprint`].
    fingerprint: Option<String>,
    /// The case outcomes from the result cache. It is empty unless this very build gave them.
    known_cases: Vec<Option<CaseOutcome>>,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The index of the next run to start.
    next_run: usize,
    /// How many runs have started and not yet ended.
    running: usize,
    /// The index of the earliest case that is known to have failed.
    first_failure: Option<usize>,
    /// The result of each case that has one so far.
    results: Vec<Option<CaseResult>>,
    is_finished: bool,
}

impl<'a> JobRun<'a> {
    /// Builds the submission of the job at `index`, and the problem's tools if no job has yet.
    pub fn start(batch: &'a Batch<'a>, index: usize, setup: &'a SharedSetup<'a>) -> Self {
        batch.announce_start(index);
        let job = &batch.jobs[index];
        let build = build_submission(batch.builder, job);
        let tools = setup.tools.get_or_init(|| ProblemTools::build(batch.builder, job.problem));
        let runner = match (tools, &build.program) {
            (Err(error), _) | (_, Err(error)) => Err(error.clone()),
            (Ok(tools), Ok(program)) => Ok(CaseRunner {
                headroom: job.options.headroom.unwrap_or(1.0),
                explains: job.options.gives_advice,
                ..CaseRunner::new(tools, program.clone())
            }),
        };
        let runs: &[PlannedRun] = match runner {
            Ok(_) => setup.runs.get_or_init(|| plan_runs(&job.problem.spec)),
            Err(_) => &[],
        };

        let fingerprint = runner.as_ref().ok().and_then(fingerprint);
        let known = (batch.look_up)(index);
        let is_same_build =
            known.fingerprints.iter().all(|earlier| Some(earlier) == fingerprint.as_ref());
        let known_cases = if is_same_build { known.cases } else { Vec::new() };

        let results = vec![None; job.problem.spec.cases.len()];
        let progress = Mutex::new(Progress { results, ..Progress::default() });
        Self { batch, index, job, build, runner, runs, fingerprint, known_cases, progress }
    }

    pub fn planned_runs(&self) -> usize {
        self.runs.len()
    }

    /// Does the next run, unless none of its cases counts. Returns whether any run is left to
    /// start.
    pub fn step(&self) -> bool {
        let mut progress = lock(&self.progress);
        if let Ok(runner) = &self.runner
            && let Some(run) = self.runs.get(progress.next_run)
        {
            progress.next_run += 1;
            let mut cases = run.cases.clone();
            cases.retain(|&case| self.is_wanted(case, &progress));
            if !cases.is_empty() {
                progress.running += 1;
                drop(progress);
                let results = self.decide(runner, &cases);
                progress = lock(&self.progress);
                progress.running -= 1;
                for (case, result) in cases.into_iter().zip(results) {
                    progress.record(case, result);
                }
            }
        }

        let has_more = progress.next_run < self.runs.len();
        if !has_more && progress.running == 0 && !progress.is_finished {
            progress.is_finished = true;
            let results = std::mem::take(&mut progress.results);
            drop(progress);
            let fingerprint = self.fingerprint.clone();
            (self.batch.finish)(
                self.index,
                Ok(Executed { result: self.result(results), fingerprint }),
            );
        }
        has_more
    }

    /// Whether a case was asked for, and can still count after the failures so far.
    fn is_wanted(&self, case: usize, progress: &Progress) -> bool {
        let options = &self.job.options;
        if options.selection.as_ref().is_some_and(|selection| !selection[case]) {
            return false;
        }
        let Some(first_failure) = progress.first_failure else { return true };
        if options.fail_fast && first_failure < case {
            return false;
        }
        let spec = &self.job.problem.spec;
        let root = &spec.scoring.root;
        // Under fail-fast, the failure of a later case is dropped if this case fails too.
        let counts = |other| !options.fail_fast || other < case;
        let has_failed = |other| counts(other) && has_failed(&progress.results)(other);
        let is_cut_off = root.has_stops() && root.is_cut_off(case, &has_failed);
        !is_cut_off && !root.is_blocked(&spec.cases[case].group, &has_failed)
    }

    /// Returns a result for each of the cases of one run. The program is not run for those whose
    /// outcomes are known.
    fn decide(&self, runner: &CaseRunner<'_>, indices: &[usize]) -> Vec<CaseResult> {
        let all_cases = &self.job.problem.spec.cases;
        let known = |index: usize| {
            let CaseOutcome { verdict, fraction, points } = (*self.known_cases.get(index)?)?;
            let unscored = CaseResult::skipped(&all_cases[index]);
            Some(CaseResult { verdict, fraction, points, reused: true, ..unscored })
        };
        let results: Vec<_> = if let CaseKind::Test(_) = all_cases[indices[0]].kind {
            let unknown = indices.iter().filter(|&&index| known(index).is_none());
            let unknown: Vec<_> = unknown.map(|&index| &all_cases[index]).collect();
            let mut new =
                judge_tests(self.batch.builder, self.request(), runner, &unknown).into_iter();
            indices.iter().filter_map(|&index| known(index).or_else(|| new.next())).collect()
        } else {
            let result = known(indices[0])
                .unwrap_or_else(|| self.judge_case(runner, &all_cases[indices[0]]));
            indices.iter().map(|&index| result.copied_to(&all_cases[index])).collect()
        };
        for case in &results {
            (self.batch.observer)(Event::CaseJudged { job: self.index, case });
        }
        results
    }

    fn judge_case(&self, runner: &CaseRunner<'_>, case: &Case) -> CaseResult {
        match &case.kind {
            CaseKind::Command(command) => judge_command(runner, case, command),
            CaseKind::Check(check) => {
                CheckRunner { runner, builder: self.batch.builder, request: self.request() }
                    .judge(case, check)
            }
            CaseKind::Input | CaseKind::Test(_) => {
                runner.judge_case(case, self.job.options.evidence)
            }
        }
    }

    /// Returns the request that built the program. Only a job that has a runner may ask.
    fn request(&self) -> BuildRequest<'a> {
        self.job.build_request().expect("a job that was built is not skipped")
    }

    fn result(&self, case_results: Vec<Option<CaseResult>>) -> JobResult {
        let job = self.job;
        let sandbox = self.batch.builder.sandbox.isolation();
        let mut result = match &self.runner {
            Ok(runner) => {
                let outcome = scoring::outcome(runner, &job.options, case_results);
                JobResult::new(job.problem, job.name.clone(), sandbox, outcome)
            }
            Err(error) => job.unbuilt(error, sandbox),
        };
        if let Outcome::Judged(judgement) = &mut result.outcome {
            self.add_advice(judgement);
        }
        if let Some(language) = self.build.language {
            result.language = Some(language.id.clone());
            result.limits = language.limits_in(&job.problem.spec.run);
        }
        result.toolchain = self.build.toolchain.map(|toolchain| toolchain.description.clone());
        if let Submission::Path(path) = &job.submission
            && let Ok(program) = &self.build.program
            && (path.is_dir() || is_archive(path))
        {
            result.entry = program.entry();
        }
        result
    }

    fn add_advice(&self, judgement: &mut Judgement) {
        if !self.job.options.gives_advice || !judgement.verdict.is_failure() {
            return;
        }
        if let Ok(runner) = &self.runner {
            // The experiments change an input or the way that it is given, and unit tests have none.
            if runner.program.suite().is_none() {
                let adviser =
                    Adviser { runner, builder: self.batch.builder, request: self.request() };
                judgement.advice = adviser.advise(&mut judgement.cases);
            }
        } else if let (Some(language), Verdict::CompileError) =
            (self.build.language, judgement.verdict)
        {
            let (log, hints) = language.split_hints(&judgement.message);
            judgement.advice = hints.into_iter().map(Advice::hint).collect();
            judgement.message = log.to_owned();
        }
    }
}

impl Progress {
    fn record(&mut self, case: usize, result: CaseResult) {
        if result.verdict.is_failure() {
            self.first_failure = Some(self.first_failure.unwrap_or(case).min(case));
        }
        self.results[case] = Some(result);
    }
}

fn build_submission<'a>(builder: &'a Builder, job: &Job<'_>) -> Build<'a> {
    let build = job.build_request().map_or_else(Build::failed, |request| builder.build(request));
    if job.options.author == Author::PackageSetter { build.skipped_if_unsupported() } else { build }
}

/// Returns a hash of the builds of the program and the checkers, of the program's limits, and of
/// the kind of sandbox. Only a program that was made from files has an identity, so the results of
/// built-in solvers and commands are never cached.
fn fingerprint(runner: &CaseRunner<'_>) -> Option<String> {
    let mut key = Key::of("builds");
    key.part(format!("{:?}", (runner.limits, runner.program.sandbox().isolation())));
    key.part(runner.program.identity()?);
    for identity in runner.tools.identities() {
        key.part(identity?);
    }
    for word in command_words(&runner.tools.spec.cases) {
        key.part(runner.program.identity_of_command(word).unwrap_or_default());
    }
    Some(key.finish().to_string())
}

/// Returns the words of the cases' own commands that may name a program on the PATH.
fn command_words(cases: &[Case]) -> BTreeSet<&str> {
    let mut words = BTreeSet::new();
    for case in cases {
        match &case.kind {
            CaseKind::Check(Check::Command { words: command, .. }) => {
                words.extend(command.iter().flat_map(|word| word.split_whitespace()));
            }
            CaseKind::Command(test) => {
                words.extend(test.setup.split_whitespace().chain(test.run.split_whitespace()));
            }
            _ => {}
        }
    }
    words.retain(|word| word.starts_with(char::is_alphabetic) && !word.contains('/'));
    words
}
