//! Decides whether an input may become a case, and writes its answer.
//!
//! The validator must accept it, and every right solution must pass it. An input that was made from the
//! validator may still break a promise of the statement, so it is held to more: see [`Strictness`].

use std::fs::File;
use std::io;
use std::sync::OnceLock;
use std::time::Duration;

use super::programs::{RightSolution, VettingPrograms};
use crate::check::protocol::FeedbackFiles;
use crate::language::{BuildError, Program};
use crate::model::{Case, Failure, Verdict};
use crate::prepare::error::PrepareError;
use crate::runner::CaseRunner;
use crate::runner::validation::Validity;
use crate::units::ByteSize;

/// A sanitized program is not optimised, and may be dozens of times slower.
const MIN_SANITIZED_TIME: Duration = Duration::from_secs(20);

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// For an example from the statement, whose layout the validator may not like.
    Sample,
    Ordinary,
    /// The solutions get half of the time limit and nine tenths of the memory limit, and sanitizers
    /// must find nothing in the reference.
    Strict,
}

/// Whether an input becomes a case. A refusal holds its reason.
pub enum VettingResult {
    Sound,
    /// A solution exceeds a limit on it, so a smaller one of its kind may do.
    TooHard(String),
    Unsound(String),
}

pub struct Vetting<'a> {
    vetting_programs: &'a VettingPrograms<'a>,
    /// The solutions that pass the samples. The first is the reference.
    solutions: Vec<&'a RightSolution<'a>>,
    sanitized: OnceLock<Option<Result<Program<'a>, BuildError>>>,
}

impl VettingResult {
    fn against(solution: &RightSolution, failure: &Failure) -> Self {
        let reason = describe(solution, failure);
        match failure.verdict {
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => {
                Self::TooHard(reason)
            }
            _ => Self::Unsound(reason),
        }
    }
}

fn describe(solution: &RightSolution, failure: &Failure) -> String {
    format!("{} gets {}: {}", solution.name, failure.verdict, failure.message)
}

impl<'a> Vetting<'a> {
    /// `samples` have the original judge's answers, so a solution that fails one is not trusted.
    pub fn new(
        vetting_programs: &'a VettingPrograms<'a>,
        samples: &[Case],
    ) -> Result<Self, PrepareError> {
        let mut vetting =
            Self { vetting_programs, solutions: Vec::new(), sanitized: OnceLock::new() };
        let mut first_refusal = None;
        for solution in &vetting_programs.solutions {
            let runner = vetting.runner(solution, Strictness::Sample);
            let mut failure = None;
            for case in samples {
                failure = failure.or(runner.run_and_check(case)?.run.failure);
            }
            match failure {
                Some(failure) => _ = first_refusal.get_or_insert(describe(solution, &failure)),
                None => vetting.solutions.push(solution),
            }
        }
        match first_refusal {
            Some(refusal) if vetting.solutions.is_empty() => {
                Err(PrepareError::NoSolutionPasses(refusal))
            }
            _ => Ok(vetting),
        }
    }

    /// Builds the reference with sanitizers, if it has not been built so yet.
    pub fn sanitized_reference(&self) -> Option<&Result<Program<'a>, BuildError>> {
        self.sanitized.get_or_init(|| self.solutions[0].sanitized()).as_ref()
    }

    /// Vets a case whose input has been written. If it has no answer yet, the reference writes one.
    pub fn vet(&self, case: &Case, strictness: Strictness) -> Result<VettingResult, PrepareError> {
        if strictness != Strictness::Sample {
            for validator in &self.vetting_programs.validators.ready {
                match validator.try_check_case(case)? {
                    Validity::Valid => {}
                    Validity::Invalid { reason, .. } => return Ok(VettingResult::Unsound(reason)),
                    Validity::Unknown(reason) => return Ok(VettingResult::TooHard(reason)),
                }
            }
        }
        for solution in &self.solutions {
            if let Some(failure) = self.failure_of(&self.runner(solution, strictness), case)? {
                return Ok(VettingResult::against(solution, &failure));
            }
        }
        if strictness == Strictness::Strict {
            self.sanitize(case)
        } else {
            Ok(VettingResult::Sound)
        }
    }

    /// Whether nothing but the reference speaks for a case's answer, and sanitizers find a fault in that.
    pub fn is_answer_in_doubt(&self, case: &Case) -> Result<bool, PrepareError> {
        Ok(self.solutions.len() == 1
            && !case.sample
            && matches!(self.sanitize(case)?, VettingResult::Unsound(_)))
    }

    fn runner(&self, solution: &RightSolution<'a>, strictness: Strictness) -> CaseRunner<'a> {
        let mut runner = CaseRunner::new(&self.vetting_programs.tools, solution.program.clone());
        if strictness == Strictness::Strict {
            let limits = &mut runner.limits;
            limits.time /= 2;
            limits.memory = ByteSize(limits.memory.0 / 10 * 9);
            limits.output = ByteSize(limits.output.0 / 2);
        }
        runner
    }

    fn failure_of(
        &self,
        runner: &CaseRunner,
        case: &Case,
    ) -> Result<Option<Failure>, PrepareError> {
        if !case.answer.exists() {
            let run = runner.solve(case, &mut FeedbackFiles::new())?;
            io::copy(&mut run.output.reader(), &mut File::create(&case.answer)?)?;
            // A checker may still find fault with the reference's own output.
            if run.failure.is_some() || runner.tools.spec.check.checker.is_none() {
                return Ok(run.failure);
            }
        }
        Ok(runner.run_and_check(case)?.run.failure)
    }

    fn sanitize(&self, case: &Case) -> Result<VettingResult, PrepareError> {
        let reference = self.solutions[0];
        let program = match self.sanitized_reference() {
            None => return Ok(VettingResult::Sound),
            Some(Ok(program)) => program.clone(),
            // The machine is at fault, so the cases that are left must not be cached as all there are.
            Some(Err(error @ (BuildError::Internal(_) | BuildError::NoToolchain(_)))) => {
                return Err(error.clone().into());
            }
            Some(Err(error)) => return Ok(VettingResult::Unsound(error.to_string())),
        };
        let mut runner = self.runner(reference, Strictness::Ordinary).for_sanitized(program);
        runner.limits.time = runner.limits.time.max(MIN_SANITIZED_TIME);
        let failure = runner.run_and_check(case)?.run.failure;
        Ok(failure
            .map_or(VettingResult::Sound, |failure| VettingResult::against(reference, &failure)))
    }
}
