//! `verify --baseline` compares the problems with an earlier report.
//!
//! Times are noisy, so a slowdown counts only if it is large, if every one of several reruns shows it,
//! and if the program has changed. The same program on the same input cannot have become slower.

use std::collections::BTreeSet;
use std::path::{self, Path, PathBuf};
use std::time::Duration;

use super::baseline_file::{Baseline, OldCase, OldProblem, OldResult};
use super::messages::short_list;
use super::solutions::{JudgedProblem, REFERENCE_LABEL};
use crate::judge::{Engine, Job};
use crate::model::{
    CaseResult, Fault, FaultKind, JobResult, Report, Row, Solution, Verdict, VerifiedProblem,
};
use crate::units::{show_duration, show_score};

/// A run is slower if it takes this many times as long, and this much longer.
const SLOWER_FACTOR: f64 = 1.5;
const SLOWER_BY: Duration = Duration::from_millis(30);
const RERUNS: usize = 6;
/// Reruns are made of at most this many cases of a solution, those that have slowed most.
const MAX_SLOWED_CASES: usize = 3;
/// A report's scores are rounded.
const SCORE_PRECISION: f64 = 0.001;

/// The comparison of one problem.
struct Comparison<'a> {
    engine: &'a Engine,
    judged: &'a JudgedProblem<'a>,
    now: &'a VerifiedProblem,
    old: Option<&'a OldProblem>,
    old_results: Vec<&'a OldResult>,
    faults: Vec<Fault>,
}

/// Adds the differences to `report`, which has a verified problem for each of `problems`. `paths` are
/// where the problems were looked for.
pub fn compare(
    engine: &Engine,
    problems: &[JudgedProblem],
    paths: &[PathBuf],
    baseline: &Baseline,
    report: &mut Report,
) {
    report.baseline = Some(baseline.name.clone());
    for (judged, now) in problems.iter().zip(&report.verified) {
        let old_results =
            Vec::from_iter(baseline.results.iter().filter(|old| old.problem == now.id));
        let old = baseline.problem(&now.id);
        if old_results.is_empty() && old.is_none() {
            report
                .warnings
                .push(format!("{} is not in {}, so it was not compared", now.id, baseline.name));
            continue;
        }
        let mut comparison =
            Comparison { engine, judged, now, old, old_results, faults: Vec::new() };
        comparison.compare_cases();
        comparison.compare_solutions(&mut report.warnings);
        report.faults.extend(comparison.faults);
    }

    for OldProblem { id, path, .. } in &baseline.problems {
        let is_known = report.verified.iter().any(|it| it.id == *id)
            || report.errors.iter().any(|it| it.problem == *id);
        if !is_known && paths.iter().any(|searched| is_under(path, searched)) {
            let text = format!("{} is gone, with all its cases", path.display());
            report.faults.push(Fault { problem: id.clone(), kind: FaultKind::LostCase, text });
        }
    }
}

fn is_under(path: &Path, folder: &Path) -> bool {
    matches!((path::absolute(path), path::absolute(folder)), (Ok(path), Ok(folder)) if path.starts_with(&folder))
}

/// Returns the part of a solution's path that stays the same in another checkout.
fn path_in_problem<'a>(submission: &'a str, label: &str) -> &'a Path {
    let path = Path::new(submission);
    let folder = path.ancestors().skip(1).find(|folder| folder.ends_with(label)).or(path.parent());
    folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path)
}

impl Comparison<'_> {
    fn add(&mut self, kind: FaultKind, text: String) {
        self.faults.push(Fault { problem: self.now.id.clone(), kind, text });
    }

    /// Finds lost cases and changed answers. A case that has only been renamed is neither.
    fn compare_cases(&mut self) {
        let cases = &self.now.cases;
        let mut lost = Vec::new();
        let mut changed = Vec::new();
        if let Some(old) = self.old {
            for old in &old.cases {
                // A unit test has no files, and is known by its name.
                let mut alike = Vec::from_iter(cases.iter().filter(|new| {
                    new.input == old.input && (!old.input.is_empty() || new.name == old.name)
                }));
                if alike.iter().any(|new| new.name == old.name) {
                    alike.retain(|new| new.name == old.name);
                }
                if alike.is_empty() {
                    lost.push(old.name.as_str());
                } else if alike.iter().all(|new| new.answer != old.answer) {
                    changed.push(old.name.as_str());
                }
            }
        } else {
            let names: BTreeSet<_> = self
                .old_results
                .iter()
                .flat_map(|old| &old.cases)
                .map(|case| case.name.as_str())
                .collect();
            lost.extend(
                names.into_iter().filter(|&name| cases.iter().all(|case| case.name != name)),
            );
        }
        if !lost.is_empty() {
            self.add(
                FaultKind::LostCase,
                format!("no case now has the input of {}", short_list(&lost)),
            );
        }
        if !changed.is_empty() {
            self.add(
                FaultKind::Answer,
                format!("the answer has changed in {}", short_list(&changed)),
            );
        }
    }

    fn compare_solutions(&mut self, warnings: &mut Vec<String>) {
        for old in self.old_results.clone() {
            let label = old.label.as_deref().unwrap_or_default();
            let is_same = |(solution, row): &&(Solution, Row)| {
                solution.label.name == label
                    && path_in_problem(&row.submission, label)
                        == path_in_problem(&old.submission, label)
            };
            let mut solutions = self.judged.solutions.iter();
            // There is one reference, which may have been replaced by another file.
            let found = solutions.clone().find(is_same).or_else(|| {
                solutions.find(|(it, _)| label == REFERENCE_LABEL && it.label.name == label)
            });
            let Some((solution, row)) = found else {
                warnings.push(format!(
                    "{} of the baseline is gone, or has another label",
                    old.submission
                ));
                continue;
            };
            if [old.verdict, row.verdict()].contains(&Some(Verdict::Skipped)) {
                continue;
            }
            let job = Job::of_solution(self.judged.problem, solution);
            // A solution that fails by chance or by a hair must differ twice.
            let confirmed = |_| changed_result(old, &self.judge(job.clone()));
            if let Some((kind, change)) = changed_result(old, row).and_then(confirmed) {
                self.add(kind, format!("{} {change}", row.submission));
            } else if solution.label.is_accepted()
                && self.has_changed(old, row)
                && let Some(text) = self.slowdown(old, row, job)
            {
                self.add(FaultKind::Slower, text);
            }
        }
    }

    fn judge(&self, job: Job) -> JobResult {
        self.engine.judge(&[job], &|_event| ()).remove(0)
    }

    /// Whether a solution may be another program than in the baseline.
    fn has_changed(&self, old: &OldResult, row: &Row) -> bool {
        let old_hash = self.old.and_then(|problem| problem.solutions.get(&old.submission));
        let new_hash = self.now.solution_hashes.iter().find(|(name, _)| *name == row.submission);
        old_hash.is_none() || old_hash != new_hash.map(|(_, hash)| hash)
    }

    /// Describes the case on which a solution has slowed most, if reruns confirm that it has.
    fn slowdown(&self, old: &OldResult, row: &Row, mut job: Job) -> Option<String> {
        let is_slower = |run: &Timing| {
            run.now > run.before.mul_f64(SLOWER_FACTOR) && run.now > run.before + SLOWER_BY
        };
        let mut slowed = Vec::new();
        for (index, case) in row.cases().iter().enumerate() {
            slowed.extend(
                self.old_time(old, case)
                    .map(|before| Timing { index, before, now: case.cpu })
                    .filter(is_slower),
            );
        }
        slowed.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));
        slowed.truncate(MAX_SLOWED_CASES);

        for _ in 0..RERUNS {
            if slowed.is_empty() {
                return None;
            }
            job.options.selection = Some(
                (0..row.cases().len())
                    .map(|index| slowed.iter().any(|it| it.index == index))
                    .collect(),
            );
            let result = self.judge(job.clone());
            for timing in &mut slowed {
                let rerun = result
                    .cases()
                    .get(timing.index)
                    .filter(|case| case.verdict == Verdict::Accepted);
                timing.now = rerun.map_or(timing.now, |case| case.cpu.min(timing.now));
            }
            slowed.retain(is_slower);
        }
        let Timing { index, before, now } = slowed.first()?;
        Some(format!(
            "{} has become slower: case {} took {}, and now takes {} at best",
            row.submission,
            row.cases()[*index].name,
            show_duration(*before),
            show_duration(*now)
        ))
    }

    /// Returns the time that a case took in the baseline, if it was accepted and has the same input.
    fn old_time(&self, old: &OldResult, case: &CaseResult) -> Option<Duration> {
        let old_input =
            self.old.and_then(|problem| problem.cases.iter().find(|it| it.name == case.name));
        let new_input = self.now.cases.iter().find(|it| it.name == case.name)?;
        let old_case =
            old.cases.iter().find(|it| it.name == case.name && it.verdict == Verdict::Accepted)?;
        if old_input.is_some_and(|old| old.input != new_input.input) {
            return None;
        }
        Duration::try_from_secs_f64(old_case.cpu_ms / 1000.0).ok()
    }
}

/// The time of one case in the baseline, and its best time since.
struct Timing {
    index: usize,
    before: Duration,
    now: Duration,
}

impl Timing {
    fn ratio(&self) -> f64 {
        self.now.div_duration_f64(self.before + SLOWER_BY)
    }
}

/// Says how a result differs from the baseline's, in words that follow the solution's name.
fn changed_result(old: &OldResult, new: &JobResult) -> Option<(FaultKind, String)> {
    let mut differing = Vec::new();
    for case in new.cases() {
        let before = old.cases.iter().find(|it| it.name == case.name);
        differing
            .extend(before.filter(|it| it.verdict != case.verdict).map(|before| (before, case)));
    }
    // A slow solution's time on some case may lie at the limit, and its score then moves with the noise.
    let is_noise = |(before, case): &(&OldCase, &CaseResult)| {
        let is_near = |cpu_ms: f64| {
            cpu_ms * SLOWER_FACTOR * SLOWER_FACTOR > new.limits.time.as_secs_f64() * 1000.0
        };
        let verdicts = [before.verdict, case.verdict];
        let are_both_near = is_near(before.cpu_ms) && is_near(case.cpu.as_secs_f64() * 1000.0);
        verdicts.contains(&Verdict::Skipped)
            || (verdicts.contains(&Verdict::TimeLimit) && are_both_near)
    };
    if !differing.is_empty() && differing.iter().all(is_noise) {
        return None;
    }

    let code = |verdict: Option<Verdict>| verdict.map_or("no verdict", Verdict::code);
    if old.verdict != new.verdict() {
        return Some((
            FaultKind::Verdict,
            format!("got {}, and now gets {}", code(old.verdict), code(new.verdict())),
        ));
    }
    if let Some((before, case)) = differing.iter().find(|pair| !is_noise(pair)) {
        return Some((
            FaultKind::Verdict,
            format!("got {} on case {}, and now gets {}", before.verdict, case.name, case.verdict),
        ));
    }
    let (before, now) = old.score.zip(new.score())?;
    ((before - now).abs() > SCORE_PRECISION).then(|| {
        (
            FaultKind::Score,
            format!("scored {}, and now scores {}", show_score(before), show_score(now)),
        )
    })
}
