//! Makes a failing input as small as time allows, keeping it valid and its verdict the same. Only
//! a TLE, which is shrunk under a shorter limit, may end as another failure under the full limit.
//!
//! The problem's shape, which is its description of valid inputs, proposes reductions of an input,
//! such as dropping an element. Without a shape, lines and words are removed, and what a testlib validator
//! accepts is kept. Reductions alone can end at a local minimum. So newly generated inputs that are shorter
//! are tried too, and if one of those fails it is reduced in turn.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::StressError;
use super::reductions::reductions;
use super::sources::{InputId, MAX_SCALE};
use super::tester::Tester;
use crate::locking::lock;
use crate::model::{Counterexample, Verdict};

/// Shrinking may take this long, or as long as the search may if that is longer.
const MIN_TIME: Duration = Duration::from_secs(10);
/// How many new inputs are tried in one round.
const NEW_INPUTS_PER_ROUND: usize = 600;
/// How many inputs a shape generates in one round, among which to find short ones.
const SHAPE_INPUTS_PER_ROUND: u64 = 20_000;
/// New inputs are numbered from here, far above the numbers that the search uses.
const FIRST_NUMBER: u64 = 1 << 40;
/// Under a screen, a thread takes up to this many candidates at once, and stops at this many bytes.
const MAX_CANDIDATES_AT_ONCE: usize = 64;
const MAX_BYTES_AT_ONCE: usize = 16 << 10;
/// The time limit while a TLE is shrunk, since each step that succeeds uses all of the limit.
const SHORT_TIME_LIMIT: Duration = Duration::from_millis(400);

/// An input that may be a smaller counterexample.
struct NumberedInput {
    /// Its place among the candidates, of which earlier ones are preferred.
    index: usize,
    hash: blake3::Hash,
    input: Vec<u8>,
}

struct Shrinker<'a> {
    tester: Tester<'a>,
    /// The verdict that a smaller input must also get.
    verdict: Verdict,
    deadline: Instant,
    /// The number of the first new input of the next round.
    next_number: u64,
    /// The hashes of the inputs that were tried and did not get `verdict`.
    rejected: Mutex<HashSet<blake3::Hash>>,
}

/// Returns the smallest counterexample that it can find, which is `original` at worst.
pub fn shrink(tester: &Tester, original: Counterexample) -> Result<Counterexample, StressError> {
    let verdict = original.result.verdict;
    let mut runner = tester.tested.runner.clone();
    if verdict == Verdict::TimeLimit {
        runner.limits.time = runner.limits.time.min(SHORT_TIME_LIMIT);
    }
    let mut shrinker = Shrinker {
        tester: Tester::new(tester.problem, runner, tester.options),
        verdict,
        deadline: Instant::now() + tester.options.time.max(MIN_TIME),
        next_number: FIRST_NUMBER,
        rejected: Mutex::default(),
    };

    let mut smallest = original.clone();
    while let Some(smaller) =
        shrinker.reduce(&smallest.input).or_else(|| shrinker.generate_shorter(smallest.input.len()))
    {
        smallest = smaller;
    }
    if verdict != Verdict::TimeLimit || smallest.input == original.input {
        return Ok(smallest);
    }

    // The input was shrunk under the short time limit, so it is tried again under the full one. An
    // endless loop exceeds that too. A program that is merely slow does not, and needs its large
    // input.
    match tester.test(smallest.input) {
        Ok(confirmed) => Ok(confirmed.unwrap_or(original)),
        Err(StressError::InvalidInput(_) | StressError::InputTooLarge) => Ok(original),
        Err(error) => Err(error),
    }
}

impl Shrinker<'_> {
    fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    /// Returns the first reduction of `input` that still fails.
    fn reduce(&self, input: &[u8]) -> Option<Counterexample> {
        if !self.has_time() {
            return None;
        }
        let authoring = &self.tester.problem.prepared.authoring;
        let no_limit = usize::MAX;
        if let Some(shape) = &authoring.shape {
            return self.first_failure(shape.shrink_candidates(input), no_limit);
        }
        authoring.generating_validator()?;
        self.first_failure(reductions(input), no_limit)
    }

    /// Tries one round of new inputs that are shorter than `length`, and returns the first failure.
    fn generate_shorter(&mut self, length: usize) -> Option<Counterexample> {
        let sources = &self.tester.problem.sources;
        let seed = self.tester.options.seed;
        let start = self.next_number;
        // A generator program costs a run for each input, so a round takes fewer inputs from it.
        self.next_number += if sources.has_generator() {
            NEW_INPUTS_PER_ROUND as u64
        } else {
            SHAPE_INPUTS_PER_ROUND
        };
        let numbers = (start..self.next_number).take_while(|_| self.has_time());

        // The scale, which sets an input's size, climbs while inputs are short enough, and is
        // halved when one is not.
        let mut scale = 0;
        let shorter_input = |number| match self
            .tester
            .scheduled(|| sources.make(seed, InputId { number, scale }))
        {
            Ok(input) if input.len() < length => {
                scale = MAX_SCALE.min(scale + 3);
                Some(input)
            }
            _ => {
                scale /= 2;
                None
            }
        };
        self.first_failure(numbers.filter_map(shorter_input), NEW_INPUTS_PER_ROUND)
    }

    /// Tries up to `max_count` distinct candidates, and returns the earliest that gets the verdict.
    /// A candidate that cannot be judged is passed over, since there is a failure to show anyway.
    fn first_failure(
        &self,
        candidates: impl Iterator<Item = Vec<u8>> + Send,
        max_count: usize,
    ) -> Option<Counterexample> {
        let mut seen = HashSet::new();
        let hashed = candidates.map(|input| (blake3::hash(&input), input));
        let distinct = hashed.filter(|(hash, _)| seen.insert(*hash)).take(max_count);
        let untried = distinct.filter(|(hash, _)| !lock(&self.rejected).contains(hash));
        let numbered =
            untried.enumerate().map(|(index, (hash, input))| NumberedInput { index, hash, input });
        let queue = Mutex::new(numbered);

        let failures = Mutex::new(BTreeMap::new());
        self.tester.on_each_thread(|| {
            while lock(&failures).is_empty() && self.has_time() {
                let mut taken = self.take_candidates(&mut *lock(&queue));
                if taken.is_empty() {
                    break;
                }
                let inputs = taken.iter_mut().map(|it| std::mem::take(&mut it.input)).collect();
                self.tester.test_all(inputs, |position, result| {
                    let NumberedInput { index, hash, .. } = taken[position];
                    if let Ok(Some(failure)) = result
                        && failure.result.verdict == self.verdict
                    {
                        lock(&failures).insert(index, failure);
                        return ControlFlow::Break(());
                    }
                    lock(&self.rejected).insert(hash);
                    if self.has_time() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                });
            }
        });
        lock(&failures).pop_first().map(|(_, failure)| failure)
    }

    /// Takes the next candidate, or the next few if a screen makes that faster.
    fn take_candidates(
        &self,
        queue: &mut impl Iterator<Item = NumberedInput>,
    ) -> Vec<NumberedInput> {
        let max_count = if self.tester.has_screen() { MAX_CANDIDATES_AT_ONCE } else { 1 };
        let mut taken = Vec::new();
        let mut bytes = 0;
        while taken.len() < max_count
            && bytes < MAX_BYTES_AT_ONCE
            && let Some(candidate) = queue.next()
        {
            bytes += candidate.input.len();
            taken.push(candidate);
        }
        taken
    }
}
