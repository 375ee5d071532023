//! Counts and times the results that are stored. `monitoring` reports these figures.

use jiff::Timestamp;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::Histogram;

use super::SubmissionRecord;
use crate::model::Verdict;

const BUCKET_SECONDS: [f64; 13] =
    [0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0, 900.0];

/// The name and the value of a series' one label.
pub type Label = [(&'static str, &'static str); 1];

/// What has been judged since the server started.
pub struct JudgingMetrics {
    pub waiting_seconds: Histogram,
    pub judging_seconds: Histogram,
    pub verdicts: Family<Label, Counter>,
}

impl JudgingMetrics {
    pub fn new() -> Self {
        let verdicts = Family::default();
        // Each series starts at zero, because Prometheus sees no increase in a series' first value.
        for verdict in Verdict::FINAL {
            drop(verdicts.get_or_create(&[("verdict", verdict.code())]));
        }
        Self {
            waiting_seconds: Histogram::new(BUCKET_SECONDS),
            judging_seconds: Histogram::new(BUCKET_SECONDS),
            verdicts,
        }
    }

    /// Counts a result that has just been stored, and whose judging began at `started`. A rejudge
    /// has no waiting time, since its submission may have been handed in long ago.
    pub fn record(&self, submission: &SubmissionRecord, started: Timestamp, verdict: Verdict) {
        if !submission.is_rejudged() {
            self.waiting_seconds.observe(seconds_between(submission.submitted_at, started));
        }
        self.judging_seconds.observe(seconds_between(started, Timestamp::now()));
        self.verdicts.get_or_create(&[("verdict", verdict.code())]).inc();
    }
}

/// The result is never negative, even if the clock has been set back.
pub fn seconds_between(start: Timestamp, end: Timestamp) -> f64 {
    end.duration_since(start).as_secs_f64().max(0.0)
}
