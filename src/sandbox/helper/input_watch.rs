//! Finds the moments at which a run with typed input waits for its next line.
//!
//! A run waits when its input is empty, one of its threads is blocked on that input, and no other
//! thread has work to do. It can then print nothing more until the line comes, so the place of the
//! line in the transcript does not depend on the machine's load.

use std::io;
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use rustix::io::ioctl_fionread;

use super::blocked_call::{BlockedCall, InputWait, PipeId};
use super::process_tree::ProcessTree;

/// The time until the next look starts at the minimum after each line, and grows from there.
const MIN_INTERVAL: Duration = Duration::from_micros(20);
const MAX_INTERVAL: Duration = Duration::from_millis(2);
/// A thread that reads gets its line once other threads have used this much CPU time meanwhile.
const MAX_BACKGROUND_WORK: Duration = Duration::from_millis(20);
/// A timer that is further off than this is a runtime's housekeeping, and no pause before a prompt.
const MAX_PAUSE: Duration = Duration::from_secs(5);

pub struct InputWatch {
    /// The reading end of the run's standard input.
    pipe: OwnedFd,
    pipe_id: PipeId,
    last_look_at: Instant,
    interval: Duration,
    /// Whether Tribunal has been asked for a line, and has not yet typed it.
    pub awaits_line: bool,
    /// An event loop watches its input even while the program pauses. So it gets no line while it
    /// has a timer that is shorter than this.
    max_pause: Duration,
    /// When such a timer first held the next line back.
    paused_since: Option<Instant>,
    /// The run's CPU time when it was first seen to read the next line while other threads worked.
    cpu_at_first_read: Option<Duration>,
    /// Whether the kernel refused to show a thread's system call at the last look.
    pub is_refused: bool,
}

impl InputWatch {
    pub fn new(pipe: OwnedFd, wall_limit: Duration) -> io::Result<Self> {
        Ok(Self {
            pipe_id: PipeId::of(&pipe)?,
            pipe,
            last_look_at: Instant::now(),
            interval: MIN_INTERVAL,
            awaits_line: false,
            max_pause: wall_limit.min(MAX_PAUSE),
            paused_since: None,
            cpu_at_first_read: None,
            is_refused: false,
        })
    }

    pub fn next_look_at(&self) -> Option<Instant> {
        (!self.awaits_line).then(|| self.last_look_at + self.interval)
    }

    /// Looks at the run once, and sets `awaits_line` if it waits for input.
    pub fn look(&mut self, tree: &mut ProcessTree) {
        self.awaits_line = self.is_waiting(tree);
        if !self.awaits_line {
            self.last_look_at = Instant::now();
            self.interval = (self.interval * 3 / 2).min(MAX_INTERVAL);
        }
    }

    /// Starts to watch for the next line. Returns for how long the run may have waited for this one.
    pub fn line_was_typed(&mut self) -> Duration {
        let delay = self.last_look_at.elapsed();
        self.last_look_at = Instant::now();
        self.interval = MIN_INTERVAL;
        self.awaits_line = false;
        self.paused_since = None;
        self.cpu_at_first_read = None;
        delay
    }

    /// Lets timers hold no more lines back, as is right for a program that always has one. Returns
    /// for how long they have held back the next line, if they have.
    pub fn ignore_timers(&mut self) -> Option<Duration> {
        let paused_since = self.paused_since.take()?;
        self.max_pause = Duration::ZERO;
        Some(paused_since.elapsed())
    }

    fn is_waiting(&mut self, tree: &mut ProcessTree) -> bool {
        // This comes first, so that a read which is seen below cannot be that of the last line.
        if ioctl_fionread(&self.pipe) != Ok(0) {
            return false;
        }
        // Threads are looked at one by one. If no CPU time passes meanwhile, none has woken another.
        let cpu = tree.living_cpu();
        tree.scan_if_changed();
        let Some(wait) = self.find_wait(tree) else { return false };
        let is_at_rest = tree.is_asleep() && tree.living_cpu() == cpu;

        match wait {
            InputWait::Direct => {
                let cpu_at_first_read = *self.cpu_at_first_read.get_or_insert(cpu);
                is_at_rest || cpu > cpu_at_first_read + MAX_BACKGROUND_WORK
            }
            InputWait::EventLoop(timeout) if timeout < self.max_pause => {
                self.paused_since.get_or_insert_with(Instant::now);
                false
            }
            InputWait::EventLoop(_) => is_at_rest,
        }
    }

    fn find_wait(&mut self, tree: &ProcessTree) -> Option<InputWait> {
        self.is_refused = false;
        tree.threads().find_map(|&thread| match BlockedCall::of(thread) {
            Ok(call) => call?.input_wait(self.pipe_id),
            Err(error) => {
                // A thread that has exited is closed to all but root, and waits for nothing.
                self.is_refused |= error.raw_os_error() == Some(libc::EPERM);
                None
            }
        })
    }
}
