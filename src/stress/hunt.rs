//! Tries inputs in order of number until one fails or the time is up.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use super::inputs::{FULL, scale_of};
use super::target::Probe;
use super::{Attack, Pace, StressError};
use crate::locking::lock;
use crate::model::SearchResult;

/// After this many numbers in a row with nothing new to try, there is taken to be nothing left.
const MOST_IDLE: u64 = 20_000;

#[derive(Default)]
struct Tally {
    search: SearchResult,
    /// The lowest number under which each input has come up.
    seen: HashMap<blake3::Hash, u64>,
    last_tried: u64,
    /// The lowest number that ended the search, and how.
    end: Option<(u64, Option<StressError>)>,
    last_refusal: String,
}

impl Attack<'_> {
    /// Runs `work` on each thread that the search may use.
    pub(super) fn on_all_threads(&self, work: impl Fn() + Sync) {
        let width = if self.plan.pace == Pace::Wide { self.target.engine.width() } else { 1 };
        std::thread::scope(|scope| {
            (1..width).for_each(|_| drop(scope.spawn(&work)));
            work();
        });
    }

    pub(super) fn hunt(&self) -> Result<SearchResult, StressError> {
        let (start, next, tally) =
            (Instant::now(), AtomicU64::new(0), Mutex::new(Tally::default()));
        // Lowered to what the reference can answer in time.
        let ceiling = AtomicU8::new(FULL);
        let is_over = |number: u64| {
            let mut tally = lock(&tally);
            tally.search.is_exhausted |= number > tally.last_tried + MOST_IDLE;
            tally.search.is_exhausted || tally.end.as_ref().is_some_and(|(end, _)| *end < number)
        };
        self.on_all_threads(|| {
            while start.elapsed() < self.plan.time {
                let number = next.fetch_add(1, Relaxed);
                if is_over(number) {
                    break;
                }
                let scale = scale_of(number).min(ceiling.load(Relaxed));
                let outcome = self.try_number(number, scale, &tally);
                if let Ok(Some((Probe::TooLarge, _))) = outcome {
                    ceiling.fetch_min(scale - scale / 4, Relaxed);
                }
                lock(&tally).add(number, outcome);
            }
        });
        let Tally { search, end, last_refusal, .. } =
            tally.into_inner().unwrap_or_else(PoisonError::into_inner);
        match end {
            Some((_, Some(error))) => Err(error),
            _ if search.tried == 0 => {
                Err(StressError::Barren(search.refused + search.too_large, last_refusal))
            }
            _ => Ok(SearchResult { seed: self.plan.seed, time: start.elapsed(), ..search }),
        }
    }

    /// With the input's size. Nothing for an input that has come up before.
    fn try_number(
        &self,
        number: u64,
        scale: u8,
        tally: &Mutex<Tally>,
    ) -> Result<Option<(Probe, usize)>, StressError> {
        let input = match self.input(number, scale)? {
            Ok(input) => input,
            Err(why) => return Ok(Some((Probe::Refused(why), 0))),
        };
        let (hash, size) = (blake3::hash(&input), input.len());
        let first = *lock(tally)
            .seen
            .entry(hash)
            .and_modify(|first| *first = number.min(*first))
            .or_insert(number);
        if first < number {
            return Ok(None);
        }
        Ok(Some((self.probe(&self.exam, input)?, size)))
    }
}

impl Tally {
    fn add(&mut self, number: u64, outcome: Result<Option<(Probe, usize)>, StressError>) {
        let is_first = self.end.as_ref().is_none_or(|(end, _)| number < *end);
        match outcome {
            Ok(None) => {}
            Ok(Some((Probe::Refused(why), _))) => {
                (self.search.refused, self.last_refusal) = (self.search.refused + 1, why)
            }
            Ok(Some((Probe::TooLarge, _))) => {
                self.search.too_large += 1;
                self.last_refusal = "the reference exceeds the time or memory limit".to_owned();
            }
            Ok(Some((probe, size))) => {
                self.search.tried += 1;
                self.search.largest = self.search.largest.max(size);
                self.last_tried = self.last_tried.max(number);
                if let (Probe::Failed(found), true) = (probe, is_first) {
                    (self.search.counterexample, self.end) = (Some(*found), Some((number, None)));
                }
            }
            Err(error) if is_first => self.end = Some((number, Some(error))),
            Err(_) => {}
        }
    }
}
