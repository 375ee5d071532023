//! Checks, before any student is scored, that each problem can be passed: its own reference must be
//! accepted. Otherwise a wrong answer file, or a limit that is too tight here, would give the whole
//! class a wrong score.

use crate::judge::{Engine, Job, Observer};
use crate::model::{JobResult, Problem, Report, Solution, Verdict};
use crate::runner::PreparedProblem;

/// Returns the problems that pass the check. Each of the others adds an error to the report.
pub fn keep_sound_problems(
    engine: &Engine,
    problems: Vec<PreparedProblem>,
    report: &mut Report,
    observer: Observer,
) -> Vec<PreparedProblem> {
    // No worker need have the language of a reference.
    let engine = &engine.on_this_machine();
    let mut sound = Vec::new();
    for problem in problems {
        match check(engine, &problem, observer) {
            Check::Passed => sound.push(problem),
            Check::NotRun(result) => {
                let Problem { info, .. } = &*problem;
                let reason = result.message().lines().next().unwrap_or_default();
                let warning = format!(
                    "{}: its reference {} was not tried: {reason}",
                    info.id, result.submission
                );
                report.warnings.push(warning);
                sound.push(problem);
            }
            Check::Failed(result) => report.errors.push(problem.error(describe(&problem, &result))),
        }
    }
    sound
}

enum Check {
    /// A right solution is accepted, or the problem has none.
    Passed,
    /// No right solution can run here, as for want of its toolchain.
    NotRun(JobResult),
    Failed(JobResult),
}

/// Returns whether each unit test that was not accepted gave itself a part of its points, as one that
/// measures something does.
fn has_only_partial_credit(problem: &PreparedProblem, result: &JobResult) -> bool {
    let mut cases = result.cases().iter();
    problem.spec.build.suite.is_some() && cases.len() > 0 && cases.all(|case| case.fraction > 0.0)
}

/// Judges the reference. A problem that names none passes if any of its accepted solutions does.
fn check(engine: &Engine, problem: &PreparedProblem, observer: Observer) -> Check {
    let authoring = &problem.authoring;
    let is_right = |solution: &&Solution| solution.label.is_accepted();
    let solutions: Vec<_> = match authoring.reference {
        Some(_) => Vec::from_iter(authoring.model_solution()),
        None => authoring.solutions.iter().filter(is_right).cloned().collect(),
    };
    let mut check = Check::Passed;
    for solution in &solutions {
        let mut job = Job::of_solution(problem, solution);
        job.options.gives_advice = true;
        job.reuses_results = true;
        let result = engine.judge(&[job], observer).remove(0);
        check = match (result.verdict(), check) {
            (Some(Verdict::Accepted), _) => return Check::Passed,
            (Some(_), _) if has_only_partial_credit(problem, &result) => return Check::Passed,
            (_, failed @ Check::Failed(_)) => failed,
            (Some(Verdict::Skipped), _) => Check::NotRun(result),
            _ => Check::Failed(result),
        };
    }
    check
}

fn describe(problem: &Problem, result: &JobResult) -> String {
    let cause = match result.deciding_case() {
        Some(case) => format!("gets {} on case {}: {}", case.verdict, case.name, case.message),
        None => format!("does not run: {}", result.message()),
    };
    let mut message = format!(
        "{} is broken, so nobody is scored on it: its reference {} {cause}",
        problem.info.path.display(),
        result.submission
    );
    for advice in result.advice() {
        message += &format!("\n{}", advice.text());
        if let Some(setting) = advice.kind.setting() {
            message += &format!(" The setting for that is {setting}.");
        }
    }
    message
        + "\nmend the cases, the limits or the reference; `tribunal verify` shows the whole result"
}
