//! Makes a failing input as small as it can in the time, keeping it valid and its verdict the same.
//!
//! Cutting parts away can end at an input that is small only among its own relatives. So fresh
//! inputs that are shorter are tried too, and any that fails is cut in turn.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::target::Probe;
use super::{Attack, StressError};
use crate::locking::lock;
use crate::model::{Counterexample, Limits, Verdict};
use crate::runner::CaseRunner;

/// How many fresh inputs are tried in a round, and from how many numbers they are chosen.
const FRESH_INPUTS: usize = 600;
const FRESH_NUMBERS: u64 = 20_000;
/// Fresh inputs are numbered from here, apart from those of the hunt.
const FRESH_START: u64 = 1 << 40;
/// The time limit while a TLE is shrunk, since each step that succeeds costs all of it.
const HASTE: Duration = Duration::from_millis(400);

struct Shrinking<'a> {
    attack: &'a Attack<'a>,
    exam: CaseRunner<'a>,
    verdict: Verdict,
    deadline: Instant,
    /// Inputs that are known not to fail.
    spent: Mutex<HashSet<blake3::Hash>>,
}

impl Attack<'_> {
    pub(super) fn shrink(
        &self,
        found: Counterexample,
        deadline: Instant,
    ) -> Result<Counterexample, StressError> {
        let (verdict, mut exam) =
            (found.result.verdict, CaseRunner::new(&self.target.panel, self.exam.program.clone()));
        if verdict == Verdict::TimeLimit {
            exam.limits = Limits { time: exam.limits.time.min(HASTE), ..exam.limits };
        }
        let shrinking =
            Shrinking { attack: self, exam, verdict, deadline, spent: Mutex::default() };
        let (mut least, mut numbers) = (found.clone(), FRESH_START..);
        loop {
            while let Some(smaller) = shrinking.cut(&least.input) {
                least = smaller;
            }
            let Some(shorter) = shrinking.fresh(least.input.len(), &mut numbers) else { break };
            least = shorter;
        }
        if verdict != Verdict::TimeLimit || least.input == found.input {
            return Ok(least);
        }
        // An endless loop is still one. A program that is merely slow needs its large input.
        Ok(match self.probe(&self.exam, least.input)? {
            Probe::Failed(confirmed) => *confirmed,
            _ => found,
        })
    }
}

impl Shrinking<'_> {
    fn cut(&self, input: &[u8]) -> Option<Counterexample> {
        let shape = self
            .attack
            .target
            .problem
            .authoring
            .shape
            .as_ref()
            .filter(|_| Instant::now() < self.deadline)?;
        self.first_failure(shape.shrink_candidates(input), usize::MAX)
    }

    fn fresh(
        &self,
        length: usize,
        numbers: &mut std::ops::RangeFrom<u64>,
    ) -> Option<Counterexample> {
        let (attack, start) = (self.attack, numbers.start);
        // A generator program costs a run for each input.
        let count =
            if attack.target.generator.is_some() { FRESH_INPUTS as u64 } else { FRESH_NUMBERS };
        numbers.start += count;
        // The scale climbs until inputs come out too long, and then starts again.
        let mut scale = 0;
        let shorter = (start..start + count)
            .take_while(|_| Instant::now() < self.deadline)
            .filter_map(move |number| {
                let input =
                    attack.input(number, scale).ok()?.ok().filter(|input| input.len() < length);
                scale =
                    if input.is_some() { (scale + 3).min(super::inputs::FULL) } else { scale / 2 };
                input
            });
        self.first_failure(shorter, FRESH_INPUTS)
    }

    /// The earliest of the first `most` new candidates that fails in the same way. One that cannot
    /// be judged is passed over: there is a failure to show without it.
    fn first_failure(
        &self,
        candidates: impl Iterator<Item = Vec<u8>> + Send,
        most: usize,
    ) -> Option<Counterexample> {
        let mut listed = HashSet::new();
        let new = candidates
            .map(|input| (blake3::hash(&input), input))
            .filter(move |(hash, _)| listed.insert(*hash));
        let (line, first) = (Mutex::new(new.take(most).enumerate()), Mutex::new(None));
        self.attack.on_all_threads(|| {
            while lock(&first).is_none() && Instant::now() < self.deadline {
                let Some((place, (hash, input))) = lock(&line).next() else { break };
                if lock(&self.spent).contains(&hash) {
                    continue;
                }
                match self.attack.probe(&self.exam, input) {
                    Ok(Probe::Failed(found)) if found.result.verdict == self.verdict => {
                        let mut first = lock(&first);
                        if first.as_ref().is_none_or(|(earlier, _)| place < *earlier) {
                            *first = Some((place, *found));
                        }
                    }
                    _ => drop(lock(&self.spent).insert(hash)),
                }
            }
        });
        first.into_inner().unwrap_or_else(PoisonError::into_inner).map(|(_, found)| found)
    }
}
