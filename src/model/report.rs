//! What a command found. Every report format is a function of a [`Report`].

use super::{CaseNotice, Class, Fault, ProblemError, Row, VerifiedProblem};

/// Everything that one command found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    pub errors: Vec<ProblemError>,
    pub warnings: Vec<String>,
    /// One for each problem whose cases are not the original judge's.
    pub case_notices: Vec<CaseNotice>,
    /// The rows are in a stable order, which does not depend on which job finished first.
    pub rows: Vec<Row>,
    /// Only `verify` has faults and verified problems.
    pub faults: Vec<Fault>,
    pub verified: Vec<VerifiedProblem>,
    /// The report that `verify` compared itself with, if it did.
    pub baseline: Option<String>,
    /// Only `grade` has a class.
    pub class: Option<Class>,
}
