//! How many wrong programs fail the cases that `strengthen` adds to the bundled problems' samples.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use crate::fixture::Bench;
use crate::measure::{run, succeed};
use crate::stress::{ROOT, sorted_entries};
use crate::table::Line;

pub fn from_samples(bench: &Bench) -> Result<Vec<Line>> {
    let seconds = bench.size(60, 4);
    let mut wrong_count = 0;
    let mut missed = Vec::new();
    let mut longest = 0.0_f64;
    let mut folders = sorted_entries(&Path::new(ROOT).join("tests/wrong"))?;
    folders.retain(|folder| folder.is_dir());
    for folder in folders.iter().take(bench.size(usize::MAX, 1)) {
        let id =
            folder.file_name().and_then(|name| name.to_str()).context("a folder has a name")?;
        copy_samples_and_right_solutions(bench, id)?;
        let arguments = ["strengthen", id, "--for", &format!("{seconds}s"), "--save"];
        longest = longest.max(run(&mut bench.tribunal(&arguments))?.with_code(1)?.seconds);
        // This fails if a new input is invalid, or if a right solution fails one.
        succeed(&mut bench.tribunal(&["verify", id]))?;

        for source in sorted_entries(folder)? {
            wrong_count += 1;
            let judged = run(bench.tribunal(&["judge", id, "--fail-fast"]).arg(&source))?;
            if judged.with_code(1).is_err() {
                missed.push(format!("{id}/{}", source.file_name().unwrap_or_default().display()));
            }
        }
    }
    let caught = wrong_count - missed.len();
    let goal = wrong_count * 28 / 32;
    let work = format!("{wrong_count} unseen wrong solutions, {seconds} s for each problem");
    let missed =
        if missed.is_empty() { String::new() } else { format!("; missed {}", missed.join(", ")) };
    let figure = format!("{caught} caught; longest {longest:.0} s{missed}");
    Ok(vec![Line::with_goal(&work, &figure, &format!("≥ {goal}"), caught >= goal)])
}

fn copy_samples_and_right_solutions(bench: &Bench, id: &str) -> Result<()> {
    let original = Path::new(ROOT).join("problems").join(id);
    let copy = Path::new("problems").join(id);
    let settings = fs::read_to_string(original.join("problem.toml"))?;
    let (without_groups, _) =
        settings.split_once("[groups.").context("the problem has no groups")?;
    bench.write(copy.join("problem.toml"), without_groups)?;
    for entry in ["cases/sample", "solutions/accepted"]
        .into_iter()
        .flat_map(|it| WalkDir::new(original.join(it)))
    {
        let path = entry?.into_path();
        if path.is_file() {
            bench.write(copy.join(path.strip_prefix(&original)?), fs::read(&path)?)?;
        }
    }
    Ok(())
}
