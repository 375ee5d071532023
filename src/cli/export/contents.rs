//! Which of the teacher's files an export takes along.
//!
//! They keep their places relative to each other, so that a checker shared through `../` is still
//! found. The choice is proved by loading the problems from a copy.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, bail, ensure};
use walkdir::WalkDir;

use crate::cache::Cache;
use crate::cli::console;
use crate::model::{InputSource, Problem, ProblemFormat, Submission, Tool};
use crate::problem;

const HOME: &str = "problems";
/// What may lie in a problem's folder and is of no use in judging.
const LEFT_OUT: [&str; 3] = ["solutions", "submissions", "tribunal.toml"];

pub struct Contents {
    /// By their names in the export.
    pub files: BTreeMap<String, PathBuf>,
    /// The names to give `--problems`.
    pub problems: Vec<String>,
}

impl Contents {
    pub fn gather(problems: &[Problem], out: &Path, cache: &Cache) -> anyhow::Result<Self> {
        let (mut places, mut files) = (Vec::new(), BTreeSet::new());
        for problem in problems {
            let name = problem.info.path.display();
            ensure!(
                problem.known_time_limit().is_some(),
                "{name} has no time limit, and each run of the autograder would infer its own; `tribunal verify` shows one, to put in a file named .timelimit in the package"
            );
            ensure!(
                !problem.authoring.infers_max_score,
                "{name} has no highest score, which an autograder needs; give its scores a bound"
            );
            // These make answers, or say how the package is scored.
            let keeps_solutions = problem.info.format == ProblemFormat::Polygon
                || problem
                    .authoring
                    .solutions
                    .iter()
                    .any(|solution| solution.label.score.is_some());
            // A problem in a zip has a path through that zip.
            let place = plain(
                problem
                    .info
                    .path
                    .ancestors()
                    .find(|path| path.exists())
                    .unwrap_or(&problem.info.path),
            )?;
            if place.is_dir() {
                for path in needed(problem, cache).into_iter().filter(|path| path.exists()) {
                    files.extend(under(&plain(path)?, &[])?);
                }
                if keeps_solutions {
                    console::warn(&format!(
                        "{name} is packed with its solutions, since judging depends on them"
                    ));
                }
            } else if !problem.authoring.solutions.is_empty() {
                console::warn(&format!(
                    "{} is packed whole, solutions included; unzip it to leave them out",
                    problem.info.path.display()
                ));
            }
            if !places.contains(&place) {
                files.extend(under(&place, if keeps_solutions { &[] } else { &LEFT_OUT })?);
                places.push(place);
            }
        }
        files.remove(&plain(out)?);
        let holds_all = |root: &&Path| {
            files.iter().chain(&places).all(|path| path.starts_with(root) && path != root)
        };
        let root = places
            .iter()
            .flat_map(|place| place.ancestors())
            .find(holds_all)
            .unwrap_or(Path::new("/"));
        let name = |path: &PathBuf| -> anyhow::Result<String> {
            let inner = path.strip_prefix(root)?.to_str();
            let inner = inner.with_context(|| {
                format!("the name of {} is not UTF-8; rename it", path.display())
            })?;
            Ok(format!("{HOME}/{inner}"))
        };
        let contents = Self {
            files: files
                .iter()
                .map(|path| Ok((name(path)?, path.clone())))
                .collect::<anyhow::Result<_>>()?,
            problems: places.iter().map(name).collect::<anyhow::Result<_>>()?,
        };
        contents.prove(problems, cache)?;
        Ok(contents)
    }

    fn prove(&self, originals: &[Problem], cache: &Cache) -> anyhow::Result<()> {
        let copy = tempfile::tempdir()
            .context("cannot make a temporary folder; set TMPDIR to a writable one")?;
        for (name, path) in &self.files {
            let target = copy.path().join(name);
            fs::create_dir_all(target.parent().unwrap_or(copy.path()))?;
            fs::copy(path, target).with_context(|| format!("cannot copy {}", path.display()))?;
        }
        let paths: Vec<_> = self.problems.iter().map(|name| copy.path().join(name)).collect();
        let copies: Vec<_> = problem::discover(&paths, cache)
            .into_iter()
            .collect::<Result<_, _>>()
            .context("a problem does not load without its solutions and hidden files")?;
        let outline = |problems: &[Problem]| -> Vec<_> {
            problems
                .iter()
                .map(|one| {
                    (one.info.id.clone(), one.spec.run.limits, one.spec.scoring.root.clone())
                })
                .collect()
        };
        ensure!(
            outline(&copies) == outline(originals),
            "the problems load differently once packed; give each a problem.toml, and keep its cases under cases/"
        );
        for problem in copies.iter().filter(|problem| problem.info.path.is_dir()) {
            if let Some(path) =
                needed(problem, cache).iter().find(|path| !path.starts_with(copy.path()))
            {
                bail!(
                    "{} names {} by its full path, which will not exist elsewhere; write the path from the problem's folder",
                    problem.info.id,
                    path.display()
                );
            }
        }
        Ok(())
    }
}

pub fn tools(problem: &Problem) -> impl Iterator<Item = &Tool> {
    let generators =
        problem.authoring.declarations.iter().filter_map(|declared| match &declared.source {
            InputSource::Program(generation) => Some(&generation.generator),
            InputSource::Shape { .. } => None,
        });
    // They choose among the inputs of declared cases.
    let validators =
        problem.authoring.validators.iter().filter(|_| !problem.authoring.declarations.is_empty());
    problem
        .spec
        .check
        .checker
        .iter()
        .flat_map(|checker| checker.tools())
        .chain(&problem.spec.scoring.grader)
        .chain(generators)
        .chain(validators.map(|validator| &validator.tool))
}

/// What the problem's settings name, wherever it lies, but for copies that loading makes again.
fn needed<'a>(problem: &'a Problem, cache: &Cache) -> Vec<&'a PathBuf> {
    let mut paths: Vec<_> =
        tools(problem).flat_map(|tool| tool.headers.iter().chain([&tool.path])).collect();
    let built = &problem.spec.build.files;
    let supplied =
        built.by_id.values().chain([&built.all, &problem.spec.run.staging.files]).flatten();
    paths.extend(supplied.map(|file| &file.path));
    if let Some(Submission::Path(path)) = &problem.authoring.reference {
        paths.push(path);
    }
    paths.retain(|path| !path.starts_with(cache.root()));
    paths
}

/// The files at or under `root`, but for hidden ones and those of its own entries in `left_out`.
fn under(root: &Path, left_out: &[&str]) -> anyhow::Result<Vec<PathBuf>> {
    let walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_left_out = entry.depth() == 1 && left_out.contains(&name.as_str());
        entry.depth() == 0 || name == ".timelimit" || !(name.starts_with('.') || is_left_out)
    });
    let entries: Vec<_> = walk
        .collect::<Result<_, _>>()
        .with_context(|| format!("cannot read all of {}", root.display()))?;
    Ok(entries
        .into_iter()
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect())
}

/// Absolute and without `..`. Links stay, since a problem's id is the name that it goes by.
fn plain(path: &Path) -> anyhow::Result<PathBuf> {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    Ok(plain)
}
