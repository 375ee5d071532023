//! Reads the submissions that `strengthen` tries from the database of `serve`.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::cli::server_data;
use crate::judge::{Engine, Job};
use crate::model::Submission;
use crate::runner::PreparedProblem;
use crate::web::Filter;

/// Only this many of the newest submissions are read.
const MAX_SUBMISSIONS: u32 = 2000;

/// Returns `None` unless `path` is a server's database or its folder.
pub fn read<'a>(
    engine: &Engine,
    problem: &'a PreparedProblem,
    path: &Path,
    scratch: &Path,
) -> Result<Option<Vec<Job<'a>>>> {
    let Some(store) = server_data::open(path)? else { return Ok(None) };
    let filter = Filter { problem: Some(&problem.info.id), ..Filter::default() };
    let mut jobs = Vec::new();
    for record in store.submissions(filter, MAX_SUBMISSIONS)?.into_iter().rev() {
        let Ok(language) = engine.builder.catalog.named(&record.language) else { continue };
        let own_folder = scratch.join(record.id.to_string());
        let code = store.code(record.id)?;
        fs::create_dir(&own_folder)?;
        let file = code.write(&own_folder, Some(language))?;

        let mut job = Job::new(problem, Submission::Path(file));
        job.name = format!("{} #{}", record.author, record.id).trim_start().to_owned();
        job.options.language = code.stated_language(&record.language).map(str::to_owned);
        jobs.push(job);
    }
    Ok(Some(jobs))
}
