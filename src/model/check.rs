//! The checks on how a submission is written. Each is a case of its own, named `checks/NAME`.

use serde::{Deserialize, Serialize};

use super::SuppliedFile;

/// What the name of a check's case, and of its group, starts with.
pub const CHECK_PREFIX: &str = "checks/";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Check {
    /// No sanitizer reports an error or a leak on any of the problem's other cases.
    Memory,
    /// The compiler has no warning about the submission's own sources.
    Warnings,
    /// The sources use none of these.
    Forbid(Words),
    /// The sources use all of these.
    Require(Words),
    /// A linter exits with 0. `files` are its settings.
    Command { words: Vec<String>, files: Vec<SuppliedFile> },
}

/// The names and the imports that a check looks for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Words {
    pub names: Vec<String>,
    pub imports: Vec<String>,
}

/// A `[checks.NAME]` table.
#[derive(Clone, Debug)]
pub struct CheckRule {
    pub name: String,
    pub check: Check,
    pub points: Option<f64>,
    /// Whether a submission that fails it earns no points at all.
    pub is_required: bool,
}
