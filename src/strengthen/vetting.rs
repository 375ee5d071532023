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
const FIRST_VOTERS: usize = 10;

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
    /// No group allows it, or its screened answer is not the true one.
    Unusable,
}

impl<'a> Vetting<'a> {
    /// Returns the group in which the candidate belongs.
    pub fn vet(&self, candidate: &Candidate) -> Result<&'a str, Objection> {
        let Candidate { input, answer, .. } = candidate;
        let unusable = |_: StressError| Objection::Unusable;
        let group = self.problem.group_for(input).ok_or(Objection::Unusable)?;
        let valid = self.problem.validate(input.clone()).map_err(unusable)?;
        let reference = &self.problem.reference.program;
        let agree =
            |one: &[u8], other: &[u8]| self.problem.accepts_output(input, one, other, reference);
        let ordinary = self.problem.answer(&valid).map_err(unusable)?;
        if !agree(&ordinary, answer) {
            let again = self.problem.answer(&valid).map_err(unusable)?;
            if agree(&ordinary, &again) {
                return Err(Objection::Unusable);
            }
            let reason = "two runs of the reference differ".to_owned();
            return Err(Objection::Doubt(DoubtfulInput {
                input: input.clone(),
                answer: ordinary,
                output: again,
                reason,
            }));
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
        // Most candidates are right, which a few voters show.
        let (failures, voter_count) = self.poll(candidate, FIRST_VOTERS);
        if 3 * failures.len() < voter_count {
            return None;
        }
        let (failures, voter_count) = self.poll(candidate, MAX_VOTERS);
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
            // Programs that forget the same case are all silent on it, so silence needs nine votes in ten.
            let is_most = if only_omits(&failure.output, &failure.answer) {
                10 * votes >= 9 * voter_count
            } else {
                2 * votes > voter_count
            };
            let reason = format!(
                "{votes} of {voter_count} submissions that pass every case agree on another output"
            );
            (is_most && votes >= MIN_VOTES).then(|| (failure.clone(), reason))
        })
    }

    /// Runs up to `max_count` submissions. Returns their wrong answers, and how many were run.
    fn poll(&self, candidate: &Candidate, max_count: usize) -> (Vec<Counterexample>, usize) {
        let step = self.submissions.len().div_ceil(max_count).max(1);
        let voters =
            Vec::from_iter(self.submissions.iter().step_by(step).filter(|it| !it.is_costly()));
        let mut failures: Vec<_> =
            voters.par_iter().filter_map(|it| it.failure_on(candidate)).collect();
        failures.retain(|it| it.result.verdict == Verdict::WrongAnswer);
        (failures, voters.len())
    }
}

/// Whether an output is the answer with some words left out.
fn only_omits(output: &[u8], answer: &[u8]) -> bool {
    let words = |text| <[u8]>::split(text, u8::is_ascii_whitespace).filter(|word| !word.is_empty());
    let mut rest = words(answer);
    words(output).all(|word| rest.any(|other| other == word))
}
