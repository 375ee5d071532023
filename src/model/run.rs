//! From the facts of a run to its verdict.
//!
//! Messages name limits and never measurements, so that equal runs give equal reports.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Limits, Verdict};
use crate::sandbox::{Ending, RunFacts, StopReason, describe_signal};
use crate::units::show_duration;

/// The parts of the time limit between which a run is near it.
const NEAR_BELOW: f64 = 0.9;
const NEAR_ABOVE: f64 = 1.25;

/// A verdict other than AC, with the words that complete it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
}

/// Why a case was run a second time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rerun {
    /// Neighbours share caches and memory, so they can add to a program's CPU time.
    NearLimit,
    /// Waiting for a processor took the run to its wall limit, or the kernel may have killed it
    /// for want of memory.
    Load,
    /// A signal that Tribunal did not send stopped or ended it. A program can bring this about, so
    /// unlike the others it does not get the machine to itself.
    Signal,
}

impl Rerun {
    /// Whether it must be run again with the machine to itself.
    pub fn needed(facts: &RunFacts, limits: &Limits) -> Option<Self> {
        let is_near = facts.cpu > limits.time.mul_f64(NEAR_BELOW) && facts.cpu <= limits.cutoff();
        match facts.stop {
            Some(StopReason::Starved) => Some(Self::Load),
            None if facts.was_killed_from_outside() => Some(Self::Load),
            None if is_near && facts.memory <= limits.memory => Some(Self::NearLimit),
            _ => None,
        }
    }

    /// A JVM or a shell turns a request to end into an exit code.
    pub fn for_signal(facts: &RunFacts) -> Option<Self> {
        let is_due = facts.was_signalled() && !facts.was_killed_from_outside();
        is_due.then_some(Self::Signal)
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::NearLimit => "ended near the time limit, and was run again on its own",
            Self::Load => {
                "may have suffered from load on the machine, and was run again on its own"
            }
            Self::Signal => "was stopped or ended by a signal, and was run again",
        }
    }
}

impl Limits {
    /// The CPU time at which a program is stopped. It lies past the limit, so that a near miss
    /// can be told from a program that would never end.
    pub fn cutoff(&self) -> Duration {
        self.time.mul_f64(NEAR_ABOVE)
    }

    /// How long a program may take by the clock, not counting waits for a processor.
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }
}

impl Failure {
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self { verdict, message: message.to_string() }
    }

    /// What went wrong in a run, whatever its output. Measurements come before the way it ended,
    /// since passing a limit is what causes many crashes.
    pub fn of_run(facts: &RunFacts, limits: &Limits, any_exit_code: bool) -> Option<Self> {
        let (verdict, message) = match (facts.stop, facts.ending) {
            (stop, _) if stop == Some(StopReason::Memory) || facts.memory > limits.memory => {
                (Verdict::MemoryLimit, format!("used more than {} of memory", limits.memory))
            }
            (Some(StopReason::Output), _) => {
                (Verdict::OutputLimit, format!("printed more than {}", limits.output))
            }
            (stop, _) if stop == Some(StopReason::Cpu) || facts.cpu > limits.time => {
                let limit = show_duration(limits.time);
                (Verdict::TimeLimit, format!("used more than {limit} of CPU time"))
            }
            (Some(StopReason::Idle), _) => {
                let limit = show_duration(limits.wall());
                (Verdict::TimeLimit, format!("was still idle, sleeping or waiting, after {limit}"))
            }
            (Some(StopReason::Starved), _) => {
                let message =
                    "the machine is too busy to time this run; judge again when it is quieter";
                (Verdict::JudgeError, message.to_owned())
            }
            (Some(StopReason::Processes), _) => {
                (Verdict::RuntimeError, "started too many processes or threads".to_owned())
            }
            (Some(_), _) => (Verdict::JudgeError, "the run was cancelled".to_owned()),
            (None, Ending::Signal(signal)) => {
                (Verdict::RuntimeError, format!("killed by {}", describe_signal(signal)))
            }
            (None, Ending::Exit(code)) if code != 0 && !any_exit_code => {
                (Verdict::RuntimeError, format!("exit code {code}"))
            }
            (None, Ending::Exit(_)) => return None,
        };
        Some(Self { verdict, message })
    }
}
