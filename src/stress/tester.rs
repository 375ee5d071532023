//! [`Tester`] generates numbered inputs and runs one program on them, for the search and for
//! shrinking alike. An input depends only on the seed, its number and its scale.

use std::time::Duration;

use super::{StressError, StressProblem};
use crate::model::Counterexample;
use crate::prepare::run_generator;
use crate::runner::CaseRunner;

/// The scale at which the sizes in a generated input reach their bounds. The smallest scale is 0.
pub const MAX_SCALE: u8 = 100;

/// The settings of one search.
#[derive(Clone, Copy)]
pub struct SearchOptions {
    pub seed: u64,
    /// How long to search. The time for shrinking a failing input is added to this.
    pub time: Duration,
    pub threading: Threading,
}

/// How a search shares the processors with other work.
#[derive(Clone, Copy, PartialEq)]
pub enum Threading {
    /// The search uses as many threads as the engine has.
    AllThreads,
    /// The search stays on the calling thread.
    OneThread,
    /// The search stays on the calling thread, and each run waits its turn among a server's jobs.
    Scheduled,
}

/// One program under test.
pub struct Tester<'a> {
    pub problem: &'a StressProblem<'a>,
    pub runner: CaseRunner<'a>,
    pub options: SearchOptions,
}

impl Tester<'_> {
    /// Generates the input with this number. A generator program takes no notice of `scale`.
    pub fn input(&self, number: u64, scale: u8) -> Result<Vec<u8>, StressError> {
        let hash = blake3::hash(&[self.options.seed.to_le_bytes(), number.to_le_bytes()].concat());
        let seed = u64::from_be_bytes(*hash.as_bytes().first_chunk().expect("a hash has 32 bytes"));

        let authoring = &self.problem.prepared.authoring;
        let generator = self.problem.generator.as_ref().zip(authoring.generator.as_ref());
        let Some((program, call)) = generator else {
            let shape =
                authoring.shape.as_ref().expect("a problem without a generator has a shape");
            return shape.generate(seed, scale).map_err(StressError::InvalidInput);
        };
        // The generator gets 31 bits of the seed, which an `int` can hold in any language.
        let input = self
            .scheduled(|| run_generator(program, call, seed >> 33))
            .map_err(StressError::Tool)?;
        if let Some(shape) = &authoring.shape
            && let Err(error) = shape.validate(&input)
        {
            let reason = format!("the generator's input does not fit the shape at {error}");
            return Err(StressError::InvalidInput(reason));
        }
        Ok(input)
    }

    /// Runs the program on one input. Returns how it failed, or `None` if it was accepted.
    pub fn test(&self, input: Vec<u8>) -> Result<Option<Counterexample>, StressError> {
        self.scheduled(|| self.problem.test(&self.runner, input))
    }

    /// Calls `work` once on each thread that the search may use, and waits for all of them.
    pub fn on_each_thread(&self, work: impl Fn() + Sync) {
        std::thread::scope(|scope| {
            if self.options.threading == Threading::AllThreads {
                for _ in 1..self.problem.engine.width() {
                    scope.spawn(&work);
                }
            }
            work();
        });
    }

    /// Calls `work`, after waiting for a turn if the search must.
    fn scheduled<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.options.threading == Threading::Scheduled {
            self.problem.engine.in_turn(work)
        } else {
            work()
        }
    }
}
