//! Waits until a file that matters to `judge --watch` is saved.
//!
//! Watching starts before judging does, so a save during a long run is not lost. Files that
//! judging itself writes are ignored, or else each round would start the next.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use notify::{Event, RecursiveMode, Watcher};

use crate::cache::Cache;
use crate::cli::console;
use crate::model::Submission;
use crate::problem;

/// Editors save in several steps, so the next round starts only after this long without a change.
const QUIET_TIME: Duration = Duration::from_millis(80);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

/// The paths whose changes start a new round. They are canonical, as the paths in events are.
#[derive(Default)]
pub struct WatchList {
    /// Files, and folders with everything under them.
    recursive: BTreeSet<PathBuf>,
    /// Folders of which only the direct entries matter. One of them may be the user's home.
    shallow: BTreeSet<PathBuf>,
    /// The files that judging writes.
    ignored: BTreeSet<PathBuf>,
}

impl WatchList {
    /// Lists the problem and the submission. `reports` are the files of `--report`.
    pub fn new(problem: &Path, submission: &Submission, reports: &[PathBuf]) -> Self {
        let mut list = Self::default();
        list.recursive.extend(canonical(problem));
        match submission {
            Submission::Path(path) => list.recursive.extend(canonical(path)),
            Submission::Command(words) => {
                let files = words.iter().map(Path::new).filter(|path| path.is_file());
                list.recursive.extend(files.filter_map(canonical));
            }
            Submission::Builtin(_) => {}
        }
        list.ignored.extend(reports.iter().filter_map(canonical));
        // Either stream may be redirected to a file in a watched folder.
        list.ignored.extend(["/dev/stdout", "/dev/stderr"].iter().filter_map(canonical));
        list
    }

    /// Adds the folders that hold the cases of a source that is judged alone, or that may get such
    /// cases later.
    pub fn add_cases_beside(&mut self, source: &Path, cache: &Cache) {
        let (root, cases) = match problem::load_beside(source, cache) {
            Ok(problem) => (problem.info.path, problem.spec.cases),
            Err(error) => (error.path, Vec::new()),
        };
        for file in cases.iter().flat_map(|case| [&case.input, &case.answer]) {
            self.shallow.extend(canonical(folder_of(file)));
        }

        // The source's own folder may hold anything else too, so unless it is a problem's folder
        // it is not watched recursively.
        let source_folder = folder_of(source);
        if root.join("problem.toml").exists() || canonical(&root) != canonical(&source_folder) {
            self.recursive.extend(canonical(root));
        } else if cases.is_empty() {
            // The first cases may be about to appear in one of its subfolders.
            for entry in source_folder.read_dir().into_iter().flatten().flatten() {
                let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
                if !is_hidden && entry.path().read_dir().is_ok() {
                    self.shallow.extend(canonical(entry.path()));
                }
            }
        }
        self.shallow.extend(canonical(source_folder));
    }

    /// Runs `work`, and returns once a listed file has changed since `work` began.
    pub fn run_then_wait(&self, work: impl FnOnce()) -> Result<()> {
        let (sender, events) = mpsc::channel();
        let mut watcher =
            notify::recommended_watcher(sender).context("cannot watch for changes")?;
        let mut watch = |folder: &Path, mode| {
            watcher
                .watch(folder, mode)
                .with_context(|| format!("cannot watch {}", folder.display()))
        };
        // Many editors save by replacing the file, which only a watch on its folder survives.
        // Recursive watches come last, so that no other watch replaces one of them.
        let (trees, files): (Vec<_>, Vec<_>) =
            self.recursive.iter().partition(|path| path.is_dir());
        for file in files {
            watch(&folder_of(file), RecursiveMode::NonRecursive)?;
        }
        for folder in self.shallow.iter().filter(|path| path.is_dir()) {
            watch(folder, RecursiveMode::NonRecursive)?;
        }
        for tree in trees {
            watch(tree, RecursiveMode::Recursive)?;
        }

        work();
        console::note("\nwatching for changes; Ctrl-C stops");
        let is_save = |event: &Event| {
            !event.kind.is_access() && event.paths.iter().any(|path| self.covers(path))
        };
        events.iter().flatten().find(is_save).context("the watch on the files ended")?;
        // The deadline keeps a steady stream of changes from putting off the next round for ever.
        let deadline = Instant::now() + 10 * QUIET_TIME;
        while events.recv_timeout(QUIET_TIME).is_ok() && Instant::now() < deadline {}

        if io::stdout().is_terminal() {
            console::print_raw(CLEAR_SCREEN)?;
        }
        Ok(())
    }

    /// Returns whether a change to this path starts a new round.
    fn covers(&self, changed: &Path) -> bool {
        let is_under =
            |listed| changed.strip_prefix(listed).is_ok_and(|rest| !rest.iter().any(is_temporary));
        !self.ignored.contains(changed) && self.recursive.union(&self.shallow).any(is_under)
    }
}

/// Returns whether a name is that of an editor's swap file, or of one of Tribunal's own temporary
/// files, which matter if the source lies in `/tmp`. In an event, a file that has no name appears
/// as `#` and a number.
fn is_temporary(name: &OsStr) -> bool {
    [".", "#", "tribunal-"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix))
}

/// Returns the folder that holds `file`, which is `.` for a bare name.
fn folder_of(file: &Path) -> PathBuf {
    Path::new(".").join(file.parent().unwrap_or(file))
}

/// Returns a canonical path. Only the file's folder must exist, so that its creation is seen too.
fn canonical(path: impl AsRef<Path>) -> Option<PathBuf> {
    let path = path.as_ref();
    path.canonicalize()
        .ok()
        .or_else(|| Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_that_judging_makes_are_no_change_but_a_source_of_such_a_name_is() {
        let list = WatchList {
            recursive: ["/tmp/tribunal-a.c".into()].into(),
            shallow: ["/tmp".into()].into(),
            ignored: ["/tmp/report.json".into()].into(),
        };
        for path in ["/tmp/1.in", "/tmp/tribunal-a.c"] {
            assert!(list.covers(Path::new(path)), "{path}");
        }
        for path in ["/tmp/tribunal-x7", "/tmp/#41", "/tmp/.a.c.swp", "/tmp/report.json", "/1.in"] {
            assert!(!list.covers(Path::new(path)), "{path}");
        }
    }
}
