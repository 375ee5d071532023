//! How the files of a case are made, where a problem does not ship them.

use std::fmt;
use std::path::PathBuf;

use super::{SuppliedFile, Tool};
use crate::shape::Shape;

/// What a case still lacks. Until that is made, the case's path for it names no file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PendingFiles {
    pub input: Option<GeneratorCall>,
    /// Whether the answer is to come from the problem's model solution.
    pub answer: bool,
}

/// A run of a generator that gives an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratorCall {
    pub generator: Tool,
    pub args: Vec<String>,
    /// Lie in its working folder.
    pub files: Vec<SuppliedFile>,
    /// The file in that folder that is the input, where it is not what the generator prints.
    /// Cases that differ only in this share one run.
    pub output: Option<PathBuf>,
}

/// A case that the problem's settings describe, and that no file stands for.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The case's name. Until it is made, its paths are where it would be written out.
    pub case: String,
    pub source: InputSource,
    /// The first that is tried.
    pub seed: u64,
    pub pin: Option<Pin>,
    /// Which table declares it, and which of that table's cases it is.
    pub place: (usize, usize),
}

impl Declaration {
    /// How many a problem may have.
    pub const MAX_PER_PROBLEM: usize = 1000;
    /// How many seeds are tried for each.
    pub const MAX_SEEDS: u64 = 100;

    /// The cases of one table have consecutive first seeds, and never try the same one.
    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        (0..Self::MAX_SEEDS)
            .map(|tried| self.seed.wrapping_add(tried * Self::MAX_PER_PROBLEM as u64))
    }
}

/// What turns a seed into an input.
#[derive(Clone, Debug)]
pub enum InputSource {
    Shape {
        shape: Shape,
        scale: u8,
    },
    /// Gets the seed as its last argument.
    Program(GeneratorCall),
}

/// The start of the BLAKE3 hash of a case's input, and of its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    pub input: u64,
    pub answer: u64,
}

impl Pin {
    pub fn parse(text: &str) -> Option<Self> {
        let half = |hex: &str| u64::from_str_radix(hex, 16).ok().filter(|_| hex.len() == 16);
        let (input, answer) = text.split_once('-')?;
        Some(Self { input: half(input)?, answer: half(answer)? })
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}-{:016x}", self.input, self.answer)
    }
}
