//! The problems and contests on offer, which follow their files.
//!
//! Files are polled rather than watched, because shared folders, containers and WSL often report
//! no changes. A request works on one [`Shelf`] from start to end.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use walkdir::WalkDir;

use super::contest::{self, Contest, Phase};
use super::samples::{self, Sample};
use super::statement::{self, Rendered};
use super::{links, lock};
use crate::config::Config;
use crate::exam::conceal;
use crate::language::Builder;
use crate::model::{Disclosure, Problem, ProblemError};
use crate::problem::{discover, reject_duplicate_ids};

const LEAST_PAUSE: Duration = Duration::from_millis(400);
/// Polling takes at most one part in this many of a core.
const PAUSE_FACTOR: u32 = 50;

/// Where the problems and settings are, and how flags change them.
pub struct Sources {
    pub paths: Vec<PathBuf>,
    /// The settings file, if a flag names it.
    pub config: Option<PathBuf>,
    pub adjust: Box<Adjust>,
}

type Adjust = dyn Fn(Vec<&mut Problem>) + Send + Sync;

pub struct Library {
    sources: Sources,
    /// The server's own folder, which may lie among the problems.
    data: PathBuf,
    shelf: Mutex<Arc<Shelf>>,
    /// The state of the files that `shelf` was read from. Held while reading them again.
    stamp: Mutex<Option<blake3::Hash>>,
}

/// Everything on offer at one moment.
#[derive(Default)]
pub struct Shelf {
    pub problems: Vec<Arc<Offered>>,
    pub broken: Vec<ProblemError>,
    pub warnings: Vec<String>,
    /// Why `settings` are those of an earlier moment.
    pub settings_error: Option<String>,
    pub settings: Settings,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub title: Option<String>,
    pub feedback: Disclosure,
    pub contests: Vec<Contest>,
}

pub struct Offered {
    pub problem: Problem,
    stamp: blake3::Hash,
    statements: Vec<OnceLock<Result<Rendered, String>>>,
    samples: OnceLock<Vec<Sample>>,
}

impl Sources {
    fn config(&self) -> Result<Config, String> {
        let near = self.paths.first().map_or(Path::new("."), PathBuf::as_path);
        let config = self.config.as_deref().map_or_else(|| Config::find(near), Config::read);
        config.map_err(|error| error.to_string())
    }
}

impl Library {
    pub fn new(sources: Sources, data: PathBuf) -> Self {
        Self { sources, data, shelf: Mutex::default(), stamp: Mutex::default() }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.sources.paths
    }

    pub fn shelf(&self) -> Arc<Shelf> {
        Arc::clone(&lock(&self.shelf))
    }

    /// Reads everything again if any file has changed, and then returns the shelf it replaced.
    pub fn refresh(&self, builder: &Builder) -> Option<Arc<Shelf>> {
        let mut known = lock(&self.stamp);
        let config = self.sources.config();
        let mut stamp = blake3::Hasher::new();
        let files = config.iter().filter_map(|config| config.path.as_ref());
        for path in self.sources.paths.iter().chain(files) {
            stamp.update(self.stamp_of(path).as_bytes());
        }
        let stamp = stamp.update(config.as_ref().err().map_or(&[], |e| e.as_bytes())).finalize();
        if known.replace(stamp) == Some(stamp) {
            return None;
        }
        let shelf = Arc::new(self.read(config, builder));
        Some(std::mem::replace(&mut lock(&self.shelf), shelf))
    }

    /// Calls `refresh` for ever.
    pub fn poll(mut refresh: impl FnMut() -> bool) -> ! {
        let mut pause = LEAST_PAUSE;
        loop {
            std::thread::sleep(pause);
            let start = Instant::now();
            pause = if refresh() {
                LEAST_PAUSE
            } else {
                LEAST_PAUSE.max(start.elapsed() * PAUSE_FACTOR)
            };
        }
    }

    /// Whether the problem's files are still those that it was read from.
    pub fn is_current(&self, offered: &Offered) -> bool {
        self.stamp_of(&offered.problem.path) == offered.stamp
    }

    fn read(&self, config: Result<Config, String>, builder: &Builder) -> Shelf {
        let mut shelf = Shelf::default();
        // An empty folder is no fault: problems may be on their way.
        let is_empty = |path: &PathBuf| path.read_dir().is_ok_and(|mut all| all.next().is_none());
        let paths: Vec<_> =
            self.sources.paths.iter().filter(|path| !is_empty(path)).cloned().collect();
        let mut all = reject_duplicate_ids(discover(&paths, &builder.cache));
        (self.sources.adjust)(all.iter_mut().flatten().collect());
        for loaded in all {
            match loaded {
                Ok(problem) => {
                    conceal(&builder.sandbox, &problem);
                    shelf.warnings.extend(problem.warnings.iter().cloned());
                    let statements = problem.statements.iter().map(|_| OnceLock::new()).collect();
                    let stamp = self.stamp_of(&problem.path);
                    shelf.problems.push(Arc::new(Offered {
                        problem,
                        stamp,
                        statements,
                        samples: OnceLock::new(),
                    }));
                }
                Err(error) => shelf.broken.push(error),
            }
        }
        let ids = shelf.problems.iter().map(|offered| offered.problem.id.as_str());
        let ids: Vec<_> = ids.chain(shelf.broken.iter().map(|error| &*error.problem)).collect();
        let settings = config.and_then(|config| {
            let (contests, warnings) = contest::read(&config, &ids)?;
            shelf.warnings.extend(warnings);
            Ok(Settings {
                title: config.serve.title,
                feedback: config.serve.feedback.map_or(Disclosure::Message, Into::into),
                contests,
            })
        });
        // Forgetting the contests over a typing slip would show their problems.
        shelf.settings = settings.unwrap_or_else(|error| {
            shelf.settings_error = Some(error);
            self.shelf().settings.clone()
        });
        shelf
    }

    /// Changes with any file at or under `path`, or with the zip that it lies in.
    fn stamp_of(&self, path: &Path) -> blake3::Hash {
        let path = path.ancestors().find(|path| path.is_file()).unwrap_or(path);
        let root = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let counts = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || !(entry.file_name() == ".git" || entry.path() == self.data)
        };
        let mut hasher = blake3::Hasher::new();
        let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
        for entry in walk.into_iter().filter_entry(counts).flatten() {
            hasher.update(entry.path().as_os_str().as_encoded_bytes());
            if let Some(file) = entry.path().metadata().ok().filter(|file| !file.is_dir()) {
                let facts = [file.ino() as i64, file.len() as i64, file.ctime(), file.ctime_nsec()];
                hasher.update(facts.map(i64::to_le_bytes).as_flattened());
            }
        }
        hasher.finalize()
    }
}

impl Shelf {
    pub fn find(&self, id: &str) -> Option<&Arc<Offered>> {
        self.problems.iter().find(|offered| offered.problem.id == id)
    }

    /// The contests in this phase that have the problem.
    pub fn contests_with(
        &self,
        id: &str,
        phase: Phase,
        now: Timestamp,
    ) -> impl Iterator<Item = &Contest> {
        let contests = self.settings.contests.iter();
        contests.filter(move |contest| {
            contest.phase(now) == phase && contest.problems.iter().any(|p| p == id)
        })
    }

    /// What the teacher should know, the gravest first.
    pub fn faults(&self) -> impl Iterator<Item = &String> {
        let broken = self.broken.iter().map(|error| &error.message);
        self.settings_error.iter().chain(broken).chain(&self.warnings)
    }
}

impl Offered {
    pub fn samples(&self) -> &[Sample] {
        self.samples.get_or_init(|| samples::read(&self.problem))
    }

    /// The statement at this place among the problem's, rendered on first use.
    pub fn statement(&self, place: usize) -> Option<&Result<Rendered, String>> {
        let (problem, file) = (&self.problem, self.problem.statements.get(place)?);
        Some(self.statements[place].get_or_init(|| {
            statement::render(problem, file, &format!("{}/files", links::problem(&problem.id)))
                .map_err(|error| format!("cannot show {}: {error}", file.path.display()))
        }))
    }
}
