//! Tries a program on inputs 0, 1, 2 and so on, until it fails or the time is up.
//!
//! An input's number and its scale determine the input; see `sources`. Threads take the numbers in
//! order, several at a time where a screen makes that faster, and finish them while there is time.
//! Of the inputs that end the search, the one with the lowest number decides its result.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::StressError;
use super::sources::{InputId, MAX_SCALE};
use super::tester::{TestResult, Tester};
use crate::locking::lock;
use crate::model::SearchResult;

/// After this many numbers in a row with no new valid input, the inputs count as exhausted.
const MAX_NUMBERS_WITHOUT_PROGRESS: u64 = 20_000;
/// The problem's own cases are tried after this many numbers, since a small failure is found sooner.
const NUMBERS_BEFORE_CASES: u64 = 200;
/// Under a screen, a thread takes as many numbers as have been taken before, within this range.
const NUMBERS_AT_ONCE: (u64, u64) = (16, 512);
/// A thread tests its inputs once they are this large together, or have taken this long to make.
const MAX_BYTES_AT_ONCE: usize = 8 << 20;
const MAX_MAKING_TIME: Duration = Duration::from_millis(800);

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
    /// The inputs that the program has run on. Two threads may both have made and tried one.
    tried: HashSet<blake3::Hash>,
    /// The highest number of an input that the program has run on.
    last_tried: u64,
    /// The lowest number that gave a counterexample or an error.
    final_number: Option<u64>,
    /// The error that `final_number` gave, if it gave one.
    error: Option<StressError>,
    /// Why the latest input that was passed over could not be tried.
    last_skip_reason: String,
}

/// What is kept of an input that has been tried.
#[derive(Clone, Copy)]
struct Summary {
    hash: blake3::Hash,
    size: usize,
}

impl Summary {
    fn of(input: &[u8]) -> Self {
        Self { hash: blake3::hash(input), size: input.len() }
    }
}

/// Runs a search. A counterexample in its result has not been shrunk.
pub fn search(tester: &Tester) -> Result<SearchResult, StressError> {
    let start = Instant::now();
    let state = Mutex::new(State { max_scale: MAX_SCALE, ..State::default() });
    let deadline = start + tester.options.time;
    let search_below = |end| {
        tester.on_each_thread(|| {
            while Instant::now() < deadline {
                let ids = lock(&state).take_numbers(end, tester.has_screen());
                if ids.is_empty() {
                    break;
                }
                try_numbers(tester, &state, &ids, deadline);
            }
        });
    };
    if tester.options.tries_cases {
        search_below(NUMBERS_BEFORE_CASES);
        try_cases(tester, &mut lock(&state));
    }
    search_below(u64::MAX);

    let State { result, error, last_skip_reason, .. } = std::mem::take(&mut *lock(&state));
    if let Some(error) = error {
        return Err(error);
    }
    if result.tried == 0 {
        return Err(StressError::NoValidInput(result.refused + result.too_large, last_skip_reason));
    }
    let reference = tester.problem.reference.solution.display_name();
    Ok(SearchResult { seed: tester.options.seed, reference, time: start.elapsed(), ..result })
}

/// Runs the program on the problem's cases, from the smallest, unless the search is over.
fn try_cases(tester: &Tester, state: &mut State) {
    let mut cases = Vec::from_iter(tester.problem.prepared.spec.input_cases());
    cases.sort_by_cached_key(|case| case.input.metadata().map_or(0, |file| file.len()));
    let id = InputId { number: state.next_number, scale: MAX_SCALE };
    for case in cases {
        if state.final_number.is_some() {
            return;
        }
        match tester.problem.input_of(case) {
            Ok(input) if state.first_numbers.insert(blake3::hash(&input), 0).is_some() => {}
            Ok(input) => state.record(id, Summary::of(&input), tester.test(input)),
            Err(error) => state.record_error(id, error),
        }
    }
}

/// Makes the inputs and tries them, apart from those that a lower number gave.
fn try_numbers(tester: &Tester, state: &Mutex<State>, ids: &[InputId], deadline: Instant) {
    let is_wanted =
        |id: &InputId| Instant::now() < deadline && lock(state).is_before_end(id.number);
    let mut made = tester.problem.sources.make_all(tester.options.seed, ids);
    let mut new = Vec::new();
    let mut bytes = 0;
    let mut start = Instant::now();
    for (position, &id) in ids.iter().enumerate() {
        match tester.scheduled(|| made.next()).expect("each id gives an input") {
            Ok(input) if lock(state).record_input(blake3::hash(&input), id.number) < id.number => {}
            Ok(input) => {
                bytes += input.len();
                new.push((id, input));
            }
            Err(error) => lock(state).record_error(id, error),
        }
        let goes_on = ids.get(position + 1).is_some_and(is_wanted);
        if !goes_on || bytes > MAX_BYTES_AT_ONCE || start.elapsed() > MAX_MAKING_TIME {
            test_inputs(tester, state, std::mem::take(&mut new), is_wanted);
            bytes = 0;
            start = Instant::now();
        }
        if !goes_on {
            return;
        }
    }
}

fn test_inputs(
    tester: &Tester,
    state: &Mutex<State>,
    inputs: Vec<(InputId, Vec<u8>)>,
    is_wanted: impl Fn(&InputId) -> bool,
) {
    let (ids, inputs): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
    let summaries = Vec::from_iter(inputs.iter().map(|input| Summary::of(input)));
    tester.test_all(inputs, |index, result| {
        let is_too_large = matches!(result, Err(StressError::InputTooLarge));
        lock(state).record(ids[index], summaries[index], result);
        // After an input that is too large, the rest were made at scales that are no longer tried.
        if !is_too_large && ids.get(index + 1).is_some_and(&is_wanted) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    });
}

impl State {
    /// Hands out the next numbers below `end`. There are none if the search is over.
    fn take_numbers(&mut self, end: u64, has_screen: bool) -> Vec<InputId> {
        let first = self.next_number;
        self.result.is_exhausted |= first > self.last_tried + MAX_NUMBERS_WITHOUT_PROGRESS;
        if self.result.is_exhausted || !self.is_before_end(first) {
            return Vec::new();
        }
        let count = if has_screen { first.clamp(NUMBERS_AT_ONCE.0, NUMBERS_AT_ONCE.1) } else { 1 };
        self.next_number = end.min(first + count);
        let ids = (first..self.next_number).map(InputId::numbered);
        ids.map(|id| InputId { scale: id.scale.min(self.max_scale), ..id }).collect()
    }

    fn record(&mut self, id: InputId, Summary { hash, size }: Summary, result: TestResult) {
        let failure = match result {
            Ok(failure) => failure,
            Err(error) => return self.record_error(id, error),
        };
        self.result.tried += u64::from(self.tried.insert(hash));
        self.result.largest_size = self.result.largest_size.max(size);
        self.last_tried = self.last_tried.max(id.number);
        if failure.is_some() && self.is_before_end(id.number) {
            self.final_number = Some(id.number);
            self.result.counterexample = failure;
            self.error = None;
        }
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
    fn record_error(&mut self, InputId { number, scale }: InputId, error: StressError) {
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
