//! [`Tester`] runs one program on generated inputs, for the search and for shrinking alike.
//!
//! It screens inputs where it can (see `runner::screening`). Every failure that it reports comes from
//! ordinary runs of the reference and the program.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::problem::{TestedProgram, ValidInput};
use super::{StressError, StressProblem};
use crate::model::Counterexample;
use crate::runner::{Batch, CaseRunner, Screen};

/// Inputs are tested once their validation has taken this long, so that a search keeps to its time.
const MAX_VALIDATION_TIME: Duration = Duration::from_millis(400);

/// The settings of one search.
#[derive(Clone, Copy)]
pub struct SearchOptions {
    pub seed: u64,
    /// How long to search. The time for shrinking a failing input is added to this.
    pub time: Duration,
    pub threading: Threading,
    /// Whether the problem's own cases are tried too, so that one which fails is shrunk.
    pub tries_cases: bool,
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

/// How a program failed on an input, or `None` if it was accepted.
pub type TestResult = Result<Option<Counterexample>, StressError>;

/// One program under test.
pub struct Tester<'a> {
    pub problem: &'a StressProblem<'a>,
    pub tested: TestedProgram<'a>,
    reference_screen: Option<Screen<'a>>,
    pub options: SearchOptions,
}

impl<'a> Tester<'a> {
    pub fn new(
        problem: &'a StressProblem<'a>,
        runner: CaseRunner<'a>,
        options: SearchOptions,
    ) -> Self {
        let tested = problem.tested(runner);
        Self { problem, tested, reference_screen: problem.reference_screen(), options }
    }

    /// Whether inputs are tried faster when many come together.
    pub fn has_screen(&self) -> bool {
        let mut screens = self.tested.screen.iter().chain(&self.reference_screen);
        screens.any(Screen::is_of_use) || self.problem.sources.has_screen()
    }

    pub fn test(&self, input: Vec<u8>) -> TestResult {
        self.scheduled(|| self.problem.test(&self.tested.runner, input))
    }

    /// Tests the inputs in order, and calls `report` with each one's index and result until that breaks.
    pub fn test_all(
        &self,
        inputs: Vec<Vec<u8>>,
        mut report: impl FnMut(usize, TestResult) -> ControlFlow<()>,
    ) {
        let mut waiting = inputs.into_iter().enumerate().peekable();
        while waiting.peek().is_some() {
            // No program may get an input that is invalid or hidden, even under a screen.
            let start = Instant::now();
            let mut validated = Vec::new();
            while start.elapsed() < MAX_VALIDATION_TIME
                && let Some((index, input)) = waiting.next()
            {
                validated.push((index, self.scheduled(|| self.problem.validate(input))));
            }
            if self.test_validated(validated, &mut report).is_break() {
                return;
            }
        }
    }

    fn test_validated(
        &self,
        validated: Vec<(usize, Result<ValidInput, StressError>)>,
        report: &mut impl FnMut(usize, TestResult) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut valid = Vec::new();
        // For each input, its position in `valid` or the reason why it is not there.
        let mut positions = Vec::new();
        for (index, result) in validated {
            match result {
                Ok(input) => {
                    positions.push((index, Ok(valid.len())));
                    valid.push(input);
                }
                Err(refusal) => positions.push((index, Err(refusal))),
            }
        }
        let bytes = || valid.iter().map(|input| input.bytes.as_slice());
        let mut answers = Batch::of_inputs(self.reference_screen.as_ref(), bytes());
        let mut outputs = Batch::of_inputs(self.tested.screen.as_ref(), bytes());
        let mut test = |at: usize| {
            let failure =
                self.test_screened(&valid[at], answers.take_output(at), &mut outputs, at)?;
            self.problem.cross_checked(failure)
        };
        for (index, position) in positions {
            report(index, position.and_then(|at| self.scheduled(|| test(at))))?;
        }
        ControlFlow::Continue(())
    }

    /// Tests the input at `index` of the batch `outputs`.
    fn test_screened(
        &self,
        input: &ValidInput,
        screened_answer: Option<Vec<u8>>,
        outputs: &mut Batch,
        index: usize,
    ) -> TestResult {
        let Self { problem, tested, .. } = self;
        let is_answer_screened = screened_answer.is_some();
        let answer = screened_answer.map_or_else(|| problem.answer(input), Ok)?;
        if problem.passes_screen(tested, outputs, index, &input.bytes, &answer) {
            return Ok(None);
        }
        let result = problem.run(&tested.runner, &input.bytes, &answer);
        if !is_answer_screened || matches!(result, Ok(None)) {
            return result;
        }
        let true_answer = problem.answer(input)?;
        if true_answer == answer {
            return result;
        }
        if let Some(screen) = &self.reference_screen {
            screen.count_miss();
        }
        problem.run(&tested.runner, &input.bytes, &true_answer)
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
    pub fn scheduled<T>(&self, work: impl FnOnce() -> T) -> T {
        if self.options.threading == Threading::Scheduled {
            self.problem.engine.in_turn(work)
        } else {
            work()
        }
    }
}
