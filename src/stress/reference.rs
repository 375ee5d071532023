//! Chooses the solution that gives the answers to new inputs.
//!
//! A wrong answer would blame right programs, so the solution must pass every case of the problem.

use super::StressError;
use crate::cache::Key;
use crate::digest::Digester;
use crate::language::{Builder, Program};
use crate::model::{Solution, Submission};
use crate::runner::{CaseRunner, EvidenceMode, PreparedProblem, ProblemTools};
use crate::sandbox::host;

/// A solution that answers come from, with its build.
pub struct Reference<'a> {
    pub solution: Solution,
    pub program: Program<'a>,
}

impl<'a> Reference<'a> {
    /// Takes a solution on trust.
    pub fn build(
        builder: &'a Builder,
        problem: &PreparedProblem,
        solution: Solution,
    ) -> Result<Self, StressError> {
        match builder.build_solution(problem, &solution).program {
            Ok(program) => Ok(Self { solution, program }),
            Err(error) => Err(StressError::ReferenceBuild(solution.display_name(), error)),
        }
    }

    /// Returns the problem's reference, or if it names none, its first right solution that passes. If
    /// there is no such solution, the error is about the first.
    pub fn choose(builder: &'a Builder, problem: &PreparedProblem) -> Result<Self, StressError> {
        let tools = ProblemTools::build(builder, problem)?;
        let mut first_error = None;
        for solution in problem.authoring.answering_solutions() {
            let reference = Self::build(builder, problem, solution);
            match reference.and_then(|it| it.check(builder, &tools).map(|()| it)) {
                Ok(reference) => return Ok(reference),
                Err(error) => _ = first_error.get_or_insert(error),
            }
        }
        Err(first_error
            .unwrap_or(StressError::NoReference(problem.info.path.display().to_string())))
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.solution.submission, Submission::Builtin(_))
    }

    /// Runs it on every case, unless the cache remembers that it has passed them.
    pub(super) fn check(&self, builder: &Builder, tools: &ProblemTools) -> Result<(), StressError> {
        let name = self.solution.display_name();
        let mut key = Key::of("sound reference");
        key.part(format!(
            "{:?}",
            Vec::from_iter(tools.identities().chain([self.program.identity()]))
        ));
        key.part(&name).part(host::own_binary_id()?);
        let key = key.part(Digester::default().of_spec(tools.spec)?.as_bytes()).finish();
        if builder.cache.read_note(key).is_some() {
            return Ok(());
        }

        let runner = CaseRunner::new(tools, self.program.clone());
        for case in tools.spec.input_cases() {
            let result = runner.judge_case(case, EvidenceMode::OnFailure);
            if result.verdict.is_failure() {
                let failure =
                    format!("{} on case {}: {}", result.verdict, result.name, result.message);
                return Err(StressError::UnsoundReference { name, failure });
            }
        }
        builder.cache.store_note(key, b"");
        Ok(())
    }
}
