//! The thread that prepares the problems of banks when they are first used, one at a time.
//!
//! A problem that a submission waits for comes first. After those comes the one whose page was opened
//! last, so that its cases are ready when its reader has written a program. The work has threads of its
//! own, so no verdict on another problem waits for it.

use std::sync::Arc;

use rayon::ThreadPool;

use super::{ProgressRemark, ServedProblem, Service};
use crate::locking::lock;
use crate::model::Event;

pub(super) fn prepare_forever(service: &Service, threads: &ThreadPool) {
    loop {
        let problem = service.preparer.wait_for(|last_opened| next_problem(service, last_opened));
        let id = &problem.info.id;
        let observer = |event: Event| {
            let Event::Preparing { step, .. } = event else { return };
            service.preparer.set_current(Some((id.clone(), step)));
            for parked in lock(&service.parked).iter().filter(|parked| parked.problem == *id) {
                service.progress.show_as_queued(parked.id, ProgressRemark::Preparing(step));
            }
        };
        let ticket = service.queue.start_loading();
        threads.install(|| service.library.prepare_listed(&problem, &service.engine, &observer));
        service.queue.finish(ticket);
        service.preparer.set_current(None);
        service.queue_parked();
    }
}

fn next_problem(service: &Service, last_opened: &mut Option<String>) -> Option<Arc<ServedProblem>> {
    let set = service.library.current();
    let unprepared = |id: &str| set.find(id).filter(|it| it.awaits_preparation()).cloned();
    let waited_for = lock(&service.parked).iter().find_map(|parked| unprepared(&parked.problem));
    waited_for.or_else(|| unprepared(&last_opened.take()?))
}
