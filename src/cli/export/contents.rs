//! Chooses which of the teacher's files go into the zip of `export gradescope`.
//!
//! Solutions and hidden files are left out, unless judging needs them. The files keep their places
//! relative to each other, so that a checker which is shared through `../` is still found. The
//! choice is then checked by loading the problems from a copy of just those files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use crate::cache::Cache;
use crate::cli::console;
use crate::model::{InputSource, Problem, Submission, Tool};
use crate::problem;

const MAX_TREE_ENTRIES: usize = 100_000;
/// The entries of a problem's folder that judging normally has no use for.
const UNUSED_ENTRIES: &[&str] = &["solutions", "submissions", "tribunal.toml"];

const USED_HIDDEN_ENTRIES: [&str; 3] = [".timelimit", ".meta", ".github"];

/// The problems' part of an export.
#[derive(Default)]
pub struct Contents {
    /// The path of each file on this machine, by its name in the zip.
    pub files: BTreeMap<String, PathBuf>,
    /// The name in the zip of each folder or archive that holds problems.
    pub problem_paths: Vec<String>,
}

impl Contents {
    /// Chooses the files of `problems`. `out` is the zip, which may lie among them and is left out.
    pub fn gather(problems: &[Problem], out: &Path, cache: &Cache) -> Result<Self> {
        let mut locations = Vec::new();
        let mut files = BTreeSet::new();
        for problem in problems {
            let location = add_problem(problem, cache, &mut files)?;
            if !locations.contains(&location) {
                locations.push(location);
            }
        }
        files.remove(&normalize(out)?);

        // Names in the zip are relative to the deepest folder that has everything inside it.
        let holds_all = |root: &&Path| {
            files.iter().chain(&locations).all(|path| path.starts_with(root) && path != root)
        };
        let mut ancestors = locations.iter().flat_map(|location| location.ancestors());
        let root = ancestors.find(holds_all).unwrap_or(Path::new("/"));
        let name_in_zip = |path: &Path| {
            let relative = path.strip_prefix(root)?.to_str().with_context(|| {
                format!("the name of {} is not UTF-8; rename it", path.display())
            })?;
            anyhow::Ok(format!("problems/{relative}"))
        };

        let mut contents = Self::default();
        for path in files {
            contents.files.insert(name_in_zip(&path)?, path);
        }
        for location in &locations {
            contents.problem_paths.push(name_in_zip(location)?);
        }
        contents.check_copy(problems, cache)?;
        Ok(contents)
    }

    /// Checks that a copy of the chosen files loads as the same problems, and needs nothing else.
    fn check_copy(&self, originals: &[Problem], cache: &Cache) -> Result<()> {
        let temporary = tempfile::tempdir()
            .context("cannot make a temporary folder; set TMPDIR to a writable one")?;
        let root = temporary.path();
        for (name, path) in &self.files {
            let copy = root.join(name);
            fs::create_dir_all(copy.parent().unwrap_or(root))?;
            fs::copy(path, copy).with_context(|| format!("cannot copy {}", path.display()))?;
        }
        let paths: Vec<_> = self.problem_paths.iter().map(|name| root.join(name)).collect();
        let copies: Vec<_> = Result::from_iter(problem::discover(&paths, cache))
            .context("a problem does not load without its solutions and hidden files")?;

        let judging_rules = |Problem { info, spec, .. }: &Problem| {
            (info.id.clone(), spec.run.limits, spec.scoring.root.clone())
        };
        ensure!(
            copies.iter().map(judging_rules).eq(originals.iter().map(judging_rules)),
            "the problems load differently once packed; give each a problem.toml, and keep its cases under cases/"
        );
        for problem in copies.iter().filter(|problem| problem.info.path.is_dir()) {
            for path in named_paths(problem, cache) {
                ensure!(
                    path.starts_with(root),
                    "{} names {} by its full path, which will not exist elsewhere; write the path from the problem's folder",
                    problem.info.id,
                    path.display()
                );
            }
        }
        Ok(())
    }
}

/// Adds one problem's files to `files`, and returns the folder or the archive that holds it.
fn add_problem(problem: &Problem, cache: &Cache, files: &mut BTreeSet<PathBuf>) -> Result<PathBuf> {
    let Problem { info, authoring, .. } = problem;
    let name = info.path.display();
    ensure!(
        problem.known_time_limit().is_some(),
        "{name} has no time limit, and each run of the autograder would infer its own; `tribunal verify` shows one, to put in a file named .timelimit in the package"
    );
    ensure!(
        !authoring.infers_max_score,
        "{name} has no highest score, which an autograder needs; give its scores a bound"
    );

    // The path of a problem in an archive leads through that archive, and so does not exist.
    let location =
        normalize(info.path.ancestors().find(|path| path.exists()).unwrap_or(&info.path))?;
    if !location.is_dir() {
        if !authoring.solutions.is_empty() {
            console::warn(&format!(
                "{name} is packed whole, solutions included; unzip it to leave them out"
            ));
        }
        files.insert(location.clone());
        return Ok(location);
    }

    for path in named_paths(problem, cache) {
        if path.exists() {
            add_tree(&normalize(path)?, &[], files)?;
        }
    }
    // A solution's label that has a score also affects how its package is scored.
    let mut left_out = UNUSED_ENTRIES;
    if authoring.judging_needs_solutions
        || authoring.solutions.iter().any(|solution| solution.label.score.is_some())
    {
        console::warn(&format!(
            "{name} is packed with its solutions, since judging depends on them"
        ));
        left_out = &[];
    }
    add_tree(&location, left_out, files)?;
    Ok(location)
}

/// Lists the problem's own programs that the autograder has to build, apart from the reference.
pub fn tools(Problem { spec, authoring, .. }: &Problem) -> Vec<&Tool> {
    let mut tools = Vec::new();
    if let Some(checker) = &spec.check.checker {
        tools.extend(checker.tools());
    }
    tools.extend(&spec.scoring.grader);
    for declaration in &authoring.declarations {
        if let InputSource::Program(call) = &declaration.source {
            tools.push(&call.generator);
        }
    }
    // Validators decide which seed a declared case gets.
    if !authoring.declarations.is_empty() {
        tools.extend(authoring.validators.iter().map(|validator| &validator.tool));
    }
    tools
}

/// Lists the files and folders that the problem's settings name, wherever they lie. Copies in the
/// cache are left out, since loading the problem makes them again.
fn named_paths<'a>(problem: &'a Problem, cache: &Cache) -> Vec<&'a PathBuf> {
    let mut paths = Vec::new();
    for tool in tools(problem) {
        paths.extend(&tool.headers);
        paths.push(&tool.path);
    }
    let build_files = &problem.spec.build.files;
    let lists =
        build_files.by_id.values().chain([&build_files.all, &problem.spec.run.staging.files]);
    paths.extend(lists.flatten().map(|file| &file.path));
    paths.extend(
        problem.spec.build.suite.iter().flat_map(|suite| &suite.files).map(|file| &file.path),
    );
    if let Some(Submission::Path(path)) = &problem.authoring.reference {
        paths.push(path);
    }
    paths.retain(|path| !path.starts_with(cache.root()));
    paths
}

/// Adds the files at or under `root` to `files`. It leaves out hidden ones that no loader reads,
/// and the direct entries of `root` that `left_out` names.
fn add_tree(root: &Path, left_out: &[&str], files: &mut BTreeSet<PathBuf>) -> Result<()> {
    let walk = WalkDir::new(root).follow_links(true).into_iter().filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let is_hidden = entry.depth() > 0
            && name.starts_with('.')
            && !USED_HIDDEN_ENTRIES.contains(&name.as_str());
        let is_left_out = entry.depth() == 1 && left_out.contains(&name.as_str());
        !is_hidden && !is_left_out
    });
    for (count, entry) in walk.enumerate() {
        // Links that lead to more links can make a few files seem like billions.
        ensure!(
            count < MAX_TREE_ENTRIES,
            "{} holds over {MAX_TREE_ENTRIES} files, counting those behind links; move away what judging does not need",
            root.display()
        );
        let entry = entry.with_context(|| format!("cannot read all of {}", root.display()))?;
        if entry.file_type().is_file() {
            files.insert(entry.into_path());
        }
    }
    Ok(())
}

/// Makes a path absolute and removes each `..`. Links are not resolved, since a problem's id is
/// the name that it is reached by.
fn normalize(path: &Path) -> Result<PathBuf> {
    let mut normal = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    Ok(normal)
}
