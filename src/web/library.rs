//! The problems and contests on offer, which follow their files.
//!
//! Files are polled rather than watched, because shared folders, containers and WSL often report
//! no changes. A change is taken up once the files have stood still for a poll, so that a problem
//! is not read halfway through being copied. What a problem has in the cache is polled too, since a
//! cleaner may take it away. A request works on one [`Shelf`] from start to end.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use walkdir::WalkDir;

use super::contest::{self, Contest, Phase};
use super::samples::{self, Sample};
use super::statement::{self, Rendered};
use super::terms::SpecDigests;
use super::{links, lock};
use crate::config::Config;
use crate::judge::{Engine, Unserved, prepare_problems};
use crate::model::{Disclosure, Problem, ProblemError, SplitSpec};
use crate::problem::{discover, for_grading};
use crate::runner::{PreparedProblem, hide_files};

const LEAST_PAUSE: Duration = Duration::from_millis(400);
/// Polling takes at most one part in this many of a core.
const PAUSE_FACTOR: u32 = 50;
/// One file that never stands still must not keep all other changes out.
const MOST_RESTLESS_POLLS: u32 = 25;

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
    note: fn(&str),
    shelf: Mutex<Arc<Shelf>>,
    /// Held while the files are read again.
    watch: Mutex<Watch>,
}

#[derive(Default)]
struct Watch {
    /// The files as `shelf` was read from them, and as the last poll saw them.
    read: Option<Stamp>,
    seen: Option<Stamp>,
    restless_polls: u32,
}

/// Changes with any file or folder that it covers.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp(blake3::Hash);

/// Everything on offer at one moment.
#[derive(Default)]
pub struct Shelf {
    pub problems: Vec<Arc<Offered>>,
    pub broken: Vec<ProblemError>,
    pub warnings: Vec<String>,
    /// Why `settings` are those of an earlier moment.
    pub settings_error: Option<String>,
    pub settings: Settings,
    /// Set where a problem counts as broken only because its solutions have yet to be timed.
    is_partial: bool,
}

#[derive(Clone, Default)]
pub struct Settings {
    has_file: bool,
    pub title: Option<String>,
    pub feedback: Option<Disclosure>,
    pub contests: Vec<Contest>,
}

pub struct Offered {
    pub problem: PreparedProblem,
    /// What judging reads from the cache: files that were unpacked or generated.
    cached: Vec<PathBuf>,
    /// Of the problem's own files, and of those in the cache.
    stamps: [Stamp; 2],
    terms: Mutex<Option<SpecDigests>>,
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
    pub fn new(sources: Sources, data: PathBuf, note: fn(&str)) -> Self {
        Self { sources, data, note, shelf: Mutex::default(), watch: Mutex::default() }
    }

    pub fn paths(&self) -> &[PathBuf] {
        &self.sources.paths
    }

    pub fn shelf(&self) -> Arc<Shelf> {
        Arc::clone(&lock(&self.shelf))
    }

    /// Reads everything again if any file has changed, and then returns the shelf it replaced.
    /// Only a poll waits, for the files to stand still and for solutions to be timed.
    pub fn refresh(&self, engine: &Engine, is_poll: bool) -> Option<Arc<Shelf>> {
        let mut watch = lock(&self.watch);
        let config = self.sources.config();
        let file = match &config {
            Ok(config) => config.path.clone(),
            Err(_) => None,
        };
        // A new worker may be the one that a problem's solutions could not be timed without.
        let crew = engine.workers();
        let rest = format!("{:?} {crew:?}", config.as_ref().err());
        let old = self.shelf();
        let cached = || old.problems.iter().flat_map(|offered| &offered.cached);
        let stamp_now =
            || self.stamp(self.sources.paths.iter().chain(&file).chain(cached()), &rest);
        let stamp = Some(stamp_now());
        let is_still = std::mem::replace(&mut watch.seen, stamp) == stamp;
        if watch.read == stamp {
            return None;
        }
        watch.restless_polls += 1;
        let is_due = !is_poll || watch.restless_polls > MOST_RESTLESS_POLLS;
        let shelf = (is_still || is_due).then(|| self.read(config, engine, is_poll))?;
        let has_held = Some(stamp_now()) == stamp;
        if !is_due && !has_held {
            return None;
        }
        (watch.read, watch.restless_polls) = (stamp.filter(|_| has_held && !shelf.is_partial), 0);
        Some(std::mem::replace(&mut lock(&self.shelf), Arc::new(shelf)))
    }

    /// Calls `refresh` for ever.
    pub fn poll(mut refresh: impl FnMut() -> bool) -> ! {
        let mut costs = [Duration::ZERO; 2];
        loop {
            // The lesser of two, since a poll that read everything in vain is no usual one.
            std::thread::sleep(LEAST_PAUSE.max(costs[0].min(costs[1]) * PAUSE_FACTOR));
            let start = Instant::now();
            costs = [costs[1], if refresh() { Duration::ZERO } else { start.elapsed() }];
        }
    }

    /// Whether the problem's files are still those that it was read from.
    pub fn is_current(&self, offered: &Offered) -> bool {
        [self.stamp([&offered.problem.info.path], ""), self.stamp(&offered.cached, "")]
            == offered.stamps
    }

    /// The digest of what judging depends on, which reads every case on first use. There is none
    /// if the files cannot be read, or have changed by then.
    pub fn terms(&self, offered: &Offered) -> Option<SpecDigests> {
        let mut known = lock(&offered.terms);
        if known.is_none() {
            *known =
                SpecDigests::of(&offered.problem.spec).ok().filter(|_| self.is_current(offered));
        }
        *known
    }

    fn read(&self, config: Result<Config, String>, engine: &Engine, may_wait: bool) -> Shelf {
        let (mut shelf, old, builder) = (Shelf::default(), self.shelf(), &engine.builder);
        // An empty folder is no fault: problems may be on their way.
        let is_empty = |path: &PathBuf| path.read_dir().is_ok_and(|mut all| all.next().is_none());
        let paths: Vec<_> =
            self.sources.paths.iter().filter(|path| !is_empty(path)).cloned().collect();
        let mut all = for_grading(discover(&paths, &builder.cache));
        (self.sources.adjust)(all.iter_mut().flatten().collect());
        for loaded in all {
            let offered = loaded.and_then(|problem| {
                let kept = old.find(&problem.info.id).filter(|kept| {
                    kept.problem.info.path == problem.info.path && self.is_current(kept)
                });
                kept.map_or_else(
                    || self.offer(problem, engine, may_wait, &mut shelf.is_partial).map(Arc::new),
                    |kept| Ok(Arc::clone(kept)),
                )
            });
            match offered {
                Ok(offered) => {
                    shelf.warnings.extend(offered.problem.info.warnings.iter().cloned());
                    shelf.problems.push(offered);
                }
                Err(error) => shelf.broken.push(error),
            }
        }
        let before = old.settings.clone();
        let settings = config.and_then(|config| {
            let text = config.path.iter().filter_map(|path| std::fs::read(path).ok()).next();
            if before.has_file && text.is_none_or(|text| text.trim_ascii().is_empty()) {
                return Err("tribunal.toml is gone or empty, so its last settings stay in force; restart the server to drop them".to_owned());
            }
            let (contests, warnings) = contest::read(&config, &Vec::from_iter(shelf.ids()))?;
            shelf.warnings.extend(warnings);
            Ok(Settings {
 has_file: std::fs::metadata(config.path.unwrap_or_default()).is_ok_and(|file| file.len() > 0),
                title: config.serve.title,
                feedback: config.serve.feedback,
                contests,
            })
        });
        // Forgetting the contests over a typing slip would show their problems.
        shelf.settings = settings.unwrap_or_else(|error| {
            shelf.settings_error = Some(error);
            before
        });
        shelf
    }

    /// Completing a package runs its programs, which take turns with the students'.
    fn offer(
        &self,
        problem: Problem,
        engine: &Engine,
        may_wait: bool,
        is_partial: &mut bool,
    ) -> Result<Offered, ProblemError> {
        let (stamp, id) = (self.stamp([&problem.info.path], ""), problem.info.id.clone());
        hide_files(&problem, &engine.builder.sandbox);
        let mut is_put_off = false;
        let mut done = prepare_problems(engine, vec![problem], |jobs| {
            let judge = |job| match may_wait
                .then(|| engine.try_judge(std::slice::from_ref(job), &|_| ()).remove(0))?
            {
                Err(Unserved::NoWorker(_)) => None,
                outcome => Some(outcome.unwrap_or_else(|why| engine.give_up(job, why))),
            };
            let rows: Option<Vec<_>> = jobs.iter().map(judge).collect();
            is_put_off = rows.is_none();
            rows.unwrap_or_default()
        });
        for error in done.errors.iter_mut().filter(|_| is_put_off) {
            error.message = format!("{id} opens once its solutions have been timed");
            *is_partial = true;
        }
        done.notes.iter().for_each(|note| (self.note)(note));
        let Some(problem) = done.problems.pop() else { return Err(done.errors.swap_remove(0)) };
        let statements = problem.info.statements.iter().map(|_| OnceLock::new()).collect();
        let files = SplitSpec::of(&problem.spec)
            .into_iter()
            .flat_map(|split| split.files)
            .map(|file| file.path);
        let cached: Vec<_> =
            files.filter(|path| path.starts_with(engine.builder.cache.root())).collect();
        let stamps = [stamp, self.stamp(&cached, "")];
        Ok(Offered {
            problem,
            cached,
            stamps,
            terms: Mutex::default(),
            statements,
            samples: OnceLock::new(),
        })
    }

    /// Covers what is at or under `paths`, or the zips that they lie in, and `text`.
    fn stamp<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>, text: &str) -> Stamp {
        let mut hasher = blake3::Hasher::new();
        let counts = |entry: &walkdir::DirEntry| {
            let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
            // A package's `.timelimit` counts, and an editor's swap file does not.
            let is_aside = is_hidden && entry.file_name() != ".timelimit";
            entry.depth() == 0 || !(is_aside || entry.path() == self.data)
        };
        for path in paths {
            // One that is absent counts too.
            hasher.update(path.as_os_str().as_encoded_bytes());
            let root = match path.ancestors().find(|path| path.is_file()) {
                Some(file) => file.to_owned(),
                None => path.canonicalize().unwrap_or_else(|_| path.clone()),
            };
            let walk = WalkDir::new(root).follow_links(true).sort_by_file_name();
            for entry in walk.into_iter().filter_entry(counts).flatten() {
                hasher.update(entry.path().as_os_str().as_encoded_bytes());
                if let Ok(file) = entry.path().metadata() {
                    let facts =
                        [file.ino() as i64, file.len() as i64, file.ctime(), file.ctime_nsec()];
                    hasher.update(facts.map(i64::to_le_bytes).as_flattened());
                }
            }
        }
        Stamp(hasher.update(text.as_bytes()).finalize())
    }
}

impl Shelf {
    pub fn find(&self, id: &str) -> Option<&Arc<Offered>> {
        self.problems.iter().find(|offered| offered.problem.info.id == id)
    }

    /// Why the problem is broken, if it is.
    pub fn fault_of(&self, id: &str) -> Option<&ProblemError> {
        self.broken.iter().find(|error| error.problem == id)
    }

    /// Of all problems, broken ones too.
    pub fn ids(&self) -> BTreeSet<&str> {
        let ids = self.problems.iter().map(|offered| offered.problem.info.id.as_str());
        ids.chain(self.broken.iter().map(|error| &*error.problem)).collect()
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
        let (problem, file) = (&self.problem, self.problem.info.statements.get(place)?);
        Some(self.statements[place].get_or_init(|| {
            statement::render(problem, file, &format!("{}/files", links::problem(&problem.info.id)))
                .map_err(|error| format!("cannot show {}: {error}", file.path.display()))
        }))
    }
}
