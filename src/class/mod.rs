//! Grades a class: every student's submission for every problem.

mod intake;
pub mod policy;
pub mod sheets;
pub mod similarity;

use std::io;
use std::path::Path;

use crate::judge::{Engine, Job, Observer};
use crate::model::{Judgement, Problem, Report, Status, Submission};
use intake::Handed;

/// Adds a row to `report` for each student and problem, ordered by student.
pub fn grade(
    engine: &Engine,
    folder: &Path,
    problems: &[Problem],
    report: &mut Report,
    observer: Observer<'_>,
) -> io::Result<()> {
    engine.builder.sandbox.hide([folder]);
    let broken: Vec<_> = report.errors.iter().map(|error| error.problem.as_str()).collect();
    let class =
        intake::read(folder, problems, &broken, &engine.builder.catalog, &mut report.warnings)?;
    let cells = || {
        class
            .iter()
            .flat_map(|student| problems.iter().zip(&student.work).map(move |cell| (student, cell)))
    };

    let jobs: Vec<_> = cells()
        .filter_map(|(_, (problem, handed))| match handed {
            Handed::One(path) => Some(Job::new(problem, Submission::Path(path.clone()))),
            _ => None,
        })
        .collect();
    let mut judged = engine.judge(&jobs, observer).into_iter();

    for (student, (problem, handed)) in cells() {
        let unjudged = |status, score, message: &str| Judgement {
            status,
            score,
            message: message.to_owned(),
            ..Judgement::blank(problem, String::new(), engine.builder.sandbox.isolation())
        };
        let row = match handed {
            Handed::One(_) => judged.next(),
            Handed::Nothing => Some(unjudged(Status::Missing, Some(0.0), "nothing was handed in")),
            Handed::Several(message) => Some(unjudged(Status::Ambiguous, None, message)),
            Handed::Unreadable(message) => Some(unjudged(Status::Unreadable, None, message)),
        };
        report
            .results
            .extend(row.map(|row| Judgement { student: Some(student.name.clone()), ..row }));
    }
    Ok(())
}
