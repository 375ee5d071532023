//! A validator is a problem's own program that says whether an input follows the statement.

use std::collections::BTreeMap;

use super::Tool;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Validator {
    /// A case uses this name to give the validator arguments of its own.
    pub name: String,
    pub tool: Tool,
    pub kind: ValidatorKind,
}

/// How a validator is run, and how it reports its decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValidatorKind {
    /// A program that exits with 42 for a valid input.
    Icpc,
    /// A program that exits with 0 for a valid input.
    Testlib,
    /// A script for the program `checktestdata`.
    Checktestdata,
    /// A script in the language Viva, which Tribunal cannot run.
    Viva,
}

/// The arguments that one case gives to the validators.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ValidatorArgs {
    /// The arguments for every validator that is not in `by_name`.
    pub all: Vec<String>,
    pub by_name: BTreeMap<String, Vec<String>>,
}
