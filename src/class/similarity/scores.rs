//! Measures how much each two submissions share, where a rare hash weighs more than one that much of
//! the class has (see `fingerprints`). The *holders* of a hash are the submissions that have it.
//!
//! Sums are taken in a fixed order, so the result does not depend on threads.

use std::collections::HashSet;

use super::copies::{FileHashes, file_hashes};
use super::fingerprints::{Aspect, fingerprints};
use super::lexemes::code_lexemes;
use super::normalize::normalize;
use crate::model::Source;

/// A hash is ignored if it has more holders than this, and than a tenth of all submissions. It would
/// weigh little, and cost the most time.
const MAX_HOLDERS: usize = 150;
/// A submission counts as having at least this weight in each of `Aspect::ALL`, so that a tiny one
/// cannot score high.
const MIN_WEIGHTS: [f32; 2] = [80.0, 40.0];

/// A submission without its starter code, ready to be compared.
pub struct Profile {
    /// The distinct hashes of each of `Aspect::ALL`.
    hashes: [Vec<u32>; 2],
    /// The files that have code, and are not starter code.
    pub files: Vec<FileHashes>,
}

/// What is known of the code that the class was given.
#[derive(Default)]
pub struct StarterCode {
    pub run_hashes: HashSet<u32>,
    renamed_files: HashSet<u64>,
}

impl StarterCode {
    pub fn new(sources: &[Source]) -> Self {
        let mut starter = Self::default();
        // Each source is taken alone, since a student may use any one without the others.
        for source in sources {
            let lexemes = code_lexemes(source);
            starter.renamed_files.extend(file_hashes(0, source, &lexemes).map(|file| file.renamed));
            let tokens = normalize(&[lexemes]);
            let all = Aspect::ALL.into_iter().flat_map(|aspect| fingerprints(&tokens, aspect));
            starter.run_hashes.extend(all.map(|fingerprint| fingerprint.hash));
        }
        starter
    }
}

impl Profile {
    pub fn new(sources: &[Source], starter: &StarterCode) -> Self {
        let mut lexemes: Vec<_> = sources.iter().map(code_lexemes).collect();
        let mut files = Vec::new();
        for (index, source) in sources.iter().enumerate() {
            match file_hashes(index, source, &lexemes[index]) {
                Some(file) if !starter.renamed_files.contains(&file.renamed) => files.push(file),
                _ => lexemes[index].clear(),
            }
        }
        let tokens = normalize(&lexemes);
        let hashes = Aspect::ALL.map(|aspect| {
            let all = fingerprints(&tokens, aspect).into_iter();
            let mut hashes: Vec<_> = all.map(|fingerprint| fingerprint.hash).collect();
            hashes.sort_unstable();
            hashes.dedup();
            hashes.retain(|hash| !starter.run_hashes.contains(hash));
            hashes
        });
        Self { hashes, files }
    }
}

/// Scores pairs of profiles. The class's come first, and the archive's are compared only with those.
pub struct Scorer {
    indices: [HashIndex; 2],
}

/// Who has each hash of one aspect.
struct HashIndex {
    /// The holders of all hashes, grouped by hash and sorted within each group.
    holders: Vec<u32>,
    /// For each of the class's submissions, the hashes that later ones have too.
    shared: Vec<Vec<SharedHash>>,
    /// The sum of the weights of each submission's hashes.
    weights: Vec<f32>,
}

#[derive(Clone)]
struct SharedHash {
    weight: f32,
    /// Where the later holders lie in `holders`.
    later_holders: std::ops::Range<u32>,
}

impl Scorer {
    pub fn new(profiles: &[&Profile], class_size: usize) -> Self {
        let index_of = |aspect| HashIndex::new(profiles, class_size, aspect);
        Self { indices: rayon::join(|| index_of(0), || index_of(1)).into() }
    }

    pub fn class_size(&self) -> usize {
        self.indices[0].shared.len()
    }

    /// Counts all profiles, the archive's too.
    pub fn pool_size(&self) -> usize {
        self.indices[0].weights.len()
    }

    /// Returns the similarity of each later profile to the one at `first`. Wording adds to what
    /// structure shows, so a change of all names never hides a copy of the structure.
    pub fn scores_after(&self, first: usize) -> Vec<f64> {
        let [structure, wording] = self.indices.each_ref().map(|index| index.shares_after(first));
        let score = |(one, other)| 1.0 - (1.0 - f64::from(one)) * (1.0 - f64::from(other));
        structure.into_iter().zip(wording).map(score).collect()
    }
}

impl HashIndex {
    fn new(profiles: &[&Profile], class_size: usize, aspect: usize) -> Self {
        let mut holdings = Vec::new();
        for (holder, profile) in (0..).zip(profiles) {
            holdings.extend(profile.hashes[aspect].iter().map(|&hash| (hash, holder)));
        }
        // One number is faster to compare than a pair.
        holdings.sort_unstable_by_key(|&(hash, holder)| u64::from(hash) << 32 | u64::from(holder));

        let mut weights = vec![0.0; profiles.len()];
        let mut shared = vec![Vec::new(); class_size];
        let max_holders = MAX_HOLDERS.max(profiles.len() / 10);
        let rarities: Vec<_> =
            (0..=max_holders).map(|count| rarity(count, profiles.len())).collect();
        let mut end = 0;
        for holders in holdings.chunk_by(|(a, _), (b, _)| a == b) {
            let start = end;
            end += holders.len() as u32;
            let Some(&weight) = rarities.get(holders.len()) else { continue };
            for (next, &(_, holder)) in (start + 1..).zip(holders) {
                weights[holder as usize] += weight;
                if next < end
                    && let Some(own) = shared.get_mut(holder as usize)
                {
                    own.push(SharedHash { weight, later_holders: next..end });
                }
            }
        }
        for weight in &mut weights {
            *weight = MIN_WEIGHTS[aspect].max(*weight);
        }
        let holders = holdings.into_iter().map(|(_, holder)| holder).collect();
        Self { holders, shared, weights }
    }

    /// Returns, for each later submission, the part of the lighter one's weight that both have. So
    /// padding a copy does not dilute it.
    fn shares_after(&self, first: usize) -> Vec<f32> {
        let own_weight = self.weights[first];
        let later_weights = &self.weights[first + 1..];
        let mut sums = vec![0.0; later_weights.len()];
        for SharedHash { weight, later_holders } in &self.shared[first] {
            let range = later_holders.start as usize..later_holders.end as usize;
            for &second in &self.holders[range] {
                sums[second as usize - (first + 1)] += weight;
            }
        }
        let share = |(sum, &weight): (f32, &f32)| (sum / own_weight.min(weight)).min(1.0);
        sums.into_iter().zip(later_weights).map(share).collect()
    }
}

/// Returns a hash's weight: 1 if at most two submissions have it, and 0 if all of five or more do. It
/// falls slowly, so that a group of copies does not make its own code look common.
fn rarity(holder_count: usize, submission_count: usize) -> f32 {
    let size = submission_count.max(5) as f32;
    ((size / holder_count.max(2) as f32).ln().max(0.0) / (size / 2.0).ln()).sqrt()
}
