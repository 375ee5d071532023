//! How the files of a case are made, where a problem does not ship them.

use std::path::PathBuf;

use super::{Supplied, Tool};

/// What a case still lacks. Until that is made, the case's path for it names no file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Making {
    pub input: Option<Generation>,
    /// Whether the answer is to come from the problem's model solution.
    pub answer: bool,
}

/// A run of a generator that gives an input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Generation {
    pub generator: Tool,
    pub args: Vec<String>,
    /// Lie in its working folder.
    pub files: Vec<Supplied>,
    /// The file in that folder that is the input, where it is not what the generator prints.
    /// Cases that differ only in this share one run.
    pub output: Option<PathBuf>,
}
