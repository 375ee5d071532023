//! Decides whether a candidate may become a case. A wrong case would give wrong grades, so its answer
//! must come from an ordinary run, and nobody trustworthy may disagree with it.

use rayon::prelude::*;

use super::pool::Candidate;
use super::suspect::Suspect;
use crate::model::{Counterexample, DoubtfulInput, Verdict};
use crate::runner::CaseRunner;
use crate::stress::{StressError, StressProblem};

/// Fewer submissions than this cannot outvote the reference.
const MIN_VOTES: usize = 3;
/// At most this many submissions vote.
const MAX_VOTERS: usize = 100;

pub struct Vetting<'a> {
    pub problem: &'a StressProblem<'a>,
    /// The right solutions other than the reference, each with its name.
    pub right_solutions: Vec<(String, CaseRunner<'a>)>,
    /// The submissions that pass every case.
    pub submissions: &'a [Suspect<'a>],
}

/// Why a candidate cannot be a case.
pub enum Objection {
    Doubt(DoubtfulInput),
    /// No group allows it, or the reference does not give the same answer again.
    Unusable,
}

impl<'a> Vetting<'a> {
    /// Returns the group in which the candidate belongs.
    pub fn vet(&self, candidate: &Candidate) -> Result<&'a str, Objection> {
        let Candidate { input, answer, .. } = candidate;
        let unusable = |_: StressError| Objection::Unusable;
        let group = self.problem.group_for(input).ok_or(Objection::Unusable)?;
        let valid = self.problem.validate(input.clone()).map_err(unusable)?;
        if self.problem.answer(&valid).map_err(unusable)? != *answer {
            return Err(Objection::Unusable);
        }

        let doubt = |Counterexample { input, answer, output, .. }, reason| {
            Objection::Doubt(DoubtfulInput { input, answer, output, reason })
        };
        self.right_solutions.par_iter().with_max_len(1).try_for_each(|(name, runner)| {
            let Some(failure) = self.problem.run(runner, input, answer).map_err(unusable)? else {
                return Ok(());
            };
            let reason =
                format!("{name} is labelled as right, but gets {}", failure.result.verdict);
            Err(doubt(failure, reason))
        })?;
        // A second right solution that agrees with the reference outweighs any number of submissions.
        if self.right_solutions.is_empty()
            && let Some((failure, reason)) = self.majority_against(candidate)
        {
            return Err(doubt(failure, reason));
        }
        Ok(group)
    }

    /// Returns the failure of one submission, if most give that same output.
    fn majority_against(&self, candidate: &Candidate) -> Option<(Counterexample, String)> {
        let step = self.submissions.len().div_ceil(MAX_VOTERS).max(1);
        let voters = Vec::from_iter(self.submissions.iter().step_by(step));
        let mut failures: Vec<_> = voters
            .par_iter()
            .filter(|it| !it.is_costly())
            .filter_map(|it| it.failure_on(candidate))
            .collect();
        failures.retain(|it| {
            it.result.verdict == Verdict::WrongAnswer && !only_omits(&it.output, &it.answer)
        });
        let needed = MIN_VOTES.max(voters.len() / 2 + 1);
        if failures.len() < needed {
            return None;
        }

        let author = &self.problem.reference.program;
        failures.iter().find_map(|failure| {
            let agrees = |other: &&Counterexample| {
                self.problem.accepts_output(
                    &candidate.input,
                    &failure.output,
                    &other.output,
                    author,
                )
            };
            let votes = failures.iter().filter(agrees).count();
            let reason = format!(
                "{votes} of {} submissions that pass every case agree on another output",
                voters.len()
            );
            (votes >= needed).then(|| (failure.clone(), reason))
        })
    }
}

/// Whether an output is the answer with some words left out. Programs that forget the same case are all
/// silent on it, which is no vote for another answer.
fn only_omits(output: &[u8], answer: &[u8]) -> bool {
    let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let mut rest = words(answer);
    words(output).all(|word| rest.any(|other| other == word))
}
