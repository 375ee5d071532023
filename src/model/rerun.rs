//! Decides when a submission is run a second time on a case, because something outside the program
//! may have changed its first run. `runner::case_runner` does the reruns.

use serde::{Deserialize, Serialize};

use super::Limits;
use crate::sandbox::{RunFacts, StopReason};

/// A run that uses more than this part of the time limit is near it.
const NEAR_LIMIT: f64 = 0.9;

/// The reason why a case was run a second time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rerun {
    /// The run ended near the time limit. Other programs share the processor's caches and the
    /// memory, so they may have added to its CPU time.
    NearLimit,
    /// Waiting for a processor took the run to its wall limit, or the kernel may have killed it
    /// for want of memory.
    Load,
    /// A signal that Tribunal did not send stopped or ended the run. A program can bring this about
    /// itself, so the second run shares the machine as usual. For the other reasons it runs alone.
    Signal,
}

impl Rerun {
    /// Says why a run must be repeated with the machine to itself, if it must.
    pub fn needed(facts: &RunFacts, limits: &Limits) -> Option<Self> {
        let is_near = limits.time.mul_f64(NEAR_LIMIT) < facts.cpu && facts.cpu <= limits.cutoff();
        match facts.stop {
            Some(StopReason::Starved) => Some(Self::Load),
            None if facts.was_killed_from_outside() => Some(Self::Load),
            None if is_near && facts.memory <= limits.memory => Some(Self::NearLimit),
            _ => None,
        }
    }

    /// Says whether a run must be repeated because of a signal. SIGKILL is left to [`Self::needed`].
    pub fn for_signal(facts: &RunFacts) -> Option<Self> {
        (facts.was_signalled() && !facts.was_killed_from_outside()).then_some(Self::Signal)
    }

    /// Returns words that continue a sentence about the case.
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
