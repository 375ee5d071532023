//! Reports the server's health, and its metrics in Prometheus's text format.
//!
//! The metrics' names and labels are a contract. Gauges are computed on each request from the
//! records that the pages use, so they cannot drift from the truth.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::sync::atomic::Ordering;

use jiff::Timestamp;
use prometheus_client::encoding::prometheus_text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use super::health::HealthFault;
use super::metrics::{Label, seconds_between};
use super::{Service, ServiceResult, Stage};
use crate::cache::is_disk_full;
use crate::locking::lock;

/// Returns all that is wrong with the server, which is nothing if it is healthy.
pub fn health_faults(service: &Service) -> BTreeSet<HealthFault> {
    let mut faults: BTreeSet<_> = lock(&service.stalled_threads).values().copied().collect();
    if let Err(error) = service.store.check() {
        faults.insert(HealthFault::of_store(&error));
    }
    let cache = &service.engine.builder.cache;
    if cache.folder_on_full_disk().is_some() || is_disk_full(&service.store.path) {
        faults.insert(HealthFault::DiskFull);
    }
    let workers = service.workers();
    if workers.is_cut_off {
        faults.insert(HealthFault::NatsUnreachable);
    } else if workers.count == 0 {
        faults.insert(HealthFault::NoWorker);
    }
    if service.is_stopping.load(Ordering::Relaxed) {
        faults.insert(HealthFault::Stopping);
    }
    faults
}

pub fn metrics_text(service: &Service) -> ServiceResult<String> {
    let mut registry = Registry::with_prefix("tribunal");
    register_backlog(&mut registry, service)?;

    let judged = &service.metrics;
    registry.register(
        "waiting_seconds",
        "Time from hand-in to the start of judging, apart from rejudges",
        judged.waiting_seconds.clone(),
    );
    registry.register(
        "judging_seconds",
        "Time from the start of judging to the stored result",
        judged.judging_seconds.clone(),
    );
    registry.register("verdicts", "Results stored, rejudges included", judged.verdicts.clone());

    let workers = service.workers();
    registry.register(
        "workers",
        "Workers that answer, or 1 on one machine",
        ConstGauge::new(workers.count),
    );
    registry.register(
        "worker_slots",
        "Jobs that all workers together run at once",
        ConstGauge::new(workers.slots),
    );

    let set = service.library.current();
    registry.register(
        "problems",
        "Problems that the server has found",
        gauges_by_state(&[("served", set.problems.len()), ("broken", set.broken.len())]),
    );
    registry.register(
        "healthy",
        "1 if /healthz answers 200, and otherwise 0",
        ConstGauge::new(i64::from(health_faults(service).is_empty())),
    );
    let version = [("version", env!("CARGO_PKG_VERSION"))];
    registry.register("build", "The version of Tribunal", Info::new(version));

    let mut text = String::new();
    encode(&mut text, &registry).map_err(io::Error::other)?;
    Ok(text)
}

/// Adds the gauges of the submissions that have no result yet. Parked submissions wait outside the
/// queue (see `ParkedSubmission`).
fn register_backlog(registry: &mut Registry, service: &Service) -> ServiceResult<()> {
    let parked_ids: HashSet<_> = lock(&service.parked).iter().map(|parked| parked.id).collect();
    let now = Timestamp::now();
    let mut waiting = 0;
    let mut running = 0;
    let mut parked = 0;
    let mut longest_wait = 0.0;
    for submission in service.store.pending_submissions()? {
        if parked_ids.contains(&submission.id) {
            parked += 1;
        } else if service.stage_of(&submission) == Stage::Queued {
            waiting += 1;
            if !submission.is_rejudged() {
                longest_wait = seconds_between(submission.submitted_at, now).max(longest_wait);
            }
        } else {
            running += 1;
        }
    }

    registry.register(
        "queue_depth",
        "Submissions that await a result",
        gauges_by_state(&[("waiting", waiting), ("running", running), ("parked", parked)]),
    );
    registry.register(
        "oldest_waiting_seconds",
        "Age of the oldest waiting submission, apart from rejudges; 0 if there is none",
        ConstGauge::new(longest_wait),
    );
    Ok(())
}

fn gauges_by_state(counts: &[(&'static str, usize)]) -> Family<Label, Gauge> {
    let gauges = Family::<Label, Gauge>::default();
    for &(state, count) in counts {
        gauges.get_or_create(&[("state", state)]).set(count as i64);
    }
    gauges
}
