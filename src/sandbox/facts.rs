//! What the sandbox knows about a run once it is over. The caller turns these facts into a verdict.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Disturbance, Obstacle, is_termination_exit_code};
use crate::units::ByteSize;

/// How a run ended and what it used, over all its threads and processes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunFacts {
    pub ending: Ending,
    /// Why the sandbox ended the run, if it did.
    pub stop: Option<StopReason>,
    pub cpu: Duration,
    /// The elapsed time, without the time for which the helper process that monitored the run was
    /// paused.
    pub wall: Duration,
    /// The peak of resident memory, including the files that the run wrote.
    pub memory: ByteSize,
    /// For how long the run was runnable, that is, on a processor or waiting for one.
    pub runnable: Duration,
    /// The longest stretch in which the run was not runnable.
    pub longest_sleep: Duration,
    /// Whether a descriptor given to `Cell::close_when_idle` was closed before the run ended.
    pub closed_when_idle: bool,
    pub disturbance: Option<Disturbance>,
    /// If the run failed or its output is wrong, this may be the cause.
    pub obstacle: Option<Obstacle>,
}

impl RunFacts {
    /// Returns the disturbance if it was a freeze. A program's own clocks run on during a freeze,
    /// so even a run that ended well cannot be believed after one.
    pub fn freeze(&self) -> Option<Disturbance> {
        self.disturbance.filter(|&disturbance| disturbance == Disturbance::Freeze)
    }

    /// Whether a signal from outside reached the run, or it exited as a shell or a JVM does after
    /// such a signal.
    pub fn was_signalled(&self) -> bool {
        self.disturbance == Some(Disturbance::Signal)
            || matches!(self.ending, Ending::Exit(code) if is_termination_exit_code(code))
    }

    /// Returns the disturbance that was seen, or else the signal that the exit code suggests.
    pub fn likely_disturbance(&self) -> Option<Disturbance> {
        self.disturbance.or(self.was_signalled().then_some(Disturbance::Signal))
    }

    /// Whether SIGKILL ended the run although the sandbox did not stop it. The kernel does that
    /// when the machine is out of memory.
    pub fn was_killed_from_outside(&self) -> bool {
        self.stop.is_none()
            && self.ending == Ending::Signal(libc::SIGKILL)
            && self.obstacle != Some(Obstacle::CpuLimit)
    }
}

/// How the first process of a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
}

/// Why the sandbox stopped a run. All but `Cancelled` name a limit that the run exceeded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum StopReason {
    Cpu,
    /// The wall limit passed while the program slept or waited.
    Idle,
    /// The wall limit passed because other work kept the program off the processors.
    Starved,
    Memory,
    Output,
    Processes,
    /// The caller no longer wanted the run.
    Cancelled,
}

/// What a program is trying to do with the pipes to another program, while it is stuck.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PipeWait {
    Reading,
    Writing,
}

/// Returns a signal's name with its usual cause, such as `SIGSEGV (invalid memory access)`.
pub fn describe_signal(number: i32) -> String {
    use libc::*;
    let text = match number {
        SIGSEGV => "SIGSEGV (invalid memory access)",
        SIGABRT => "SIGABRT (aborted, as by a failed assertion or an uncaught exception)",
        SIGFPE => "SIGFPE (arithmetic error, such as division by zero)",
        SIGBUS => "SIGBUS (invalid memory access)",
        SIGILL => "SIGILL (illegal instruction)",
        SIGTRAP => "SIGTRAP (trap)",
        SIGPIPE => "SIGPIPE (wrote to a closed pipe)",
        SIGXFSZ => "SIGXFSZ (file too large)",
        SIGSYS => "SIGSYS (bad system call)",
        SIGALRM => "SIGALRM",
        SIGHUP => "SIGHUP",
        SIGINT => "SIGINT",
        SIGKILL => "SIGKILL",
        SIGTERM => "SIGTERM",
        _ => return format!("signal {number}"),
    };
    text.to_owned()
}
