//! Judges the solutions of the problems that are being verified: the reference, which gives the
//! answers, and those whose label states the result that they should get.
//!
//! All problems' solutions go to the engine as one batch. A solution that was already judged while
//! its problem's time limit was inferred keeps that result.

use crate::judge::{Engine, Job, Observer, Preparation};
use crate::model::{JobResult, Label, Problem, Row, Solution, Verdict, Workflow};
use crate::runner::PreparedProblem;

/// The name of the label that a problem's reference gets.
pub const REFERENCE_LABEL: &str = "reference";

/// A problem whose solutions have been judged.
pub struct JudgedProblem<'a> {
    pub problem: &'a PreparedProblem,
    /// Each solution with its result. The reference comes first.
    pub solutions: Vec<(Solution, Row)>,
}

impl JudgedProblem<'_> {
    /// Yields the solutions that got what their labels expect.
    pub fn as_expected(&self) -> impl Iterator<Item = &(Solution, Row)> {
        self.solutions.iter().filter(|(_, row)| row.as_expected() == Some(true))
    }
}

/// Judges every solution, and returns the problems in their order.
pub fn judge<'a>(
    engine: &Engine,
    preparation: &'a Preparation,
    observer: Observer,
) -> Vec<JudgedProblem<'a>> {
    let mut jobs = Vec::new();
    for problem in &preparation.problems {
        for (solution, known_result) in solutions_of(problem, preparation) {
            if known_result.is_none() {
                jobs.push(Job::of_solution(problem, &solution));
            }
        }
    }
    let mut new_results = engine.judge(&jobs, observer).into_iter();

    // This walks the solutions in the same order, so each new result meets its own solution.
    let mut judged = Vec::new();
    for problem in &preparation.problems {
        let mut solutions = Vec::new();
        for (solution, known_result) in solutions_of(problem, preparation) {
            let result = known_result.cloned().or_else(|| new_results.next());
            let mut result = result.expect("each job has a result");
            if solution.other_language.is_some()
                && result.verdict().is_some_and(Verdict::is_failure)
            {
                let other =
                    Solution { language: solution.other_language.clone(), ..solution.clone() };
                let second = engine.judge(&[Job::of_solution(problem, &other)], observer).remove(0);
                if second.verdict() == Some(Verdict::Accepted) {
                    result = second;
                }
            }
            let workflow = Workflow::Verify(Box::new(solution.label.clone()));
            solutions.push((solution, Row::new(result, workflow)));
        }
        judged.push(JudgedProblem { problem, solutions });
    }
    judged
}

/// Lists the solutions to verify, each with the result that it got during preparation, if any.
/// The reference comes first, and appears once even if it is also among the accepted solutions.
fn solutions_of<'a>(
    Problem { info, authoring, .. }: &Problem,
    preparation: &'a Preparation,
) -> Vec<(Solution, Option<&'a JobResult>)> {
    let mut solutions = Vec::new();
    let mut reference_result = None;
    for (index, solution) in authoring.solutions.iter().enumerate() {
        let result = preparation.results.get(&(info.path.clone(), index));
        let is_reference = authoring.reference.as_ref() == Some(&solution.submission);
        if is_reference && solution.label.is_accepted() {
            reference_result = result;
        } else {
            solutions.push((solution.clone(), result));
        }
    }
    if authoring.reference.is_some()
        && let Some(mut reference) = authoring.model_solution()
    {
        reference.label = Label::expecting(REFERENCE_LABEL, Verdict::Accepted);
        solutions.insert(0, (reference, reference_result));
    }
    solutions
}
