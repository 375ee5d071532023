//! Measures how much each two submissions share, where a rare fingerprint weighs more than one that
//! much of the class has. A fingerprint is the hash of a short run of tokens (see `fingerprints`),
//! and its holders are the submissions that have it.
//!
//! Sums are taken in a fixed order, so the result does not depend on threads.

use std::collections::HashSet;

use rayon::prelude::*;

use super::fingerprints::{Fingerprint, fingerprint_sequences, winnowed};
use super::normalize::{NormalToken, normalize};
use crate::model::Source;

/// A fingerprint that more submissions than this have is ignored, which bounds the work for each
/// fingerprint.
const MAX_HOLDERS: usize = 150;
/// A submission counts as having at least this weight, so that a tiny one cannot score high.
const MIN_WEIGHT: f64 = 50.0;
/// The most pairs that are kept with one submission as their first. It bounds the memory that a
/// class of look-alikes takes.
const MAX_PAIRS_PER_SUBMISSION: usize = 200;

/// A submission, ready to be compared.
pub struct Profile {
    pub(super) tokens: Vec<NormalToken>,
    /// The winnowed fingerprints that the starter code does not have, sorted by hash.
    pub(super) fingerprints: Vec<Fingerprint>,
}

/// The hash of every fingerprint of the code that the class was given.
#[derive(Default)]
pub struct StarterCode(HashSet<u64>);

/// How similar two submissions are.
pub struct Score {
    /// The indices of the two profiles, the smaller first.
    pub pair: [usize; 2],
    /// A value from 0 to 1.
    pub similarity: f64,
}

impl StarterCode {
    pub fn new(sources: &[Source]) -> Self {
        // Each source is normalized alone, since a student may use any one without the others.
        let sequences =
            sources.chunks(1).flat_map(|source| fingerprint_sequences(&normalize(source)));
        Self(sequences.flatten().map(|fingerprint| fingerprint.hash).collect())
    }
}

impl Profile {
    pub fn new(sources: &[Source], starter: &StarterCode) -> Self {
        let tokens = normalize(sources);
        let mut fingerprints = winnowed(&tokens);
        fingerprints.retain(|fingerprint| !starter.0.contains(&fingerprint.hash));
        Self { tokens, fingerprints }
    }
}

/// Returns the pairs whose similarity is above `threshold`. A submission's weight is the sum of its
/// fingerprints' weights. A pair's similarity is the share of the lighter one's weight that the
/// other has too, so that padding a copy does not dilute it.
pub fn score_pairs(profiles: &[Profile], threshold: f64) -> Vec<Score> {
    let count = profiles.len();

    // Sorting brings together the holders of each hash, in the order of their indices.
    let mut holdings = Vec::new();
    for (holder, profile) in profiles.iter().enumerate() {
        holdings.extend(profile.fingerprints.iter().map(|fingerprint| (fingerprint.hash, holder)));
    }
    holdings.par_sort_unstable();
    holdings.dedup();

    // Each submission gets its weight, and for each of its hashes the later submissions with it.
    let mut weights = vec![0.0; count];
    let mut shared_hashes = vec![Vec::new(); count];
    for holders in holdings.chunk_by(|(a, _), (b, _)| a == b) {
        if holders.len() > MAX_HOLDERS {
            continue;
        }
        let weight = rarity(holders.len(), count);
        for (position, &(_, holder)) in holders.iter().enumerate() {
            weights[holder] += weight;
            let later_holders = &holders[position + 1..];
            if !later_holders.is_empty() {
                shared_hashes[holder].push((weight, later_holders));
            }
        }
    }

    let pairs_starting_with = |first: usize| {
        let mut shared_weights = vec![0.0; count];
        for &(weight, later_holders) in &shared_hashes[first] {
            for &(_, second) in later_holders {
                shared_weights[second] += weight;
            }
        }

        let mut pairs = Vec::new();
        for second in first + 1..count {
            let lighter_weight = f64::min(weights[first], weights[second]).max(MIN_WEIGHT);
            let similarity = shared_weights[second] / lighter_weight;
            if similarity > threshold {
                pairs.push(Score { pair: [first, second], similarity });
            }
        }
        pairs.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
        pairs.truncate(MAX_PAIRS_PER_SUBMISSION);
        pairs
    };
    (0..count).into_par_iter().flat_map_iter(pairs_starting_with).collect()
}

/// Returns a fingerprint's weight: 1 if at most two submissions have it, falling to nearly 0 if all
/// of them do.
fn rarity(holder_count: usize, submission_count: usize) -> f64 {
    let size = submission_count as f64 + 2.0;
    (size / holder_count.max(2) as f64).ln() / (size / 2.0).ln()
}
