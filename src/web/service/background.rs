//! The service's own threads: those that judge, those that prepare, and the one that polls the problems' files.
//!
//! None of them ever ends. They stop with the process.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use rayon::ThreadPoolBuilder;
use tracing::warn;

use super::preparing::prepare_forever;
use super::problems::Library;
use super::runs::perform_run;
use super::submissions::judge_submission;
use super::{RefreshMode, Service, Task};

/// There are more jobs under way than cores, so that slow ones can give way to the rest.
const JOBS_PER_CORE: usize = 4;
/// A worker's next job is already waiting for it when it finishes one.
const JOBS_PER_WORKER_SLOT: usize = 2;
const MAX_JUDGING_THREADS: usize = 4096;

const MIN_POLL_PAUSE: Duration = Duration::from_millis(400);
/// Without a sign of a change, the pause is this many times as long as a poll, which bounds the polls' use of a core.
const POLL_PAUSE_FACTOR: u32 = 50;

pub fn start_threads(service: Arc<Service>) -> io::Result<()> {
    let mut thread_count = 0;
    add_judging_threads(&service, &mut thread_count)?;

    let threads = ThreadPoolBuilder::new().num_threads(service.engine.width());
    let threads = threads.build().map_err(io::Error::other)?;
    let shared = service.clone();
    thread::Builder::new()
        .name("prepare".into())
        .spawn(move || prepare_forever(&shared, &threads))?;

    let poll_forever = move || {
        let mut last_costs = [Duration::ZERO; 2];
        let mut quick_stamp = service.library.quick_stamp();
        loop {
            // The cheaper of the last two polls counts, since a poll that loads all problems and
            // then discards them is unusual.
            let cost = last_costs[0].min(last_costs[1]);
            wait_for_next_poll(&service.library, cost, &mut quick_stamp);

            let start = Instant::now();
            // As workers join a cluster, more threads are needed to keep them busy. If none can be
            // started now, the next poll tries again.
            let _ = add_judging_threads(&service, &mut thread_count);
            let has_changed = refresh_problems(&service, RefreshMode::Poll);
            let cost = if has_changed { Duration::ZERO } else { start.elapsed() };
            last_costs = [last_costs[1], cost];
        }
    };
    thread::Builder::new().name("library".into()).spawn(poll_forever)?;
    Ok(())
}

/// Waits in proportion to the `cost` of a poll, and less long if there is a sign of a change.
fn wait_for_next_poll(library: &Library, cost: Duration, quick_stamp: &mut blake3::Hash) {
    let start = Instant::now();
    loop {
        thread::sleep(MIN_POLL_PAUSE.max(cost));
        let earlier_stamp = mem::replace(quick_stamp, library.quick_stamp());
        let is_hurried = library.take_hurry() || earlier_stamp != *quick_stamp;
        if is_hurried || start.elapsed() >= cost * POLL_PAUSE_FACTOR {
            return;
        }
    }
}

/// Starts threads until there is one for each job that should be under way.
fn add_judging_threads(service: &Arc<Service>, thread_count: &mut usize) -> io::Result<()> {
    let for_cores = service.engine.width() * JOBS_PER_CORE;
    let for_workers = service.workers().slots * JOBS_PER_WORKER_SLOT;
    while *thread_count < for_cores.max(for_workers).min(MAX_JUDGING_THREADS) {
        let service = service.clone();
        thread::Builder::new().name("judge".into()).spawn(move || judge_forever(&service))?;
        *thread_count += 1;
    }
    Ok(())
}

fn judge_forever(service: &Service) {
    loop {
        let (ticket, task) = service.queue.take();
        match task {
            Task::Submission(id) => judge_submission(service, ticket.lane, id),
            Task::Run(request) => perform_run(service, &request),
        }
        // The cache may evict the entries that no running work can still be using.
        let oldest_start = service.queue.finish(ticket);
        service.engine.builder.cache.release(oldest_start);
    }
}

/// Reads the problems again if their files have changed, and returns whether it did. Also queues
/// the parked submissions that can now be judged.
pub fn refresh_problems(service: &Service, mode: RefreshMode) -> bool {
    let ticket = service.queue.start_loading();
    let replaced_set = service.library.refresh(&service.engine, mode);
    service.queue.finish(ticket);

    let set = service.library.current();
    if let Some(replaced_set) = &replaced_set {
        for message in set.messages() {
            if replaced_set.messages().all(|known| known != message) {
                warn!("{message}");
            }
        }
    }

    service.queue_parked();
    service.preparer.wake();
    replaced_set.is_some()
}
