//! Finds an input on which a program fails, and makes it small.
//!
//! A [`Target`] is a problem with its means of making, refusing and answering inputs. Inputs are
//! numbered from the seed, and the failure with the lowest number is the one that is shrunk, so
//! the result does not depend on the number of threads.

mod hunt;
mod inputs;
mod shrink;
mod target;

use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::judge::Engine;
use crate::language::{BuildError, Program};
use crate::model::SearchResult;
use crate::runner::PreparedProblem;
use crate::runner::{CaseRunner, RunError};
pub use target::Target;

/// Shrinking may take this long, or as long as the search may if that is more.
const SHRINKING: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    /// How long to search.
    pub time: Duration,
    pub pace: Pace,
}

/// How a search shares the processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// It has them all.
    Wide,
    /// It stays on the calling thread.
    Narrow,
    /// The same, and each run takes its turn with a server's other work.
    InTurn,
}

/// A fault that is not the attacked program's.
#[derive(Debug, thiserror::Error)]
pub enum StressError {
    #[error("{0} has no way to make inputs; give its problem.toml a `shape` or a `generator`")]
    NoInputs(String),
    #[error(
        "{0} has no reference or accepted solution to compare with; name one with --against SOLUTION"
    )]
    NoReference(String),
    #[error("{0} has cases with arguments or files of their own, which a new input would lack")]
    OwnFiles(String),
    #[error(
        "{0} has a checker that scores in points, and a new input has no worth to hold those against; \
         have it score in fractions or percent"
    )]
    Points(String),
    #[error("the reference {0} cannot be built\n{1}")]
    Reference(String, BuildError),
    #[error(
        "the reference {name} fails on a generated input: {failure}\n{input}\n\
         mend it, or rule such inputs out with the shape or a validator"
    )]
    Unanswered { name: String, failure: String, input: String },
    #[error("no valid input came of {0} tries: {1}")]
    Barren(u64, String),
    #[error("{0}")]
    Judging(String),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    CaseRunner(#[from] RunError),
    #[error("cannot hold an input in memory: {0}")]
    Io(#[from] std::io::Error),
}

/// One program under attack.
struct Attack<'a> {
    target: &'a Target<'a>,
    exam: CaseRunner<'a>,
    plan: Plan,
}

impl Target<'_> {
    fn aim<'a>(&'a self, program: Program<'a>, plan: Plan) -> Attack<'a> {
        Attack { target: self, exam: CaseRunner::new(&self.panel, program), plan }
    }

    /// Whether a program is accepted on one input.
    pub fn accepts(&self, program: Program<'_>, input: &[u8]) -> Result<bool, StressError> {
        let attack = self.aim(program, Plan { seed: 0, time: Duration::ZERO, pace: Pace::Narrow });
        Ok(matches!(attack.probe(&attack.exam, input.to_vec())?, target::Probe::Passed))
    }

    pub fn attack(&self, program: Program<'_>, plan: Plan) -> Result<SearchResult, StressError> {
        let attack = self.aim(program, plan);
        let mut search = attack.hunt()?;
        if let Some(found) = search.counterexample.take() {
            search.first_size = found.input.len();
            search.counterexample =
                Some(attack.shrink(found, Instant::now() + plan.time.max(SHRINKING))?);
        }
        Ok(search)
    }
}

/// Attacks many programs of one problem. `build` makes the program at a place in the list.
pub fn attack_all<'a>(
    engine: &'a Engine,
    problem: &'a PreparedProblem,
    (count, build): (usize, impl Fn(usize) -> Result<Program<'a>, BuildError> + Sync),
    time: Duration,
    avoids_hidden: bool,
) -> Result<Vec<Result<SearchResult, StressError>>, StressError> {
    let target = Target::new(engine, problem, None, avoids_hidden)?;
    let plan = Plan { seed: 1, time, pace: if count == 1 { Pace::Wide } else { Pace::Narrow } };
    let attack = |place| target.attack(build(place)?, plan);
    Ok(engine.in_parallel(|| (0..count).into_par_iter().with_max_len(1).map(attack).collect()))
}
