//! Reads the submissions that `strengthen` tries, from a class's download or a server's database.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::class::intake::{self, IntakeContext};
use crate::class::job_for;
use crate::class::problem_names::ProblemNames;
use crate::class::review::Review;
use crate::class::sheets::class_list::ClassList;
use crate::cli::grade::Layout;
use crate::judge::{Engine, Job};
use crate::model::Problem;
use crate::runner::PreparedProblem;

/// Returns a job for each submission to the problem. Sources from a database are written to `scratch`.
pub fn read<'a>(
    engine: &Engine,
    problem: &'a PreparedProblem,
    path: &Path,
    layout: Option<Layout>,
    scratch: &Path,
) -> Result<Vec<Job<'a>>> {
    let name = path.display();
    ensure!(
        path.exists(),
        "{name} does not exist; name a download, or the data folder of `tribunal serve`"
    );
    #[cfg(feature = "web")]
    let stored = super::database::read(engine, problem, path, scratch)?;
    #[cfg(not(feature = "web"))]
    let stored = {
        let _ = scratch;
        None
    };
    let mut jobs = match stored {
        Some(jobs) => jobs,
        None => from_download(engine, problem, path, layout)?,
    };
    ensure!(!jobs.is_empty(), "{name} holds no submission to {}", problem.info.id);
    for job in &mut jobs {
        job.options.gives_advice = false;
        job.reuses_results = true;
    }
    Ok(jobs)
}

/// Takes each student's last attempt.
fn from_download<'a>(
    engine: &Engine,
    problem: &'a PreparedProblem,
    path: &Path,
    layout: Option<Layout>,
) -> Result<Vec<Job<'a>>> {
    let problems = &[Problem::clone(problem)];
    let context = IntakeContext {
        problems,
        names: &ProblemNames::new(problems, &[]),
        catalog: &engine.builder.catalog,
        cache: &engine.builder.cache,
        layout: layout.map(Into::into),
        listed: &ClassList::default(),
        review: &Review::default(),
    };
    let mut jobs = Vec::new();
    for mut hand_in in intake::read(path, &context)?.hand_ins {
        let work = hand_in.attempts.pop().and_then(|mut attempt| attempt.work.pop());
        let gives_advice = false;
        jobs.extend(work.and_then(|work| job_for(problem, &work, gives_advice)));
    }
    Ok(jobs)
}
