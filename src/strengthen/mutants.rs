//! Hands out the mutants of a problem's right solutions, as submissions on disk.
//!
//! Each solution gets the same share of the time, so one that is quick to build gives more mutants.

use std::collections::VecDeque;
use std::fs;
use std::io;
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::mutation::{Mistake, Mutation, mutations};
use crate::judge::Engine;
use crate::language::{SourceFile, read_files, tokenize};
use crate::locking::lock;
use crate::model::{Solution, Submission};

/// A changed copy of a solution. Its files last as long as it does.
pub struct Mutant {
    pub name: String,
    pub mistake: Mistake,
    pub solution: Solution,
    _folder: TempDir,
}

/// A solution that mutants are made of.
struct Original<'a> {
    solution: &'a Solution,
    path: &'a Path,
    /// Its files, of which the sources are in UTF-8.
    files: Vec<SourceFile>,
}

/// The mutations of one solution that are still to be tried, each with the index of its file.
struct Queue {
    mutations: VecDeque<(usize, Mutation)>,
    time_spent: Duration,
}

/// Calls `work` on the engine's threads with one mutant after another, until the deadline. Returns how
/// many were left.
pub fn for_each_mutant(
    engine: &Engine,
    solutions: &[Solution],
    seed: u64,
    deadline: Instant,
    work: impl Fn(Mutant) + Sync,
) -> io::Result<usize> {
    let (originals, queues): (Vec<_>, Vec<_>) =
        solutions.iter().filter_map(|it| read_original(engine, it, seed)).unzip();
    let queues = Mutex::new(queues);
    let take_next = || {
        let mut queues = lock(&queues);
        let waiting =
            queues.iter_mut().enumerate().filter(|(_, queue)| !queue.mutations.is_empty());
        let (index, queue) = waiting.min_by_key(|(_, queue)| queue.time_spent)?;
        Some((index, queue.mutations.pop_front()?))
    };
    let results = engine.in_parallel(|| {
        rayon::broadcast(|_| {
            while Instant::now() < deadline
                && let Some((index, (file, mutation))) = take_next()
            {
                let start = Instant::now();
                work(originals[index].mutant(file, &mutation, engine.builder.cache.scratch()?)?);
                lock(&queues)[index].time_spent += start.elapsed();
            }
            Ok(())
        })
    });
    results.into_iter().collect::<io::Result<()>>()?;
    Ok(lock(&queues).iter().map(|queue| queue.mutations.len()).sum())
}

/// Returns `None` for a solution without files, such as a built-in solver.
fn read_original<'a>(
    engine: &Engine,
    solution: &'a Solution,
    seed: u64,
) -> Option<(Original<'a>, Queue)> {
    let Submission::Path(path) = &solution.submission else { return None };
    let mut files = read_files(path).ok()?;
    let mut ranked = Vec::new();
    for (index, file) in files.iter_mut().enumerate() {
        let Some(language) = engine.builder.catalog.of_file(&file.name) else { continue };
        *file = file.decoded();
        let text = file.text();
        let of_file = mutations(&text, &tokenize(&text, language), seed);
        ranked.extend(of_file.into_iter().map(|mutation| (index, mutation)).enumerate());
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    let mutations = ranked.into_iter().map(|(_, mutation)| mutation).collect();
    Some((Original { solution, path, files }, Queue { mutations, time_spent: Duration::ZERO }))
}

impl Original<'_> {
    fn mutant(&self, changed: usize, mutation: &Mutation, folder: TempDir) -> io::Result<Mutant> {
        for file in &self.files {
            let path = folder.path().join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(folder.path()))?;
            fs::write(path, &file.contents)?;
        }
        let file = &self.files[changed];
        let changed_path = folder.path().join(&file.name);
        fs::write(&changed_path, mutation.apply(&file.text()))?;

        let is_lone_file = self.path.is_file() && self.files.len() == 1;
        let submission =
            Submission::Path(if is_lone_file { changed_path } else { folder.path().into() });
        let own_name = Path::new(self.path.file_name().unwrap_or_default());
        let shown = if is_lone_file { own_name.into() } else { own_name.join(&file.name) };
        Ok(Mutant {
            name: format!("{}, {}", shown.display(), mutation.describe(&file.text())),
            mistake: mutation.mistake,
            solution: Solution { submission, ..self.solution.clone() },
            _folder: folder,
        })
    }
}
