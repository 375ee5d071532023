//! Stress testing: finds a generated input on which a program fails, and makes that input small.
//!
//! `sources` numbers the inputs that a seed gives. `problem` gets the answer to any input from the
//! `reference`, and checks a program on it, which `tester` does for many inputs at once. `search` tries
//! inputs until one fails, and `shrink` reduces that one.
//!
//! The failure with the lowest number is the one that is shrunk. So a seed gives the same result
//! with any number of threads, unless time runs out or the reference exceeds a limit on the way.

mod cross_check;
mod error;
mod problem;
mod reductions;
mod reference;
mod search;
mod shrink;
mod sources;
mod tester;

use std::time::Duration;

use rayon::prelude::*;

use crate::judge::Engine;
use crate::language::{BuildError, Program};
use crate::model::SearchResult;
use crate::runner::PreparedProblem;
pub use error::StressError;
pub use problem::{StressProblem, TestedProgram, ValidInput, excerpt};
pub use reference::Reference;
pub use sources::{InputId, MAX_SCALE};
use tester::Tester;
pub use tester::{SearchOptions, Threading};

impl StressProblem<'_> {
    /// Searches for an input on which `program` fails, and shrinks it if there is one.
    pub fn search(
        &self,
        program: Program,
        options: SearchOptions,
    ) -> Result<SearchResult, StressError> {
        let tester = Tester::new(self, self.runner(program), options);
        let mut result = search::search(&tester)?;
        if let Some(found) = result.counterexample {
            result.first_size = found.input.len();
            result.counterexample = Some(shrink::shrink(&tester, found)?);
        }
        Ok(result)
    }
}

/// Searches for a failing input for each of `count` programs, for `time` each and with a fixed seed.
///
/// `build` makes the program with a given index, and the results are in that order. The outer
/// error means that the problem cannot be stress-tested at all. See [`StressProblem::new`] for
/// `avoids_hidden`.
pub fn search_all<'a>(
    engine: &'a Engine,
    problem: &'a PreparedProblem,
    count: usize,
    build: impl Fn(usize) -> Result<Program<'a>, BuildError> + Sync,
    time: Duration,
    avoids_hidden: bool,
) -> Result<Vec<Result<SearchResult, StressError>>, StressError> {
    let problem = StressProblem::new(engine, problem, None, avoids_hidden)?;
    // Several programs are searched side by side, on one thread each.
    let threading = if count == 1 { Threading::AllThreads } else { Threading::OneThread };
    let options = SearchOptions { seed: 1, time, threading, tries_cases: false };
    let search = |index| problem.search(build(index)?, options);
    Ok(engine.in_parallel(|| (0..count).into_par_iter().with_max_len(1).map(search).collect()))
}
