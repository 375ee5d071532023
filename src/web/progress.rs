//! How far each piece of work has come, for those who watch it. None of this is stored.

use std::collections::HashMap;
use std::sync::Mutex;

use jiff::Timestamp;
use tokio::sync::watch;

use super::lock;
use crate::model::Row;

/// The runs of one account whose results are kept.
const KEPT_RUNS: usize = 4;
/// The same for the whole server.
const ALL_KEPT_RUNS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    Submission(i64),
    Run { account: i64, id: i64 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    #[default]
    Queued,
    Running,
    Done,
}

#[derive(Clone, Debug, Default)]
pub struct Progress {
    pub stage: Stage,
    /// When its judging last began.
    pub started: Option<Timestamp>,
    /// Counts changes.
    pub version: u64,
    /// The cases so far, with those still to come as skipped. Nothing is removed from it.
    pub row: Option<Row>,
    pub note: Note,
}

/// What there is to say beside the cases.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Note {
    #[default]
    None,
    /// Why the learner's own input has no answer to be checked against.
    Unchecked(String),
    /// How much was tried in search of a failing input.
    Searched(String),
    /// No worker of the cluster can take it for now.
    NoWorker,
}

#[derive(Debug, Default)]
pub struct Board(Mutex<HashMap<Subject, watch::Sender<Progress>>>);

impl Board {
    pub fn post(&self, subject: Subject, change: impl FnOnce(&mut Progress)) {
        lock(&self.0).entry(subject).or_default().send_modify(|progress| {
            progress.version += 1;
            change(progress);
        });
    }

    /// Shows work as waiting again. Its watchers are woken only if that is news.
    pub fn put_back(&self, subject: Subject, note: Note) {
        lock(&self.0).entry(subject).or_default().send_if_modified(|progress| {
            let is_news = progress.stage != Stage::Queued || progress.note != note;
            progress.version += u64::from(is_news);
            (progress.stage, progress.row, progress.note) = (Stage::Queued, None, note);
            is_news
        });
    }

    /// Ends the wait of all who watch a submission, whose state is then the database's.
    pub fn remove(&self, subject: Subject) {
        lock(&self.0).remove(&subject);
    }

    /// A run that is not known has no progress. A submission may be watched before it starts.
    pub fn watch(&self, subject: Subject) -> Option<watch::Receiver<Progress>> {
        let mut all = lock(&self.0);
        if let Subject::Run { .. } = subject {
            return all.get(&subject).map(watch::Sender::subscribe);
        }
        if all.len() == all.capacity() {
            all.retain(|_, sender| sender.receiver_count() > 0 || sender.borrow().version > 0);
        }
        Some(all.entry(subject).or_default().subscribe())
    }

    /// Of a submission that is pending.
    pub fn stage(&self, id: i64) -> Stage {
        let all = lock(&self.0);
        all.get(&Subject::Submission(id)).map(|sender| sender.borrow().stage).unwrap_or_default()
    }

    /// When the judging of a pending submission last began.
    pub fn started(&self, id: i64) -> Option<Timestamp> {
        lock(&self.0).get(&Subject::Submission(id))?.borrow().started
    }

    /// Forgets the oldest finished runs, of this account and of all.
    pub fn forget_old_runs(&self, owner: i64) {
        let mut all = lock(&self.0);
        let finished = all.iter().filter_map(|(subject, sender)| match *subject {
            Subject::Run { account, id } if sender.borrow().stage == Stage::Done => {
                Some((id, account))
            }
            _ => None,
        });
        let mut newest_first: Vec<_> = finished.collect();
        newest_first.sort_unstable_by(|a, b| b.cmp(a));
        let own = newest_first.iter().filter(|(_, account)| *account == owner).skip(KEPT_RUNS);
        for &(id, account) in own.chain(newest_first.iter().skip(ALL_KEPT_RUNS)) {
            all.remove(&Subject::Run { account, id });
        }
    }
}
