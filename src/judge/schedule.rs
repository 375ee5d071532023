//! Spreads jobs over the threads.
//!
//! Each thread takes whole jobs in order, which keeps one submission in one cell. When none is
//! left to start, it helps with the cases of those still running, so a single submission uses
//! every thread too.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::attempt::Attempt;
use super::{Engine, Job, Observer};
use crate::exam::Panel;
use crate::model::{Event, Judgement};

pub fn judge_all(engine: &Engine, jobs: &[Job<'_>], observer: Observer<'_>) -> Vec<Judgement> {
    let cases = jobs.iter().map(|job| job.problem.cases.len()).sum();
    observer(Event::Planned { jobs: jobs.len(), cases });

    let panels: HashMap<_, _> = jobs.iter().map(|job| (identity(job), OnceLock::new())).collect();
    let attempts: Vec<OnceLock<Attempt<'_>>> = jobs.iter().map(|_| OnceLock::new()).collect();
    let built = |index: usize| {
        let job = &jobs[index];
        let panel = panels[&identity(job)].get_or_init(|| Panel::new(&engine.builder, job.problem));
        attempts[index].get_or_init(|| Attempt::begin(&engine.builder, panel, index, job, observer))
    };
    let next = AtomicUsize::new(0);
    engine.threads.broadcast(|_| {
        let unstarted = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        unstarted.take_while(|&index| index < jobs.len()).map(built).for_each(Attempt::work);
        // Running jobs come before those that would have to be waited for.
        attempts.iter().filter_map(OnceLock::get).for_each(Attempt::work);
        (0..jobs.len()).map(built).for_each(Attempt::work);
    });
    attempts.into_iter().filter_map(|attempt| attempt.into_inner()?.into_judgement()).collect()
}

/// Tells problems apart, since two may have one id.
fn identity(job: &Job<'_>) -> usize {
    std::ptr::from_ref(job.problem).addr()
}
