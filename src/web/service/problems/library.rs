//! The [`Library`] reads the problems and settings, and reads them again when their files change.
//!
//! Files are polled instead of watched, because shared folders, containers and WSL often report no
//! changes. A change is taken up once the files have stayed the same for one poll, so that a
//! problem is not read while it is being copied. A problem's files in the cache are polled too,
//! since a cleaner may remove them.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;
use std::{fs, mem, slice};

use jiff::Timestamp;
use tracing::{info, warn};

use super::file_stamp::{FileStamp, stamp_each, stamp_files};
use super::problem_set::{ProblemSet, Settings};
use super::served::{FailedPreparation, ServedProblem};
use super::spec_digests::SpecDigests;
use crate::config::Config;
use crate::judge::{Engine, Job, Observer, Unserved, Workers, prepare_problems};
use crate::locking::lock;
use crate::model::{JobResult, Problem, ProblemError, ProblemFormat, SplitSpec};
use crate::prepare::make_cases_announced;
use crate::problem::{discover, for_grading, load};
use crate::runner::{PreparedProblem, hide_files};
use crate::web::service::assignment::read_assignments;
use crate::web::service::contest::{Phase, read_contests};

/// After this many polls the files are read even if they still change. Otherwise one file that is
/// written all the time would keep all other changes out.
const MAX_UNSETTLED_POLLS: u32 = 25;

/// Where the problems and the settings are, and how the command line's flags change the problems.
pub struct ProblemSources {
    /// Problems, and folders of problems. There is at least one path.
    pub paths: Vec<PathBuf>,
    /// The settings file, if a flag names it. Otherwise it is looked for near the first path.
    pub config_file: Option<PathBuf>,
    pub apply_flags: Box<ApplyFlags>,
}

type ApplyFlags = dyn Fn(Vec<&mut Problem>) + Send + Sync;

#[derive(Clone, Copy, PartialEq)]
pub enum RefreshMode {
    /// Waits for the files to settle, and times the solutions of packages whose time limit is
    /// derived from them.
    Poll,
    /// Does neither, because somebody is waiting for the result. A later poll does the timing.
    Immediate,
}

pub struct Library {
    pub sources: ProblemSources,
    /// The server's own folder. It may lie among the problems, but changes in it do not count.
    data_folder: PathBuf,
    current: Mutex<Arc<ProblemSet>>,
    /// This lock is held throughout a refresh.
    poll_state: Mutex<PollState>,
    /// Whether there is a sign of a change, so that the next poll should come soon.
    is_hurried: AtomicBool,
}

#[derive(Default)]
struct PollState {
    /// The inputs that the current set was made from. `None` makes the next refresh load a new set.
    loaded: Option<Inputs>,
    /// The inputs that the last refresh saw.
    seen: Option<Inputs>,
    unsettled_polls: u32,
}

/// All that a problem set depends on.
#[derive(Clone, PartialEq)]
struct Inputs {
    files: FileStamp,
    config_error: Option<String>,
    /// A new worker may have the toolchain that the timing of a problem's solutions waits for.
    workers: Option<Workers>,
}

impl Library {
    /// Makes a library that is empty until its first refresh.
    pub fn new(sources: ProblemSources, data_folder: PathBuf) -> Self {
        Self {
            sources,
            data_folder,
            current: Mutex::default(),
            poll_state: Mutex::default(),
            is_hurried: false.into(),
        }
    }

    pub fn current(&self) -> Arc<ProblemSet> {
        lock(&self.current).clone()
    }

    /// Asks for an early poll if this problem has changed, since polls of thousands are far apart.
    pub fn note_use(&self, id: &str) {
        let set = self.current();
        let may_have_changed = match set.find(id) {
            Some(problem) => problem.prepared().is_some() && !self.is_unchanged(problem),
            None => set.broken.iter().any(|error| error.problem == id),
        };
        if may_have_changed {
            self.hurry();
        }
    }

    pub fn hurry(&self) {
        self.is_hurried.store(true, Ordering::Relaxed);
    }

    /// Returns whether [`Self::hurry`] has been called since the last call of this.
    pub fn take_hurry(&self) -> bool {
        self.is_hurried.swap(false, Ordering::Relaxed)
    }

    /// Returns a stamp that is cheap at any size. It covers the settings, and the lists of the top folders.
    pub fn quick_stamp(&self) -> FileStamp {
        let set = self.current();
        stamp_each(self.sources.paths.iter().chain(&set.settings.file))
    }

    /// Makes a new problem set if anything has changed, and then returns the set that it replaces.
    pub fn refresh(&self, engine: &Engine, mode: RefreshMode) -> Option<Arc<ProblemSet>> {
        let mut state = lock(&self.poll_state);
        let config = match &self.sources.config_file {
            Some(path) => Config::read(path),
            None => Config::find(&self.sources.paths[0]),
        };
        let config = config.map_err(|error| error.to_string());

        let mut paths = self.sources.paths.clone();
        if let Ok(config) = &config {
            paths.extend(config.path.clone());
        }
        for problem in &self.current().problems {
            paths.extend_from_slice(&problem.cached_files);
            // The stamp does not look into a bank's problems, so those in use are checked one by one.
            let latest = problem.successor.get().unwrap_or(problem);
            let is_in_use =
                latest.info.format == ProblemFormat::Bank && latest.prepared().is_some();
            if is_in_use && !self.is_unchanged(latest) {
                state.loaded = None;
            }
        }
        let files = self.stamp(&paths);
        let inputs = Some(Inputs {
            files,
            config_error: config.as_ref().err().cloned(),
            workers: engine.workers(),
        });

        let has_settled = state.seen == inputs;
        state.seen = inputs.clone();
        if state.loaded == inputs {
            return None;
        }
        state.unsettled_polls += 1;
        let may_wait = mode == RefreshMode::Poll && state.unsettled_polls <= MAX_UNSETTLED_POLLS;
        if may_wait && !has_settled {
            self.hurry();
            return None;
        }

        let set = self.load(config, engine, mode);
        let changed_while_loading = self.stamp(&paths) != files;
        if may_wait && changed_while_loading {
            self.hurry();
            return None;
        }
        state.loaded = if changed_while_loading || set.awaits_timing { None } else { inputs };
        state.unsettled_polls = 0;
        Some(mem::replace(&mut lock(&self.current), set.into()))
    }

    /// Whether the problem's files are still those that it was read from.
    pub fn is_unchanged(&self, problem: &ServedProblem) -> bool {
        self.stamp(slice::from_ref(&problem.info.path)) == problem.own_stamp
            && self.stamp(&problem.cached_files) == problem.cached_stamp
    }

    /// Returns the digests of the problem's spec. The first call reads every case. There are no
    /// digests if the problem is only listed, or if its files cannot be read or have changed by then.
    pub fn spec_digests(&self, problem: &ServedProblem) -> Option<SpecDigests> {
        problem.prepared()?;
        let mut known = lock(&problem.spec_digests);
        if known.is_none() {
            let digests = SpecDigests::of(&problem.spec).ok()?;
            *known = self.is_unchanged(problem).then_some(digests);
        }
        *known
    }

    fn stamp(&self, paths: &[PathBuf]) -> FileStamp {
        stamp_files(paths, &self.data_folder)
    }

    /// Makes a set from the files as they are now. It shares unchanged problems with the current set.
    fn load(
        &self,
        config: Result<Config, String>,
        engine: &Engine,
        mode: RefreshMode,
    ) -> ProblemSet {
        // An empty folder is no error, since problems may be on their way.
        let mut paths = self.sources.paths.clone();
        paths.retain(|path| !is_empty_folder(path));
        let mut loaded = for_grading(discover(&paths, &engine.builder.cache));
        (self.sources.apply_flags)(loaded.iter_mut().flatten().collect());

        let old_set = self.current();
        let mut set = ProblemSet::default();
        for problem in loaded {
            let served = problem.and_then(|problem| match old_set.find(&problem.info.id) {
                Some(old) if self.can_be_reused(old, &problem) => Ok(old.clone()),
                _ if problem.authoring.pending_cases.is_some() => {
                    Ok(ServedProblem::listed(problem).into())
                }
                _ => self.prepare(problem, engine, mode, &mut set.awaits_timing),
            });
            match served {
                Ok(problem) => {
                    set.warnings.extend_from_slice(&problem.info.warnings);
                    set.warnings.extend(problem.readme_notice());
                    set.add(problem);
                }
                Err(error) if error.why_not_offered.is_some() => set.not_offered.push(error),
                Err(error) => set.broken.push(error),
            }
        }

        // The old settings outlast an error, so that a running contest goes on.
        set.settings = old_set.settings.clone();
        set.settings_error = config.and_then(|config| update_settings(&mut set, config)).err();
        if set.settings_error.is_some() {
            let now = Timestamp::now();
            for contest in &mut set.settings.contests {
                contest.is_on_hold = contest.phase(now) == Phase::Upcoming;
            }
        }
        set
    }

    /// Whether a served problem need not be replaced by the one that has just been loaded.
    fn can_be_reused(&self, served: &ServedProblem, loaded: &Problem) -> bool {
        served.prepared().is_some()
            && served.info.path == loaded.info.path
            && served.info.statements == loaded.info.statements
            && self.is_unchanged(served)
    }

    /// Makes the cases of a listed problem on the current rayon pool, and records how that went.
    pub fn prepare_listed(&self, listed: &ServedProblem, engine: &Engine, observer: Observer) {
        let own_stamp = self.stamp(slice::from_ref(&listed.info.path));
        // Polls do not look into a listed problem, so its files may have changed since it was read.
        let made = load(&listed.info.path, &engine.builder.cache).and_then(|mut problem| {
            // This has what a learner's repository adds, such as the statement.
            problem.info.clone_from(&listed.info);
            (self.sources.apply_flags)(vec![&mut problem]);
            make_cases_announced(&engine.builder, &mut problem, observer).map(|()| problem)
        });
        match made {
            Ok(problem) => {
                let prepared = PreparedProblem::new(problem, &engine.builder.sandbox);
                listed.successor.get_or_init(|| self.serve(prepared, own_stamp, engine));
            }
            Err(error) => {
                warn!("{error}");
                *lock(&listed.failure) = Some(FailedPreparation { error, at: Instant::now() });
            }
        }
    }

    /// Prepares a problem to be served. Sets `awaits_timing` if that fails only because the
    /// problem's solutions cannot be timed yet.
    fn prepare(
        &self,
        problem: Problem,
        engine: &Engine,
        mode: RefreshMode,
        awaits_timing: &mut bool,
    ) -> Result<Arc<ServedProblem>, ProblemError> {
        let own_stamp = self.stamp(slice::from_ref(&problem.info.path));
        // Students' programs are running, so the files are hidden even if the preparation fails.
        hide_files(&problem, &engine.builder.sandbox);

        let mut is_postponed = false;
        let mut preparation = prepare_problems(engine, vec![problem], &|_| {}, |jobs| {
            let results =
                if mode == RefreshMode::Poll { time_solutions(engine, jobs) } else { None };
            is_postponed = results.is_none();
            results.unwrap_or_default()
        });
        for note in preparation.notices {
            info!("{note}");
        }
        let Some(prepared) = preparation.problems.pop() else {
            let mut error = preparation.errors.remove(0);
            if is_postponed {
                error.message =
                    format!("{} opens once its solutions have been timed", error.problem);
                *awaits_timing = true;
            }
            return Err(error);
        };
        Ok(self.serve(prepared, own_stamp, engine))
    }

    /// `own_stamp` is that of the problem's files from before it was prepared.
    fn serve(
        &self,
        prepared: PreparedProblem,
        own_stamp: FileStamp,
        engine: &Engine,
    ) -> Arc<ServedProblem> {
        let files = SplitSpec::of(&prepared.spec).map(|split| split.files).unwrap_or_default();
        let paths = files.into_iter().map(|file| file.path);
        let cached_files: Vec<_> =
            paths.filter(|path| path.starts_with(engine.builder.cache.root())).collect();
        let cached_stamp = self.stamp(&cached_files);
        ServedProblem::of_prepared(prepared, own_stamp, cached_files, cached_stamp).into()
    }
}

fn is_empty_folder(path: &Path) -> bool {
    path.read_dir().is_ok_and(|mut entries| entries.next().is_none())
}

/// Judges a problem's solutions one at a time, so that they take turns with students' submissions.
/// Returns `None` if the cluster has no worker now.
fn time_solutions(engine: &Engine, jobs: &[Job]) -> Option<Vec<JobResult>> {
    let judge = |job| match engine.try_judge(slice::from_ref(job), &|_| {}).remove(0) {
        Ok(result) => Some(result),
        Err(Unserved::NoWorker(_)) => None,
        Err(unserved) => Some(engine.give_up(job, unserved)),
    };
    jobs.iter().map(judge).collect()
}

/// Replaces the set's settings by those of `config`. An error leaves them as they are.
fn update_settings(set: &mut ProblemSet, config: Config) -> Result<(), String> {
    let bytes = config.path.as_ref().and_then(|path| fs::read(path).ok()).unwrap_or_default();
    if set.settings.is_from_file && bytes.trim_ascii().is_empty() {
        return Err("tribunal.toml is gone or empty; put it back, or restart the server to drop \
            its settings"
            .to_owned());
    }
    let (contests, warnings) =
        read_contests(&config, &set.all_ids()).map_err(|error| error.to_string())?;
    // These warnings come first, since they may explain why students see no problems.
    set.warnings.splice(..0, warnings);
    let assignments =
        read_assignments(&config, set.problems.iter().map(|it| &it.info), &mut set.warnings);
    set.settings = Settings {
        assignments,
        file: config.path,
        title: config.serve.title,
        disclosure: config.serve.feedback,
        contests,
        is_from_file: !bytes.is_empty(),
    };
    Ok(())
}
