//! Hashes the short runs of a submission's normalized tokens (see `normalize`). A run is a few
//! consecutive tokens of one function. Two submissions are similar if they share many such hashes.

use super::normalize::{NormalToken, mix_hash};

/// What a hash takes from its run.
#[derive(Clone, Copy, PartialEq)]
pub enum Aspect {
    /// Which of its names are the same name, but not what they are called, nor its literals' values.
    Structure,
    /// Its names and literals as they are spelt. These outlast a change of structure.
    Wording,
}

/// The hash of one run of tokens. Fingerprints are ordered by hash first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub hash: u32,
    /// The index of the run's first token.
    pub start: usize,
    pub length: usize,
}

impl Aspect {
    pub const ALL: [Self; 2] = [Self::Structure, Self::Wording];

    /// Short runs still match if a copier edits every second line, and long ones seldom by chance.
    fn run_lengths(self) -> &'static [usize] {
        match self {
            Self::Structure => &[5, 10],
            Self::Wording => &[3],
        }
    }

    fn hash(self, run: &[NormalToken]) -> Option<u32> {
        let mut hash = run.len() as u64;
        for (index, token) in (0..).zip(run) {
            hash = match self {
                Self::Wording => mix_hash(hash, token.spelling.into()),
                // A name that last occurred before the run counts as new, so the hash is the run's alone.
                Self::Structure if token.repeat_distance > index => {
                    mix_hash(hash, token.shape.into())
                }
                Self::Structure => {
                    mix_hash(hash, u64::from(token.repeat_distance) << 32 | u64::from(token.shape))
                }
            };
        }
        let has_own_word = run.iter().any(|token| token.spelling != token.shape);
        (self == Self::Structure || has_own_word).then_some(hash as u32)
    }
}

/// Returns the fingerprints of all runs, in no useful order.
pub fn fingerprints(tokens: &[NormalToken], aspect: Aspect) -> Vec<Fingerprint> {
    let mut all = Vec::with_capacity(tokens.len() * aspect.run_lengths().len());
    let mut section_start = 0;
    for section in tokens.chunk_by(|a, b| a.section == b.section) {
        for &length in aspect.run_lengths() {
            for (start, run) in (section_start..).zip(section.windows(length)) {
                all.extend(aspect.hash(run).map(|hash| Fingerprint { hash, start, length }));
            }
        }
        section_start += section.len();
    }
    all
}
