//! Finds submissions that have much in common, as leads for a person to read.
//!
//! `lexemes` and `normalize` reduce a submission to what is hard to disguise, and `fingerprints`
//! hashes short runs of that. `scores` compares the hashes of all pairs, `ranking` picks the pairs
//! to report, and `passages` finds the lines that each pair shares.
//!
//! Nothing here affects a grade, and the same class always gives the same list.

mod fingerprints;
mod lexemes;
mod normalize;
mod passages;
mod ranking;
mod scores;

pub use ranking::rank;
pub use scores::{Profile, Score, StarterCode, score_pairs};
