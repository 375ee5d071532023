//! What a search for a failing input found.

use std::time::Duration;

use super::CaseResult;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchResult {
    pub seed: u64,
    /// Spent before shrinking.
    pub time: Duration,
    /// The different inputs that the program ran on, before shrinking.
    pub tried: u64,
    /// Those that a validator or the reference ruled out.
    pub refused: u64,
    /// Those on which the reference passed a limit.
    pub too_large: u64,
    /// The bytes of the largest that was tried.
    pub largest: usize,
    /// Whether it ended because no new input would come.
    pub is_exhausted: bool,
    pub counterexample: Option<Counterexample>,
    /// The bytes of the failing input before it was shrunk.
    pub first_size: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub output: Vec<u8>,
    pub result: CaseResult,
}
