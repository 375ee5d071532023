//! The queue of a bank's problems whose cases are to be made. Requests add to it, and the thread in
//! `preparing` takes from it.

use std::sync::{Condvar, Mutex, PoisonError};

use super::{ProgressRemark, ServedProblem};
use crate::locking::lock;

#[derive(Default)]
pub struct Preparer {
    state: Mutex<State>,
    has_work: Condvar,
}

#[derive(Default)]
struct State {
    last_opened: Option<String>,
    /// The id of the problem that is being prepared, and the step that it is at.
    current: Option<(String, &'static str)>,
}

impl Preparer {
    /// Notes that a problem's page has been opened.
    pub fn note_opened(&self, problem: &ServedProblem) {
        if problem.prepared().is_none() {
            lock(&self.state).last_opened = Some(problem.info.id.clone());
            self.wake();
        }
    }

    /// Has the thread look for parked submissions whose problems are only listed.
    pub(super) fn wake(&self) {
        let _state = lock(&self.state);
        self.has_work.notify_one();
    }

    /// Returns what a submission that waits for this problem is told.
    pub(super) fn note_for(&self, id: &str) -> ProgressRemark {
        match &lock(&self.state).current {
            Some((current, step)) if current == id => ProgressRemark::Preparing(step),
            _ => ProgressRemark::Preparing("waiting for its turn"),
        }
    }

    pub(super) fn set_current(&self, current: Option<(String, &'static str)>) {
        lock(&self.state).current = current;
    }

    /// Waits until `find_work` finds some. It is given the id of the problem that was opened last.
    pub(super) fn wait_for<T>(&self, find_work: impl Fn(&mut Option<String>) -> Option<T>) -> T {
        let mut state = lock(&self.state);
        loop {
            if let Some(work) = find_work(&mut state.last_opened) {
                return work;
            }
            state = self.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}
