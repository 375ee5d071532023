//! Reads the submissions that `strengthen` tries from the database of `serve`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::judge::{Engine, Job};
use crate::model::Submission;
use crate::runner::PreparedProblem;
use crate::web::{DATABASE_FILE, Filter, Store};

/// Only this many of the newest submissions are read.
const MAX_SUBMISSIONS: u32 = 2000;

/// Returns `None` unless `path` is a server's database or its folder.
pub fn read<'a>(
    engine: &Engine,
    problem: &'a PreparedProblem,
    path: &Path,
    scratch: &Path,
) -> Result<Option<Vec<Job<'a>>>> {
    let folder = if path.ends_with(DATABASE_FILE) { path.parent().unwrap_or(path) } else { path };
    if !folder.join(DATABASE_FILE).is_file() {
        return Ok(None);
    }
    let store =
        Store::open_shared(folder).with_context(|| format!("cannot read {}", path.display()))?;
    let filter = Filter { problem: Some(&problem.info.id), ..Filter::default() };
    let mut jobs = Vec::new();
    for record in store.submissions(filter, MAX_SUBMISSIONS)?.into_iter().rev() {
        let Ok(language) = engine.builder.catalog.named(&record.language) else { continue };
        let own_folder = scratch.join(record.id.to_string());
        let file = own_folder.join("main").with_extension(&language.extensions()[0]);
        fs::create_dir(own_folder)?;
        fs::write(&file, store.source(record.id)?)?;

        let mut job = Job::new(problem, Submission::Path(file));
        job.name = format!("{} #{}", record.author, record.id).trim_start().to_owned();
        job.options.language = Some(record.language);
        jobs.push(job);
    }
    Ok(Some(jobs))
}
