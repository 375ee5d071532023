//! Shares this machine's cores among callers that bring jobs at the same time, as on a server.
//!
//! There is one slot for each program that may run at once. Slots are given out in order of
//! arrival. A job passes its slot on between cases once it has had its turn, so a slow job delays
//! the others by one case and not by its whole length.
//!
//! A slot that nobody waits for is spare. A thread with no job of its own, called a helper here,
//! may use it to run one case of another thread's job. Nobody ever waits for a helper: it finishes
//! its case beside the slot's new holder.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::locking::lock;

/// How long a job keeps its slot while others wait. Most submissions are judged whole within this
/// time, so they finish in order of arrival.
const TURN: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct FairScheduler {
    slots: usize,
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Debug, Default)]
struct State {
    /// How many slots are held by callers of `wait_for_slot`.
    held: usize,
    /// How many spare slots are in use by helpers.
    helping: usize,
    /// Each arrival takes a ticket. The waiting callers hold the tickets from `next_served` up to
    /// `next_ticket`.
    next_ticket: u64,
    next_served: u64,
}

/// The right to run one program at a time, until this is dropped.
pub struct Slot<'a> {
    scheduler: &'a FairScheduler,
    since: Instant,
    is_spare: bool,
}

impl FairScheduler {
    pub fn new(slots: usize) -> Self {
        Self { slots, state: Mutex::default(), changed: Condvar::new() }
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Waits until everyone who came earlier has been served, and a slot is free.
    pub fn wait_for_slot(&self) -> Slot<'_> {
        let mut state = lock(&self.state);
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        let must_wait = |state: &mut State| state.next_served != ticket || state.held == self.slots;
        state = self.changed.wait_while(state, must_wait).unwrap_or_else(PoisonError::into_inner);
        state.next_served += 1;
        state.held += 1;
        self.changed.notify_all();
        Slot { scheduler: self, since: Instant::now(), is_spare: false }
    }

    /// Returns a slot for a helper, if one is unused and nobody waits.
    pub fn spare_slot(&self) -> Option<Slot<'_>> {
        let mut state = lock(&self.state);
        if state.held + state.helping >= self.slots || state.has_queue() {
            return None;
        }
        state.helping += 1;
        Some(Slot { scheduler: self, since: Instant::now(), is_spare: true })
    }
}

impl State {
    fn has_queue(&self) -> bool {
        self.next_served != self.next_ticket
    }
}

impl Slot<'_> {
    /// If this slot's turn is over and somebody waits, gives it up and queues for another.
    pub fn pass_on_if_due(self) -> Self {
        let scheduler = self.scheduler;
        if self.since.elapsed() < TURN || !lock(&scheduler.state).has_queue() {
            return self;
        }
        drop(self);
        scheduler.wait_for_slot()
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.scheduler.state);
        if self.is_spare {
            state.helping -= 1;
        } else {
            state.held -= 1;
        }
        self.scheduler.changed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slots_go_in_order_of_arrival_and_none_is_spare_while_anyone_waits() {
        let scheduler = &FairScheduler::new(1);
        let served = &Mutex::new(Vec::new());
        let first = scheduler.wait_for_slot();
        std::thread::scope(|scope| {
            for arrival in 2..6 {
                scope.spawn(move || {
                    let _slot = scheduler.wait_for_slot();
                    lock(served).push((arrival, scheduler.spare_slot().is_some()));
                });
                while lock(&scheduler.state).next_ticket < arrival {
                    std::thread::yield_now();
                }
            }
            drop(first);
        });
        assert_eq!(*lock(served), [(2, false), (3, false), (4, false), (5, false)]);
        assert!(scheduler.spare_slot().is_some());
    }

    #[test]
    fn a_job_does_not_wait_for_a_helper() {
        let scheduler = FairScheduler::new(1);
        let helper = scheduler.spare_slot().unwrap();
        let _job = scheduler.wait_for_slot();
        drop(helper);
        assert!(scheduler.spare_slot().is_none());
    }
}
