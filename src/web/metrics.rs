//! `/metrics`, in Prometheus's text format. Its names and labels are a contract.
//!
//! Counters and histograms follow results as they are stored. Gauges are worked out at each
//! request from the records that the pages use, so they cannot drift from the truth.

use std::collections::HashSet;

use jiff::Timestamp;
use prometheus_client::encoding::prometheus_text::{CONTENT_TYPE, encode};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use super::app::App;
use super::lock;
use super::progress::Stage;
use super::reply::{Outcome, Refusal, Reply};
use super::store::{Filter, StoreError, Submitted};
use super::visit::Visit;
use crate::model::Verdict;

/// In seconds.
const BUCKETS: [f64; 13] =
    [0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 900.0];

type Label = [(&'static str, &'static str); 1];

/// What has been judged since the server started.
#[derive(Debug)]
pub struct Metrics {
    waiting: Histogram,
    judging: Histogram,
    verdicts: Family<Label, Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        let verdicts = Family::<Label, Counter>::default();
        // A series that appears with its first count shows no increase for that one.
        for verdict in Verdict::FINAL {
            drop(verdicts.get_or_create(&[("verdict", verdict.code())]));
        }
        Self { waiting: Histogram::new(BUCKETS), judging: Histogram::new(BUCKETS), verdicts }
    }
}

impl Metrics {
    /// Counts a result that has just been stored, and whose judging began at `started`.
    pub fn record(&self, submitted: &Submitted, started: Option<Timestamp>, verdict: Verdict) {
        let now = Timestamp::now();
        let started = started.unwrap_or(now);
        if !submitted.is_rejudged() {
            self.waiting.observe(seconds(submitted.at, started));
        }
        self.judging.observe(seconds(started, now));
        self.verdicts.get_or_create(&[("verdict", verdict.code())]).inc();
    }
}

/// The submissions that have no result yet.
#[derive(Default)]
struct Backlog {
    waiting: usize,
    running: usize,
    parked: usize,
    /// When the first of those that wait for their first result was handed in.
    oldest: Option<Timestamp>,
}

impl Backlog {
    fn of(app: &App) -> Result<Self, StoreError> {
        let mut backlog = Self::default();
        let parked: HashSet<_> = lock(&app.parked).iter().map(|held| held.submitted.id).collect();
        let pending = Filter { is_pending: Some(true), ..Filter::default() };
        for submitted in app.store.submissions(pending, u32::MAX)? {
            if parked.contains(&submitted.id) {
                backlog.parked += 1;
            } else if app.board.stage(submitted.id) == Stage::Queued {
                backlog.waiting += 1;
                let since = (!submitted.is_rejudged()).then_some(submitted.at);
                backlog.oldest = backlog.oldest.into_iter().chain(since).min();
            } else {
                backlog.running += 1;
            }
        }
        Ok(backlog)
    }
}

pub fn report(visit: &Visit) -> Outcome {
    let (app, shelf) = (&visit.app, &visit.shelf);
    let (Backlog { waiting, running, parked, oldest }, crew) = (Backlog::of(app)?, app.crew());
    let mut all = Registry::with_prefix("tribunal");
    all.register(
        "queue_depth",
        "Submissions that await a result",
        by_state([("waiting", waiting), ("running", running), ("parked", parked)]),
    );
    all.register(
        "oldest_waiting_seconds",
        "Age of the oldest waiting submission, apart from rejudges; 0 if there is none",
        ConstGauge::new(oldest.map_or(0.0, |oldest| seconds(oldest, visit.now))),
    );
    all.register(
        "waiting_seconds",
        "Time from hand-in to the start of judging, apart from rejudges",
        app.metrics.waiting.clone(),
    );
    all.register(
        "judging_seconds",
        "Time from the start of judging to the stored result",
        app.metrics.judging.clone(),
    );
    all.register("verdicts", "Results stored, rejudges included", app.metrics.verdicts.clone());
    all.register(
        "workers",
        "Workers that answer, or 1 on one machine",
        ConstGauge::new(crew.count),
    );
    all.register(
        "worker_slots",
        "Jobs that all workers together run at once",
        ConstGauge::new(crew.slots),
    );
    all.register(
        "problems",
        "Problems that the server has found",
        by_state([("served", shelf.problems.len()), ("broken", shelf.broken.len())]),
    );
    all.register(
        "healthy",
        "1 if /healthz answers 200, and otherwise 0",
        ConstGauge::new(i64::from(app.troubles().is_empty())),
    );
    let version = [("version", env!("CARGO_PKG_VERSION"))];
    all.register("build", "The version of Tribunal", Info::new(version));
    let mut text = String::new();
    encode(&mut text, &all).map_err(Refusal::internal)?;
    Ok(Reply::of(CONTENT_TYPE, text))
}

fn by_state<const N: usize>(counts: [(&'static str, usize); N]) -> Family<Label, Gauge> {
    let family = Family::<Label, Gauge>::default();
    for (state, count) in counts {
        family.get_or_create(&[("state", state)]).set(count as i64);
    }
    family
}

/// Never negative, though the clock may be set back.
fn seconds(from: Timestamp, to: Timestamp) -> f64 {
    to.duration_since(from).as_secs_f64().max(0.0)
}
