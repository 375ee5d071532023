//! Watches a run whose input and output lead to another program, for two things that Tribunal
//! cannot see on the pipes: that the run has closed its output, and that it is stuck on a pipe.

use std::os::fd::OwnedFd;
use std::time::Duration;
use std::{fs, io};

use rustix::process::Pid;

use super::blocked_call::{BlockedCall, PipeId};
use super::process_tree::ProcessTree;
use crate::sandbox::PipeWait;

/// A run is looked at for being stuck at this interval.
const INTERVAL: Duration = Duration::from_millis(50);
/// A run that uses more CPU time than this in one interval is at work, whatever one thread does.
const MAX_IDLE_CPU: Duration = Duration::from_millis(5);
/// A single scan can miss a child that has just been given the output.
const SAMPLES_UNTIL_CLOSED: u32 = 2;

pub struct PeerWatch {
    stdin: PipeId,
    stdout: PipeId,
    samples_without_output: u32,
    last_look_at: Duration,
    cpu_at_last_look: Duration,
    last_sleeper: Option<Sleeper>,
    /// What the run has been waiting for, without a break, since the look before the last.
    pub stuck_on: Option<PipeWait>,
}

/// A thread that sleeps on one of the two pipes.
#[derive(Clone, Copy, PartialEq)]
struct Sleeper {
    thread: Pid,
    wait: PipeWait,
    /// How often the thread has gone to sleep. If this has not changed, it has not woken.
    sleeps: u64,
}

impl PeerWatch {
    pub fn new(stdin: &OwnedFd, stdout: &OwnedFd) -> io::Result<Self> {
        Ok(Self {
            stdin: PipeId::of(stdin)?,
            stdout: PipeId::of(stdout)?,
            samples_without_output: 0,
            last_look_at: Duration::ZERO,
            cpu_at_last_look: Duration::ZERO,
            last_sleeper: None,
            stuck_on: None,
        })
    }

    /// Takes a sample, and returns `true` the one time that it finds the output closed.
    pub fn finds_output_closed(&mut self, tree: &ProcessTree) -> bool {
        if self.samples_without_output == SAMPLES_UNTIL_CLOSED {
            return false;
        }
        // A process that is exiting has no descriptors either, but it is not asleep.
        let is_closed = !tree.threads().any(|&thread| self.holds_output(thread))
            && tree.ending.is_none()
            && tree.is_asleep();
        self.samples_without_output = if is_closed { self.samples_without_output + 1 } else { 0 };
        self.samples_without_output == SAMPLES_UNTIL_CLOSED
    }

    /// A thread whose descriptors cannot be listed may hold anything.
    fn holds_output(&self, thread: Pid) -> bool {
        self.stdout.is_at(format!("/proc/{thread}/fd/1"))
            || fs::read_dir(format!("/proc/{thread}/fd"))
                .map_or(true, |fds| fds.flatten().any(|fd| self.stdout.is_at(fd.path())))
    }

    /// Takes a sample at the moment `now`, and returns whether `stuck_on` has changed.
    pub fn sample(&mut self, tree: &ProcessTree, now: Duration) -> bool {
        if now < self.last_look_at + INTERVAL {
            return false;
        }
        let is_working = tree.cpu() > self.cpu_at_last_look + MAX_IDLE_CPU;
        let sleeper =
            if is_working { None } else { tree.threads().find_map(|&thread| self.sleeper(thread)) };
        let stuck_on = if sleeper == self.last_sleeper { sleeper.map(|it| it.wait) } else { None };
        let has_changed = stuck_on != self.stuck_on;

        self.last_look_at = now;
        self.cpu_at_last_look = tree.cpu();
        self.last_sleeper = sleeper;
        self.stuck_on = stuck_on;
        has_changed
    }

    fn sleeper(&self, thread: Pid) -> Option<Sleeper> {
        let call = BlockedCall::of(thread).ok()??;
        let wait = if call.writes_to(self.stdout) {
            PipeWait::Writing
        } else {
            call.input_wait(self.stdin)?;
            PipeWait::Reading
        };
        let status = fs::read(format!("/proc/{thread}/status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let (_, rest) = status.split_once("\nvoluntary_ctxt_switches:")?;
        Some(Sleeper { thread, wait, sleeps: rest.split_whitespace().next()?.parse().ok()? })
    }
}
