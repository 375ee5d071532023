//! Checks a problem for its setter, which is the work of `tribunal verify`.
//!
//! The main check is that the reference and each labelled solution get the verdict that they should
//! (`solutions`). These are always made too:
//!
//! - Inputs are valid, and the problem's own programs pass their tests (`validation`).
//! - The cases are not weaker than they look (`weak_cases`, `constant_output`).
//! - The checker rejects what is plainly wrong (`damaged_output`).
//! - No verdict is close to changing with the machine (`margins`, `time_gap`).
//!
//! `sanitizers`, `repeating` and `baseline` are made on request. Every finding goes into the report.

mod baseline;
mod baseline_file;
mod constant_output;
mod damaged_output;
mod margins;
mod messages;
mod recording;
mod repeating;
mod sanitizers;
mod solutions;
mod time_gap;
mod validation;
mod weak_cases;

use std::path::PathBuf;
use std::time::Duration;

use rayon::prelude::*;

use crate::judge::{Engine, Observer, Preparation};
use crate::model::{
    Problem, ProblemFormat, Report, Row, SCORE_TOLERANCE, SearchResult, Submission,
};
use crate::stress::{StressError, search_all};
use crate::text::visible;
use crate::units::show_score;
pub use baseline_file::Baseline;
use solutions::{JudgedProblem, REFERENCE_LABEL};

/// The checks that are made on request.
#[derive(Default)]
pub struct Options {
    /// How long to stress-test each accepted solution.
    pub stress_time: Option<Duration>,
    pub sanitizes: bool,
    /// How many times each solution is judged in all.
    pub run_count: usize,
    pub baseline: Option<Baseline>,
    /// Where the problems were looked for. A problem of the baseline that lay there must still exist.
    pub paths: Vec<PathBuf>,
}

/// Verifies the problems, and adds all that it finds to `report`. Returns the name of each solution that
/// was stress-tested, with the result of its search.
pub fn verify(
    engine: &Engine,
    preparation: &Preparation,
    options: &Options,
    report: &mut Report,
    observer: Observer,
) -> Vec<(String, SearchResult)> {
    // Tribunal has vetted the cases that it made, and their weaknesses are not the user's to mend.
    let has_own_cases = |problem: &Problem| problem.info.case_origin.is_none();
    let own = Vec::from_iter(preparation.problems.iter().filter(|it| has_own_cases(it)));
    validation::check(engine, &own, report);
    let mut all_judged = solutions::judge(engine, preparation, observer);
    all_judged.sort_by_key(|judged| !has_own_cases(judged.problem));
    check_always(engine, &all_judged[..own.len()], report);
    engine.in_parallel(|| report.verified.par_extend(all_judged.par_iter().map(recording::record)));

    if options.sanitizes {
        for judged in &all_judged {
            let faults = engine
                .in_parallel(|| sanitizers::check(&engine.builder, judged, &mut report.warnings));
            report.faults.extend(faults);
        }
    }
    report.faults.extend(repeating::check(engine, &all_judged, options.run_count, observer));
    if let Some(baseline) = &options.baseline {
        baseline::compare(engine, &all_judged, &options.paths, baseline, report);
    }
    let searches =
        options.stress_time.map(|time| stress_all(engine, &mut all_judged, time, report));
    report
        .rows
        .extend(all_judged.into_iter().flat_map(|judged| judged.solutions).map(|(_, row)| row));
    searches.unwrap_or_default()
}

fn check_always(engine: &Engine, all_judged: &[JudgedProblem], report: &mut Report) {
    let warnings_of = |judged: &JudgedProblem| {
        let problem = judged.problem;
        let mut warnings = problem.authoring.remarks.clone();
        warnings.extend(weak_cases::warnings(problem));
        warnings.extend(constant_output::warning(&engine.builder, problem));
        warnings.extend(damaged_output::warning(&engine.builder, problem));
        if judged.solutions.is_empty() {
            warnings.push(no_solutions_warning(problem));
        }
        warnings
    };
    engine.in_parallel(|| {
        report.warnings.par_extend(all_judged.par_iter().flat_map_iter(warnings_of));
    });
    report.warnings.extend(margins::warnings(engine, all_judged));
    report.warnings.extend(all_judged.iter().filter_map(low_score_warning));
    for JudgedProblem { problem, .. } in all_judged {
        report.errors.extend(
            problem.authoring.mistakes.iter().map(|text| problem.error(visible(text.as_bytes()))),
        );
    }
}

fn stress_all(
    engine: &Engine,
    all_judged: &mut [JudgedProblem],
    time: Duration,
    report: &mut Report,
) -> Vec<(String, SearchResult)> {
    let mut searches = Vec::new();
    for judged in all_judged {
        let problem = judged.problem;
        if !problem.authoring.makes_inputs() {
            report.warnings.push(no_inputs_warning(problem));
            continue;
        }
        match stress_test(engine, judged, time) {
            Ok(results) => searches.extend(results),
            Err(error) => report
                .errors
                .push(problem.error(format!("{}: {error}", problem.info.path.display()))),
        }
    }
    searches
}

/// Whether every solution that ran got what its label expects, at least one ran, and there is no
/// fault. A skipped
/// reference always fails. With `strict`, so does any other skipped solution, and any warning.
pub fn passed(report: &Report, strict: bool) -> bool {
    let may_be_skipped =
        |row: &Row| !strict && row.label().is_none_or(|label| label.name != REFERENCE_LABEL);
    let rows = &report.rows;
    rows.iter().any(|row| row.as_expected().is_some())
        && rows.iter().all(|row| row.as_expected().unwrap_or(may_be_skipped(row)))
        && report.faults.is_empty()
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
        _ => "it has no testlib validator to make new inputs from",
    };
    format!("--stress passed over {}; {remedy}", problem.info.path.display())
}
