//! Chooses which of a pool's pairs to list, by their scores.
//!
//! The default cut depends on all the scores, and a large pool has too many to keep. So each pair is
//! scored once: its score is counted, and the pair is kept only if some cut could let it through.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::groups::SharedFile;
use super::scores::Scorer;

/// The default cut lies within this range, whatever the class is like.
const CUT_RANGE: (f64, f64) = (0.5, 0.75);
/// Without a stated cut, a submission is paired with at most this many later ones.
const MAX_PARTNERS: usize = 20;
/// Scores are rounded to this many steps.
const STEPS: usize = 1000;

pub struct Choice {
    pub cut: f64,
    /// The score of each chosen pair, by the indices of its two entries in their pool.
    pub pairs: BTreeMap<[usize; 2], f64>,
}

/// What is kept from scoring some of a pool's pairs.
struct Survey {
    /// How many pairs have each step of score.
    counts: Vec<usize>,
    /// The pairs that may reach the cut.
    high_pairs: Vec<([usize; 2], f64)>,
    /// The pairs that share a file, which are listed whatever their score.
    sharing_pairs: Vec<([usize; 2], f64)>,
}

/// Chooses the pairs that reach the cut, and those that share a file. The cut is `min_score`, if that
/// is given.
pub fn choose_pairs(
    scorer: &Scorer,
    min_score: Option<f64>,
    shared_files: &[SharedFile],
) -> Choice {
    // A score that is just below the cut may be rounded up to it.
    let lowest_score = min_score.unwrap_or(CUT_RANGE.0) - 1.0 / STEPS as f64;
    let max_partners = if min_score.is_some() { usize::MAX } else { MAX_PARTNERS };
    let sharing_partners = sharing_partners(shared_files, scorer.pool_size());

    let add_pairs_of = |mut survey: Survey, first: usize| {
        let scores = scorer.scores_after(first);
        let mut high_pairs = Vec::new();
        for (second, &score) in (first + 1..).zip(&scores) {
            survey.counts[(score * STEPS as f64) as u32 as usize] += 1;
            if score >= lowest_score {
                high_pairs.push(([first, second], score));
            }
        }
        high_pairs.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        survey.high_pairs.extend(high_pairs.into_iter().take(max_partners));
        for &second in &sharing_partners[first] {
            survey.sharing_pairs.push(([first, second], scores[second - first - 1]));
        }
        survey
    };
    let students = (0..scorer.class_size()).into_par_iter();
    let survey = students.fold(Survey::new, add_pairs_of).reduce(Survey::new, Survey::merged_with);

    let cut = min_score.unwrap_or_else(|| usual_cut(&survey.counts, scorer.pool_size()));
    let reaching_cut = survey.high_pairs.into_iter().filter(|&(_, score)| rounded(score) >= cut);
    Choice { cut, pairs: reaching_cut.chain(survey.sharing_pairs).collect() }
}

pub fn rounded(score: f64) -> f64 {
    (score * STEPS as f64).round() / STEPS as f64
}

impl Survey {
    fn new() -> Self {
        Self { counts: vec![0; STEPS + 1], high_pairs: Vec::new(), sharing_pairs: Vec::new() }
    }

    fn merged_with(mut self, other: Self) -> Self {
        for (count, other_count) in self.counts.iter_mut().zip(other.counts) {
            *count += other_count;
        }
        self.high_pairs.extend(other.high_pairs);
        self.sharing_pairs.extend(other.sharing_pairs);
        self
    }
}

/// Returns, for each entry, the later ones that it is paired with for sharing a file. Where many share
/// one, each is paired only with the first.
fn sharing_partners(shared_files: &[SharedFile], pool_size: usize) -> Vec<Vec<usize>> {
    let mut partners = vec![Vec::new(); pool_size];
    for SharedFile { holders, .. } in shared_files {
        let firsts = if holders.len() > MAX_PARTNERS { 1 } else { holders.len() };
        for (position, &first) in holders.iter().enumerate().take(firsts) {
            partners[first].extend_from_slice(&holders[position + 1..]);
        }
    }
    partners
}

/// Returns a score that honest pairs seldom reach. Most pairs are honest, so their median and their
/// upper quartile show what is usual. A larger pool has more pairs that score high by chance.
fn usual_cut(counts: &[usize], pool_size: usize) -> f64 {
    let total: usize = counts.iter().sum();
    let quantile = |share: f64| {
        let mut below = 0;
        let step = counts.iter().position(|count| {
            below += count;
            below as f64 >= share * total as f64
        });
        step.unwrap_or(STEPS) as f64 / STEPS as f64
    };
    let median = quantile(0.5);
    let spreads = 1.75 * (pool_size as f64).ln();
    (median + spreads * (quantile(0.75) - median)).clamp(CUT_RANGE.0, CUT_RANGE.1)
}
