//! Tests that the bundled problems' answers are right.
//!
//! `naive` solves each problem by a method of its own and shares no code with the solvers. Both
//! the solvers and the committed answer files are compared with it.

mod committed;
mod naive;
mod properties;
mod validation;

use tribunal::solvers::{self, InvalidInput};

fn solve(name: &str, input: &str) -> Result<String, InvalidInput> {
    let solver = solvers::find(name).unwrap_or_else(|| panic!("no solver is named {name}"));
    (solver.solve)(input)
}
