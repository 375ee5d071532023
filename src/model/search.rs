//! The result of a search for an input on which a program fails. The module `stress` searches.

use std::time::Duration;

use super::CaseResult;

/// The counts of one search, and the failing input if it found one. "The reference" is the solution
/// that gives the answers, and "shrinking" makes a failing input smaller.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchResult {
    pub seed: u64,
    /// The name of the reference.
    pub reference: String,
    /// How long the search took, without the shrinking.
    pub time: Duration,
    /// How many different inputs the program ran on, without the shrinking.
    pub tried: u64,
    /// How many inputs a validator or the reference ruled out.
    pub refused: u64,
    /// How many inputs made the reference exceed a limit.
    pub too_large: u64,
    /// The size in bytes of the largest input that was tried.
    pub largest_size: usize,
    /// Whether the search ended because no new input could be made.
    pub is_exhausted: bool,
    pub counterexample: Option<Counterexample>,
    /// The size in bytes of the failing input before it was shrunk.
    pub first_size: usize,
}

/// An input on which the program fails, with the reference's answer and the program's output.
#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub output: Vec<u8>,
    pub result: CaseResult,
}
