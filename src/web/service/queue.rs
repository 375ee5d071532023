//! The fair queue, from which the judging threads take their tasks.
//!
//! Tasks wait in *lanes*, which belong to one account or to rejudging. The lanes are served in
//! rotation. So however long one lane is, it gets only one turn in each rotation.
//!
//! The queue also knows when each running task began. The cache needs those times, because it must
//! keep every entry that such a task may still be using.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Instant;

use super::Task;
use crate::locking::lock;

/// Names a lane. Each account has one lane for submissions and one for runs, and both variants hold
/// the account's id.
#[derive(Clone, Copy, PartialEq)]
pub enum LaneId {
    Submissions(i64),
    Runs(i64),
    Rejudging,
    /// Stands for the reading of problems, which runs programs too but never waits in a lane.
    Loading,
}

/// Stands for work that is running. It must be given back to [`Queue::finish`].
pub struct Ticket {
    pub lane: LaneId,
    started: Instant,
}

#[derive(Default)]
pub struct Queue {
    state: Mutex<QueueState>,
    task_added: Condvar,
}

#[derive(Default)]
struct QueueState {
    /// The lanes that have a task waiting or running. The first is served next.
    lanes: VecDeque<Lane>,
    /// The start of each piece of work that is running, the oldest first.
    starts: Vec<Instant>,
}

struct Lane {
    id: LaneId,
    waiting: VecDeque<Task>,
    running: usize,
    max_running: usize,
}

impl Queue {
    /// Adds a task to a lane. If the lane is new, up to `max_running` of its tasks may run at once.
    pub fn push(&self, id: LaneId, max_running: usize, task: Task) {
        let mut state = lock(&self.state);
        match state.lane(id) {
            Some(lane) => lane.waiting.push_back(task),
            None => {
                state.lanes.push_back(Lane { id, waiting: [task].into(), running: 0, max_running })
            }
        }
        self.task_added.notify_all();
    }

    /// Waits for the next task.
    pub fn take(&self) -> (Ticket, Task) {
        let mut state = lock(&self.state);
        loop {
            if let Some(next) = state.take_next() {
                return next;
            }
            state = self.task_added.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Counts the reading of problems as running work.
    pub fn start_loading(&self) -> Ticket {
        lock(&self.state).start(LaneId::Loading)
    }

    /// Ends a piece of work. Returns the start of the oldest work that still runs, or else now.
    pub fn finish(&self, ticket: Ticket) -> Instant {
        let mut state = lock(&self.state);
        if let Some(lane) = state.lane(ticket.lane) {
            lane.running -= 1;
        }
        state.lanes.retain(|lane| lane.len() > 0);

        if let Ok(index) = state.starts.binary_search(&ticket.started) {
            state.starts.remove(index);
        }
        state.starts.first().copied().unwrap_or_else(Instant::now)
    }

    /// Counts the tasks of a lane that are waiting or running.
    pub fn len(&self, id: LaneId) -> usize {
        lock(&self.state).lane(id).map_or(0, |lane| lane.len())
    }
}

impl QueueState {
    fn lane(&mut self, id: LaneId) -> Option<&mut Lane> {
        self.lanes.iter_mut().find(|lane| lane.id == id)
    }

    fn start(&mut self, lane: LaneId) -> Ticket {
        let started = Instant::now();
        self.starts.push(started);
        Ticket { lane, started }
    }

    /// Takes a task from the first lane that may start one, and moves that lane to the back.
    fn take_next(&mut self) -> Option<(Ticket, Task)> {
        let is_ready = |lane: &Lane| lane.running < lane.max_running && !lane.waiting.is_empty();
        let index = self.lanes.iter().position(is_ready)?;
        let mut lane = self.lanes.remove(index)?;
        let task = lane.waiting.pop_front()?;
        lane.running += 1;
        let ticket = self.start(lane.id);
        self.lanes.push_back(lane);
        Some((ticket, task))
    }
}

impl Lane {
    fn len(&self) -> usize {
        self.waiting.len() + self.running
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn push_all(queue: &Queue, lane: LaneId, max_running: usize, ids: &[i64]) {
        for &id in ids {
            queue.push(lane, max_running, Task::Submission(id));
        }
    }

    #[test]
    fn a_flood_gets_one_turn_in_each_round() {
        let queue = Queue::default();
        push_all(&queue, LaneId::Submissions(1), 1, &[11, 12, 13, 14]);
        push_all(&queue, LaneId::Submissions(2), 1, &[21, 22]);
        push_all(&queue, LaneId::Rejudging, 2, &[31]);
        for expected in [11, 21, 31, 12, 22, 13, 14] {
            let (ticket, task) = queue.take();
            assert!(matches!(task, Task::Submission(id) if id == expected), "{expected}");
            queue.finish(ticket);
        }
        assert_eq!(queue.len(LaneId::Submissions(1)), 0);
    }

    #[test]
    fn a_lane_runs_no_more_tasks_at_once_than_it_may() {
        let queue = Queue::default();
        push_all(&queue, LaneId::Rejudging, 2, &[1, 2, 3]);
        let _running = [queue.take(), queue.take()];
        assert!(lock(&queue.state).take_next().is_none());
    }

    #[test]
    fn finishing_tells_the_start_of_the_oldest_running_work() {
        let queue = Queue::default();
        push_all(&queue, LaneId::Rejudging, 1, &[1]);
        let first = queue.start_loading();
        let (second, _) = queue.take();
        assert_eq!(queue.finish(second), first.started);
    }
}
