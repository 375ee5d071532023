//! Chooses few candidates that together catch the exposed suspects and fill the gaps.
//!
//! The choice is greedy. Trying every suspect on every candidate would take too long, so each round
//! completes what is known of only the most promising candidates.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use rayon::prelude::*;

use super::pool::Pool;
use super::suspect::Suspect;
use super::vetting::{Objection, Vetting};
use crate::model::DoubtfulInput;
use crate::shape::Feature;

const PROMISING_CANDIDATES: usize = 12;
/// The choice ends after this many candidates have been refused, since the problem then needs mending.
const MAX_OBJECTIONS: usize = 30;
const MAX_DOUBTS: usize = 3;

/// A candidate, with what it is chosen for.
pub struct Choice<'a> {
    pub candidate: usize,
    pub group: &'a str,
    pub suspects: Vec<&'a Suspect<'a>>,
    pub gaps: BTreeSet<Feature>,
}

pub struct Cover<'a> {
    pool: &'a Pool,
    /// The suspects that no choice catches yet.
    uncaught: Vec<&'a Suspect<'a>>,
    filled: HashSet<&'a Feature>,
    /// The candidates that may still be chosen.
    available: Vec<usize>,
    pub choices: Vec<Choice<'a>>,
    pub doubts: Vec<DoubtfulInput>,
    /// How many mutants and gaps are left for want of room.
    pub left_over: usize,
}

/// What choosing a candidate is known to gain. The fields are compared in their order.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Gain {
    submissions: usize,
    mutants_and_gaps: usize,
}

impl<'a> Cover<'a> {
    /// Chooses candidates until every exposed submission is caught, and then for mutants and gaps while
    /// there are fewer than `max_cases`. After the deadline it chooses by what it knows.
    pub fn choose(
        pool: &'a Pool,
        suspects: Vec<&'a Suspect<'a>>,
        vetting: &Vetting<'a>,
        max_cases: usize,
        deadline: Instant,
    ) -> Self {
        let available = (0..pool.candidates.len()).collect();
        let mut cover = Self {
            pool,
            uncaught: suspects,
            filled: HashSet::new(),
            available,
            choices: Vec::new(),
            doubts: Vec::new(),
            left_over: 0,
        };
        let mut objections = 0;
        let max_objections = || if Instant::now() < deadline { MAX_OBJECTIONS } else { MAX_DOUBTS };
        while objections < max_objections()
            && let Some(best) = cover.best_candidate(deadline)
        {
            if cover.gain(best).submissions == 0 && cover.choices.len() >= max_cases {
                cover.left_over = cover.count_left_over();
                break;
            }
            cover.available.retain(|&other| other != best);
            match vetting.vet(&pool.candidates[best]) {
                Ok(group) => cover.add(best, group),
                Err(objection) => {
                    objections += 1;
                    if let Objection::Doubt(doubt) = objection {
                        cover.doubts.push(doubt);
                    }
                }
            }
        }
        cover.doubts.sort_by_key(|doubt| doubt.input.len());
        cover.doubts.truncate(MAX_DOUBTS);
        cover.drop_needless_choices();
        cover
    }

    /// Counts the mutants and the gaps that further cases would catch or fill.
    fn count_left_over(&self) -> usize {
        let is_catchable =
            |suspect: &&&Suspect| self.available.iter().any(|&index| suspect.fails_on(index));
        let gaps = self.available.iter().flat_map(|&index| &self.pool.candidates[index].gaps);
        let open: HashSet<_> = gaps.filter(|gap| !self.filled.contains(gap)).collect();
        self.uncaught.iter().filter(is_catchable).count() + open.len()
    }

    fn gain(&self, candidate: usize) -> Gain {
        let caught = || self.uncaught.iter().filter(|suspect| suspect.fails_on(candidate));
        let submissions = caught().filter(|suspect| suspect.is_submission).count();
        let gaps =
            self.pool.candidates[candidate].gaps.iter().filter(|gap| !self.filled.contains(gap));
        Gain { submissions, mutants_and_gaps: caught().count() - submissions + gaps.count() }
    }

    /// Returns the candidates that gain anything, the best first. Of two that gain alike, the smaller is better.
    fn ranking(&self) -> Vec<usize> {
        let mut ranked = self.available.clone();
        ranked.retain(|&index| self.gain(index) > Gain::default());
        ranked.sort_by_cached_key(|&index| {
            (Reverse(self.gain(index)), self.pool.candidates[index].bytes())
        });
        ranked
    }

    fn best_candidate(&self, deadline: Instant) -> Option<usize> {
        let mut promising = self.ranking();
        promising.truncate(PROMISING_CANDIDATES);
        // A run on a large input is slow, so only the first of those is looked into.
        let first_large =
            promising.iter().copied().find(|&index| self.pool.candidates[index].is_large());
        promising
            .retain(|&index| !self.pool.candidates[index].is_large() || Some(index) == first_large);
        self.uncaught.par_iter().with_max_len(1).for_each(|suspect| {
            if !suspect.exposures().is_empty() {
                suspect.try_on(self.pool, &promising, deadline);
            }
        });
        self.ranking().first().copied()
    }

    fn add(&mut self, candidate: usize, group: &'a str) {
        let suspects =
            self.uncaught.extract_if(.., |suspect| suspect.fails_on(candidate)).collect();
        let gaps =
            self.pool.candidates[candidate].gaps.iter().filter(|&gap| self.filled.insert(gap));
        self.choices.push(Choice { candidate, group, suspects, gaps: gaps.cloned().collect() });
    }

    /// Drops each choice whose work the others are known to do too, and passes that work on to them.
    fn drop_needless_choices(&mut self) {
        for position in (0..self.choices.len()).rev() {
            let choice = self.choices.remove(position);
            let catcher = |suspect: &&Suspect| {
                self.choices.iter().position(|other| suspect.fails_on(other.candidate))
            };
            let filler = |gap| {
                self.choices
                    .iter()
                    .position(|other| self.pool.candidates[other.candidate].gaps.contains(gap))
            };
            let catchers: Option<Vec<_>> = choice.suspects.iter().map(catcher).collect();
            let fillers: Option<Vec<_>> = choice.gaps.iter().map(filler).collect();
            let Some((catchers, fillers)) = catchers.zip(fillers) else {
                self.choices.insert(position, choice);
                continue;
            };
            for (suspect, other) in choice.suspects.into_iter().zip(catchers) {
                self.choices[other].suspects.push(suspect);
            }
            for (gap, other) in choice.gaps.into_iter().zip(fillers) {
                self.choices[other].gaps.insert(gap);
            }
        }
    }
}
