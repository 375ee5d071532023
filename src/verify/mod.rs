//! Proves that a problem's reference and labelled solutions get the verdicts they should.

pub mod inputs;
mod margins;
mod stressing;
mod weak;

use std::time::Duration;

use crate::judge::{Engine, Job, Observer, Preparation};
use crate::model::{
    Label, Problem, ProblemFormat, Report, Row, SearchResult, Solution, Verdict, Workflow,
};
use crate::units::show_score;

const REFERENCE: &str = "reference";

/// Judges every solution of the problems, adding the rows and warnings to `report`. `stress` is
/// how long to attack each accepted one, if at all. Returns those searches, by solution.
pub fn verify(
    engine: &Engine,
    completion: Preparation,
    stress: Option<Duration>,
    report: &mut Report,
    observer: Observer<'_>,
) -> Vec<(String, SearchResult)> {
    let Preparation { problems, results: mut known, .. } = completion;
    inputs::check(engine, &problems, report);
    let mut all = Vec::new();
    for problem in &problems {
        report.warnings.extend(problem.authoring.remarks.iter().cloned());
        report.warnings.extend(weak::warnings(problem));
        let expected = expectations(problem);
        if expected.is_empty() {
            let remedy = match problem.info.format {
                ProblemFormat::Native => {
                    "set `reference` in its problem.toml, or put a solution in solutions/accepted/"
                }
                _ => "the package has no solutions",
            };
            report
                .warnings
                .push(format!("{} has nothing to verify; {remedy}", problem.info.path.display()));
        }
        for (place, solution) in expected {
            all.push((
                problem,
                solution,
                place.and_then(|place| known.remove(&(problem.info.path.clone(), place))),
            ));
        }
    }
    let open = all.iter().filter(|(.., known)| known.is_none());
    let jobs: Vec<_> =
        open.map(|(problem, solution, _)| Job::of_solution(problem, solution)).collect();
    let mut judged = engine.judge(&jobs, observer).into_iter();
    let first = report.results.len();
    for (_, Solution { label, .. }, known) in &mut all {
        let Some(result) = known.take().or_else(|| judged.next()) else { break };
        report.results.push(Row::new(result, Workflow::Verify(Box::new(label.clone()))));
    }
    let rows = all.iter().zip(&report.results[first..]);
    let tried: Vec<_> =
        rows.map(|((problem, solution, _), row)| (*problem, solution, row)).collect();
    let warnings = margins::warnings(engine, &tried);
    report.warnings.extend(warnings);
    report.warnings.extend(tried.chunk_by(|a, b| std::ptr::eq(a.0, b.0)).filter_map(shortfall));

    let mut searches = Vec::new();
    for (problem, time) in problems.iter().filter_map(|problem| Some((problem, stress?))) {
        if !problem.authoring.makes_inputs() {
            let cause = match problem.info.format {
                ProblemFormat::Native => "add a `shape` or a `generator` to its problem.toml",
                _ => "a package does not say how to make new inputs",
            };
            let path = problem.info.path.display();
            report.warnings.push(format!("--stress passed over {path}; {cause}"));
            continue;
        }
        let own = all
            .iter()
            .zip(&mut report.results[first..])
            .filter(|((owner, ..), _)| std::ptr::eq(*owner, problem));
        let own = own.map(|((_, solution, _), row)| (solution, row)).collect();
        match stressing::attack(engine, problem, own, time) {
            Ok(made) => searches.extend(made),
            Err(error) => report.errors.push(error),
        }
    }
    searches
}

/// An ICPC checker accepts with any score, so a label alone would pass a reference that earns
/// nothing. Packages state the scores that they expect.
fn shortfall(tried: &[margins::Tried<'_>]) -> Option<String> {
    let right = tried.iter().filter(|(problem, solution, row)| {
        problem.info.format == ProblemFormat::Native
            && solution.label.is_accepted()
            && row.as_expected() == Some(true)
    });
    let scored = right.filter_map(|(problem, _, row)| Some((problem, row.score()?, row.max_score)));
    let (problem, best, most) = scored.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (best < most - 1e-6).then(|| {
        let (path, [best, most]) = (problem.info.path.display(), [best, most].map(show_score));
        format!(
            "no accepted solution of {path} earns more than {best} of {most} points; \
             mend its checker's scores, or add a solution that earns all"
        )
    })
}

/// Whether every solution that ran got its label, and enough ran for that to mean something.
pub fn passed(report: &Report, strict: bool) -> bool {
    let rows = || report.results.iter();
    let is_reference =
        |row: &Row| row.label().as_ref().is_some_and(|label| label.name == REFERENCE);
    let may_be_skipped = |row| !strict && !is_reference(row);
    rows().any(|row| row.as_expected().is_some())
        && rows().all(|row| row.as_expected().unwrap_or_else(|| may_be_skipped(row)))
        && (!strict || report.warnings.is_empty())
}

/// The solutions, each with its place in the problem. The reference comes first.
fn expectations(problem: &Problem) -> Vec<(Option<usize>, Solution)> {
    let is_reference = |solution: &Solution| {
        solution.label.is_accepted()
            && problem.authoring.reference.as_ref() == Some(&solution.submission)
    };
    let reference =
        problem.authoring.reference.as_ref().and(problem.authoring.model_solution()).map(
            |solution| {
                let label = Label::expecting(REFERENCE, Verdict::Accepted);
                (
                    problem.authoring.solutions.iter().position(is_reference),
                    Solution { label, ..solution },
                )
            },
        );
    let others = problem
        .authoring
        .solutions
        .iter()
        .cloned()
        .enumerate()
        .filter(|(_, solution)| !is_reference(solution));
    reference.into_iter().chain(others.map(|(place, solution)| (Some(place), solution))).collect()
}
