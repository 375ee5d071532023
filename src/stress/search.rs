//! Tries a program on inputs 0, 1, 2 and so on, until it fails or the time is up.
//!
//! An input's number and its scale (its size, from 0 to [`MAX_SCALE`]) determine the input; see
//! `tester`. Threads take the numbers in order and finish every number that they take. Of the
//! inputs that end the search, the one with the lowest number decides its result.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use super::StressError;
use super::tester::{MAX_SCALE, Tester};
use crate::locking::lock;
use crate::model::SearchResult;

/// After this many numbers in a row with no new valid input, the inputs count as exhausted.
const MAX_NUMBERS_WITHOUT_PROGRESS: u64 = 20_000;

/// What the threads of one search share.
#[derive(Default)]
struct State {
    result: SearchResult,
    next_number: u64,
    /// The largest scale that is still tried. It is lowered whenever an input is too large for the
    /// reference.
    max_scale: u8,
    /// The lowest number that has given each input.
    first_numbers: HashMap<blake3::Hash, u64>,
    /// The highest number of an input that the program has run on.
    last_tried: u64,
    /// The lowest number that gave a counterexample or an error.
    final_number: Option<u64>,
    /// The error that `final_number` gave, if it gave one.
    error: Option<StressError>,
    /// Why the latest input that was passed over could not be tried.
    last_skip_reason: String,
}

/// Runs a search. A counterexample in its result has not been shrunk.
pub fn search(tester: &Tester) -> Result<SearchResult, StressError> {
    let start = Instant::now();
    let state = Mutex::new(State { max_scale: MAX_SCALE, ..State::default() });
    tester.on_each_thread(|| {
        while start.elapsed() < tester.options.time {
            let Some(number) = lock(&state).take_number() else { break };
            let scale = scale_of(number).min(lock(&state).max_scale);
            if let Err(error) = try_number(tester, &state, number, scale) {
                lock(&state).record_error(number, scale, error);
            }
        }
    });

    let State { result, error, last_skip_reason, .. } = std::mem::take(&mut *lock(&state));
    if let Some(error) = error {
        return Err(error);
    }
    if result.tried == 0 {
        return Err(StressError::NoValidInput(result.refused + result.too_large, last_skip_reason));
    }
    Ok(SearchResult { seed: tester.options.seed, time: start.elapsed(), ..result })
}

/// Runs the program on one input and records the result, unless a lower number gave that input.
fn try_number(
    tester: &Tester,
    state: &Mutex<State>,
    number: u64,
    scale: u8,
) -> Result<(), StressError> {
    let input = tester.input(number, scale)?;
    let hash = blake3::hash(&input);
    let first_number = lock(state).record_input(hash, number);
    if first_number < number {
        return Ok(());
    }
    let size = input.len();
    let failure = tester.test(input)?;

    let mut state = lock(state);
    state.result.tried += 1;
    state.result.largest_size = state.result.largest_size.max(size);
    state.last_tried = state.last_tried.max(number);
    if failure.is_some() && state.is_before_end(number) {
        state.final_number = Some(number);
        state.result.counterexample = failure;
        state.error = None;
    }
    Ok(())
}

impl State {
    /// Hands out the next number, unless the search is over.
    fn take_number(&mut self) -> Option<u64> {
        let number = self.next_number;
        self.next_number += 1;
        self.result.is_exhausted |= number > self.last_tried + MAX_NUMBERS_WITHOUT_PROGRESS;
        (!self.result.is_exhausted && self.is_before_end(number)).then_some(number)
    }

    /// Whether `number` is lower than every number that has given a counterexample or an error.
    fn is_before_end(&self, number: u64) -> bool {
        self.final_number.is_none_or(|end| number < end)
    }

    /// Records that `number` gave the input with this hash, and returns the lowest number that has
    /// given it.
    fn record_input(&mut self, hash: blake3::Hash, number: u64) -> u64 {
        let first = self.first_numbers.entry(hash).or_insert(number);
        *first = number.min(*first);
        *first
    }

    /// Counts an input that had to be passed over. Any other error ends the search.
    fn record_error(&mut self, number: u64, scale: u8, error: StressError) {
        match error {
            StressError::InvalidInput(reason) => {
                self.result.refused += 1;
                self.last_skip_reason = reason;
            }
            StressError::InputTooLarge => {
                self.result.too_large += 1;
                self.last_skip_reason = error.to_string();
                self.max_scale = self.max_scale.min(scale - scale / 4);
            }
            _ if self.is_before_end(number) => {
                self.final_number = Some(number);
                self.error = Some(error);
            }
            _ => {}
        }
    }
}

/// Chooses the scale of an input. Scales grow over the first hundred inputs. After that most are
/// small, because small inputs are quick and find most bugs, and one in twelve is the largest.
fn scale_of(number: u64) -> u8 {
    let max = number.saturating_add(12).min(MAX_SCALE.into());
    if number % 12 == 11 {
        return max as u8;
    }
    // Steps of the golden ratio spread evenly over any run of numbers. The mean of such a fraction
    // and its square favours small scales.
    let per_mille = number.wrapping_mul(618) % 1000;
    (max * (per_mille + per_mille * per_mille / 1000) / 2000) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_start_small_stay_mostly_so_and_reach_the_bounds() {
        assert!((0..8).all(|number| scale_of(number) < 20));
        assert!((0..100).any(|number| scale_of(number) == MAX_SCALE));
        assert!((100..1100).filter(|&number| scale_of(number) < 50).count() > 500);
    }
}
