//! The fair queue. Each owner of work has a lane, and the lanes are served in turn, so the length
//! of one lane does not delay another.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Instant;

use super::lock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Submissions(i64),
    Runs(i64),
    Rejudging,
    /// Work that does not wait in the queue.
    Aside,
}

/// A piece of work's time of running.
#[derive(Debug)]
pub struct Turn {
    pub lane: Lane,
    start: Instant,
}

#[derive(Debug)]
pub struct Queue<T> {
    state: Mutex<State<T>>,
    stirred: Condvar,
}

#[derive(Debug)]
struct State<T> {
    lanes: HashMap<Lane, Line<T>>,
    /// The lanes that have work, waiting or running. The first is served next.
    order: VecDeque<Lane>,
    /// When each running turn began, the oldest first.
    starts: Vec<Instant>,
}

#[derive(Debug)]
struct Line<T> {
    waiting: VecDeque<T>,
    running: usize,
    /// How many may run at once.
    width: usize,
}

impl<T> Default for Queue<T> {
    fn default() -> Self {
        let state = State { lanes: HashMap::new(), order: VecDeque::new(), starts: Vec::new() };
        Self { state: Mutex::new(state), stirred: Condvar::new() }
    }
}

impl<T> Queue<T> {
    pub fn push(&self, lane: Lane, width: usize, work: impl IntoIterator<Item = T>) {
        let mut work = work.into_iter().peekable();
        if work.peek().is_none() {
            return;
        }
        let State { lanes, order, .. } = &mut *lock(&self.state);
        let line = lanes.entry(lane).or_insert_with(|| {
            order.push_back(lane);
            Line { waiting: VecDeque::new(), running: 0, width }
        });
        line.waiting.extend(work);
        self.stirred.notify_all();
    }

    /// Waits for work, which counts as running until [`Self::finish`].
    pub fn take(&self) -> (Turn, T) {
        let mut state = lock(&self.state);
        loop {
            if let Some(next) = state.next() {
                return next;
            }
            state = self.stirred.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Counts work from outside the queue as running.
    pub fn aside(&self) -> Turn {
        let mut state = lock(&self.state);
        let start = Instant::now();
        state.starts.push(start);
        Turn { lane: Lane::Aside, start }
    }

    /// Returns a moment before which no work that is still running began.
    pub fn finish(&self, Turn { lane, start }: Turn) -> Instant {
        let State { lanes, order, starts } = &mut *lock(&self.state);
        if let Some(line) = lanes.get_mut(&lane) {
            line.running -= 1;
            if line.running == 0 && line.waiting.is_empty() {
                lanes.remove(&lane);
                order.retain(|other| *other != lane);
            }
        }
        if let Some(place) = starts.iter().position(|other| *other == start) {
            starts.remove(place);
        }
        starts.first().copied().unwrap_or_else(Instant::now)
    }

    /// The work in a lane, waiting or running.
    pub fn length(&self, lane: Lane) -> usize {
        lock(&self.state).lanes.get(&lane).map_or(0, |line| line.waiting.len() + line.running)
    }
}

impl<T> State<T> {
    fn next(&mut self) -> Option<(Turn, T)> {
        let is_ready = |line: &Line<T>| line.running < line.width && !line.waiting.is_empty();
        let place = self.order.iter().position(|lane| is_ready(&self.lanes[lane]))?;
        let lane = self.order.remove(place)?;
        self.order.push_back(lane);
        let line = self.lanes.get_mut(&lane)?;
        line.running += 1;
        let start = Instant::now();
        self.starts.push(start);
        Some((Turn { lane, start }, line.waiting.pop_front()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_gets_one_turn_in_each_round() {
        let queue = Queue::default();
        queue.push(Lane::Submissions(1), 1, ["a1", "a2", "a3", "a4"]);
        queue.push(Lane::Submissions(2), 1, ["b1", "b2"]);
        queue.push(Lane::Rejudging, 2, ["r1"]);
        let served = [(); 7].map(|()| {
            let (turn, work) = queue.take();
            queue.finish(turn);
            work
        });
        assert_eq!(served, ["a1", "b1", "r1", "a2", "b2", "a3", "a4"]);
        assert_eq!(queue.length(Lane::Submissions(1)), 0);
    }

    #[test]
    fn a_lane_runs_no_more_than_its_width_and_the_oldest_turn_is_known() {
        let queue = Queue::default();
        queue.push(Lane::Rejudging, 2, [1, 2, 3]);
        let (first, second) = (queue.take(), queue.take());
        assert!(lock(&queue.state).next().is_none());
        assert_eq!(queue.finish(second.0), first.0.start);
    }
}
