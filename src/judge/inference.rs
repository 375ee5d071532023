//! Infers a package's time limit and its highest score, by running its solutions. This is the
//! second step of `preparation`.
//!
//! The measurements are kept in the cache, keyed by the problem's spec, its solutions and their
//! toolchains. So an inferred limit does not move from one run to the next, and neither do verdicts.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::{Engine, Job};
use crate::cache::{Key, KeyBuilder};
use crate::digest::Digester;
use crate::model::{
    JobResult, Problem, ProblemError, Solution, SplitSpec, Submission, TimeLimitRules, Verdict,
};
use crate::runner::PreparedProblem;
use crate::units::{MAX_DURATION, show_duration, show_score};

/// The time limit under which solutions are measured while the true one is not known.
const PROVISIONAL_LIMIT: Duration = Duration::from_secs(60);
/// A measuring run can stand for a judging run if it stayed under this part of the final limit.
const SAFE_PART_OF_LIMIT: f64 = 0.9;

/// The work of inferring the time limit, the highest score or both, for one problem.
pub struct Inference {
    /// The problem under its provisional limit.
    problem: PreparedProblem,
    /// The key of the measurements in the cache. There is none if a file cannot be read.
    key: Option<Key>,
    /// These are from the cache, or else empty until the solutions have run.
    measurements: Measurements,
    /// The solutions that must run. There are none if the cache had the measurements.
    solutions: Vec<MeasuredSolution>,
}

/// What an inference gives besides the values that it sets in the problem.
pub struct Inferred {
    /// A sentence for the user about each value that was inferred.
    pub notices: Vec<String>,
    /// The results that also hold under the final limits, each with its solution's index.
    pub results: Vec<(usize, JobResult)>,
}

struct MeasuredSolution {
    /// The solution's index among the problem's.
    index: usize,
    /// For each case, whether to run the solution on it. `None` stands for all cases.
    selection: Option<Vec<bool>>,
}

#[derive(Default, Serialize, Deserialize)]
struct Measurements {
    /// The CPU time of the slowest run that must fit in the limit, and its solution's name.
    slowest: Option<(Duration, String)>,
    best_score: Option<f64>,
}

impl Inference {
    /// Returns `None` if the problem states both its time limit and its highest score.
    pub fn of(engine: &Engine, problem: &Problem) -> Option<Self> {
        let infers_time = problem.authoring.time_limit_step().is_some();
        if !infers_time && !problem.authoring.infers_max_score {
            return None;
        }
        let mut provisional = problem.clone();
        if infers_time {
            provisional.spec.run.limits.time = PROVISIONAL_LIMIT;
        }
        let mut solutions = solutions_to_measure(problem);
        let key = cache_key(engine, &provisional, &solutions).ok();
        let json = key.and_then(|key| engine.builder.cache.read_note(key));
        let cached = json.and_then(|json| serde_json::from_slice(&json).ok());
        if cached.is_some() {
            solutions.clear();
        }
        let problem = PreparedProblem::new(provisional, &engine.builder.sandbox);
        Some(Self { problem, key, measurements: cached.unwrap_or_default(), solutions })
    }

    /// Yields the jobs whose results [`Self::apply`] needs.
    pub fn jobs(&self) -> impl Iterator<Item = Job<'_>> {
        self.solutions.iter().map(|measured| {
            let solution = &self.problem.authoring.solutions[measured.index];
            let mut job = Job::of_solution(&self.problem, solution);
            job.options.selection = measured.selection.clone();
            job
        })
    }

    /// Takes the results of this inference's jobs from `results`, and sets the inferred time limit
    /// and highest score in `problem`.
    pub fn apply(
        mut self,
        engine: &Engine,
        results: &mut impl Iterator<Item = JobResult>,
        problem: &mut Problem,
    ) -> Result<Inferred, ProblemError> {
        let mut whole_results = Vec::new();
        let mut obstacle = None;
        for (measured, result) in self.solutions.iter().zip(results) {
            self.measurements.add(problem, &problem.authoring.solutions[measured.index], &result);
            obstacle = why_unmeasured(engine, &result).or(obstacle);
            if measured.selection.is_none() {
                whole_results.push((measured.index, result));
            }
        }
        if let Some(cause) = obstacle.or_else(|| self.measurements.what_is_missing(problem)) {
            return Err(inference_error(problem, &cause));
        }
        if !self.solutions.is_empty()
            && let Some(key) = self.key
            && let Ok(json) = serde_json::to_vec(&self.measurements)
        {
            engine.builder.cache.store_note(key, &json);
        }

        let notes = self.measurements.apply(problem);
        // Packages have no allowances for languages, so the problem's limits are each result's.
        for (_, result) in &mut whole_results {
            result.limits = problem.spec.run.limits;
            result.max_score = problem.spec.max_score();
        }
        whole_results.retain(|(_, result)| is_well_within_limits(result));
        Ok(Inferred { notices: notes, results: whole_results })
    }
}

/// Picks the solutions whose runs bound the time limit, or whose scores may be the best.
fn solutions_to_measure(problem: &Problem) -> Vec<MeasuredSolution> {
    let authoring = &problem.authoring;
    let case_count = problem.spec.cases.len();
    let mut measured = Vec::new();
    for (index, solution) in authoring.solutions.iter().enumerate() {
        if solution.skip.is_some() {
            continue;
        }
        let timed_cases: &[usize] =
            if authoring.time_limit_step().is_some() { &solution.timed_cases } else { &[] };
        let is_scored = authoring.infers_max_score && solution.label.is_accepted();
        if is_scored || timed_cases.len() == case_count {
            measured.push(MeasuredSolution { index, selection: None });
        } else if !timed_cases.is_empty() {
            let mut selection = vec![false; case_count];
            for &case in timed_cases {
                selection[case] = true;
            }
            measured.push(MeasuredSolution { index, selection: Some(selection) });
        }
    }
    measured
}

/// Returns the key under which the cache keeps the measurements of these solutions.
fn cache_key(
    engine: &Engine,
    problem: &Problem,
    solutions: &[MeasuredSolution],
) -> io::Result<Key> {
    // Workers may be faster or slower than this machine, so each has its own measurements.
    let is_remote = engine.is_remote();
    let mut key = Key::of(if is_remote { "measured by workers" } else { "measured here" });
    let mut digester = Digester::default();
    key.part(&problem.info.id).part([u8::from(problem.authoring.minimises)]);
    key.part(digester.of_spec(&problem.spec)?.as_bytes());

    let without_cases = SplitSpec::of(&(problem.spec.without_cases(), &problem.spec.scoring))?;
    let mut sources: Vec<PathBuf> = without_cases.files.into_iter().map(|file| file.path).collect();
    for MeasuredSolution { index, selection } in solutions {
        let Solution { submission, label, language, entry, timed_cases, .. } =
            &problem.authoring.solutions[*index];
        key.part(format!("{:?}", (label.is_accepted(), language, entry, timed_cases, selection)));
        if let Submission::Path(path) = submission {
            key.part(path.file_name().unwrap_or_default().as_encoded_bytes());
            key.part(digester.of_file(path)?.as_bytes());
            sources.push(path.clone());
        }
    }
    for entry in sources.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name()) {
        add_toolchains(&mut key, engine, problem, entry?.path())?;
    }
    Ok(key.finish())
}

/// Makes a key depend on the toolchains that may build the file at `source`.
fn add_toolchains(
    key: &mut KeyBuilder,
    engine: &Engine,
    problem: &Problem,
    source: &Path,
) -> io::Result<()> {
    let catalog = &engine.builder.catalog;
    let Some(language) = catalog.of_file(source) else { return Ok(()) };
    let preferred = problem.spec.build.prefers.get(&language.id);
    let preferred = preferred.and_then(|id| catalog.named(id).ok());
    for language in preferred.into_iter().chain([language]) {
        if engine.is_remote() {
            // The key must not depend on which workers happen to be there.
            key.part(serde_json::to_vec(&language.table)?);
        } else if let Ok(toolchain) = engine.builder.toolchain(language) {
            key.part(toolchain.fingerprint);
        }
    }
    Ok(())
}

/// If `result` shows that its solution could not be measured, returns the reason. Nothing may be
/// inferred then.
fn why_unmeasured(engine: &Engine, result: &JobResult) -> Option<String> {
    // A worker for the solution's language may join later. The solution would then be judged under
    // a limit that was inferred without it.
    let lacks_worker =
        result.verdict() == Some(Verdict::Skipped) && result.worker.is_none() && engine.is_remote();
    if result.verdict() != Some(Verdict::JudgeError) && !lacks_worker {
        return None;
    }
    let cause = result.deciding_case().map_or(result.message(), |case| &case.message);
    Some(format!("{} cannot be judged: {cause}", result.submission))
}

impl Measurements {
    fn add(&mut self, problem: &Problem, solution: &Solution, result: &JobResult) {
        // A right solution that fails here, perhaps for want of a library, gives no usable time.
        let is_right = solution.label.is_accepted();
        if is_right && result.verdict() != Some(Verdict::Accepted) {
            return;
        }
        let timed = solution.timed_cases.iter().filter_map(|&case| result.cases().get(case));
        let ended =
            timed.filter(|case| !matches!(case.verdict, Verdict::Skipped | Verdict::TimeLimit));
        if let Some(cpu) = ended.map(|case| case.cpu).max() {
            let folder = format!("{}/", problem.info.path.display());
            let name = result.submission.strip_prefix(&folder).unwrap_or(&result.submission);
            self.slowest = self.slowest.take().max(Some((cpu, name.to_owned())));
        }
        if is_right && let Some(score) = result.score() {
            let better = if problem.authoring.minimises { f64::min } else { f64::max };
            self.best_score = Some(better(self.best_score.unwrap_or(score), score));
        }
    }

    /// Says why these measurements are not enough for the problem, if they are not.
    fn what_is_missing(&self, problem: &Problem) -> Option<String> {
        let authoring = &problem.authoring;
        let lacks_time = authoring.time_limit_step().is_some() && self.slowest.is_none();
        let lacks_score = authoring.infers_max_score && self.best_score.is_none();
        if !lacks_time && !lacks_score {
            None
        } else if authoring.solutions.iter().any(|solution| solution.label.is_accepted()) {
            Some("no accepted solution passes here".to_owned())
        } else {
            Some("it has no accepted solution".to_owned())
        }
    }

    /// Sets the time limit and the highest score where the problem leaves them open, and returns a
    /// sentence about each value.
    fn apply(&self, problem: &mut Problem) -> Vec<String> {
        let Problem { info, spec, authoring } = problem;
        let mut notes = Vec::new();
        if let Some(rules) = &mut authoring.time_limit_rules
            && let Some((slowest, name)) = &self.slowest
            && let Some(step) = rules.step.take()
        {
            authoring.has_inferred_time_limit = true;
            spec.run.limits.time = time_limit(rules, step, *slowest);
            notes.push(format!(
                "{}: time limit {}, inferred from {} × {} of {name}",
                info.id,
                show_duration(spec.run.limits.time),
                rules.factor,
                show_duration(*slowest)
            ));
        }
        if authoring.infers_max_score
            && let Some(best) = self.best_score
        {
            authoring.infers_max_score = false;
            spec.scoring.root.points = best;
            notes.push(format!(
                "{}: scores have no bound, so full marks are {}, the best accepted solution's",
                info.id,
                show_score(best)
            ));
        }
        notes
    }
}

/// Returns the smallest multiple of `step` that is at least `rules.factor` times `slowest`,
/// multiplied by `rules.scale`.
fn time_limit(rules: &TimeLimitRules, step: Duration, slowest: Duration) -> Duration {
    let needed = slowest.as_secs_f64() * rules.factor;
    // The small amount keeps a rounding error from adding a step to an exact multiple.
    let steps = (needed / step.as_secs_f64() - 1e-9).ceil().max(1.0);
    let limit = Duration::try_from_secs_f64(step.as_secs_f64() * steps * rules.scale);
    limit.unwrap_or(MAX_DURATION).clamp(Duration::from_millis(1), MAX_DURATION)
}

/// Whether a result that was measured under the provisional limit would surely have been the same
/// under `result.limits`.
fn is_well_within_limits(result: &JobResult) -> bool {
    let max_cpu = result.limits.time.mul_f64(SAFE_PART_OF_LIMIT);
    let max_wall = result.limits.wall().mul_f64(SAFE_PART_OF_LIMIT);
    result.cases().iter().all(|case| case.cpu <= max_cpu && case.wall <= max_wall)
}

fn inference_error(problem: &Problem, cause: &str) -> ProblemError {
    let (value, remedy) = match problem.authoring.time_limit_step() {
        Some(_) => (
            "time limit",
            "give one with --time-limit, or in seconds in a file named .timelimit in the package",
        ),
        None => ("highest score", "give the package's scores a bound, or add an accepted solution"),
    };
    let path = problem.info.path.display();
    problem.error(format!(
        "{path} has no {value}, and none can be inferred, because {cause}\n{remedy}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit_ms(factor: f64, step_ms: u64, slowest_ms: u64, scale: f64) -> u128 {
        let rules = TimeLimitRules { factor, margin: 2.0, step: None, scale };
        time_limit(&rules, Duration::from_millis(step_ms), Duration::from_millis(slowest_ms))
            .as_millis()
    }

    #[test]
    fn an_inferred_limit_is_the_least_multiple_that_leaves_room() {
        assert_eq!(limit_ms(5.0, 1000, 0, 1.0), 1000);
        assert_eq!(limit_ms(5.0, 1000, 200, 1.0), 1000);
        assert_eq!(limit_ms(5.0, 1000, 201, 1.0), 2000);
        assert_eq!(limit_ms(2.0, 250, 300, 1.0), 750);
        assert_eq!(limit_ms(3.0, 100, 100, 1.0), 300);
    }

    #[test]
    fn an_inferred_limit_is_scaled_after_rounding() {
        assert_eq!(limit_ms(5.0, 1000, 1, 1.5), 1500);
    }
}
