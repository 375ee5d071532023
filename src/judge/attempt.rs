//! One job from its build to its judgement. Any number of threads may work on its cases.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use super::case::{self, Examiner};
use super::{Job, Observer};
use crate::language::{BuildError, BuildRequest, Builder};
use crate::model::{CaseResult, Event, Judgement, Status, Verdict};

pub struct Attempt<'a> {
    index: usize,
    job: &'a Job<'a>,
    observer: Observer<'a>,
    /// Absent when nothing can be run.
    examiner: Option<Examiner<'a>>,
    /// The row as far as the build has filled it in.
    row: Judgement,
    progress: Mutex<Progress>,
    judgement: OnceLock<Judgement>,
}

#[derive(Default)]
struct Progress {
    /// Cases start in case order, so all before this one have started.
    next: usize,
    /// No case from this one on counts.
    end: usize,
    running: usize,
    results: Vec<Option<CaseResult>>,
}

impl<'a> Attempt<'a> {
    /// Builds the submission. If that fails, the job is over.
    pub fn begin(
        builder: &'a Builder,
        index: usize,
        job: &'a Job<'a>,
        observer: Observer<'a>,
    ) -> Self {
        let (problem, cases) = (job.problem, job.problem.cases.len());
        let mut row =
            Judgement::blank(problem, job.submission.to_string(), builder.sandbox.isolation());
        observer(Event::Started {
            job: index,
            problem: &problem.id,
            submission: &row.submission,
            cases,
        });

        let request = BuildRequest {
            submission: &job.submission,
            problem: &problem.id,
            language: job.language,
        };
        let build = builder.build(request);
        row.language = build.language.map(|language| language.id.clone());
        row.toolchain = build.toolchain.map(|toolchain| toolchain.description.clone());
        let examiner = build.program.and_then(|program| Examiner::new(problem, program));
        let examiner =
            examiner.map_err(|error| record_failed_build(&mut row, error, job.optional)).ok();

        let end = if examiner.is_some() { cases } else { 0 };
        let progress =
            Mutex::new(Progress { end, results: vec![None; end], ..Progress::default() });
        Self { index, job, observer, examiner, row, progress, judgement: OnceLock::new() }
    }

    /// Runs cases until none is left to start. The thread that ends the last one concludes.
    pub fn work(&self) {
        let mut progress = self.progress();
        while let Some(examiner) = self.examiner.as_ref().filter(|_| progress.next < progress.end) {
            let number = progress.next;
            progress.next += 1;
            if self.job.selection.is_some_and(|selection| !selection[number]) {
                continue;
            }
            progress.running += 1;
            drop(progress);

            let result = examiner.examine(&self.job.problem.cases[number]);
            (self.observer)(Event::CaseJudged { job: self.index, case: &result });

            progress = self.progress();
            progress.running -= 1;
            if self.job.fail_fast && result.verdict.is_failure() {
                progress.end = progress.end.min(number + 1);
            }
            progress.results[number] = Some(result);
        }
        if progress.running == 0 && self.judgement.get().is_none() {
            let judgement = self.judgement.get_or_init(|| self.conclude(&mut progress));
            (self.observer)(Event::Finished { job: self.index, judgement });
        }
    }

    pub fn into_judgement(self) -> Option<Judgement> {
        self.judgement.into_inner()
    }

    fn conclude(&self, progress: &mut Progress) -> Judgement {
        let mut row = self.row.clone();
        if self.examiner.is_none() {
            return row;
        }
        // Cases past the first failure may have run on other threads. Dropping them makes the
        // result the same for any number of jobs.
        let mut results = std::mem::take(&mut progress.results).into_iter().take(progress.end);
        let problem = self.job.problem;
        let or_skipped = |case| results.next().flatten().unwrap_or_else(|| case::skipped(case));
        row.cases = problem.cases.iter().map(or_skipped).collect();

        let earned =
            |case: &CaseResult| (case.verdict, f64::from(case.verdict == Verdict::Accepted));
        let tally = problem.root.tally(&row.cases.iter().map(earned).collect::<Vec<_>>());
        for (case, score) in row.cases.iter_mut().zip(tally.case_scores) {
            case.score = score;
        }
        row.verdict = Some(tally.verdict);
        row.score = (tally.verdict != Verdict::JudgeError).then_some(tally.score);
        row.groups = tally.groups;
        row
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn record_failed_build(row: &mut Judgement, error: BuildError, optional: bool) {
    (row.status, row.verdict, row.score) = match error {
        BuildError::Rejected(_) => (Status::Judged, Some(Verdict::CompileError), Some(0.0)),
        BuildError::TooLarge(_) => (Status::Judged, Some(Verdict::MemoryLimit), Some(0.0)),
        BuildError::Unreadable(_) => (Status::Unreadable, None, None),
        BuildError::Ambiguous(_) => (Status::Ambiguous, None, None),
        BuildError::NoToolchain(_) if optional => (Status::Judged, Some(Verdict::Skipped), None),
        BuildError::NoToolchain(_) | BuildError::Internal(_) => {
            (Status::Judged, Some(Verdict::JudgeError), None)
        }
    };
    row.message = error.to_string();
}
