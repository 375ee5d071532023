//! The *pool* holds valid inputs with their answers. Suspects are tried on it, and the proposed cases
//! are chosen from it.
//!
//! Many more inputs are made than it keeps: some of each size, and those that fill a gap.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::Instant;

use rayon::prelude::*;

use super::gaps::Gaps;
use crate::runner::{Batch, Screen};
use crate::shape::Feature;
use crate::stress::{InputId, MAX_SCALE, StressError, StressProblem, ValidInput};

/// From this number on, inputs come in all sizes.
const FIRST_NUMBER: u64 = 100;
const MAX_NUMBERS: u64 = 4000;
const NUMBERS_AT_ONCE: u64 = 48;
/// Fewer numbers than this are too few to find the gaps.
const MIN_NUMBERS: u64 = 300;
/// How many inputs are kept for each gap.
const INPUTS_PER_GAP: usize = 8;
/// Once the pool is this large, it takes only small inputs.
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Size {
    Small,
    Medium,
    Large,
}

pub struct Candidate {
    pub input: Vec<u8>,
    /// It may come from a screened run.
    pub answer: Vec<u8>,
    pub gaps: BTreeSet<Feature>,
}

#[derive(Default)]
pub struct Pool {
    pub candidates: Vec<Candidate>,
    /// How many different valid inputs were made.
    pub made_count: usize,
    /// Whether the time sufficed for only a few inputs.
    pub has_few_inputs: bool,
    gap_counts: HashMap<Feature, usize>,
    size_counts: HashMap<Size, usize>,
    bytes: usize,
}

/// When to stop making inputs.
#[derive(Clone, Copy)]
pub struct Deadlines {
    pub usual: Instant,
    /// This holds until [`MIN_NUMBERS`] have been tried.
    pub latest: Instant,
}

impl Size {
    /// `bytes` are those of an input and its answer together.
    pub fn of(bytes: usize) -> Self {
        match bytes {
            ..=256 => Self::Small,
            257..=8192 => Self::Medium,
            _ => Self::Large,
        }
    }

    /// Returns how many inputs of this size are kept for no other reason.
    fn room(self) -> usize {
        match self {
            Self::Small => 500,
            Self::Medium => 150,
            Self::Large => 60,
        }
    }
}

impl Candidate {
    pub fn bytes(&self) -> usize {
        self.input.len() + self.answer.len()
    }

    pub fn size(&self) -> Size {
        Size::of(self.bytes())
    }

    pub fn is_large(&self) -> bool {
        self.size() == Size::Large
    }
}

impl Pool {
    /// Fills a pool on the current rayon pool.
    pub fn gather<'a>(
        problem: &'a StressProblem<'a>,
        gaps: &mut Gaps,
        seed: u64,
        deadlines: Deadlines,
    ) -> Result<Self, StressError> {
        let screen = problem.reference_screen();
        let max_scale = &AtomicU8::new(MAX_SCALE);
        let mut seen = HashSet::new();
        for case in problem.prepared.spec.input_cases() {
            seen.insert(hash_of(&problem.input_of(case)?));
        }
        let mut pool = Self::default();
        let mut refusals = Vec::new();
        let firsts = Vec::from_iter((0..MAX_NUMBERS).step_by(NUMBERS_AT_ONCE as usize));
        for round in firsts.chunks(rayon::current_num_threads()) {
            let is_early = round[0] < MIN_NUMBERS;
            let deadline = if is_early { deadlines.latest } else { deadlines.usual };
            if round[0] > 0 && Instant::now() > deadline {
                pool.has_few_inputs = is_early;
                break;
            }
            let maker = Maker {
                problem,
                gaps,
                screen: screen.as_ref(),
                seen: &seen,
                seed,
                max_scale,
                deadline,
            };
            let made: Vec<_> = round
                .par_iter()
                .flat_map_iter(|first| maker.make_from(FIRST_NUMBER + first))
                .collect();
            for candidate in made {
                match candidate {
                    Ok(new) if seen.insert(hash_of(&new.input)) => pool.offer(new, gaps),
                    Ok(_) => {}
                    Err(error @ (StressError::InvalidInput(_) | StressError::InputTooLarge)) => {
                        refusals.push(error)
                    }
                    Err(error) => return Err(error),
                }
            }
        }
        if let ([], [.., last]) = (&pool.candidates[..], &refusals[..]) {
            return Err(StressError::NoValidInput(refusals.len() as u64, last.to_string()));
        }
        for candidate in &mut pool.candidates {
            candidate.gaps.extend(gaps.of_answer(&candidate.answer));
        }
        Ok(pool)
    }

    fn offer(&mut self, candidate: Candidate, gaps: &mut Gaps) {
        self.made_count += 1;
        let size = candidate.size();
        let size_count = self.size_counts.entry(size).or_default();
        let mut is_wanted = gaps.note_answer(&candidate.answer) || *size_count < size.room();
        for gap in candidate.gaps.iter().cloned().chain(gaps.of_answer(&candidate.answer)) {
            let count = self.gap_counts.entry(gap).or_default();
            *count += 1;
            is_wanted |= *count <= INPUTS_PER_GAP;
        }
        if is_wanted && (self.bytes < MAX_BYTES || size == Size::Small) {
            *size_count += 1;
            self.bytes += candidate.bytes();
            self.candidates.push(candidate);
        }
    }

    /// Returns the indices of the candidates in the order in which to try them. One for each gap comes
    /// first, from small to large. The others follow with their sizes mixed, as they were made.
    pub fn order(&self) -> Vec<usize> {
        let mut filled = HashSet::new();
        let mut for_gaps = Vec::new();
        let mut others = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            let filled_before = filled.len();
            filled.extend(&candidate.gaps);
            if filled.len() > filled_before {
                for_gaps.push(index);
            } else {
                others.push(index);
            }
        }
        for_gaps.sort_by_key(|&index| self.candidates[index].size());
        [for_gaps, others].concat()
    }
}

fn hash_of(input: &[u8]) -> blake3::Hash {
    blake3::hash(input.trim_ascii_end())
}

struct Maker<'a> {
    problem: &'a StressProblem<'a>,
    gaps: &'a Gaps<'a>,
    screen: Option<&'a Screen<'a>>,
    /// The hashes of the inputs that are of no more use.
    seen: &'a HashSet<blake3::Hash>,
    seed: u64,
    /// It is lowered whenever an input is too large for the reference.
    max_scale: &'a AtomicU8,
    deadline: Instant,
}

impl Maker<'_> {
    /// Makes and answers the inputs with [`NUMBERS_AT_ONCE`] numbers.
    fn make_from(&self, first: u64) -> Vec<Result<Candidate, StressError>> {
        let max_scale = self.max_scale.load(Relaxed);
        let ids = (first..first + NUMBERS_AT_ONCE).map(InputId::numbered);
        let ids = Vec::from_iter(ids.map(|id| InputId { scale: id.scale.min(max_scale), ..id }));
        // Half of the time is kept for the answers.
        let halfway = Instant::now() + self.deadline.saturating_duration_since(Instant::now()) / 2;

        let mut results = Vec::new();
        let mut inputs = Vec::new();
        let mut own_hashes = HashSet::new();
        for (id, made) in ids.iter().zip(self.problem.sources.make_all(self.seed, &ids)) {
            let hash = made.as_deref().ok().map(hash_of);
            if hash.is_some_and(|hash| self.seen.contains(&hash) || !own_hashes.insert(hash)) {
                continue;
            }
            match made.and_then(|input| self.problem.validate(input)) {
                Ok(input) => inputs.push((id.scale, input)),
                Err(error) => results.push(Err(error)),
            }
            if Instant::now() > halfway && !inputs.is_empty() {
                break;
            }
        }
        results.extend(self.answer_all(&inputs));
        results
    }

    /// Each input comes with its scale.
    fn answer_all(&self, inputs: &[(u8, ValidInput)]) -> Vec<Result<Candidate, StressError>> {
        let mut screened =
            Batch::of_inputs(self.screen, inputs.iter().map(|(_, input)| &*input.bytes));
        // The first screened answer is compared with an ordinary one, and the rest are used if they agree.
        let mut is_screen_true = None;
        let mut results = Vec::new();
        for (index, (scale, input)) in inputs.iter().enumerate() {
            if *scale > self.max_scale.load(Relaxed) {
                continue;
            }
            let answer = match (screened.take_output(index), is_screen_true) {
                (Some(answer), Some(true)) => Ok(answer),
                (Some(screened), None) => {
                    let answer = self.problem.answer(input);
                    is_screen_true = Some(answer.as_ref().is_ok_and(|answer| *answer == screened));
                    answer
                }
                _ => self.problem.answer(input),
            };
            if matches!(answer, Err(StressError::InputTooLarge)) {
                self.max_scale.fetch_min(scale - scale / 4, Relaxed);
            }
            let gaps = self.gaps.of_input(&input.bytes);
            results.push(answer.map(|answer| Candidate {
                input: input.bytes.clone(),
                answer,
                gaps,
            }));
            if Instant::now() > self.deadline {
                break;
            }
        }
        results
    }
}
