//! Prepares the problems of banks when they are first used, one at a time.
//!
//! A problem that a submission waits for comes first. After those comes the one whose page was opened
//! last, so that its cases are ready when its reader has written a program. The work has threads of its
//! own, so no verdict on another problem waits for it.

use std::sync::{Arc, Condvar, Mutex, PoisonError};

use rayon::ThreadPool;

use super::{Note, ServedProblem, Service};
use crate::locking::lock;
use crate::model::Event;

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
    pub(super) fn note_for(&self, id: &str) -> Note {
        match &lock(&self.state).current {
            Some((current, step)) if current == id => Note::Preparing(step),
            _ => Note::Preparing("waiting for its turn"),
        }
    }
}

pub(super) fn prepare_forever(service: &Service, threads: &ThreadPool) {
    loop {
        let problem = wait_for_problem(service);
        let id = &problem.info.id;
        let observer = |event: Event| {
            let Event::Preparing { step, .. } = event else { return };
            lock(&service.preparer.state).current = Some((id.clone(), step));
            for parked in lock(&service.parked).iter().filter(|parked| parked.problem == *id) {
                service.progress.show_as_queued(parked.id, Note::Preparing(step));
            }
        };
        let ticket = service.queue.start_loading();
        threads.install(|| service.library.prepare_listed(&problem, &service.engine, &observer));
        service.queue.finish(ticket);
        lock(&service.preparer.state).current = None;
        service.queue_parked();
    }
}

fn wait_for_problem(service: &Service) -> Arc<ServedProblem> {
    let mut state = lock(&service.preparer.state);
    loop {
        let set = service.library.current();
        let unprepared = |id: &str| set.find(id).filter(|it| it.awaits_preparation()).cloned();
        let waited_for =
            lock(&service.parked).iter().find_map(|parked| unprepared(&parked.problem));
        if let Some(problem) = waited_for.or_else(|| unprepared(&state.last_opened.take()?)) {
            return problem;
        }
        state = service.preparer.has_work.wait(state).unwrap_or_else(PoisonError::into_inner);
    }
}
