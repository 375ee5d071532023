//! `/healthz`: whether the server can take and judge submissions. Anyone may ask, so the answer
//! names kinds of trouble and nothing else. The log has the details.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::atomic::Ordering;

use axum::http::StatusCode;
use serde::Serialize;
use serde_json::json;

use super::app::App;
use super::lock;
use super::reply::{Outcome, Reply};
use super::store::StoreError;
use super::visit::Visit;
use crate::cache::is_disk_full;

/// The names are a contract, and are listed in `openapi.json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trouble {
    DatabaseUnusable,
    /// Or it cannot be written.
    DiskFull,
    NatsUnreachable,
    NoWorker,
    Stopping,
}

impl From<&StoreError> for Trouble {
    fn from(error: &StoreError) -> Self {
        if error.is_about_space() { Self::DiskFull } else { Self::DatabaseUnusable }
    }
}

/// What judging threads are held up by, once for each thread.
#[derive(Debug, Default)]
pub struct Holdups(Mutex<Vec<Trouble>>);

impl Holdups {
    /// Counts `trouble` for as long as `wait` takes.
    pub fn during<T>(&self, trouble: Trouble, wait: impl FnOnce() -> T) -> T {
        lock(&self.0).push(trouble);
        let outcome = wait();
        let mut all = lock(&self.0);
        if let Some(place) = all.iter().position(|other| *other == trouble) {
            all.swap_remove(place);
        }
        outcome
    }
}

impl App {
    /// Empty if the server is healthy.
    pub fn troubles(&self) -> BTreeSet<Trouble> {
        let mut troubles: BTreeSet<_> = lock(&self.holdups.0).iter().copied().collect();
        troubles.extend(self.store.check().as_ref().err().map(Trouble::from));
        if self.engine.builder.cache.folder_on_full_disk().is_some()
            || is_disk_full(self.store.path())
        {
            troubles.insert(Trouble::DiskFull);
        }
        match self.crew() {
            crew if crew.is_cut_off => troubles.extend([Trouble::NatsUnreachable]),
            crew => troubles.extend((crew.count == 0).then_some(Trouble::NoWorker)),
        }
        if self.is_stopping.load(Ordering::Relaxed) {
            troubles.insert(Trouble::Stopping);
        }
        troubles
    }
}

pub fn report(visit: &Visit) -> Outcome {
    let troubles = visit.app.troubles();
    let status = if troubles.is_empty() { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    Ok(Reply::json(&json!({ "healthy": troubles.is_empty(), "reasons": troubles })).status(status))
}
