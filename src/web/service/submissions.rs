//! Judges a pending submission and stores its result, and starts rejudges.
//!
//! A submission is never given a result that may be untrue. It stays pending instead:
//!
//! - If its problem is broken, is not prepared yet or has changed under it, or if no worker can take it, it is *parked*
//!   outside the queue, and `background` queues it again later.
//! - If the database or a disk cannot be written, its thread *stalls*, and retries until that works.

use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};
use std::{io, thread};

use jiff::Timestamp;
use tracing::warn;

use super::health::HealthFault;
use super::judging::{WrittenCode, judge_error, judge_with_progress};
use super::queue::LaneId;
use super::state::ParkedSubmission;
use super::{
    Filter, ProgressKey, ProgressRemark, Service, StoreError, StoreResult, SubmissionRecord, Task,
};
use crate::judge::wait_for_possible_stop_signal;
use crate::locking::lock;
use crate::model::{Row, Verdict, Workflow};
use crate::runner::EvidenceMode;

/// The time between two tries of a stalled thread.
const STALL_PAUSE: Duration = Duration::from_secs(1);
/// The time for which a submission is parked if no worker could take it.
const NO_WORKER_PAUSE: Duration = Duration::from_secs(3);

/// What came of one try at judging a submission.
enum JudgingOutcome {
    /// `spec_digest` names the spec that the row was judged by, if its files could be read.
    Finished {
        row: Box<Row>,
        spec_digest: Option<i64>,
    },
    /// The problem is missing or has changed, or the server is stopping.
    Interrupted,
    Unprepared,
    NoWorker,
}

/// A failure of this machine, which only its administrator can mend.
#[derive(Debug, thiserror::Error)]
enum StallCause {
    #[error("cannot use the database: {0}")]
    Store(#[from] StoreError),
    #[error("cannot write a temporary file: {0}")]
    TemporaryFile(#[from] io::Error),
    #[error("the disk of {} is full", .0.display())]
    DiskFull(PathBuf),
}

/// Has the submissions that match `filter` judged again, and returns their number. Those of a
/// problem that is gone keep their results.
pub fn rejudge(service: &Service, filter: Filter) -> StoreResult<usize> {
    let mut count = 0;
    let set = service.library.current();
    let known = set.all_ids();
    for problem in &service.store.problems_with_submissions()? {
        if !known.contains(problem.as_str())
            || filter.problem.is_some_and(|wanted| wanted != problem)
        {
            continue;
        }
        let reopened =
            service.store.start_new_round(Filter { problem: Some(problem), ..filter })?;
        count += reopened.count;
        for id in reopened.newly_pending {
            service.enqueue(LaneId::Rejudging, Task::Submission(id));
        }
    }
    Ok(count)
}

/// Judges a submission, and returns once it has its result, or has been parked.
pub(super) fn judge_submission(service: &Service, lane: LaneId, id: i64) {
    retry_until_done(service, || {
        // The loop goes round again if a rejudge begins while the submission is being judged.
        while let Some(submission) = service.store.submission(id)?
            && submission.is_pending
        {
            let (note, pause) = match try_judging(service, &submission)? {
                JudgingOutcome::Finished { row, spec_digest } => {
                    if store_result(service, &submission, &row, spec_digest) {
                        break;
                    }
                    continue;
                }
                JudgingOutcome::Interrupted => (ProgressRemark::None, Duration::ZERO),
                JudgingOutcome::Unprepared => {
                    (service.preparer.note_for(&submission.problem), Duration::ZERO)
                }
                JudgingOutcome::NoWorker => (ProgressRemark::NoWorker, NO_WORKER_PAUSE),
            };
            service.progress.show_as_queued(id, note);
            let until = Instant::now() + pause;
            lock(&service.parked).push(ParkedSubmission {
                id,
                problem: submission.problem,
                lane,
                until,
            });
            service.preparer.wake();
            return Ok(());
        }
        service.progress.remove_submission(id);
        Ok(())
    })
}

fn try_judging(
    service: &Service,
    submission: &SubmissionRecord,
) -> Result<JudgingOutcome, StallCause> {
    let library = &service.library;
    let Some(problem) = library.current().find(&submission.problem).cloned() else {
        return Ok(JudgingOutcome::Interrupted);
    };
    let Some(prepared) = problem.prepared() else {
        let Some(error) = problem.recent_failure() else { return Ok(JudgingOutcome::Unprepared) };
        let row = judge_error(service, &problem, error.message).into();
        return Ok(JudgingOutcome::Finished { row, spec_digest: None });
    };
    if !library.is_unchanged(&problem) {
        library.hurry();
        return Ok(JudgingOutcome::Interrupted);
    }

    let code = service.store.code(submission.id)?;
    let source = WrittenCode::write(service, &submission.language, &code)?;
    let key = ProgressKey::Submission(submission.id);
    let Ok(mut row) = judge_with_progress(service, prepared, &source, EvidenceMode::default(), key)
    else {
        return Ok(JudgingOutcome::NoWorker);
    };
    if row.verdict() == Some(Verdict::JudgeError)
        && let Some(folder) = service.engine.builder.cache.folder_on_full_disk()
    {
        return Err(StallCause::DiskFull(folder));
    }

    // The signal that stops the server may have killed the program, and may still be on its way.
    wait_for_possible_stop_signal(&row);
    let spec_digest = library.spec_digests(&problem).map(|digests| digests.current);
    if !library.is_unchanged(&problem) || service.is_stopping.load(Ordering::Relaxed) {
        return Ok(JudgingOutcome::Interrupted);
    }
    if service.has_accounts() {
        row.workflow = Workflow::Grade { student: submission.author.clone() };
    }
    Ok(JudgingOutcome::Finished { row: row.into(), spec_digest })
}

/// Stores a result. Returns false, and stores nothing, if a rejudge has begun since `submission`
/// was read.
fn store_result(
    service: &Service,
    submission: &SubmissionRecord,
    row: &Row,
    spec_digest: Option<i64>,
) -> bool {
    let is_stored = retry_until_done(service, || {
        Ok(service.store.finish_round(submission.id, submission.round, row, spec_digest)?)
    });
    if is_stored {
        let started = service.progress.read(submission.id, |progress| progress.started);
        let verdict = row.verdict().unwrap_or(Verdict::JudgeError);
        service.metrics.record(submission, started.unwrap_or_else(Timestamp::now), verdict);
    }
    is_stored
}

/// Calls `work` until it succeeds. The first failure is logged, and the server counts as unhealthy
/// from then until the success.
fn retry_until_done<T>(service: &Service, work: impl Fn() -> Result<T, StallCause>) -> T {
    work().unwrap_or_else(|cause| {
        warn!("{cause}; submissions wait until that is mended");
        let fault = match &cause {
            StallCause::Store(error) => HealthFault::of_store(error),
            StallCause::TemporaryFile(_) | StallCause::DiskFull(_) => HealthFault::DiskFull,
        };
        let thread_id = thread::current().id();
        lock(&service.stalled_threads).insert(thread_id, fault);
        loop {
            thread::sleep(STALL_PAUSE);
            if let Ok(value) = work() {
                lock(&service.stalled_threads).remove(&thread_id);
                return value;
            }
        }
    })
}
