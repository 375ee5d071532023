//! Turns a chosen candidate into a proposed case: shrinks it while it still does all that it was chosen
//! for, and confirms each catch.

use std::time::Instant;

use super::cover::Choice;
use super::gaps::Gaps;
use super::pool::Candidate;
use super::vetting::Vetting;
use crate::model::{Catch, ProposedCase};

pub struct Proposer<'a> {
    pub vetting: &'a Vetting<'a>,
    pub gaps: &'a Gaps<'a>,
}

impl Proposer<'_> {
    /// Returns `None` if the case turns out to do nothing, as when a failure does not come again.
    pub fn propose(
        &self,
        choice: &Choice,
        chosen: &Candidate,
        deadline: Instant,
    ) -> Option<ProposedCase> {
        let shrunk = self.shrink(choice, chosen, deadline);
        let vetted =
            shrunk.as_ref().and_then(|smaller| Some((smaller, self.vetting.vet(smaller).ok()?)));
        let (candidate, group) = vetted.unwrap_or((chosen, choice.group));

        let mut catches = Vec::new();
        for suspect in &choice.suspects {
            if let Some(failure) = suspect.failure_on(candidate) {
                let name = suspect.name.clone();
                catches.push(Catch {
                    name,
                    is_submission: suspect.is_submission,
                    verdict: failure.result.verdict,
                });
            }
        }
        let features = Vec::from_iter(choice.gaps.iter().map(|gap| gap.text.clone()));
        (!catches.is_empty() || !features.is_empty()).then(|| ProposedCase {
            input: candidate.input.clone(),
            answer: candidate.answer.clone(),
            group: group.to_owned(),
            catches,
            features,
        })
    }

    /// Returns a simpler candidate, if one is found in time. A case that is meant to be large stays as it is.
    fn shrink(&self, choice: &Choice, chosen: &Candidate, deadline: Instant) -> Option<Candidate> {
        let shape = self.vetting.problem.prepared.authoring.shape.as_ref()?;
        if choice.gaps.iter().any(|gap| gap.is_large) {
            return None;
        }
        let mut suspects = choice.suspects.clone();
        let mut smallest: Option<Candidate> = None;
        loop {
            let current = smallest.as_ref().unwrap_or(chosen);
            let simpler =
                shape.shrink_candidates(&current.input).take_while(|_| Instant::now() < deadline);
            let mut catches_all = |candidate: &Candidate| {
                let is_late = || Instant::now() > deadline;
                let passing =
                    suspects.iter().position(|it| is_late() || it.failure_on(candidate).is_none());
                // A suspect that has passed one simpler input is the likeliest to pass the next.
                if let Some(position) = passing {
                    suspects.swap(0, position);
                }
                passing.is_none()
            };
            let found =
                simpler.filter_map(|input| self.filling_gaps(choice, input)).find(&mut catches_all);
            match found {
                Some(found) => smallest = Some(found),
                None => return smallest,
            }
        }
    }

    /// Makes a candidate of an input, if that is valid and fills all the gaps of a choice.
    fn filling_gaps(&self, choice: &Choice, input: Vec<u8>) -> Option<Candidate> {
        let problem = self.vetting.problem;
        let mut gaps = self.gaps.of_input(&input);
        let valid = problem.validate(input).ok()?;
        let answer = problem.answer(&valid).ok()?;
        gaps.extend(self.gaps.of_answer(&answer));
        choice.gaps.is_subset(&gaps).then_some(Candidate { input: valid.bytes, answer, gaps })
    }
}
