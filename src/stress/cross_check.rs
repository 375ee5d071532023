//! The programs that must agree with the reference before another program is blamed for an input.
//!
//! An input that is made from a validator may break a promise that only the statement makes. The
//! reference's answer to it then means nothing.

use super::reference::Reference;
use crate::language::{Builder, Program};
use crate::runner::{CaseRunner, PreparedProblem, ProblemTools};

const MAX_OTHER_SOLUTIONS: usize = 2;

#[derive(Default)]
pub struct CrossCheck<'a> {
    other_solutions: Vec<Program<'a>>,
    sanitized_reference: Option<Program<'a>>,
}

impl<'a> CrossCheck<'a> {
    /// Leaves out a program that fails the problem's own cases, since it would refuse good inputs too.
    pub fn build(
        builder: &'a Builder,
        problem: &PreparedProblem,
        tools: &ProblemTools,
        reference: &Reference,
    ) -> Self {
        let others = problem.authoring.solutions.iter().filter(|solution| {
            solution.label.is_accepted() && solution.submission != reference.solution.submission
        });
        let built = others.flat_map(|other| Reference::build(builder, problem, other.clone()));
        let sound = built.filter(|other| other.check(builder, tools).is_ok());
        let other_solutions = sound.take(MAX_OTHER_SOLUTIONS).map(|other| other.program).collect();

        let mut sanitized_reference = None;
        if reference.program.can_be_diagnosed()
            && let Ok(program) = builder.build_second_opinion(problem, &reference.solution)
        {
            let runner = sanitized_runner(tools, reference, &program);
            let passes = |case| runner.run_and_check(case).is_ok_and(|it| it.run.failure.is_none());
            if problem.spec.samples().all(passes) {
                sanitized_reference = Some(program);
            }
        }
        Self { other_solutions, sanitized_reference }
    }

    pub fn runners(
        &self,
        tools: &'a ProblemTools,
        reference: &Reference<'a>,
    ) -> Vec<CaseRunner<'a>> {
        let others = self.other_solutions.iter().map(|other| CaseRunner::new(tools, other.clone()));
        let sanitized =
            self.sanitized_reference.iter().map(|it| sanitized_runner(tools, reference, it));
        others.chain(sanitized).collect()
    }
}

fn sanitized_runner<'a>(
    tools: &'a ProblemTools,
    reference: &Reference<'a>,
    sanitized: &Program<'a>,
) -> CaseRunner<'a> {
    CaseRunner::new(tools, reference.program.clone()).for_sanitized(sanitized.clone())
}
