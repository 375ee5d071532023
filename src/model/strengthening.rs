//! What `strengthen` found: the cases that it proposes, and what they would change.

use super::Verdict;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Strengthening {
    pub seed: u64,
    /// The name of the solution that gave the answers.
    pub reference: String,
    /// How many different valid inputs were made.
    pub input_count: usize,
    /// Whether the time sufficed for only a few inputs.
    pub has_few_inputs: bool,
    pub mutants: SuspectCounts,
    pub submissions: SuspectCounts,
    pub cases: Vec<ProposedCase>,
    /// How many exposed mutants and missing features are left, for want of room among the cases.
    pub left_over: usize,
    pub doubts: Vec<DoubtfulInput>,
    pub moves: Vec<MovedScore>,
    /// The mutants that pass a suite of unit tests. Many are as right as the original.
    pub leads: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SuspectCounts {
    pub tried: usize,
    /// How many of those pass all the problem's cases.
    pub passing: usize,
    /// How many the time did not suffice for: mutants that were not tried, or submissions that were neither
    /// exposed nor tried on every input.
    pub unfinished: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ProposedCase {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    pub group: String,
    /// The suspects that it is proposed for. Each has failed it in an ordinary run.
    pub catches: Vec<Catch>,
    /// What it has that no case has yet, in words that follow "a case with".
    pub features: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Catch {
    pub name: String,
    pub is_submission: bool,
    pub verdict: Verdict,
}

/// An input that is not proposed, because the reference's answer to it may be wrong.
#[derive(Clone, Debug, PartialEq)]
pub struct DoubtfulInput {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// What the programs that disagree print.
    pub output: Vec<u8>,
    /// A sentence on who disagrees.
    pub reason: String,
}

/// A submission's score before and after the proposed cases.
#[derive(Clone, Debug, PartialEq)]
pub struct MovedScore {
    pub name: String,
    pub before: Option<f64>,
    pub after: Option<f64>,
}
