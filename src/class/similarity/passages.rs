//! Finds the lines that two similar submissions share, for a report to show side by side.
//!
//! Shared fingerprints (hashes of short runs of tokens; see `fingerprints`) that follow each other
//! in both submissions are joined into stretches of tokens. No token is shown in more than one
//! passage. Each array of two has the first submission's value first.

use std::cmp::Reverse;

use super::fingerprints::{Aspect, Fingerprint, fingerprints};
use super::lexemes::code_lexemes;
use super::normalize::{NormalToken, normalize};
use super::scores::StarterCode;
use crate::model::{Passage, Source};

const MAX_PASSAGES: usize = 40;
/// Only this many occurrences of a fingerprint are tried, since code can repeat a fingerprint any
/// number of times.
const MAX_OCCURRENCES: usize = 8;
/// Two stretches are joined if at most this many tokens lie between them.
const MAX_GAP: usize = 6;
/// A passage of fewer tokens is only noise, and is shown only if there is no other.
const MIN_LENGTH: usize = 8;

/// A submission's tokens, and where each run of them lies.
pub struct Runs {
    tokens: Vec<NormalToken>,
    /// The fingerprints of its structure that the starter code does not have, sorted by hash.
    fingerprints: Vec<Fingerprint>,
}

impl Runs {
    pub fn new(sources: &[Source], starter: &StarterCode) -> Self {
        let tokens = normalize(&Vec::from_iter(sources.iter().map(code_lexemes)));
        let mut fingerprints = fingerprints(&tokens, Aspect::Structure);
        fingerprints.retain(|fingerprint| !starter.run_hashes.contains(&fingerprint.hash));
        fingerprints.sort_unstable();
        Self { tokens, fingerprints }
    }
}

/// Tokens that match in the two submissions.
struct Stretch {
    /// The index of its first token in each submission.
    starts: [usize; 2],
    length: usize,
}

impl Stretch {
    /// Returns how many tokens later the stretch starts in the first submission than in the second.
    /// Only stretches with the same shift can continue each other.
    fn shift(&self) -> isize {
        self.starts[0] as isize - self.starts[1] as isize
    }

    /// Returns the index of the source that the stretch lies in, in each submission.
    fn sources(&self, pair: [&Runs; 2]) -> [usize; 2] {
        [pair[0].tokens[self.starts[0]].source, pair[1].tokens[self.starts[1]].source]
    }
}

/// Returns the shared passages, in the order of the first submission. Where stretches overlap, the
/// longer one gets the tokens.
pub fn shared_passages(pair: [&Runs; 2]) -> Vec<[Passage; 2]> {
    let mut stretches = join_neighbours(matching_runs(pair), pair);
    stretches.sort_by_key(|stretch| (Reverse(stretch.length), stretch.starts));

    let mut is_taken = pair.map(|runs| vec![false; runs.tokens.len()]);
    let mut passages = Vec::new();
    for Stretch { starts, length } in stretches {
        // Only the first part of the stretch that is free in both submissions is used.
        let is_free =
            |offset: &usize| !is_taken[0][starts[0] + offset] && !is_taken[1][starts[1] + offset];
        let Some(offset) = (0..length).find(is_free) else { continue };
        let free_length = (offset..length).take_while(is_free).count();
        if passages.len() == MAX_PASSAGES || (free_length < MIN_LENGTH && !passages.is_empty()) {
            continue;
        }

        let mut take = |side: usize| {
            let start = starts[side] + offset;
            is_taken[side][start..][..free_length].fill(true);
            passage_of(&pair[side].tokens[start..][..free_length])
        };
        passages.push([take(0), take(1)]);
    }

    passages.sort_by_key(|sides| sides.map(|side| (side.source, side.first_line)));
    passages
}

/// Returns a stretch for each way to pair up the occurrences of a shared fingerprint.
fn matching_runs([first, second]: [&Runs; 2]) -> Vec<Stretch> {
    let mut stretches = Vec::new();
    for occurrences in first.fingerprints.chunk_by(|a, b| a.hash == b.hash) {
        let start = second.fingerprints.partition_point(|other| other.hash < occurrences[0].hash);
        for a in occurrences.iter().take(MAX_OCCURRENCES) {
            for b in second.fingerprints[start..].iter().take(MAX_OCCURRENCES) {
                if a.hash == b.hash && a.length == b.length {
                    stretches.push(Stretch { starts: [a.start, b.start], length: a.length });
                }
            }
        }
    }
    stretches
}

/// Joins the stretches that overlap or nearly touch, in the same way in both submissions.
fn join_neighbours(mut stretches: Vec<Stretch>, pair: [&Runs; 2]) -> Vec<Stretch> {
    stretches.sort_by_key(|stretch| (stretch.shift(), stretch.starts));
    let mut joined: Vec<Stretch> = Vec::new();
    for next in stretches {
        if let Some(last) = joined.last_mut()
            && next.shift() == last.shift()
            && next.starts[0] <= last.starts[0] + last.length + MAX_GAP
            && next.sources(pair) == last.sources(pair)
        {
            last.length = last.length.max(next.starts[0] + next.length - last.starts[0]);
        } else {
            joined.push(next);
        }
    }
    joined
}

/// Returns the lines that some tokens of one source lie on. There must be at least one token.
fn passage_of(tokens: &[NormalToken]) -> Passage {
    let lines = tokens.iter().map(|token| token.line);
    Passage {
        source: tokens[0].source,
        first_line: lines.clone().min().unwrap_or(1),
        last_line: lines.max().unwrap_or(1),
    }
}
