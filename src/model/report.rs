//! What a command found. Every report format is a function of a [`Report`].

use super::{Class, ProblemError, Row};

/// Everything that one command found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub errors: Vec<ProblemError>,
    pub warnings: Vec<String>,
    /// The rows are in a stable order, which does not depend on which job finished first.
    pub rows: Vec<Row>,
    /// Only `grade` has a class.
    pub class: Option<Class>,
}
