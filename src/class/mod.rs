//! Grades a class: from the download to every student's total.

pub mod intake;
pub mod moves;
pub mod out_folder;
pub mod policy;
pub mod sheets;
pub mod similarity;
mod stressing;

use std::time::Duration;

use rayon::prelude::*;

use crate::judge::{Engine, Job, Observer};
use crate::language::read_sources;
use crate::model::{
    Class, Download, GradedStudent, HandIn, JobResult, MatchedWork, Outcome, Problem, Row,
    Submission, TotalChangeKind, Work, Workflow,
};
use crate::runner::PreparedProblem;
use policy::Policy;

/// Judges the attempts that may count, and applies the assignment's rules. `stress` is how long
/// to look for each one's failing input, if at all.
pub fn grade(
    engine: &Engine,
    download: Download,
    problems: &[PreparedProblem],
    policy: &Policy,
    (stress, warnings): (Option<Duration>, &mut Vec<String>),
    observer: Observer<'_>,
) -> Class {
    let candidates: Vec<_> =
        download.hand_ins.iter().map(|hand_in| policy.attempts_to_judge(hand_in)).collect();
    let attempts = download
        .hand_ins
        .iter()
        .zip(&candidates)
        .flat_map(|(hand_in, chosen)| chosen.iter().map(|&index| &hand_in.attempts[index]));
    let handed: Vec<_> = attempts
        .flat_map(|attempt| problems.iter().zip(&attempt.work))
        .filter_map(|(problem, handed)| {
            if let MatchedWork::One { path, shown, entry } = handed {
                Some((problem, path, shown, entry.as_ref()))
            } else {
                None
            }
        })
        .collect();
    let jobs: Vec<_> = (handed.iter())
        .map(|&(problem, path, shown, entry)| {
            let mut job = Job::new(problem, Submission::Path(path.clone()));
            job.name = shown.clone();
            job.options.entry = entry.cloned();
            job.reuses_results = true;
            job
        })
        .collect();

    let catalog = &engine.builder.catalog;
    let sources: Vec<_> = engine.in_parallel(|| {
        handed.par_iter().map(|(_, path, ..)| read_sources(path, catalog)).collect()
    });
    let results = engine.judge(&jobs, observer).into_iter();
    let mut rows: Vec<_> = results.map(|result| Row::new(result, Workflow::Judge)).collect();
    warnings.extend(
        stress
            .into_iter()
            .flat_map(|time| stressing::attack(engine, problems, &jobs, &mut rows, time)),
    );
    let judged = rows.into_iter().zip(sources);
    let mut judged = judged.map(|(row, sources)| Work { row, sources });

    let mut grade_attempt = |hand_in: &HandIn, attempt: Option<usize>| {
        let nothing = MatchedWork::Nothing(
            if hand_in.attempts.is_empty() { "nothing was handed in" } else { "no attempt counts" }
                .to_owned(),
        );
        let cell = |(number, problem): (usize, &PreparedProblem)| {
            let handed =
                attempt.map_or(&nothing, |attempt| &hand_in.attempts[attempt].work[number]);
            let mut work = unjudged(engine, problem, handed).or_else(|| judged.next())?;
            work.row.workflow = Workflow::Grade { student: hand_in.student.key.clone() };
            Some(work)
        };
        policy.grade(hand_in, attempt, problems.iter().enumerate().filter_map(cell).collect())
    };
    let mut students = Vec::new();
    for (hand_in, chosen) in download.hand_ins.iter().zip(&candidates) {
        let best =
            chosen.iter().map(|&attempt| grade_attempt(hand_in, Some(attempt))).reduce(better);
        students.push(best.unwrap_or_else(|| grade_attempt(hand_in, None)));
    }

    let mut class = Class {
        title: policy.title.clone(),
        system: download.system,
        problems: policy.tasks.clone(),
        students,
        unowned_files: download.unowned_files,
        max_total: policy.max_total(),
        disclosure: policy.disclosure,
        ..Class::default()
    };
    let starter: Vec<_> =
        policy.starter_paths.iter().flat_map(|path| read_sources(path, catalog)).collect();
    class.similar = engine.in_parallel(|| similarity::rank(&class, &starter));
    class
}

/// The attempt with the higher total, or the later of equals. One whose total is unknown may be
/// the best, so it is what the teacher is shown, unless the other has lost nothing.
fn better(earlier: GradedStudent, later: GradedStudent) -> GradedStudent {
    let is_flawless = |graded: &GradedStudent| {
        let full = |work: &Work| work.row.score() == Some(work.row.max_score);
        graded.work.iter().all(full)
            && graded.changes.iter().all(|change| change.kind != TotalChangeKind::Late)
    };
    let keeps_earlier = match (earlier.total, later.total) {
        (Some(first), Some(second)) => first > second,
        (Some(_), None) => is_flawless(&earlier),
        (None, Some(_)) => !is_flawless(&later),
        (None, None) => false,
    };
    if keeps_earlier { earlier } else { later }
}

/// The row for a problem that has nothing to be judged.
fn unjudged(engine: &Engine, problem: &Problem, handed: &MatchedWork) -> Option<Work> {
    let outcome = match handed {
        MatchedWork::One { .. } => return None,
        MatchedWork::Nothing(message) => Outcome::Missing(message.clone()),
        MatchedWork::Ambiguous(message) => Outcome::Ambiguous(message.clone()),
        MatchedWork::Unreadable(message) => Outcome::Unreadable(message.clone()),
    };
    let result =
        JobResult::new(problem, String::new(), engine.builder.sandbox.isolation(), outcome);
    Some(Work { row: Row::new(result, Workflow::Judge), sources: Vec::new() })
}
