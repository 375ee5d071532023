//! Turns the facts of a run into its verdict, before any output is checked.
//!
//! Messages name limits and never measurements, so that equal runs give equal reports.

use super::{Limits, Verdict};
use crate::sandbox::{Ending, RunFacts, StopReason, describe_signal};
use crate::units::show_duration;

/// A verdict other than AC, with the message that completes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub verdict: Verdict,
    pub message: String,
}

impl Failure {
    pub fn new(verdict: Verdict, message: impl ToString) -> Self {
        Self { verdict, message: message.to_string() }
    }

    /// Returns the run's failure, if it failed. With `any_exit_code`, an exit code other than zero
    /// is no failure. Limits are looked at before the way in which the program ended, since
    /// exceeding a limit is the cause of many crashes.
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
        Some(Self { verdict, message }.or_judge_error(facts))
    }

    /// Turns a crash, a wrong answer or an endless wait into JE if the host may have caused it.
    pub fn or_judge_error(self, facts: &RunFacts) -> Self {
        let may_be_hosts_fault = match self.verdict {
            Verdict::RuntimeError | Verdict::WrongAnswer => true,
            Verdict::TimeLimit => facts.stop == Some(StopReason::Idle),
            _ => false,
        };
        match facts.obstacle {
            Some(obstacle) if may_be_hosts_fault => {
                let cause = obstacle.explanation();
                Self::new(
                    Verdict::JudgeError,
                    format!("the program failed, perhaps because {cause}"),
                )
            }
            _ => self,
        }
    }
}
