//! Finds submissions that have much in common, as leads for a person to read.
//!
//! `lexemes`, `variables` and `normalize` reduce a submission to what is hard to disguise, and
//! `fingerprints` hashes short runs of that. `scores` compares the hashes of all pairs, and `copies`
//! finds the files that are the same. `choice` picks the pairs to report, `groups` joins them, and
//! `passages` finds the lines that each pair shares. `search` takes a class through these steps, and
//! `archive` reads earlier work to compare with.
//!
//! Nothing here affects a grade, and the same class always gives the same list.

mod archive;
mod choice;
mod copies;
mod fingerprints;
mod groups;
mod lexemes;
mod normalize;
mod passages;
mod scores;
mod search;
mod variables;

pub use archive::read_archive;
pub use search::{Entry, Search};
