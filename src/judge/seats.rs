//! Shares the processors among jobs that arrive one at a time, as on a server.
//!
//! A job holds one seat, and passes it on between cases once it has had its turn, so a slow job
//! delays others by a case and not by its whole length. Seats that nobody waits for help the
//! running jobs with their cases. A job never waits for a helper, which finishes its case beside it.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::attempt::{Attempt, Shared};
use super::{Engine, Job, Observer};
use crate::locking::lock;
use crate::model::Judgement;

/// Most submissions are judged whole within this, so they finish in order of arrival.
const TURN: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Seats {
    count: usize,
    line: Mutex<Line>,
    moved: Condvar,
}

#[derive(Debug, Default)]
struct Line {
    taken: usize,
    helping: usize,
    /// Those who wait hold the numbers from `called` up to `issued`.
    issued: u64,
    called: u64,
}

struct Seat<'a> {
    seats: &'a Seats,
    since: Instant,
    is_spare: bool,
}

impl Seats {
    pub fn new(count: usize) -> Self {
        Self { count, line: Mutex::default(), moved: Condvar::new() }
    }

    fn wait(&self) -> Seat<'_> {
        let mut line = self.line();
        let number = line.issued;
        line.issued += 1;
        let must_wait = |line: &mut Line| line.called != number || line.taken == self.count;
        line = self.moved.wait_while(line, must_wait).unwrap_or_else(PoisonError::into_inner);
        line.called += 1;
        line.taken += 1;
        self.moved.notify_all();
        Seat { seats: self, since: Instant::now(), is_spare: false }
    }

    fn spare(&self) -> Option<Seat<'_>> {
        let mut line = self.line();
        (line.taken + line.helping < self.count && line.called == line.issued).then(|| {
            line.helping += 1;
            Seat { seats: self, since: Instant::now(), is_spare: true }
        })
    }

    fn line(&self) -> MutexGuard<'_, Line> {
        lock(&self.line)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let Line { taken, helping, .. } = &mut *self.seats.line();
        *if self.is_spare { helping } else { taken } -= 1;
        self.seats.moved.notify_all();
    }
}

/// Runs `work` in a seat.
pub fn seated<T>(engine: &Engine, work: impl FnOnce() -> T) -> T {
    let _seat = engine.seats.wait();
    work()
}

pub fn judge(engine: &Engine, job: &Job<'_>, observer: Observer<'_>) -> Option<Judgement> {
    let (seats, shared) = (&engine.seats, Shared::default());
    let seat = seats.wait();
    let attempt = Attempt::begin(&engine.builder, &shared, 0, job, observer);
    engine.threads.in_place_scope(|scope| {
        let mut seat = seat;
        for _ in 1..seats.count.min(job.problem.cases.len()) {
            scope.spawn(|_| while seats.spare().is_some_and(|_seat| attempt.step()) {});
        }
        while attempt.step() {
            if seat.since.elapsed() >= TURN {
                drop(seat);
                seat = seats.wait();
            }
        }
    });
    attempt.into_judgement()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seats_go_in_order_of_arrival_and_none_is_spare_while_anyone_waits() {
        let (seats, order) = (Seats::new(1), Mutex::new(Vec::new()));
        let first = seats.wait();
        std::thread::scope(|scope| {
            for arrival in 2..6 {
                let (seats, order) = (&seats, &order);
                scope.spawn(move || {
                    let _seat = seats.wait();
                    order.lock().unwrap().push((arrival, seats.spare().is_some()));
                });
                while seats.line().issued < arrival {
                    std::thread::yield_now();
                }
            }
            drop(first);
        });
        assert_eq!(*order.lock().unwrap(), [(2, false), (3, false), (4, false), (5, false)]);
        assert!(seats.spare().is_some());
    }

    #[test]
    fn a_job_does_not_wait_for_a_helper() {
        let seats = Seats::new(1);
        let (helper, _job) = (seats.spare().unwrap(), seats.wait());
        drop(helper);
        assert!(seats.spare().is_none());
    }
}
