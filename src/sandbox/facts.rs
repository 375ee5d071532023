//! What is known about a run once it is over.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Disturbance, is_exit_on_request};
use crate::units::ByteSize;

/// How a run ended and what it used, over all its threads and processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunFacts {
    pub ending: Ending,
    /// Why the sandbox ended the run, if it did.
    pub stop: Option<StopReason>,
    pub cpu: Duration,
    /// Without the time for which its cell was frozen.
    pub wall: Duration,
    /// Peak resident memory, including scratch files.
    pub memory: ByteSize,
    /// For how long it was seen on a processor or waiting for one.
    pub busy: Duration,
    /// The longest stretch in which it was not.
    pub longest_rest: Duration,
    /// Whether a descriptor given to `Cell::close_when_idle` was closed before the run ended.
    pub closed_when_idle: bool,
    pub disturbance: Option<Disturbance>,
}

impl RunFacts {
    /// Returns the disturbance if it was a freeze. A program's own clocks run on during a freeze,
    /// so even a run that ended well cannot be believed after one.
    pub fn freeze(&self) -> Option<Disturbance> {
        self.disturbance.filter(|&disturbance| disturbance == Disturbance::Freeze)
    }

    /// Whether a signal from outside reached the run, or it exited as a shell or a JVM then does.
    pub fn was_signalled(&self) -> bool {
        self.disturbance == Some(Disturbance::Signal)
            || matches!(self.ending, Ending::Exit(code) if is_exit_on_request(code))
    }

    /// Returns the disturbance that was seen, or else the signal that the exit code suggests.
    pub fn likely_disturbance(&self) -> Option<Disturbance> {
        self.disturbance.or(self.was_signalled().then_some(Disturbance::Signal))
    }

    /// Whether SIGKILL ended the run although the sandbox did not stop it. The kernel does that
    /// when the machine is out of memory.
    pub fn was_killed_from_outside(&self) -> bool {
        self.stop.is_none() && self.ending == Ending::Signal(libc::SIGKILL)
    }
}

/// How the first process ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
}

/// The limit that ended a run.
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

/// A signal's name with its usual cause, such as `SIGSEGV (invalid memory access)`.
pub fn describe_signal(signal: i32) -> String {
    let text = match signal {
        libc::SIGSEGV => "SIGSEGV (invalid memory access)",
        libc::SIGABRT => "SIGABRT (aborted, as by a failed assertion or an uncaught exception)",
        libc::SIGFPE => "SIGFPE (arithmetic error, such as division by zero)",
        libc::SIGBUS => "SIGBUS (invalid memory access)",
        libc::SIGILL => "SIGILL (illegal instruction)",
        libc::SIGTRAP => "SIGTRAP (trap)",
        libc::SIGPIPE => "SIGPIPE (wrote to a closed pipe)",
        libc::SIGXFSZ => "SIGXFSZ (file too large)",
        libc::SIGSYS => "SIGSYS (bad system call)",
        libc::SIGALRM => "SIGALRM",
        libc::SIGHUP => "SIGHUP",
        libc::SIGINT => "SIGINT",
        libc::SIGKILL => "SIGKILL",
        libc::SIGTERM => "SIGTERM",
        _ => return format!("signal {signal}"),
    };
    text.to_owned()
}
