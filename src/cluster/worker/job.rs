//! The task for one job on a worker. It claims the job, has a thread judge it, and delivers the
//! result to the coordinator.
//!
//! If the task ends without delivering a result, the coordinator sees that the worker no longer
//! holds the job, and sends it again.

use std::io::ErrorKind;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use async_nats::jetstream::{AckKind, Message};
use tokio::sync::OwnedSemaphorePermit;
use tokio::task::{JoinError, spawn_blocking};
use tokio::time::timeout;
use tracing::{info, warn};

use super::download::{FetchError, fetch_problem, fetch_submission};
use super::lease::{HeldJob, JobSource};
use crate::cluster::protocol::{
    CHUNK_SIZE, HEARTBEAT, JobRequest, QueuedJob, Reply, ResultChunk, WorkerMessage, WorkerResult,
    decode, encode,
};
use crate::judge::{Engine, Job, Observer, wait_for_possible_stop_signal};
use crate::language::BuildError;
use crate::model::{Event, JobResult, Verdict};

/// Progress is sent at most this often, so a short job sends none.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(150);
const PANIC_MESSAGE: &str = "Tribunal itself failed; the worker's log has the details";

/// Handles one message from a queue. `slot` is given back as soon as judging is over.
pub async fn run(source: JobSource, message: Message, slot: OwnedSemaphorePermit) {
    let Some(QueuedJob { id, must_run_alone, request }) = decode(&message.payload) else {
        let _ = message.ack_with(AckKind::Term).await;
        return;
    };
    let worker = source.worker.clone();
    let permit_count = if must_run_alone { worker.engine.width() as u32 } else { 1 };
    let run_permits = worker.run_permits.acquire_many(permit_count).await;
    let held = Arc::new(HeldJob::new(source, id));
    if !claim(&held, message).await {
        return;
    }

    let title = format!("{} · {}", request.problem_id, request.name);
    info!("judging {title}");
    let result = match judge_on_thread(&held, request).await {
        Ok(Ok(result)) => {
            let verdict =
                result.verdict().map_or("no verdict".to_owned(), |verdict| verdict.to_string());
            info!("judged {title}: {verdict}");
            Ok((&result).into())
        }
        Ok(Err(FetchError::LeaseLost)) => {
            return info!("left {title}, which is no longer this worker's");
        }
        Ok(Err(error)) => Err(error.to_string()),
        Err(_panic) => Err(PANIC_MESSAGE.to_owned()),
    };
    if let Err(cause) = &result {
        warn!("cannot judge {title}: {cause}");
    }
    drop(run_permits);
    drop(slot);
    deliver(&held, result).await;
}

/// Asks the coordinator for the job, and returns whether it was granted. The queue's message is
/// acknowledged, unless the job is left for another worker.
async fn claim(held: &HeldJob, message: Message) -> bool {
    let claim = WorkerMessage::Claim { worker_name: held.worker().greeting.name.clone() };
    let reply = if held.worker().is_stopping() { None } else { held.request(&claim).await };
    let acknowledgement = match reply {
        Some(Reply::Proceed | Reply::Abandon) => AckKind::Ack,
        Some(Reply::NotNow) | None => AckKind::Nak(Some(*HEARTBEAT / 4)),
    };
    // If this is lost, the message is delivered again, and the second claim is refused.
    let _ = message.ack_with(acknowledgement).await;
    reply == Some(Reply::Proceed)
}

/// Judges on another thread, and sends its progress meanwhile. The outer error is a panic of that
/// thread.
async fn judge_on_thread(
    held: &Arc<HeldJob>,
    request: JobRequest,
) -> Result<Result<JobResult, FetchError>, JoinError> {
    let (progress, ended_cases) = mpsc::channel();
    let thread_held = held.clone();
    let mut thread = spawn_blocking(move || fetch_and_judge(&thread_held, request, progress));
    loop {
        if let Ok(joined) = timeout(PROGRESS_INTERVAL, &mut thread).await {
            return joined;
        }
        let verdicts: Vec<_> = ended_cases.try_iter().collect();
        if !verdicts.is_empty() {
            held.send(&WorkerMessage::Progress(verdicts)).await;
        }
    }
}

/// Judges a job, and sends the index and verdict of each case that ends to `progress`.
fn fetch_and_judge(
    held: &HeldJob,
    request: JobRequest,
    progress: mpsc::Sender<(usize, Verdict)>,
) -> Result<JobResult, FetchError> {
    let problem_copy = fetch_problem(held, request.manifest)?;
    let (submission, source_folder) = fetch_submission(held, request.submission)?;
    let mut job = Job::new(&problem_copy.problem, submission);
    job.name = request.name;
    job.options = request.options;
    // The coordinator has checked that these outcomes are still valid, so they come without
    // fingerprints.
    job.known_cases = request.known_cases;

    let cases = &problem_copy.problem.spec.cases;
    let observer = |event: Event| {
        if let Event::CaseJudged { case: ended, .. } = event
            && let Some(index) = cases.iter().position(|case| case.name == ended.name)
        {
            let _ = progress.send((index, ended.verdict));
        }
    };
    let worker = held.worker();
    let engine = held.source.languages.engine();
    let was_stopping = worker.is_stopping();
    let mut result = judge_catching_panic(&engine, &job, &observer);
    // The signal that stops a worker may have killed its programs too. The job is then judged again.
    if !was_stopping && result.verdict() != Some(Verdict::Accepted) {
        wait_for_possible_stop_signal(&result);
        if worker.is_stopping() {
            result = judge_catching_panic(&engine, &job, &observer);
        }
    }
    if let Some(folder) = source_folder {
        worker.source_folders.put_back(folder);
    }

    let cache = &engine.builder.cache;
    if result.verdict() == Some(Verdict::JudgeError) && cache.folder_on_full_disk().is_some() {
        return Err(FetchError::Disk(ErrorKind::StorageFull.into()));
    }
    problem_copy.translate_paths(&mut result, &cache.root().to_string_lossy());
    Ok(result)
}

/// Judges a job, and makes a judge error of a panic.
fn judge_catching_panic(engine: &Engine, job: &Job, observer: Observer) -> JobResult {
    let judge = AssertUnwindSafe(|| engine.judge(std::slice::from_ref(job), observer).remove(0));
    catch_unwind(judge).unwrap_or_else(|_| {
        let error = BuildError::Internal(PANIC_MESSAGE.to_owned());
        job.unbuilt(&error, engine.builder.sandbox.isolation())
    })
}

/// Sends a result chunk by chunk, for as long as the coordinator wants it.
async fn deliver(held: &HeldJob, result: WorkerResult) {
    let encoded = encode(&result);
    for (index, bytes) in encoded.chunks(CHUNK_SIZE).enumerate() {
        let offset = index * CHUNK_SIZE;
        let is_last = offset + bytes.len() == encoded.len();
        let chunk = ResultChunk { offset, bytes: bytes.to_vec(), is_last };
        if held.request_until_answered(&WorkerMessage::Result(chunk)).await != Reply::Proceed {
            break;
        }
    }
}
