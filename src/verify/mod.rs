//! Checks a problem for its setter, which is the work of `tribunal verify`.
//!
//! The main check is that the reference and each labelled solution get the verdict that they should
//! (`solutions`). The others are that inputs are valid and the problem's own programs pass their
//! tests (`validation`), that the cases are not weaker than they look (`weak_cases`), and that no
//! verdict is close to changing with the machine (`margins`). Every finding goes into the report.

mod margins;
mod messages;
mod solutions;
mod validation;
mod weak_cases;

use std::time::Duration;

use crate::judge::{Engine, Observer, Preparation};
use crate::model::{
    Problem, ProblemFormat, Report, Row, SCORE_TOLERANCE, SearchResult, Submission,
};
use crate::stress::{StressError, search_all};
use crate::units::show_score;
use solutions::{JudgedProblem, REFERENCE_LABEL};

/// Verifies the problems, and adds the rows, warnings and errors to `report`.
///
/// With `stress_time`, each accepted solution is also stress-tested for that long. Returns the
/// name of each such solution with the result of its search.
pub fn verify(
    engine: &Engine,
    preparation: &Preparation,
    stress_time: Option<Duration>,
    report: &mut Report,
    observer: Observer,
) -> Vec<(String, SearchResult)> {
    validation::check(engine, &preparation.problems, report);
    let all_judged = solutions::judge(engine, preparation, observer);

    let warnings = &mut report.warnings;
    for JudgedProblem { problem, solutions } in &all_judged {
        warnings.extend_from_slice(&problem.authoring.remarks);
        warnings.extend(weak_cases::warnings(problem));
        if solutions.is_empty() {
            warnings.push(no_solutions_warning(problem));
        }
    }
    warnings.extend(margins::warnings(engine, &all_judged));
    warnings.extend(all_judged.iter().filter_map(low_score_warning));

    let mut searches = Vec::new();
    for mut judged in all_judged {
        let problem = judged.problem;
        if let Some(time) = stress_time {
            if !problem.authoring.makes_inputs() {
                warnings.push(no_inputs_warning(problem));
            } else {
                match stress_test(engine, &mut judged, time) {
                    Ok(results) => searches.extend(results),
                    Err(error) => {
                        let message = format!("{}: {error}", problem.info.path.display());
                        report.errors.push(problem.error(message));
                    }
                }
            }
        }
        report.rows.extend(judged.solutions.into_iter().map(|(_, row)| row));
    }
    searches
}

/// Whether every solution that ran got what its label expects, and at least one ran. A skipped
/// reference always fails. With `strict`, so does any other skipped solution, and any warning.
pub fn passed(report: &Report, strict: bool) -> bool {
    let may_be_skipped =
        |row: &Row| !strict && row.label().is_none_or(|label| label.name != REFERENCE_LABEL);
    let rows = &report.rows;
    rows.iter().any(|row| row.as_expected().is_some())
        && rows.iter().all(|row| row.as_expected().unwrap_or(may_be_skipped(row)))
        && (!strict || report.warnings.is_empty())
}

/// Stress-tests a problem's accepted solutions. A counterexample goes into the solution's row,
/// which then no longer matches its label.
fn stress_test(
    engine: &Engine,
    judged: &mut JudgedProblem,
    time: Duration,
) -> Result<Vec<(String, SearchResult)>, StressError> {
    // The reference is tested too, which shows its crashes. A built-in solver is left out, since
    // Tribunal's own tests cover it.
    let mut accepted = Vec::from_iter(&mut judged.solutions);
    accepted.retain(|(solution, row)| {
        let is_built_in = matches!(solution.submission, Submission::Builtin(_));
        solution.label.is_accepted() && row.as_expected() == Some(true) && !is_built_in
    });
    let build = |index: usize| {
        let (solution, _) = &accepted[index];
        engine.builder.build_solution(judged.problem, solution).program
    };
    let avoids_hidden = false;
    let results = search_all(engine, judged.problem, accepted.len(), build, time, avoids_hidden)?;
    let results: Vec<_> = results.into_iter().collect::<Result<_, _>>()?;

    let mut searches = Vec::new();
    for ((_, row), search) in accepted.into_iter().zip(results) {
        if let Some(found) = &search.counterexample {
            row.counterexample = Some(Box::new(found.result.clone()));
        }
        searches.push((row.submission.clone(), search));
    }
    Ok(searches)
}

/// Warns if no accepted solution earns the full score. An ICPC checker can accept with any score,
/// so labels alone would pass a reference that earns nothing.
fn low_score_warning(judged: &JudgedProblem) -> Option<String> {
    let Problem { info, spec, authoring } = &**judged.problem;
    if authoring.labels_state_scores {
        return None;
    }
    let accepted = judged.as_expected().filter(|(solution, _)| solution.label.is_accepted());
    let best = accepted.filter_map(|(_, row)| row.score()).max_by(f64::total_cmp)?;
    (best < spec.max_score() - SCORE_TOLERANCE).then(|| {
        format!(
            "no accepted solution of {} earns more than {} of {} points; \
             mend its checker's scores, or add a solution that earns all",
            info.path.display(),
            show_score(best),
            show_score(spec.max_score())
        )
    })
}

fn no_solutions_warning(problem: &Problem) -> String {
    let remedy = match problem.info.format {
        ProblemFormat::Native => {
            "set `reference` in its problem.toml, or put a solution in solutions/accepted/"
        }
        _ => "the package has no solutions",
    };
    format!("{} has nothing to verify; {remedy}", problem.info.path.display())
}

fn no_inputs_warning(problem: &Problem) -> String {
    let remedy = match problem.info.format {
        ProblemFormat::Native => "add a `shape` or a `generator` to its problem.toml",
        _ => "a package does not say how to make new inputs",
    };
    format!("--stress passed over {}; {remedy}", problem.info.path.display())
}
