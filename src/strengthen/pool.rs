//! The *pool* holds valid inputs with their answers. Suspects are tried on it, and the proposed cases
//! are chosen from it.
//!
//! Many more inputs are made than it keeps: some of each size, and those that fill a gap.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::time::Instant;

use rayon::prelude::*;

use super::gaps::Gaps;
use crate::runner::{Batch, Screen};
use crate::shape::Feature;
use crate::stress::{InputId, StressError, StressProblem};

const MAX_NUMBERS: u64 = 4000;
const NUMBERS_AT_ONCE: u64 = 48;
/// The most bytes of a small and of a medium input, with its answer.
const SIZE_LIMITS: [usize; 2] = [256, 8 << 10];
/// How many small, medium and large inputs are kept for no other reason.
const ROOM: [usize; 3] = [500, 150, 60];
/// How many inputs are kept for each gap.
const INPUTS_PER_GAP: usize = 8;
/// Once the pool is this large, it takes only small inputs.
const MAX_BYTES: usize = 256 << 20;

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
    gap_counts: HashMap<Feature, usize>,
    size_counts: [usize; 3],
    bytes: usize,
}

impl Candidate {
    pub fn size(&self) -> usize {
        self.input.len() + self.answer.len()
    }

    /// Returns 0 for a small input, 1 for a medium one and 2 for a large one.
    pub fn size_class(&self) -> usize {
        SIZE_LIMITS.partition_point(|&limit| limit < self.size())
    }

    pub fn is_large(&self) -> bool {
        self.size_class() == SIZE_LIMITS.len()
    }
}

impl Pool {
    /// Fills a pool on the current rayon pool.
    pub fn gather<'a>(
        problem: &'a StressProblem<'a>,
        gaps: &mut Gaps,
        seed: u64,
        deadline: Instant,
    ) -> Result<Self, StressError> {
        let screen = problem.reference_screen();
        let mut seen = HashSet::new();
        for case in problem.prepared.spec.input_cases() {
            seen.insert(blake3::hash(problem.input_of(case)?.trim_ascii_end()));
        }
        let mut pool = Self::default();
        let mut refusal = None;
        let firsts = Vec::from_iter((0..MAX_NUMBERS).step_by(NUMBERS_AT_ONCE as usize));
        for round in firsts.chunks(rayon::current_num_threads()) {
            let maker =
                Maker { problem, gaps, screen: screen.as_ref(), seen: &seen, seed, deadline };
            let made: Vec<_> =
                round.par_iter().flat_map_iter(|&first| maker.make_from(first)).collect();
            for candidate in made {
                match candidate {
                    Ok(new) if seen.insert(blake3::hash(new.input.trim_ascii_end())) => {
                        pool.offer(new, gaps)
                    }
                    Ok(_) => {}
                    Err(error @ (StressError::InvalidInput(_) | StressError::InputTooLarge)) => {
                        refusal = Some(error)
                    }
                    Err(error) => return Err(error),
                }
            }
            if Instant::now() > deadline {
                break;
            }
        }
        if pool.candidates.is_empty()
            && let Some(refusal) = refusal
        {
            return Err(StressError::NoValidInput(MAX_NUMBERS, refusal.to_string()));
        }
        for candidate in &mut pool.candidates {
            candidate.gaps.extend(gaps.of_answer(&candidate.answer));
        }
        Ok(pool)
    }

    fn offer(&mut self, candidate: Candidate, gaps: &mut Gaps) {
        self.made_count += 1;
        let class = candidate.size_class();
        let mut is_wanted =
            gaps.note_answer(&candidate.answer) || self.size_counts[class] < ROOM[class];
        for gap in candidate.gaps.iter().cloned().chain(gaps.of_answer(&candidate.answer)) {
            let count = self.gap_counts.entry(gap).or_default();
            *count += 1;
            is_wanted |= *count <= INPUTS_PER_GAP;
        }
        if is_wanted && (self.bytes < MAX_BYTES || class == 0) {
            self.size_counts[class] += 1;
            self.bytes += candidate.size();
            self.candidates.push(candidate);
        }
    }

    /// Returns the indices of the candidates in the order in which to try them. One for each gap comes
    /// first. The sizes then take turns, in proportion to their numbers.
    pub fn order(&self) -> Vec<usize> {
        let mut filled = HashSet::new();
        let mut positions = [0; 3];
        let mut ranked = Vec::new();
        for (index, candidate) in self.candidates.iter().enumerate() {
            let class = candidate.size_class();
            positions[class] += 1;
            let new_gaps = candidate.gaps.iter().filter(|&gap| filled.insert(gap)).count();
            let share = 1000 * positions[class] / self.size_counts[class];
            ranked.push((if new_gaps > 0 { class } else { positions.len() + share }, index));
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, index)| index).collect()
    }
}

struct Maker<'a> {
    problem: &'a StressProblem<'a>,
    gaps: &'a Gaps<'a>,
    screen: Option<&'a Screen<'a>>,
    /// The hashes of the inputs that are of no more use.
    seen: &'a HashSet<blake3::Hash>,
    seed: u64,
    deadline: Instant,
}

impl Maker<'_> {
    /// Makes and answers the inputs with [`NUMBERS_AT_ONCE`] numbers. The first numbers give small
    /// inputs, and are finished whatever the time.
    fn make_from(&self, first: u64) -> Vec<Result<Candidate, StressError>> {
        let Self { problem, .. } = self;
        let has_time = || first == 0 || Instant::now() < self.deadline;
        let ids = Vec::from_iter((first..first + NUMBERS_AT_ONCE).map(InputId::numbered));
        let mut results = Vec::new();
        let mut inputs = Vec::new();
        let mut own_hashes = HashSet::new();
        for made in problem.sources.make_all(self.seed, &ids).take_while(|_| has_time()) {
            let hash = made.as_ref().ok().map(|input| blake3::hash(input.trim_ascii_end()));
            if hash.is_none_or(|hash| !self.seen.contains(&hash) && own_hashes.insert(hash)) {
                match made.and_then(|input| problem.validate(input)) {
                    Ok(input) => inputs.push(input),
                    Err(error) => results.push(Err(error)),
                }
            }
        }

        let mut answers =
            Batch::of_inputs(self.screen, inputs.iter().map(|input| input.bytes.as_slice()));
        for (index, input) in inputs.iter().enumerate().take_while(|_| has_time()) {
            let answer = answers.take_output(index).map_or_else(|| problem.answer(input), Ok);
            let gaps = self.gaps.of_input(&input.bytes);
            results.push(answer.map(|answer| Candidate {
                input: input.bytes.clone(),
                answer,
                gaps,
            }));
        }
        results
    }
}
