//! The threads that take work from the queue, judge it and record the result.
//!
//! A submission is never given a result that may be untrue. While its problem is broken, the
//! disk is full or no worker can take it, it stays pending. If its problem changes under it, it is
//! judged again.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use tempfile::TempDir;

use super::app::{App, Parked};
use super::failure::{PANICKED, failed};
use super::health::Trouble;
use super::lock;
use super::progress::{Note, Stage, Subject};
use super::queue::Lane;
use super::store::{Filter, StoreError, Submitted};
use super::tryout::{self, Tryout};
use crate::judge::{Job, Unserved, await_signal};
use crate::model::{
    CaseResult, Event, JobResult, Judgement, Outcome, Problem, Row, Submission, Verdict, Workflow,
};

const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// Before a submission that no worker could take is offered again.
const WORKER_PAUSE: Duration = Duration::from_secs(3);

pub enum Task {
    Submission(i64),
    Run(Box<Tryout>),
}

/// A result, and the digest of its problem's terms at the time.
struct Reached {
    row: Row,
    terms: Option<i64>,
}

/// Why a submission must be tried again later.
#[derive(Debug, thiserror::Error)]
enum Setback {
    #[error("cannot use the database: {0}")]
    Store(#[from] StoreError),
    #[error("cannot write a temporary file: {0}")]
    Io(#[from] io::Error),
    #[error("the disk of {} is full", .0.display())]
    NoRoom(PathBuf),
}

impl Setback {
    fn trouble(&self) -> Trouble {
        match self {
            Self::Store(error) => error.into(),
            Self::Io(_) | Self::NoRoom(_) => Trouble::DiskFull,
        }
    }
}

impl App {
    /// Queues what an earlier server left pending.
    pub fn resume(&self) -> Result<(), StoreError> {
        let filter = Filter { is_pending: Some(true), ..Filter::default() };
        for submitted in self.store.submissions(filter, u32::MAX)?.into_iter().rev() {
            let own = Lane::Submissions(submitted.account);
            let lane = if submitted.is_rejudged() { Lane::Rejudging } else { own };
            self.enqueue(lane, [Task::Submission(submitted.id)]);
        }
        Ok(())
    }

    /// How many will be judged again. Results for a problem that is gone stay.
    pub fn rejudge(&self, filter: Filter<'_>) -> Result<usize, StoreError> {
        let (shelf, mut count) = (self.library.shelf(), 0);
        for id in
            shelf.ids().into_iter().filter(|id| filter.problem.is_none_or(|wanted| wanted == *id))
        {
            let (all, unqueued) = self.store.reopen(Filter { problem: Some(id), ..filter })?;
            self.enqueue(Lane::Rejudging, unqueued.into_iter().map(Task::Submission));
            count += all;
        }
        Ok(count)
    }

    pub fn enqueue(&self, lane: Lane, tasks: impl IntoIterator<Item = Task>) {
        let is_shared = lane != Lane::Rejudging && self.has_accounts();
        self.queue.push(lane, if is_shared { 1 } else { self.width() }, tasks);
    }

    /// Reads changed problems, and lets the submissions that waited for them go on.
    pub fn refresh(&self, is_poll: bool) -> bool {
        let turn = self.queue.aside();
        let before = self.library.refresh(&self.engine, is_poll);
        self.queue.finish(turn);
        let shelf = self.library.shelf();
        if let Some(before) = &before {
            let new = shelf.faults().filter(|new| before.faults().all(|old| old != *new));
            new.for_each(|fault| (self.warn)(fault));
        }
        let has_workers = self.crew().count > 0;
        let is_due = |Parked { submitted, until, .. }: &mut Parked| {
            has_workers && *until <= Instant::now() && shelf.find(&submitted.problem).is_some()
        };
        for Parked { lane, submitted, .. } in lock(&self.parked).extract_if(.., is_due) {
            self.enqueue(lane, [Task::Submission(submitted.id)]);
        }
        before.is_some()
    }

    pub fn work(&self) -> ! {
        loop {
            let (turn, task) = self.queue.take();
            match task {
                Task::Submission(id) => self.persist(|| self.settle(turn.lane, id)),
                Task::Run(tryout) => tryout::perform(self, &tryout),
            }
            self.engine.builder.cache.release(self.queue.finish(turn));
        }
    }

    /// Goes round again if a rejudge begins meanwhile.
    fn settle(&self, lane: Lane, id: i64) -> Result<(), Setback> {
        while let Some(submitted) = self.store.submission(id)?.filter(|found| found.is_pending) {
            let Reached { row, terms } = match self.result_of(&submitted)? {
                Ok(reached) => reached,
                Err(why) => {
                    let pause = if why == Note::NoWorker { WORKER_PAUSE } else { Duration::ZERO };
                    self.board.put_back(Subject::Submission(id), why);
                    lock(&self.parked).push(Parked {
                        lane,
                        submitted,
                        until: Instant::now() + pause,
                    });
                    return Ok(());
                }
            };
            if self.persist(|| Ok(self.store.conclude(id, submitted.round, &row, terms)?)) {
                let verdict = row.verdict().unwrap_or(Verdict::JudgeError);
                self.metrics.record(&submitted, self.board.started(id), verdict);
                break;
            }
        }
        self.board.remove(Subject::Submission(id));
        Ok(())
    }

    /// Tries until it works, and tells the host once.
    fn persist<T>(&self, work: impl Fn() -> Result<T, Setback>) -> T {
        work().unwrap_or_else(|setback| {
            (self.warn)(&format!("{setback}; submissions wait until that is mended"));
            self.holdups.during(setback.trouble(), || {
                loop {
                    std::thread::sleep(RETRY_PAUSE);
                    if let Ok(outcome) = work() {
                        return outcome;
                    }
                }
            })
        })
    }

    /// A note if the submission has to wait: for its problem, a worker or the next start.
    fn result_of(&self, submitted: &Submitted) -> Result<Result<Reached, Note>, Setback> {
        let offered = self.library.shelf().find(&submitted.problem).cloned();
        let Some(offered) = offered.filter(|offered| self.library.is_current(offered)) else {
            return Ok(Err(Note::None));
        };
        let (_folder, path) = self.stage(&submitted.language, &self.store.source(submitted.id)?)?;
        let mut job = Job::new(&offered.problem, Submission::Path(path));
        job.options.language = Some(submitted.language.clone());
        let Ok(mut row) = self.judge_aloud(job, Subject::Submission(submitted.id)) else {
            return Ok(Err(Note::NoWorker));
        };
        let has_failed = row.verdict() == Some(Verdict::JudgeError);
        if has_failed && let Some(full) = self.engine.builder.cache.folder_on_full_disk() {
            return Err(Setback::NoRoom(full));
        }
        await_signal(&row);
        if self.has_accounts() {
            row.workflow = Workflow::Grade { student: submitted.author.clone() };
        }
        let terms = self.library.terms(&offered).map(|digests| digests.current);
        let holds = self.library.is_current(&offered) && !self.is_stopping.load(Ordering::Relaxed);
        Ok(holds.then_some(Reached { row, terms }).ok_or(Note::None))
    }

    pub fn file_name(&self, language: &str) -> String {
        let known = self.engine.builder.catalog.named(language).ok();
        let extension = known.and_then(|language| language.extensions().first());
        format!("solution.{}", extension.map_or("txt", String::as_str))
    }

    /// Saves a source in a folder that lasts as long as the first value.
    pub fn stage(&self, language: &str, source: &str) -> io::Result<(TempDir, PathBuf)> {
        let folder = TempDir::with_prefix("tribunal-source-")?;
        let path = folder.path().join(self.file_name(language));
        std::fs::write(&path, source)?;
        Ok((folder, path))
    }

    /// Judges, and posts each case as it ends. The result always has a verdict.
    pub fn judge_aloud(&self, mut job: Job<'_>, subject: Subject) -> Result<Row, Unserved> {
        job.name = self.file_name(job.options.language.as_deref().unwrap_or_default());
        let blank = || self.blank(job.problem, &job.name, Vec::new());
        let observer = |event: Event<'_>| match event {
            Event::Started { .. } => self.board.post(subject, |progress| {
                let cases = job.problem.spec.cases.iter().map(CaseResult::skipped).collect();
                (progress.started, progress.note) = (Some(Timestamp::now()), Note::None);
                (progress.stage, progress.row) =
                    (Stage::Running, Some(self.blank(job.problem, &job.name, cases)));
            }),
            Event::CaseJudged { case, .. } => self.board.post(subject, |progress| {
                if let Some(row) = &mut progress.row
                    && let Outcome::Judged(judgement) = &mut row.result.outcome
                    && let Some(place) = judgement.cases.iter_mut().find(|it| it.name == case.name)
                {
                    place.verdict = case.verdict;
                }
            }),
            Event::Planned { .. } | Event::Finished { .. } => {}
        };
        let judge = || self.engine.try_judge(std::slice::from_ref(&job), &observer).remove(0);
        match catch_unwind(AssertUnwindSafe(judge)) {
            Ok(Ok(result)) if result.verdict().is_none() => {
                Ok(failed(blank(), result.message().to_owned()))
            }
            Ok(result) => Ok(Row::new(result?, Workflow::Judge)),
            Err(_) => Ok(failed(blank(), PANICKED.to_owned())),
        }
    }

    /// Makes a row with these cases, and with no verdict but `SKIP`.
    pub fn blank(&self, problem: &Problem, name: &str, cases: Vec<CaseResult>) -> Row {
        let outcome = Outcome::Judged(Judgement {
            verdict: Verdict::Skipped,
            earned: 0.0,
            message: String::new(),
            groups: Vec::new(),
            cases,
        });
        let sandbox = self.engine.builder.sandbox.isolation();
        Row::new(JobResult::new(problem, name.to_owned(), sandbox, outcome), Workflow::Judge)
    }
}
