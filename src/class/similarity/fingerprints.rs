//! Hashes the short runs of a submission's normalized tokens (see `normalize`). A run is a few
//! consecutive tokens. Two submissions are similar if they share many of these fingerprints.
//!
//! A hash records which names within its run are the same name, but not what they are called.

use super::normalize::{NormalToken, mix_hash};

/// Short runs still match if a copier edits every second line of code, and long runs seldom match
/// by chance.
const RUN_LENGTHS: [usize; 2] = [5, 10];
/// Winnowing keeps, of every this many consecutive runs, the one with the smallest hash.
const WINNOW_WINDOW: usize = 2;

/// The hash of one run of tokens. Fingerprints are ordered by hash first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub hash: u64,
    /// The index of the run's first token.
    pub start: usize,
    pub length: usize,
}

/// Returns the fingerprints that winnowing keeps, sorted. Two submissions that share
/// `WINNOW_WINDOW` consecutive runs are sure to share a kept fingerprint.
pub fn winnowed(tokens: &[NormalToken]) -> Vec<Fingerprint> {
    let mut kept = Vec::new();
    for sequence in fingerprint_sequences(tokens) {
        for window in sequence.windows(sequence.len().clamp(1, WINNOW_WINDOW)) {
            kept.extend(window.iter().min());
        }
    }
    kept.sort_unstable();
    kept.dedup();
    kept
}

/// Returns the fingerprints of all runs: one sequence of consecutive runs for each section of the
/// code (roughly, each function) and each run length.
pub fn fingerprint_sequences(tokens: &[NormalToken]) -> Vec<Vec<Fingerprint>> {
    let mut sequences = Vec::new();
    let mut section_start = 0;
    for section in tokens.chunk_by(|a, b| a.section == b.section) {
        for length in RUN_LENGTHS {
            let runs = section.windows(length).zip(section_start..);
            let sequence = runs.map(|(run, start)| Fingerprint { hash: hash(run), start, length });
            sequences.push(sequence.collect());
        }
        section_start += section.len();
    }
    sequences
}

fn hash(run: &[NormalToken]) -> u64 {
    let mut hash = run.len() as u64;
    for (index, token) in run.iter().enumerate() {
        // A name that last occurred before the run counts as new, so the hash is the run's alone.
        let distance = if token.repeat_distance <= index { token.repeat_distance } else { 0 };
        hash = mix_hash(mix_hash(hash, token.shape), distance as u64);
    }
    hash
}
