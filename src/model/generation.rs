//! Describes how the files of a case are made, where a problem does not ship them. The module
//! `prepare` makes them.

use std::fmt;
use std::path::PathBuf;

use super::{SuppliedFile, Tool};
use crate::shape::Shape;

/// The files that a case still lacks. Until such a file is made, the case's path for it does not
/// exist.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PendingFiles {
    /// The generator that makes the input, if that is missing.
    pub input: Option<GeneratorCall>,
    /// Whether the answer is to come from the problem's model solution.
    pub answer: bool,
}

/// A run of a generator program that gives an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GeneratorCall {
    pub generator: Tool,
    pub args: Vec<String>,
    /// Files that the generator finds in its working folder.
    pub files: Vec<SuppliedFile>,
    /// The file that the generator writes the input to, if it does not print it. Cases that differ
    /// only in this share one run.
    pub output: Option<PathBuf>,
}

/// A case that problem.toml describes, and that has no files in the problem's folder.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// The case's name. Until the case is made, its paths are where `--write-cases` would put it.
    pub case: String,
    pub source: InputSource,
    /// The first seed that is tried.
    pub seed: u64,
    pub pin: Option<Pin>,
    /// The index of the table in problem.toml that declares the case.
    pub table_index: usize,
    /// The index of the case among those that its table declares.
    pub index_in_table: usize,
}

impl Declaration {
    /// The most cases that one problem may declare.
    pub const MAX_PER_PROBLEM: usize = 1000;
    /// This many seeds are tried in search of a valid input.
    pub const MAX_SEEDS: u64 = 100;

    /// Yields the seeds to try. The cases of one table have consecutive first seeds, so a step of
    /// [`Self::MAX_PER_PROBLEM`] keeps any two of them from trying the same seed.
    pub fn seeds(&self) -> impl Iterator<Item = u64> {
        let step = Self::MAX_PER_PROBLEM as u64;
        (0..Self::MAX_SEEDS).map(move |tried| self.seed.wrapping_add(tried * step))
    }
}

/// What turns a seed into a declared case's input.
#[derive(Clone, Debug)]
pub enum InputSource {
    /// The input is drawn from a shape, which describes valid inputs (see `shape`). `scale` sets
    /// its size, from 0 up to 100 for the shape's upper bounds.
    Shape { shape: Shape, scale: u8 },
    /// A generator prints the input, and gets the seed as its last argument.
    Program(GeneratorCall),
}

/// The first 64 bits of the BLAKE3 hashes of a declared case's input and answer. It is written in
/// problem.toml, so that the case cannot change unnoticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    pub input: u64,
    pub answer: u64,
}

impl Pin {
    /// Reads two numbers of 16 hexadecimal digits with a hyphen between them.
    pub fn parse(text: &str) -> Option<Self> {
        let (input, answer) = text.split_once('-')?;
        if input.len() != 16 || answer.len() != 16 {
            return None;
        }
        let parse = |hex| u64::from_str_radix(hex, 16).ok();
        Some(Self { input: parse(input)?, answer: parse(answer)? })
    }
}

impl fmt::Display for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}-{:016x}", self.input, self.answer)
    }
}
