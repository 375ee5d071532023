//! Tracks how far each submission and run has come, and wakes the requests that watch it. A *run*
//! tries a program without submitting it.
//!
//! Progress lives in memory only. A submission's entry is removed once its result is in the
//! database. A run has no other record, so its entry stays until newer runs push it out.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;
use serde::Serialize;
use tokio::sync::watch::{Receiver, Sender};

use crate::locking::lock;
use crate::model::Row;

/// The most finished runs that are kept for one account.
const KEPT_RUNS_PER_ACCOUNT: usize = 4;
/// The most finished runs that are kept for all accounts together.
const KEPT_RUNS: usize = 500;

/// Names a submission or a run. Runs are ordered by their ids, and so by their age.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ProgressKey {
    Submission(i64),
    /// A run can be found only together with the account that started it.
    Run {
        id: i64,
        account: i64,
    },
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Queued,
    Running,
    Done,
}

#[derive(Clone, Default)]
pub struct Progress {
    pub stage: Stage,
    /// The moment at which judging last began.
    pub started: Option<Timestamp>,
    /// Counts the changes, so that a page can ask for anything newer than what it shows.
    pub version: u64,
    /// The result, once the stage is `Done`. While it is `Running`, only the cases of the row mean
    /// anything, and those that are still to come are `SKIP`.
    pub row: Option<Row>,
    pub note: ProgressRemark,
    /// Whether it is a run that searches for a failing input.
    pub is_search: bool,
}

/// A remark that the page shows beside the cases.
#[derive(Clone, Default, PartialEq)]
pub enum ProgressRemark {
    #[default]
    None,
    /// The output on the user's own input was not checked, for this reason.
    Unchecked(String),
    /// A failing input was searched for, for this submission. One that is too large to be run is not kept.
    Searched { summary: String, submission: i64, input: Option<Arc<[u8]>> },
    /// No worker of the cluster can take the job for now.
    NoWorker,
    /// The problem's cases are being made, and are at this step.
    Preparing(&'static str),
}

impl Progress {
    /// Returns the row, if it is a result and not the cases of work in progress.
    pub fn result(&self) -> Option<&Row> {
        if self.stage == Stage::Done { self.row.as_ref() } else { None }
    }
}

#[derive(Default)]
pub struct ProgressTracker(Mutex<BTreeMap<ProgressKey, Sender<Progress>>>);

impl ProgressTracker {
    /// Changes the progress of `key`, and wakes its watchers.
    pub fn update(&self, key: ProgressKey, change: impl FnOnce(&mut Progress)) {
        lock(&self.0).entry(key).or_default().send_modify(|progress| {
            progress.version += 1;
            change(progress);
        });
    }

    /// Shows a submission as queued again. Its watchers are woken only if that changes anything.
    pub fn show_as_queued(&self, id: i64, note: ProgressRemark) {
        let is_unchanged =
            self.read(id, |progress| progress.stage == Stage::Queued && progress.note == note);
        if !is_unchanged {
            self.update(ProgressKey::Submission(id), |progress| {
                progress.stage = Stage::Queued;
                progress.row = None;
                progress.note = note;
            });
        }
    }

    /// Forgets a submission whose result has been stored, and wakes its watchers.
    pub fn remove_submission(&self, id: i64) {
        lock(&self.0).remove(&ProgressKey::Submission(id));
    }

    /// Watches a pending submission, which need not have started yet.
    pub fn watch_submission(&self, id: i64) -> Receiver<Progress> {
        let mut all = lock(&self.0);
        // A submission may have ended just before it was watched, and nothing else would remove
        // the entry that the watch made.
        all.retain(|_, sender| sender.receiver_count() > 0 || sender.borrow().version > 0);
        all.entry(ProgressKey::Submission(id)).or_default().subscribe()
    }

    /// Watches a run, unless it is unknown or has been forgotten.
    pub fn watch_run(&self, id: i64, account: i64) -> Option<Receiver<Progress>> {
        lock(&self.0).get(&ProgressKey::Run { id, account }).map(Sender::subscribe)
    }

    /// Returns what `reader` takes from the progress of a pending submission.
    pub fn read<T>(&self, id: i64, reader: impl FnOnce(&Progress) -> T) -> T {
        match lock(&self.0).get(&ProgressKey::Submission(id)) {
            Some(sender) => reader(&sender.borrow()),
            None => reader(&Progress::default()),
        }
    }

    /// Forgets the oldest finished runs, both of the account `owner` and of the whole server.
    pub fn forget_old_runs(&self, owner: i64) {
        let mut all = lock(&self.0);
        // Only runs are ever `Done` here.
        let finished = all.iter().filter(|(_, sender)| sender.borrow().stage == Stage::Done);
        let newest_first: Vec<_> = finished.map(|(key, _)| *key).rev().collect();
        let own = newest_first
            .iter()
            .filter(|key| matches!(key, ProgressKey::Run { account, .. } if *account == owner));
        for key in own.skip(KEPT_RUNS_PER_ACCOUNT).chain(newest_first.iter().skip(KEPT_RUNS)) {
            all.remove(key);
        }
    }
}
