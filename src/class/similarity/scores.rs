//! How much each two submissions of one problem and language share, weighed by rarity. Sums are
//! taken in a fixed order, so the result does not depend on threads.

use std::collections::HashSet;

use rayon::prelude::*;

use super::fingerprints::{self, Fingerprint};
use super::outline::{Mark, outline};
use crate::model::Source;

/// What more submissions than this share is ignored. That keeps the work linear in the class.
const MAX_SHARERS: usize = 150;
/// A submission counts as having at least this weight, so that a tiny one cannot score high.
const MIN_WEIGHT: f64 = 50.0;
/// For each submission, which bounds the memory that a class of look-alikes takes.
const MAX_PARTNERS: usize = 200;

/// A submission, ready to be compared.
pub struct Profile {
    pub(super) marks: Vec<Mark>,
    /// Sorted by hash, without those of starter code.
    pub(super) fingerprints: Vec<Fingerprint>,
}

/// Every fingerprint of the code that the class was given.
#[derive(Default)]
pub struct Starter(HashSet<u64>);

/// Two profiles by index, the lesser first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    pub pair: [usize; 2],
    pub similarity: f64,
}

impl Starter {
    pub fn new(sources: &[Source]) -> Self {
        let prints = sources.chunks(1).flat_map(|source| fingerprints::all(&outline(source)));
        Self(prints.map(|print| print.hash).collect())
    }
}

impl Profile {
    pub fn new(sources: &[Source], starter: &Starter) -> Self {
        let marks = outline(sources);
        let mut fingerprints = fingerprints::winnowed(&marks);
        fingerprints.retain(|print| !starter.0.contains(&print.hash));
        Self { marks, fingerprints }
    }
}

/// The pairs above `floor`. A pair's similarity is the share of the lighter one's weight that the
/// other has too, so that padding a copy does not dilute it.
pub fn scores(profiles: &[Profile], floor: f64) -> Vec<Score> {
    let mut index: Vec<_> = (profiles.iter().enumerate())
        .flat_map(|(owner, profile)| profile.fingerprints.iter().map(move |p| (p.hash, owner)))
        .collect();
    index.par_sort_unstable();
    index.dedup();

    let mut totals = vec![0.0; profiles.len()];
    let mut later_sharers = vec![Vec::new(); profiles.len()];
    for sharers in index.chunk_by(|a, b| a.0 == b.0).filter(|all| all.len() <= MAX_SHARERS) {
        let weight = rarity(sharers.len(), profiles.len());
        for (place, &(_, owner)) in sharers.iter().enumerate() {
            totals[owner] += weight;
            if place + 1 < sharers.len() {
                later_sharers[owner].push((weight, &sharers[place + 1..]));
            }
        }
    }

    let rows = later_sharers.par_iter().enumerate().flat_map_iter(|(first, lists)| {
        let mut shared = vec![0.0; profiles.len()];
        for (weight, sharers) in lists {
            sharers.iter().for_each(|&(_, second)| shared[second] += weight);
        }
        let mut row: Vec<_> = (first + 1..profiles.len())
            .map(|second| {
                let whole = f64::min(totals[first], totals[second]).max(MIN_WEIGHT);
                Score { pair: [first, second], similarity: shared[second] / whole }
            })
            .filter(|score| score.similarity > floor)
            .collect();
        row.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        row.into_iter().take(MAX_PARTNERS)
    });
    rows.collect()
}

/// 1 for what at most two submissions have, falling to nearly 0 for what all of a class has.
fn rarity(sharers: usize, class: usize) -> f64 {
    let class = class as f64 + 2.0;
    (class / sharers.max(2) as f64).ln() / (class / 2.0).ln()
}
